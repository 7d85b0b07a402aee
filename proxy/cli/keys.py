"""`coatcheck keys`: team keys, and the vault's key."""

import hashlib
import json
import secrets
from typing import Annotated

import typer

from proxy.cli.options import ConfigOption, JsonOption
from proxy.cli.printing import counted
from proxy.cli.stored import open_stored
from proxy.errors import StorageError

app = typer.Typer(help="Make team keys and rotate the vault's key.", no_args_is_help=True)


@app.command()
def new(
    team: Annotated[str, typer.Argument(metavar="TEAM", hidden=True)],
    name: Annotated[
        str,
        typer.Option(
            "--name",
            metavar="NAME",
            help="The caller's name. Keep it when you replace a key: sessions go on.",
        ),
    ] = "agent",
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a team key, and print it with the lines to add to the config.

    \b
    coatcheck keys new billing --name dispute-agent
    """
    from proxy.config.caller import TEAM_KEY_PREFIX
    from proxy.config.loading import NAME

    for hint, text in (("TEAM", team), ("--name", name)):
        if not NAME.fullmatch(text):
            raise typer.BadParameter("use up to 64 letters, digits and _.@-", param_hint=hint)
    key = f"{TEAM_KEY_PREFIX}{secrets.token_hex(24)}"
    digest = f"sha256:{hashlib.sha256(key.encode()).hexdigest()}"
    if as_json:
        typer.echo(json.dumps({"team": team, "name": name, "key": key, "digest": digest}))
        return
    # The config is not loaded: it is invalid until a team that needs a key has this one.
    typer.echo(
        f"Give this key to the app as its API key. It is stored nowhere and shown only now:\n\n"
        f"  {key}\n\n"
        f"Add its digest to {config or 'the config file'}, then restart the server:\n\n"
        f'teams:\n  {team}:\n    keys:\n      {name}: "{digest}"'
    )


@app.command()
def rotate(config: ConfigOption = None) -> None:
    """Re-seal the vault under a new key. No token changes.

    The server can keep running. If this is interrupted, run it again.

    \b
    coatcheck keys rotate --config config.yaml
    """
    from rich.console import Console
    from rich.progress import Progress

    from proxy.vault import rotation
    from proxy.vault.keys import VAULT_VARIABLE

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, disable=not console.is_terminal)
    with open_stored(config) as state, bar:
        task = bar.add_task("Re-sealing", total=None)
        done = rotation.rotate(
            state.vault, lambda now: bar.update(task, total=now.total, completed=now.resealed)
        )
    if done.resumed:
        typer.echo("Resumed an unfinished rotation.")
    typer.echo(f"Re-sealed {counted(done.resealed, 'row')}. No token has changed.")
    if done.damaged:
        typer.echo(f"Left as found, since altered or moved: {counted(done.damaged, 'row')}.")
    if not done.finished:
        raise StorageError(
            "A server is still sealing with an older key. Restart it with the new key first in"
            f" {VAULT_VARIABLE}, then run this again."
        )
    if file := state.keys.rotating_file:
        typer.echo(f"The old key is gone from {file.path}. Back that file up again.")
    else:
        typer.echo(f"Only the first key in {VAULT_VARIABLE} is needed now.")

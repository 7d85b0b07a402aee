"""`coatcheck erase`: remove entries from the vault for good."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.options import ConfigOption
from proxy.cli.printing import counted, printable
from proxy.cli.stored import open_stored, read_value
from proxy.errors import SetupError

if TYPE_CHECKING:
    from proxy.vault.erasure import Extent


def erase(
    team: Annotated[str, typer.Option(metavar="NAME", help="The team whose entries to remove.")],
    value: Annotated[
        str | None,
        typer.Option(
            metavar="VALUE", help="This value, in every scope; - reads it from standard input."
        ),
    ] = None,
    session: Annotated[
        str | None, typer.Option(metavar="NAME", help="Every caller's session of this name.")
    ] = None,
    corpus: Annotated[str | None, typer.Option(metavar="NAME", help="This whole corpus.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    config: ConfigOption = None,
) -> None:
    """Remove a value, a session or a corpus from the vault for good.

    Its tokens then restore to nothing, on every worker.

    \b
    coatcheck erase --team billing --value maria@example.com
    """
    from proxy.audit.record import Record
    from proxy.config.loading import load_config
    from proxy.vault.erasure import Erasure, ScopeErasure, ValueErasure

    choices = {"value": read_value(value), "session": session, "corpus": corpus}
    given = [(by, target) for by, target in choices.items() if target is not None]
    if len(given) != 1:
        raise typer.BadParameter("give exactly one of --value, --session and --corpus")
    by, target = given[0]
    teams = load_config(config, resolve_secrets=False).teams
    with open_stored(config) as state:
        erasure: Erasure = (
            ValueErasure(state.vault, team, target)
            if by == "value"
            else ScopeErasure(state.vault, team, "session" if by == "session" else "corpus", target)
        )
        extent = erasure.extent()
        if extent.entries:
            typer.echo(f"This removes {_describe(extent)}.")
            _confirm(yes)
        elif team not in teams:  # a team that has left the config may still have entries
            raise SetupError(
                f"Nothing matches, and the config has no team '{printable(team)}'."
                f" Its teams: {', '.join(teams)}."
            )
        record = Record(
            "erase",
            team,
            caller="cli",
            types=tuple(sorted(extent.entries)),
            fingerprint=state.trail.fingerprint(team, target),
            detail=f"by {by}: {_describe(extent)}",
        )
        state.trail.append([record])
        removed = erasure.run()  # even for no entries, to finish a run that was interrupted
    typer.echo(f"Erased {counted(removed, 'entry', 'entries')}." if removed else "Nothing matches.")


def _describe(extent: "Extent") -> str:
    if not extent.entries:
        return "no entries"
    types = ", ".join(f"{name}={count}" for name, count in extent.entries.most_common())
    scopes = ", ".join(
        counted(count, kind, "corpora" if kind == "corpus" else "")
        for kind, count in sorted(extent.scopes.items())
    )
    entries = counted(extent.entries.total(), "entry", "entries")
    return f"{entries} ({printable(types)}) from {scopes}"


def _confirm(yes: bool) -> None:
    if yes:
        return
    try:
        agreed = typer.confirm("Erase for good?")
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        typer.echo()  # ends the question's line
        raise SetupError("Nothing was erased. Without a terminal, confirm with --yes.") from None
    if not agreed:
        typer.echo("Nothing was erased.")
        raise typer.Exit(1)

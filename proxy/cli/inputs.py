"""The policy and the text that `scan` and `policy explain` are given."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Final

import typer

from proxy.cli.printing import printable
from proxy.errors import CoatcheckError

if TYPE_CHECKING:
    from proxy.policy.policy import Policy

STANDARD_INPUT: Final = Path("-")


def chosen_policy(name: str | None, team: str | None, config: Path | None) -> "Policy":
    """The one named, else the team's, else the config's only one, else `default` if in use."""
    from proxy.config.loading import load_config
    from proxy.policy.document import suggest
    from proxy.policy.loading import load_policy

    if name and team:
        raise typer.BadParameter("give --policy or --team, not both")
    settings = load_config(config, resolve_secrets=False)
    if team and team not in settings.teams:
        fix = suggest(team, settings.teams) if config else "name the config with --config"
        raise CoatcheckError(f"There is no team '{printable(team)}'; {fix}")
    if not name:
        teams = [settings.teams[team]] if team else settings.teams.values()
        used = sorted({each.policy for each in teams})
        if len(used) > 1 and "default" not in used:
            raise CoatcheckError(f"Choose a --team, or a --policy: {', '.join(used)}.")
        name = "default" if "default" in used else used[0]
    return load_policy(name, settings.policies)


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else printable(str(path))


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    if path == STANDARD_INPUT and sys.stdin.isatty():
        typer.echo("Reading standard input; end with Ctrl-D.", err=True)
    try:
        return sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    except OSError as error:
        hint = " Name a file, or pipe a text in." * isinstance(error, FileNotFoundError)
        raise CoatcheckError(f"Cannot read {name_of(path)}: {error.strerror}.{hint}") from None


def decoded(data: bytes, path: Path) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = "not UTF-8 text; save it as UTF-8."
        raise CoatcheckError(f"{name_of(path)}, line {line}: {problem}") from None

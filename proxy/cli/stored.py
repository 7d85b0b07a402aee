"""What the commands that work on stored state share."""

import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from proxy.cli.printing import printable
from proxy.errors import SetupError

if TYPE_CHECKING:
    from proxy.runtime.state import State


def open_stored(config: Path | None) -> "State":
    """The state that a server with this config has written. It creates none."""
    from proxy.config.loading import load_config
    from proxy.runtime.state import open_state

    return open_state(load_config(config, resolve_secrets=False), serving=False)


def read_value(typed: str | None) -> str | None:
    """A `--value`. With `-` it comes from standard input, and stays out of the shell's history."""
    if typed == "-":
        typed = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    if typed is not None and not typed.strip():
        raise typer.BadParameter("it is empty", param_hint="--value")
    return typed


def check_team(team: str | None, teams: Collection[str]) -> None:
    """For when nothing matches. A team that has left the config may still have data."""
    if team is not None and team not in teams:
        raise SetupError(
            f"Nothing matches, and the config has no team '{printable(team)}'."
            f" Its teams: {', '.join(teams)}."
        )


def ask(question: str) -> bool:
    """Before an erasure."""
    try:
        return typer.confirm(question)
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        typer.echo()  # ends the question's line
        raise SetupError("Nothing was erased. Without a terminal, confirm with --yes.") from None


def confirm_erasure(yes: bool) -> None:
    if not yes and not ask("Erase for good?"):
        typer.echo("Nothing was erased.")
        raise typer.Exit(1)

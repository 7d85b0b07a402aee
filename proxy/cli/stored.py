"""What the commands that work on stored state share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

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

"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", envvar="COATCHECK_CONFIG", help="The configuration file."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
PolicyOption = Annotated[
    str | None,
    typer.Option("--policy", metavar="NAME", help="A policy's name, or the path of its file."),
]
TeamOption = Annotated[
    str | None, typer.Option("--team", metavar="NAME", help="Use this team's policy.")
]

"""The entry point, which gathers the commands."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from proxy.cli import audit, erase, keys, scan, serve
from proxy.errors import CoatcheckError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, which hold values
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(serve.serve)
app.command()(scan.scan)
app.add_typer(keys.app, name="keys")
app.add_typer(audit.app, name="audit")
app.command()(erase.erase)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"coatcheck {version('coatcheck')}")
        raise typer.Exit


@app.callback()
def _coatcheck(
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """A proxy that swaps personal data and secrets for tokens on their way to a model.

    \b
    coatcheck demo     see what it does, with no key or network
    coatcheck serve    run it, then point OPENAI_BASE_URL at it
    """


def main() -> None:
    try:
        app(prog_name="coatcheck")
    except CoatcheckError as error:
        typer.echo(f"{typer.style('Error:', fg='red')} {error}", err=True)
        sys.exit(1)

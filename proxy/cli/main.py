"""The entry point, which gathers the commands."""

import os
import sys
import traceback
from pathlib import PurePath
from typing import Annotated, NoReturn

import typer

from proxy.cli import audit, demo, erase, keys, policy, review, run, scan, serve, subject
from proxy.errors import CoatcheckError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, which hold values
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(serve.serve)
app.command(context_settings=run.CONTEXT_SETTINGS)(run.run)
app.command()(scan.scan)
app.add_typer(policy.app, name="policy")
app.add_typer(keys.app, name="keys")
app.add_typer(audit.app, name="audit")
app.command()(review.review)
app.add_typer(subject.app, name="subject")
app.command()(erase.erase)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # slow to import

        typer.echo(f"coatcheck {version('coatcheck')}")
        raise typer.Exit


@app.callback()
def _coatcheck(
    context: typer.Context,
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
    coatcheck run      run one command, such as a coding agent, behind it
    """
    context.color = _colour()


def _colour() -> bool | None:
    """None leaves it to whether the stream is a terminal."""
    return False if os.environ.get("NO_COLOR") else None


def main() -> None:
    """Typer itself ends quietly on Ctrl-C and on a closed pipe."""
    try:
        app(prog_name="coatcheck")
    except CoatcheckError as error:
        _fail(str(error))
    except Exception as error:
        _fail(_unexpected(error))


def _unexpected(error: Exception) -> str:
    """Its message could quote a value, so only its type and place are told."""
    if isinstance(error, OSError) and error.errno:
        return f"{os.strerror(error.errno)} ({_place(error)})."
    return f"Coatcheck failed with {_place(error)}. This is a bug; please report it."


def _place(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    package = PurePath(__file__).parents[1]
    last = [frame for frame in frames if PurePath(frame.filename).is_relative_to(package)][-1]
    file = PurePath(last.filename).relative_to(package.parent).as_posix()
    return f"{type(error).__name__} at {file}:{last.lineno}"


def _fail(message: str) -> NoReturn:
    typer.echo(f"{typer.style('Error:', fg='red')} {message}", err=True, color=_colour())
    sys.exit(1)

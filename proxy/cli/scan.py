"""`coatcheck scan`."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.options import ConfigOption, PolicyOption
from proxy.errors import CoatcheckError

if TYPE_CHECKING:
    from proxy.policy.policy import Policy

_STANDARD_INPUT = Path("-")


def scan(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="UTF-8 text. Without any, standard input."),
    ] = None,
    policy: PolicyOption = None,
    config: ConfigOption = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help='Print {"spans": [...]} for each line {"text": ...}.')
    ] = False,
) -> None:
    """Show text as the model would get it. Nothing is sent or stored.

    \b
    echo 'Write to mira.holt@larkfield.example' | coatcheck scan
    coatcheck scan ticket.txt --policy strict
    coatcheck scan --jsonl texts.jsonl
    """
    from rich.console import Console
    from rich.progress import Progress

    from proxy.policy.loading import load_policy
    from proxy.server.config import load_config

    settings = load_config(config, resolve_secrets=False)
    rules = load_policy(
        policy or only_policy(t.policy for t in settings.teams.values()), settings.policies
    )
    console = Console(stderr=True)
    quiet = not console.is_terminal or sys.stdout.isatty()  # there, the output is the progress
    failed = False
    with Progress(
        console=console, transient=True, disable=quiet, redirect_stdout=False
    ) as progress:
        for path in files or [_STANDARD_INPUT]:
            name = "standard input" if path == _STANDARD_INPUT else str(path)
            text = read_text(path, name)
            pieces = text.split("\n") if jsonl else [text]
            for number, piece in enumerate(progress.track(pieces, description="Scanning"), 1):
                try:
                    _write(_spans_line(piece, rules) if jsonl else _masked(piece, rules))
                except CoatcheckError as error:
                    typer.echo(f"{name}{f', line {number}' * jsonl}: {error}", err=True)
                    failed = True
    raise typer.Exit(1 if failed else 0)


def only_policy(names: Iterable[str]) -> str:
    distinct = sorted(set(names))
    if len(distinct) > 1 and "default" not in distinct:
        raise CoatcheckError(f"Choose a policy with --policy: {', '.join(distinct)}.")
    return "default" if "default" in distinct else distinct[0]


def read_text(path: Path, name: str) -> str:
    if path == _STANDARD_INPUT and sys.stdin.isatty():
        typer.echo("Reading standard input; end with Ctrl-D.", err=True)
    try:
        data = sys.stdin.buffer.read() if path == _STANDARD_INPUT else path.read_bytes()
        return data.decode("utf-8-sig")
    except OSError as error:
        raise CoatcheckError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CoatcheckError(f"{name}, line {line}: not UTF-8 text; save it as UTF-8.") from None


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def _masked(text: str, policy: "Policy") -> str:
    from proxy.boundary.trial import Trial

    trial = Trial(policy, text)
    if trial.refusal:
        raise trial.refusal
    return trial.for_model


def _spans_line(line: str, policy: "Policy") -> str:
    if not line.strip():
        return ""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise CoatcheckError("not valid JSON") from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise CoatcheckError('expected an object with a string under "text"')
    spans = sorted(set(_spans(record["text"], policy)))
    return json.dumps({"spans": [{"start": s, "end": e, "type": t} for s, e, t in spans]}) + "\n"


def _spans(text: str, policy: "Policy") -> Iterator[tuple[int, int, str]]:
    from proxy.boundary.locating import locate
    from proxy.boundary.trial import Trial

    trial = Trial(policy, text)
    if trial.page.text != text:  # something was withheld, which moved the offsets
        return (span[:3] for span in locate(text, policy, records=True))
    allowed = (m for m in trial.page.allowed if not policy.allows_value(m.value))
    return (mention.span[:3] for mention in (*trial.hidden, *allowed))

"""`coatcheck scan`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.inputs import STANDARD_INPUT, chosen_policy, name_of, read_text
from proxy.cli.options import ConfigOption, PolicyOption, TeamOption
from proxy.errors import CoatcheckError

if TYPE_CHECKING:
    from proxy.policy.policy import Policy


def scan(
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", hidden=True)] = None,
    policy: PolicyOption = None,
    team: TeamOption = None,
    config: ConfigOption = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help='Print {"spans": [...]} for each line {"text": ...}.')
    ] = False,
) -> None:
    """Show text as the model would get it. Nothing is sent or stored.

    It reads each FILE, which is UTF-8, or else standard input.

    \b
    echo 'Write to mira.holt@larkfield.example' | coatcheck scan
    coatcheck scan ticket.txt --policy strict
    coatcheck scan --jsonl texts.jsonl
    """
    from rich.console import Console
    from rich.progress import Progress

    rules = chosen_policy(policy, team, config)
    if rules.observing and not jsonl:
        typer.echo("This policy only observes. Enforcing it would send this:", err=True)
    paths = files or [STANDARD_INPUT]
    console = Console(stderr=True)
    quiet = not console.is_terminal or sys.stdout.isatty()  # there, the output is the progress
    failed = False
    with Progress(
        console=console, transient=True, disable=quiet, redirect_stdout=False
    ) as progress:
        for path in progress.track(paths, description="Files") if paths[1:] else paths:
            name = name_of(path)
            try:
                text = read_text(path)
            except CoatcheckError as error:
                typer.echo(str(error), err=True)
                failed = True
                continue
            pieces = text.split("\n") if jsonl else [text]
            task = progress.add_task("Scanning", total=len(pieces) if jsonl else None)
            for number, piece in enumerate(pieces, 1):
                try:
                    result = _spans_line(piece, rules) if jsonl else _masked(piece, rules)
                    _write(_titled(name, result) if paths[1:] and not jsonl else result)
                except CoatcheckError as error:
                    typer.echo(f"{name}{f', line {number}' * jsonl}: {error}", err=True)
                    failed = True
                progress.advance(task)
            progress.remove_task(task)
    raise typer.Exit(1 if failed else 0)


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def _titled(name: str, text: str) -> str:
    """Each file is numbered on its own, so one token can stand for another value in the next."""
    return f"==> {name} <==\n" + text.removesuffix("\n") + "\n"


def _masked(text: str, policy: "Policy") -> str:
    from proxy.explain.trial import Trial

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
        raise CoatcheckError('not valid JSON; put one {"text": ...} on each line') from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise CoatcheckError('expected an object with a string under "text"')
    spans = sorted(set(_spans(record["text"], policy)))
    return json.dumps({"spans": [{"start": s, "end": e, "type": t} for s, e, t in spans]}) + "\n"


def _spans(text: str, policy: "Policy") -> Iterator[tuple[int, int, str]]:
    from proxy.explain.trial import Trial
    from proxy.masking.locating import locate

    trial = Trial(policy, text)
    if trial.page.text != text:  # something was withheld, which moved the offsets
        return (span[:3] for span in locate(text, policy, records=True))
    allowed = (m for m in trial.page.allowed if not policy.allows_value(m.value, m.types))
    return (mention.span[:3] for mention in (*trial.hidden, *allowed))

"""`coatcheck scan`."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.explain import addition_lines
from proxy.cli.inputs import STANDARD_INPUT, chosen_policy, decoded, name_of, read_bytes, read_text
from proxy.cli.options import AttachmentsOption, ConfigOption, PolicyOption, TeamOption
from proxy.cli.printing import printable
from proxy.errors import CoatcheckError

if TYPE_CHECKING:
    from rich.progress import Progress

    from proxy.cli.scan_files import FileScanner
    from proxy.policy.policy import Policy


def scan(
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", hidden=True)] = None,
    policy: PolicyOption = None,
    team: TeamOption = None,
    config: ConfigOption = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help='Print {"spans": [...]} for each line {"text": ...}.')
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Mask each FILE as an attachment, and write it here."),
    ] = None,
    attachments: AttachmentsOption = None,
    note: Annotated[
        bool, typer.Option("--note", help="Also show the note that explains tokens to the model.")
    ] = False,
) -> None:
    """Show text or a file as the model would get it. Nothing is sent or stored.

    It reads each FILE, or else standard input. Text must be UTF-8. A PDF or an image needs --out.

    \b
    echo 'Write to mira.holt@larkfield.example' | coatcheck scan
    coatcheck scan ticket.txt --policy strict
    coatcheck scan --jsonl texts.jsonl
    coatcheck scan contract.pdf screenshot.png --attachments mask --out masked
    """
    from rich.console import Console
    from rich.progress import Progress

    if out and jsonl:
        raise typer.BadParameter("give --out or --jsonl, not both")
    rules = chosen_policy(policy, team, config)
    if attachments:
        rules = rules.with_attachments(attachments)
    if rules.observing and not jsonl:
        typer.echo("This policy only observes. Enforcing it would send this:", err=True)
    paths = files or [STANDARD_INPUT]
    console = Console(stderr=True)
    output_shows_progress = sys.stdout.isatty() and not out
    quiet = not console.is_terminal or output_shows_progress
    progress = Progress(console=console, transient=True, disable=quiet, redirect_stdout=False)
    with progress, _Scan(rules, progress, paths) as run:
        for path in progress.track(paths, description="Files") if paths[1:] else paths:
            with run.reporting_errors():
                if jsonl:
                    run.print_spans(path)
                elif out:
                    run.write_file(path, out)
                else:
                    run.print_masked(path, with_note=note)
    raise typer.Exit(1 if run.failed else 0)


class _Scan(ExitStack):
    """One run over the inputs. A failure is reported, and the run goes on."""

    def __init__(self, policy: "Policy", progress: "Progress", paths: list[Path]) -> None:
        super().__init__()
        self.failed = False
        self._policy = policy
        self._progress = progress
        self._paths = paths

    @contextmanager
    def reporting_errors(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except CoatcheckError as error:
            typer.echo(f"{place}: {error}" if place else str(error), err=True)
            self.failed = True

    def print_spans(self, path: Path) -> None:
        lines = read_text(path).split("\n")
        task = self._progress.add_task("Scanning", total=len(lines))
        for number, line in enumerate(lines, 1):
            with self.reporting_errors(f"{name_of(path)}, line {number}"):
                _write(_spans_line(line, self._policy))
            self._progress.advance(task)
        self._progress.remove_task(task)

    def print_masked(self, path: Path, *, with_note: bool) -> None:
        from proxy.attachments.kinds import Kind, sniff

        data = read_bytes(path)
        is_text = sniff(data) not in (Kind.PDF, Kind.OFFICE, Kind.IMAGE)
        text = decoded(data, path) if is_text else ""
        with self.reporting_errors(name_of(path)):
            if is_text:
                self._print_text(path, text, with_note=with_note)
            else:
                self._print(path, self._files.as_text(path.name, data))

    def _print_text(self, path: Path, text: str, *, with_note: bool) -> None:
        """What the proxy adds goes to standard error, so that the output is only the text."""
        from proxy.explain.explanation import additions_of
        from proxy.explain.trial import Trial

        trial = Trial(self._policy, text)
        if trial.refusal:
            raise trial.refusal
        self._print(path, trial.for_model)
        additions = [each for each in additions_of(trial) if with_note or each.kind != "note"]
        if additions:
            typer.echo("\n".join(("", *addition_lines(additions))), err=True)

    def _print(self, path: Path, masked: str) -> None:
        _write(_titled(name_of(path), masked) if self._paths[1:] else masked)

    def write_file(self, path: Path, folder: Path) -> None:
        data, name = read_bytes(path), "input" if path == STANDARD_INPUT else path.name
        with self.reporting_errors(name_of(path)):
            written = self._files.write(name, data, folder)
            self._progress.stop()  # or the line would run into the bar
            typer.echo(f"{name_of(path)} -> {printable(written)}")
            self._progress.start()

    @cached_property
    def _files(self) -> "FileScanner":
        from proxy.cli.scan_files import FileScanner

        return self.enter_context(FileScanner(self._policy, self._progress, self._paths))


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def _titled(name: str, text: str) -> str:
    """Each file is numbered on its own, so one token can stand for another value in the next."""
    return f"==> {name} <==\n" + text.removesuffix("\n") + "\n"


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

    trial = Trial(policy, text).in_place()
    allowed = (m for m in trial.scanned.allowed if not policy.allows_value(m.value, m.types))
    return (found.span[:3] for found in (*trial.hidden, *allowed))

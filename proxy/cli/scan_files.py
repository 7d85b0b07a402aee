"""What `coatcheck scan` does with a file that a request would hold as an attachment."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from rich.progress import Progress

from proxy.apis.media import File, Piece
from proxy.attachments.kinds import named_for
from proxy.errors import CoatcheckError
from proxy.policy.policy import Policy
from proxy.relay.attachments.jobs import FileServices, Jobs
from proxy.relay.attachments.trial import FileTrial, try_file
from proxy.runtime.scheduler import Scheduler


class FileScanner(AbstractContextManager["FileScanner"]):
    """Masks one file after another, with the same worker processes."""

    def __init__(self, policy: Policy, progress: Progress, inputs: Sequence[Path]) -> None:
        self._policy = policy
        self._progress = progress
        self._runner = asyncio.Runner()
        self._services = FileServices(Scheduler())
        self._taken = {path.resolve() for path in inputs}  # no output may replace these

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._services.close())
        self._services.scheduler.close()

    def as_text(self, name: str, data: bytes) -> str:
        pieces = self._mask(name, data).pieces
        texts = [piece for piece in pieces if isinstance(piece, str)]
        if not pieces or len(texts) < len(pieces):
            raise CoatcheckError("the model gets more than text; pass --out DIR to see it.")
        return "\n\n".join(texts).removesuffix("\n") + "\n"

    def write(self, name: str, data: bytes, folder: Path) -> str:
        """Write what the model would get, and say what that is."""
        trial = self._mask(name, data)
        outputs = {folder / own: content for own, content in _outputs(name, trial.pieces or data)}
        for path, content in outputs.items():
            if path.resolve() in self._taken:
                raise CoatcheckError(f"{path.name} would replace an input or an earlier output.")
            self._taken.add(path.resolve())
            try:
                folder.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            except OSError as error:
                raise CoatcheckError(f"cannot write to {folder}: {error.strerror}.") from None
        counts = ", ".join(f"{kind} {n}" for kind, n in sorted(trial.masked.counts.items()))
        outcome = f"hidden: {counts or 'nothing'}" if trial.pieces else "sent unread"
        return f"{', '.join(map(str, outputs))} ({outcome})"

    def _mask(self, name: str, data: bytes) -> FileTrial:
        task = self._progress.add_task("Masking", total=None)

        def show(done: int, total: int) -> None:
            self._progress.update(task, completed=done, total=total)

        try:
            jobs = Jobs(self._services, "scan", on_progress=show)
            return self._runner.run(try_file(jobs, self._policy, data, name))
        finally:
            self._progress.remove_task(task)


def _outputs(name: str, pieces: Sequence[Piece] | bytes) -> Iterator[tuple[str, bytes]]:
    """A file for each PDF or picture, and one for all of the text."""
    if isinstance(pieces, bytes):
        yield name, pieces
        return
    files = [piece for piece in pieces if isinstance(piece, File)]
    for number, file in enumerate(files, 1):
        own_name = name if file is pieces[0] else f"{name}.picture-{number}"
        yield named_for(own_name, file.media_type), file.data
    if texts := [piece for piece in pieces if isinstance(piece, str)]:
        yield named_for(name, "text/plain"), "\n\n".join(texts).encode(errors="replace")

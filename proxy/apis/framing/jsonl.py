"""JSON Lines, cut into blocks of numbered lines as the bytes arrive."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from proxy.errors import RefusalError

_BLOCK = 128 * 1024  # bytes that share one commit to the vault and one to the audit trail


class Line(NamedTuple):
    number: int
    raw: bytes

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


class Lines:
    """Leaves out empty lines, but counts them, so that a number is the one an editor shows."""

    def __init__(self, longest: int) -> None:
        self._longest = longest
        self._pending = bytearray()
        self._whole = 0  # where the last complete line of `_pending` ends
        self._count = 0

    def feed(self, chunk: bytes) -> list[Line]:
        """A block, once enough has come."""
        if (first := chunk.find(b"\n")) < 0:
            first = len(chunk)
        if len(self._pending) - self._whole + first > self._longest:
            with at_line(self._count + self._pending.count(b"\n") + 1):
                problem = f"It is over {self._longest} bytes (limits.body_size)."
                raise RefusalError("request_too_large", problem)
        if first < len(chunk):
            self._whole = len(self._pending) + chunk.rindex(b"\n") + 1
        self._pending += chunk
        return self._take(self._whole) if self._whole >= _BLOCK else []

    def finish(self) -> list[Line]:
        return self._take(len(self._pending))

    def _take(self, size: int) -> list[Line]:
        block = bytes(self._pending[:size])
        del self._pending[:size]
        first, self._whole = self._count + 1, 0
        self._count += block.count(b"\n")
        lines = (raw.removeprefix(BOM_UTF8).strip() for raw in block.split(b"\n"))
        return [Line(number, raw) for number, raw in enumerate(lines, first) if raw]


@contextmanager
def at_line(number: int | None) -> Iterator[None]:
    """Makes a refusal say which line it is about."""
    try:
        yield
    except RefusalError as refusal:
        if number is not None:
            problem = refusal.message.replace("at line 1, column", "at column")
            problem = problem.replace("The body ", "It ")
            refusal.message = f"Line {number} of the file: {problem}"
        raise

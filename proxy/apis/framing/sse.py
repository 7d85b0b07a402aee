"""Server-sent events, framed from bytes as the WHATWG standard says."""

import re
from typing import NamedTuple

from proxy.errors import RefusalError

_LINE_END = re.compile(rb"\r\n|\n|\r")
# Most chunks are exactly one event.
_LONE_EVENT = re.compile(rb"(?:event: ([^\r\n]*+)\n)?data: (\{[^\r\n]*+)\n\n")
_BOM = b"\xef\xbb\xbf"


class Event(NamedTuple):
    data: bytes
    name: bytes = b""

    def encode(self) -> bytes:
        """Never with `id:` or `retry:` lines, which the OpenAI SDK trips over."""
        data = b"data: " + self.data.replace(b"\n", b"\ndata: ") + b"\n\n"
        return b"event: " + self.name + b"\n" + data if self.name else data


class Comment(NamedTuple):
    text: bytes

    def encode(self) -> bytes:
        return b":" + self.text + b"\n\n"


class Parser:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._line = bytearray()  # unfinished
        self._data = bytearray()
        self._name = b""
        self._first_line = True
        self._after_cr = False
        self._at_rest = False  # between two events

    def feed(self, chunk: bytes) -> list[Event | Comment]:
        if not chunk:
            return []
        if self._at_rest and len(chunk) <= self._limit and (lone := _LONE_EVENT.fullmatch(chunk)):
            return [Event(lone[2], lone[1] or b"")]
        start = 1 if self._after_cr and chunk.startswith(b"\n") else 0
        self._after_cr = chunk.endswith(b"\r")
        *lines, rest = _LINE_END.split(chunk[start:])
        if lines:
            lines[0] = bytes(self._line) + lines[0]
            self._line.clear()
            if self._first_line:
                lines[0], self._first_line = lines[0].removeprefix(_BOM), False
        self._line += rest
        items = [item for line in lines if (item := self._read(line))]
        self._check(len(self._line))
        self._at_rest = chunk.endswith(b"\n\n")
        return items

    def _read(self, line: bytes) -> Event | Comment | None:
        if not line:
            event = Event(bytes(self._data[:-1]), self._name)
            self._data.clear()
            self._name = b""
            return event if event.data.strip() else None
        self._check(len(line))
        name, _, value = line.partition(b":")
        if name == b"data":
            self._data += value.removeprefix(b" ") + b"\n"
        elif name == b"event":
            self._name = value.removeprefix(b" ")
        return None if name else Comment(value)

    def _check(self, line_size: int) -> None:
        if len(self._data) + line_size > self._limit:
            raise RefusalError(
                "upstream_failed",
                f"The provider sent an event of over {self._limit} bytes (limits.sse_event).",
            )

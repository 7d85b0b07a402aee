"""Server-sent events, framed from bytes as the WHATWG standard says."""

import re

from proxy.apis.framing.base import Comment, Event, Framing

_LINE_END = re.compile(rb"\r\n|\n|\r")
# Most chunks are exactly one event.
_LONE_EVENT = re.compile(rb"(?:event: ([^\r\n]*+)\n)?data: (\{[^\r\n]*+)\n\n")
_BOM = b"\xef\xbb\xbf"


class ServerSentEvents(Framing):
    """Each event is its `data:` lines, named by its `event:` line."""

    content_type = "text/event-stream"
    has_comments = True

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self._line = bytearray()  # unfinished
        self._data = bytearray()
        self._name = b""
        self._first_line = True
        self._after_cr = False
        self._at_rest = False  # between two events

    def feed(self, chunk: bytes) -> list[Event | Comment]:
        if not chunk:
            return []
        lone = _LONE_EVENT.fullmatch(chunk) if self._at_rest else None
        if lone and len(chunk) <= self._limit:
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
        self._check_size(len(self._data) + len(self._line))
        self._at_rest = chunk.endswith(b"\n\n")
        return items

    def encode(self, event: Event) -> bytes:
        """Never with `id:` or `retry:` lines, which the OpenAI SDK trips over."""
        data = b"data: " + event.data.replace(b"\n", b"\ndata: ") + b"\n\n"
        return b"event: " + event.name + b"\n" + data if event.name else data

    def encode_comment(self, comment: Comment) -> bytes:
        return b":" + comment.text + b"\n\n" if self.has_comments else self.idle

    def _read(self, line: bytes) -> Event | Comment | None:
        if not line:
            event = Event(bytes(self._data[:-1]), self._name)
            self._data.clear()
            self._name = b""
            return event if event.data.strip() else None
        self._check_size(len(self._data) + len(line))
        name, _, value = line.partition(b":")
        if name == b"data":
            self._data += value.removeprefix(b" ") + b"\n"
        elif name == b"event":
            self._name = value.removeprefix(b" ")
        return None if name else Comment(value)

"""One JSON array whose objects arrive one by one, as Gemini streams without `alt=sse`."""

import re

from proxy.apis.framing.base import Comment, Event, Framing

_STRUCTURE = re.compile(rb'["{}\]]')
_STRING_BODY = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)


class JsonArray(Framing):
    """Each object of the array is an event."""

    content_type = "application/json"
    idle = b"\n"

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self._pending = bytearray()  # from the start of the unfinished object
        self._read = 0  # how much of it has been looked at
        self._depth = 0
        self._in_string = False
        self._closed = False
        self._has_written = False

    def feed(self, chunk: bytes) -> list[Event | Comment]:
        self._pending += chunk
        events: list[Event | Comment] = []
        while mark := self._next_mark():
            if mark == b"{":
                if not self._depth:
                    del self._pending[: self._read - 1]
                    self._read = 1
                self._depth += 1
            elif mark == b"}" and self._depth:
                self._depth -= 1
                if not self._depth:
                    self._check_size(self._read)
                    events.append(Event(bytes(self._pending[: self._read])))
                    del self._pending[: self._read]
                    self._read = 0
            elif mark == b"]" and not self._depth:
                self._closed = True
        self._check_size(len(self._pending))
        return events

    def encode(self, event: Event) -> bytes:
        lead = b",\r\n" if self._has_written else b"["
        self._has_written = True
        return lead + event.data

    def end(self) -> bytes:
        return b"]" if self._has_written else b"[]"

    def is_cut(self) -> bool:
        return not self._closed

    def _next_mark(self) -> bytes | None:
        """The next brace or bracket outside a string, if it has come."""
        while True:
            if self._in_string and not self._leave_string():
                return None
            found = _STRUCTURE.search(self._pending, self._read)
            if found is None:
                self._read = len(self._pending)
                return None
            self._read = found.end()
            if found[0] != b'"':
                return bytes(found[0])
            self._in_string = True

    def _leave_string(self) -> bool:
        body = _STRING_BODY.match(self._pending, self._read)
        assert body  # it may be empty
        self._read = body.end()
        if self._pending[self._read : self._read + 1] != b'"':
            return False
        self._read += 1
        self._in_string = False
        return True

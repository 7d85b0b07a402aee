"""Strings that hold a text of their own, such as a file's content in a tool's JSON result."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from proxy.formats.cells import Path, Range, line_end, line_start
from proxy.formats.codec import Escaping, escapes_in
from proxy.formats.literals import DOUBLE_QUOTED

# Text that goes on after an escaped line break or tab, or an escaped quote or letter.
HINT = r"""\\[nrt][^\n"']|\\["u]"""

_STRING = re.compile(r""""((?:[^"\\]++|\\.)*+)|(?<!\w)[bfru]?'((?:[^'\\]++|\\.)*+)""")
_WORTH_READING = re.compile(HINT)
_JSON_STRING = re.compile(DOUBLE_QUOTED)
_HAS_STRUCTURE = re.compile(r"[\\<=({]|: |' ")
_SHORTEST = 8


class InnerText:
    """The content of a string, decoded, and the way back to the offsets of the text around it."""

    def __init__(
        self, outer: str, place: Range, escaping: Escaping = Escaping.JSON, path: Path = ()
    ) -> None:
        self.start, self.end = place
        self.escaping = escaping
        self.path = path
        self._raw = outer[self.start : self.end]
        self.text = escaping.decode(self._raw)
        self._places: list[int] = []  # from these places in the decoded text on ...
        self._shifts: list[int] = []  # ... the outer text is this much ahead

    def outer_offset(self, at: int) -> int:
        if not self._places:
            self._map_escapes()
        return at + self._shifts[bisect_right(self._places, at) - 1]

    def _map_escapes(self) -> None:
        self._places, self._shifts = [0], [self.start]
        saved = 0
        for start, end in escapes_in(self._raw, self.escaping):
            saved += end - start - 1
            self._places.append(end - saved)
            self._shifts.append(self.start + saved)


def escaped_strings(text: str) -> Iterator[InnerText]:
    """The strings that match `HINT`, in JSON, in code or as Python prints them."""
    at = 0
    while hint := _WORTH_READING.search(text, at):
        at, end = line_start(text, hint.start()), line_end(text, hint.start())
        while string := _STRING.search(text, at, end):
            at = string.end() + 1  # past the closing quote
            is_double = string[1] is not None
            start, stop = string.span(1 if is_double else 2)
            if stop - start >= _SHORTEST and _WORTH_READING.search(text, start, stop):
                escaping = Escaping.JSON if is_double else Escaping.BACKSLASH
                yield InnerText(text, (start, stop), escaping)
        at = end


def long_strings(json_text: str) -> Iterator[InnerText]:
    """The strings of valid JSON that could hold a statement, an element or a record."""
    for string in _JSON_STRING.finditer(json_text):
        start, end = string.start() + 1, string.end() - 1
        if end - start >= _SHORTEST and _HAS_STRUCTURE.search(json_text, start, end):
            yield InnerText(json_text, (start, end))

"""A place in a text that holds a value."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from proxy.formats.embedded import escape, unescape

WITHHELD: Final = "withheld"  # the type of what a `withhold` rule removes
Edit = tuple[int, int, str]


class Span(NamedTuple):
    """Offsets are in the raw text. Spans are cached, so they never hold the value."""

    start: int
    end: int
    type: str
    depth: int = 0  # the JSON strings around it
    bare: bool = False  # a JSON number or container, so whatever replaces it needs quotes
    field: str = ""  # the key or column whose rule chose it

    def value(self, text: str) -> str:
        raw = text[self.start : self.end]
        return unescape(raw, self.depth) if self.depth else raw

    def edit(self, stand_in: str) -> Edit:
        """The edit that puts a token or a mark here."""
        return self.start, self.end, escape(f'"{stand_in}"', self.depth) if self.bare else stand_in


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """Edits are in order and do not overlap."""
    out: list[str] = []
    at = 0
    for start, end, replacement in edits:
        out += (text[at:start], replacement)
        at = end
    return "".join(out) + text[at:]

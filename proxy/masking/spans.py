"""A place in a text that holds a value."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import Final, NamedTuple

from proxy.formats.codec import PLAIN, Codec
from proxy.pacing import paced

WITHHELD: Final = "withheld"  # the type of what a `withhold` rule removes
Edit = tuple[int, int, str]


class Span(NamedTuple):
    """Offsets are in the raw text. Spans are cached, so they never hold the value."""

    start: int
    end: int
    type: str
    codec: Codec = PLAIN
    field: str = ""  # the key or column whose rule chose it

    @property
    def depth(self) -> int:
        """How many escapings lie around it."""
        return len(self.codec.layers)

    @property
    def bare(self) -> bool:
        return self.codec.bare

    def value(self, text: str) -> str:
        return self.codec.decode(text[self.start : self.end])

    def edit(self, stand_in: str) -> Edit:
        """The edit that puts a token or a mark here."""
        return self.start, self.end, self.codec.replacement(stand_in)


class SpanIndex:
    """Finds the spans that overlap a range."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans)
        self._starts = [span.start for span in self._spans]
        self._furthest_ends = list(accumulate((span.end for span in self._spans), max))

    def overlapping(self, start: int, end: int) -> list[Span]:
        first, last = bisect_right(self._furthest_ends, start), bisect_left(self._starts, end)
        return [span for span in self._spans[first:last] if span.end > start]


def spliced(text: str, edits: Iterable[Edit]) -> str:
    """Edits are in order and do not overlap."""
    out: list[str] = []
    at = 0
    for start, end, replacement in paced(edits):
        out += (text[at:start], replacement)
        at = end
    return "".join(out) + text[at:]

"""What a policy's `allow` and `allow_patterns` leave to the model."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from proxy.detect.custom import compile_pattern, encodable
from proxy.detect.finding import GUARDED_TYPES
from proxy.detect.phrases import PhraseIndex

# People type a phrase with one kind of apostrophe or dash, and editors write another.
_LOOK_ALIKES = (("’", "'"), ("‐", "-"), ("‑", "-"), ("–", "-"), ("\n", " "), ("\t", " "))


def _plain(text: str) -> str:
    for written, plain in _LOOK_ALIKES:
        text = text.replace(written, plain)
    return text


class Stretches:
    """Ranges of a text, which may overlap."""

    def __init__(self, ranges: Iterable[tuple[int, int]] = ()) -> None:
        ordered = sorted(ranges)
        self._starts = [start for start, _ in ordered]
        self._furthest_ends = list(accumulate((end for _, end in ordered), max))

    def hold(self, start: int, end: int) -> bool:
        """Whether this range lies wholly inside one of them."""
        before = bisect_right(self._starts, start)
        return before > 0 and end <= self._furthest_ends[before - 1]


_NOWHERE = Stretches()


class AllowList:
    """The entries of `allow`, each a whole value or a phrase, and those of `allow_patterns`."""

    def __init__(self, entries: Sequence[str], patterns: Sequence[str]) -> None:
        self.is_empty = not entries and not patterns
        self._values = frozenset(entry.casefold() for entry in entries)
        self._phrases = PhraseIndex((_plain(entry), None) for entry in entries)
        self._patterns = [compile_pattern(pattern) for pattern in patterns]

    def lists(self, value: str) -> bool:
        return value.casefold() in self._values

    def matches(self, value: str, types: frozenset[str]) -> bool:
        """Whether a pattern matches all of the value. None can let a guarded type through."""
        if not self._patterns or not types.isdisjoint((*GUARDED_TYPES, "withheld")):
            return False
        return any(pattern.fullmatch(encodable(value)) for pattern in self._patterns)

    def phrases_in(self, text: str) -> Stretches:
        if not self._values:
            return _NOWHERE
        return Stretches((start, end) for start, end, _ in self._phrases.find(_plain(text)))

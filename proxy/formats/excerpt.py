"""A text with some ranges left out, and the way back to the whole."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from proxy.formats.cells import Range

_LEADING_BREAKS = re.compile(r"(?:\s|\\++[nrt])*+")
_TRAILING_BREAKS_REVERSED = re.compile(r"(?:\s|[nrt]\\++)*+")


class Excerpt:
    """`text` is `whole` without the ranges in `omitted`, which are ordered and do not overlap."""

    def __init__(self, whole: str, omitted: Sequence[Range] = ()) -> None:
        self.whole = whole
        self.omitted = omitted
        # Kept stretches: where each starts in the whole, and where in the excerpt.
        self._origins = [0, *(end for _, end in omitted)]
        ends = [*(start for start, _ in omitted), len(whole)]
        kept = [whole[start:end] for start, end in zip(self._origins, ends, strict=True)]
        self._starts = list(accumulate(map(len, kept), initial=0))
        self.text = "".join(kept)

    def origin(self, at: int) -> int:
        """Where the character at `at` is in the whole."""
        stretch = bisect_right(self._starts, at, hi=len(self._origins)) - 1
        return self._origins[stretch] + at - self._starts[stretch]

    def position(self, origin: int) -> int:
        """The reverse of `origin`. A place that was left out gives the place of the cut."""
        stretch = bisect_right(self._origins, origin) - 1
        return min(
            self._starts[stretch] + origin - self._origins[stretch], self._starts[stretch + 1]
        )

    def stretches(self, start: int, end: int) -> list[Range]:
        """A range of the excerpt as ranges of the whole, one for each side of an omission."""
        first = bisect_right(self._starts, start)
        cuts = self._starts[first : bisect_left(self._starts, end)]
        bounds = zip((start, *cuts), (*cuts, end), strict=True)
        return [(self.origin(a), self.origin(a) + b - a) for a, b in bounds if a < b]

    def pieces(self, start: int, end: int) -> list[Range]:
        """The same, where a value that is cut into lines keeps no line break or indentation."""
        stretches = self.stretches(start, end)
        ends_at_cut = bool(stretches) and self.origin(end) != stretches[-1][1]
        if len(stretches) < 2 and not ends_at_cut:
            return stretches
        pieces = (self._without_breaks(*stretch) for stretch in stretches)
        return [(start, end) for start, end in pieces if start < end]

    def _without_breaks(self, start: int, end: int) -> Range:
        written = self.whole[start:end]
        leading = _LEADING_BREAKS.match(written)
        trailing = _TRAILING_BREAKS_REVERSED.match(written[::-1])
        assert leading and trailing  # both may be empty
        return start + leading.end(), end - trailing.end()

    def without(self, ranges: Sequence[Range]) -> "Excerpt":
        """This excerpt with ordered ranges of its own text left out too."""
        if not self.omitted:
            return Excerpt(self.whole, ranges)
        more = [stretch for start, end in ranges for stretch in self.stretches(start, end)]
        return Excerpt(self.whole, sorted((*self.omitted, *more)))

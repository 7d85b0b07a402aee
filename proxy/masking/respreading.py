"""Spreads a turn's values without searching its whole history again.

What spreading finds in a text depends on that text, on those before it, and on the known spellings
that occur in them. So the last turn's hits hold for the texts that both turns begin with, unless
one of those has a spelling that has been added, dropped or retyped since. Such a text is searched
again. From the first one that then gives another result, all the rest are searched too.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, count, islice, zip_longest
from operator import attrgetter, ne
from typing import Final

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from proxy.detect.phrases import searchable
from proxy.masking.known import Known, KnownIndex
from proxy.masking.scan import ScannedText
from proxy.masking.schema_names import is_schema
from proxy.masking.spreading import Hit, Progress, Spreader, inside_words_of
from proxy.pacing import paced

_MOST_CHANGES: Final = 2000  # spellings; with more, looking for them costs as much as spreading
_MOST_DOUBTFUL: Final = 200  # texts that are searched again one by one
_TEXT_COST, _SPELLING_COST, _HIT_COST = 300, 500, 400  # bytes
_NOTHING_KNOWN: Final = KnownIndex(())


class Spread:
    """One request's hits, with all that they depend on."""

    def __init__(
        self,
        texts: Sequence[ScannedText],
        scope_indexes: list[KnownIndex],
        found_here: list[Known],
        earlier: "Spread | None",
    ) -> None:
        self.inside_words = inside_words_of(texts)
        self._texts = [
            (each.text, each.found, each.allowed, each.slot.by_model, each.slot.by_tool)
            for each in texts
        ]
        self._schemas = [(at, each.text) for at, each in enumerate(texts) if is_schema(each.slot)]
        self._scope_indexes = scope_indexes
        shared = _common_start(self._texts, earlier._texts) if earlier else len(texts)
        self._settled: list[Known]
        self._settled_index: KnownIndex
        self._settle(found_here, shared, earlier)
        self._index = KnownIndex(found_here[len(self._settled) :], self._settled_index)

        indexes = [index for index in (*scope_indexes, self._index) if not index.is_empty]
        self._is_ascii = all(index.is_ascii for index in indexes)
        self._progress = Progress()
        self._searched: list[bytes] = []  # for each text, every reading of it that was searched
        new_spreader = partial(Spreader, texts, indexes, self.inside_words)
        if earlier and indexes:
            self._take_over(earlier, shared, new_spreader)
        self.hits = self._search(new_spreader(self._progress), len(self._progress.hits))
        self.hit_count = sum(map(len, self.hits))

    def cost(self) -> int:
        """Its size in bytes, roughly. It keeps its scope's indexes alive, so they count too."""
        spellings = sum(index.size for index in (*self._scope_indexes, self._index))
        texts = len(self._texts) * _TEXT_COST + sum(map(len, self._searched))
        return texts + spellings * _SPELLING_COST + self.hit_count * _HIT_COST

    def _settle(self, values: list[Known], shared: int, earlier: "Spread | None") -> None:
        """Index the values of the shared texts apart, since later turns can use that index too."""
        settled = bisect_left(values, shared, key=attrgetter("first_text"))
        if earlier and values[: len(earlier._settled)] == earlier._settled:
            left_out = settled - len(earlier._settled)  # these are indexed again on every turn
            if left_out <= math.isqrt(settled):
                self._settled, self._settled_index = earlier._settled, earlier._settled_index
                return
        self._settled = values[:settled]
        self._settled_index = KnownIndex(self._settled)

    def _take_over(
        self, earlier: "Spread", shared: int, new_spreader: Callable[[Progress], Spreader]
    ) -> None:
        """Go as far with the earlier request's hits as they are still right."""
        if self._schemas != earlier._schemas or self._is_ascii != earlier._is_ascii:
            return
        changes = list(islice(self._changed_spellings(earlier), _MOST_CHANGES + 1))
        if len(changes) > _MOST_CHANGES:
            return
        self._searched = earlier._searched[:shared]
        doubtful = _positions_holding(changes, self._searched)
        valid = doubtful[_MOST_DOUBTFUL] if len(doubtful) > _MOST_DOUBTFUL else len(self._searched)
        for position in doubtful[:_MOST_DOUBTFUL]:
            again = earlier._progress.up_to(position)
            self._search(new_spreader(again), position, position + 1)
            if again != earlier._progress.up_to(position + 1):
                self._progress = again
                return
        self._progress = earlier._progress.up_to(valid)

    def _search(self, spreader: Spreader, start: int, end: int | None = None) -> list[list[Hit]]:
        """`start` is where the spreader's progress stands."""
        hits = spreader.hits(end)
        self._searched[start:end] = map(_searchable_bytes, paced(spreader.readings))
        return hits

    def _changed_spellings(self, earlier: "Spread") -> Iterator[str]:
        scopes = zip_longest(self._scope_indexes, earlier._scope_indexes, fillvalue=_NOTHING_KNOWN)
        for now, then in (*scopes, (self._index, earlier._index)):
            if now is not then:
                yield from _differing(now.exact, then.exact)
                yield from _differing(now.faint, then.faint)
                yield from _differing(now.cores, then.cores)
        yield from (value for _, value, _ in self.inside_words ^ earlier.inside_words)


def _differing(now: Mapping[str, object], then: Mapping[str, object]) -> Iterator[str]:
    """All from the first difference on, since of two spellings that fold alike the first wins."""
    same = _common_start(now.items(), then.items())
    yield from islice(now, same, None)
    yield from islice(then, same, None)


def _common_start(now: Collection[object], then: Collection[object]) -> int:
    mismatches = compress(count(), map(ne, now, then))
    return next(mismatches, min(len(now), len(then)))


def _positions_holding(spellings: list[str], texts: list[bytes]) -> list[int]:
    """Of the texts that may hold one of these spellings, in order."""
    patterns = {searchable(spelling).encode() for spelling in spellings} - {b""}
    if not patterns:
        return []
    find = BytesAhoCorasick(list(patterns), MatchKind.LeftmostFirst).find_matches_as_indexes
    if not find(b"".join(texts)):  # as on most turns
        return []
    return [position for position, text in enumerate(paced(texts)) if find(text)]


def _searchable_bytes(readings: Iterable[str]) -> bytes:
    return searchable("\n".join(dict.fromkeys(readings))).encode()

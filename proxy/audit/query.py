"""Finding records, through the blocks' indexes where a query names something that they hold."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import cache
from itertools import islice

import orjson

from proxy.audit.chain import PAGE
from proxy.audit.filter import Filter
from proxy.audit.record import Fields, fingerprints_in, parsed, published
from proxy.audit.scanning import bounds, fetch, scan
from proxy.audit.series import SERIES_LIFE, Segment, SeriesReader
from proxy.audit.summaries import COMMON_KINDS, Summary, index_key
from proxy.audit.trail import Trail
from proxy.storage.database import Row, batches

__all__ = ["Filter", "Search", "list_records"]


def list_records(
    trail: Trail, wanted: Filter, limit: int | None = None, *, newest_first: bool = False
) -> Iterator[Fields]:
    """Matching records, read as needed. Each has `seq`, `time` and its non-empty fields."""
    return islice(map(published, Search(trail, wanted).records(newest_first)), limit)


class Search:
    """One query. `fingerprints` gives, for a team, those of which a record must hold one."""

    def __init__(
        self, trail: Trail, wanted: Filter, fingerprints: Callable[[str], Set[str]] | None = None
    ) -> None:
        self._trail = trail
        self._wanted = wanted
        self._reader = SeriesReader(trail.series)
        self._by_value = fingerprints is not None or wanted.value is not None
        self._sought = cache(fingerprints or self._fingerprint_of_value)
        self._sought_keys = cache(lambda team: set(map(index_key, self._sought(team))))

    def records(self, newest_first: bool = False) -> Iterator[Fields]:
        """With their `forms`."""
        for row in self._rows(newest_first):
            record = parsed(*row)
            if self._wanted.admits(record) and self._has_the_end_user(record):
                record = self._reader.expanded(record)
                if self._wanted.admits_types(record) and self._holds_a_value(record):
                    yield record

    def _fingerprint_of_value(self, team: str) -> Set[str]:
        return {self._trail.fingerprint(team, self._wanted.value or "")}

    def _has_the_end_user(self, record: Fields) -> bool:
        user = self._wanted.end_user
        team = record.get("team", "")
        return user is None or record.get("end_user") == self._trail.fingerprint(team, user)

    def _holds_a_value(self, record: Fields) -> bool:
        if not self._by_value:
            return True
        return not self._sought(record.get("team", "")).isdisjoint(fingerprints_in(record))

    def _rows(self, backwards: bool) -> Iterator[Row]:
        """Every row that matches, among some that do not."""
        chain, wanted = self._trail.chain, self._wanted
        seqs = bounds(chain, wanted.period(), wanted.before_seq)
        look_up = self._look_up()
        if look_up is None:
            yield from scan(chain, seqs, wanted, backwards)
            return
        for stretch, index in self._trail.summaries.blocks(seqs, "index", backwards=backwards):
            if index is None:
                yield from scan(chain, stretch, wanted, backwards)
            else:
                found = [seq for seq in look_up(index) if seq in stretch]
                yield from fetch(chain, found, wanted.period(), backwards)

    def _look_up(self) -> Callable[[Summary], set[int]] | None:
        """How to get the candidates from a block's index, if it can help."""
        wanted = self._wanted
        if wanted.request_id:
            keys = {index_key(wanted.request_id)}
        elif self._by_value:
            keys = {index_key(segment.series) for segment in self._segments_with_a_value()}
            return lambda index: index.look_up(keys) | self._holding_a_value(index)
        elif wanted.kind and wanted.kind not in (*COMMON_KINDS, "damaged"):
            keys = {index_key(wanted.kind)}
        else:
            return None
        return lambda index: index.look_up(keys)

    def _holding_a_value(self, index: Summary) -> set[int]:
        teams = (team for team in index.teams if self._wanted.team in (None, team))
        return index.look_up(key for team in teams for key in self._sought_keys(team))

    def _segments_with_a_value(self) -> Iterable[Segment]:
        segments = self._candidate_segments()
        return (segment for segment in segments if self._holds_a_value(orjson.loads(segment.body)))

    def _candidate_segments(self) -> Iterator[Segment]:
        """A series can be older than the period, and even than the oldest record."""
        trail, period = self._trail, self._wanted.period()
        first_segment = trail.chain.database.rows("SELECT min(seq) FROM audit_segments")[0][0]
        if first_segment is None:
            return
        seqs = bounds(trail.chain, range(period.start - SERIES_LIFE * 10**6, period.stop))
        if seqs.start == trail.chain.first_from(0):
            yield from self._segments_between(range(first_segment, seqs.start))
        for stretch, index in trail.summaries.blocks(seqs, "index"):
            if index is None:
                yield from self._segments_between(stretch)
                continue
            for batch in batches(sorted(self._holding_a_value(index)), PAGE):
                yield from trail.series.segments(f"seq IN ({','.join('?' * len(batch))})", batch)

    def _segments_between(self, seqs: range) -> Iterator[Segment]:
        query = "SELECT min(seq) FROM audit_segments WHERE seq >= ? AND seq < ?"
        start = seqs.start
        while True:
            ((first,),) = self._trail.chain.database.rows(query, [start, seqs.stop])
            if first is None:
                return
            start = min(first + PAGE, seqs.stop)
            yield from self._trail.series.segments("seq >= ? AND seq < ?", [first, start])

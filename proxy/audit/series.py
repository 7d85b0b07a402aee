"""Long lists of tokens, stored once for all the turns of a conversation.

A series is a list of tokens that only grows. A record with many tokens holds, in their place,

    "series": {"id": "…", "runs": [[0, 2000], [2040, 3]], "new": 3}

where each run is a start and a count. The tokens that it adds to the series are a segment, a
signed row that is committed with it. A series stays until retention has removed its last record.
"""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

import orjson

from proxy.audit.record import Fields
from proxy.storage.database import Connection, Database
from proxy.storage.hashing import keyed_hash

SERIES_LIFE: Final = 24 * 3600  # seconds of use; so long can a fingerprint outlast its record
SEGMENT_COLUMNS: Final = "series, start, seq, body, mac"

_SERIES_PER_STEP: Final = 100  # removed in one transaction
_TOKENS_KEPT: Final = 200_000  # by one reader


class Segment(NamedTuple):
    """The tokens that one record added to a series."""

    series: str
    start: int
    seq: int  # of that record
    body: str  # JSON with the record's `team`, and these tokens' `tokens` and `forms`
    mac: str = ""


class SeriesStore:
    """The tables of series and their segments."""

    def __init__(self, database: Database, key: bytes) -> None:
        self.database = database
        self._key = keyed_hash(key, "segment")

    def begin(self, connection: Connection, series: str, length: int, seq: int) -> None:
        connection.run("INSERT INTO audit_series VALUES (?, ?, ?)", [series, length, seq])

    def use(self, connection: Connection, series: str, length: int, added: int, seq: int) -> bool:
        """False unless it is stored with that length: retention or a failover may have taken it."""
        update = "UPDATE audit_series SET length = ?, last_seq = ? WHERE id = ? AND length = ?"
        return connection.run(update, [length + added, seq, series, length]) > 0

    def add(self, connection: Connection, segment: Segment) -> None:
        signed = segment._replace(mac=self._sign(segment))
        connection.run("INSERT INTO audit_segments VALUES (?, ?, ?, ?, ?)", signed)

    def segments(self, condition: str, parameters: Sequence[object]) -> list[Segment]:
        """The genuine ones among those that meet an SQL condition."""
        query = f"SELECT {SEGMENT_COLUMNS} FROM audit_segments WHERE {condition}"
        found = map(Segment._make, self.database.rows(query, parameters))
        return [segment for segment in found if segment.mac == self._sign(segment)]

    def prune(self, start_seq: int) -> None:
        """Removes the series that no record from this number on uses."""
        unused = f"SELECT id FROM audit_series WHERE last_seq < ? LIMIT {_SERIES_PER_STEP}"
        while self.database.rows(unused, [start_seq]):
            with self.database.transaction("audit") as connection:
                ids = connection.rows(unused, [start_seq])
                connection.run_many("DELETE FROM audit_segments WHERE series = ?", ids)
                connection.run_many("DELETE FROM audit_series WHERE id = ?", ids)

    def _sign(self, segment: Segment) -> str:
        place = f"{segment.series} {segment.start} {segment.seq}"
        return keyed_hash(self._key, place, str(segment.body)).hex()


@dataclass
class _ReadSeries:
    tokens: list[list[str]] = field(default_factory=list)
    forms: dict[str, list[str]] = field(default_factory=dict)


class SeriesReader:
    """Puts their tokens back into records, for one query. It keeps the series that it read last."""

    def __init__(self, store: SeriesStore) -> None:
        self._store = store
        self._series: OrderedDict[str, _ReadSeries] = OrderedDict()
        self._tokens_kept = 0

    def is_whole(self, record: Fields) -> bool:
        """Whether every token that a genuine record refers to is stored as it was written."""
        if "series" not in record:
            return True
        end = _end_of(record)
        return len(self._read(record["series"]["id"], end).tokens) >= end

    def expanded(self, record: Fields) -> Fields:
        """The record with its `tokens` and `forms`, or with those that are left after tampering."""
        if "series" not in record:
            return record
        try:
            series = self._read(str(record["series"]["id"]), _end_of(record))
            tokens = []
            for start, count in record["series"]["runs"]:
                tokens += series.tokens[start : start + count]
        except (LookupError, TypeError, ValueError):
            return {"seq": record["seq"], "time": record["time"], "kind": "damaged"}
        named = (fingerprint for _, fingerprint in tokens if fingerprint in series.forms)
        forms = {fingerprint: series.forms[fingerprint] for fingerprint in named}
        return {**record, "tokens": tokens, "forms": forms}

    def _read(self, series_id: str, end: int) -> _ReadSeries:
        series = self._series.setdefault(series_id, _ReadSeries())
        self._series.move_to_end(series_id)
        known = len(series.tokens)
        if known < end:
            condition = "series = ? AND start >= ? ORDER BY start"
            for segment in self._store.segments(condition, [series_id, known]):
                if segment.start != len(series.tokens):
                    break
                content = orjson.loads(segment.body)
                series.tokens += content["tokens"]
                series.forms.update(content["forms"])
            self._tokens_kept += len(series.tokens) - known
            while self._tokens_kept > _TOKENS_KEPT and len(self._series) > 1:
                self._tokens_kept -= len(self._series.popitem(last=False)[1].tokens)
        return series


def _end_of(record: Fields) -> int:
    return int(max(start + count for start, count in record["series"]["runs"]))

"""Finding records. The trail has no index but its order, so that writing to it stays cheap."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any, Final

from proxy.audit.chain import PAGE
from proxy.audit.record import EPOCH, published
from proxy.audit.trail import Trail
from proxy.storage.database import Database, Row

WINDOW: Final = 20_000  # rows that one statement may search, so that none runs long
CLOCK_SKEW: Final = timedelta(hours=1)  # how far out of order replicas' clocks may put records


@dataclass(frozen=True)
class Filter:
    """A record must match every field that is set. Times need a zone; `until` is exclusive."""

    team: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    kind: str | None = None
    caller: str | None = None
    tool: str | None = None
    type: str | None = None
    request_id: str | None = None
    value: str | None = field(default=None, repr=False)
    before_seq: int | None = None  # for paging back


def list_records(
    trail: Trail, wanted: Filter, limit: int | None = None, *, newest_first: bool = False
) -> Iterator[dict[str, Any]]:
    """Matching records, read as needed. Each has `seq`, `time` and its non-empty fields."""
    fingerprint = cache(lambda team: trail.fingerprint(team, wanted.value or ""))
    texts = [wanted.team, wanted.kind, wanted.caller, wanted.tool, wanted.type, wanted.request_id]
    if wanted.value is not None and wanted.team is not None:
        texts.append(fingerprint(wanted.team))
    rows = _scan(trail.chain.database, wanted, [text for text in texts if text], newest_first)
    records = (published(*row) for row in rows)
    return islice((record for record in records if _matches(record, wanted, fingerprint)), limit)


def _matches(record: dict[str, Any], wanted: Filter, fingerprint: Callable[[str], str]) -> bool:
    for name in ("team", "kind", "caller", "request_id"):
        if getattr(wanted, name) not in (None, record.get(name, "")):
            return False
    if wanted.tool is not None and wanted.tool != record.get("tool"):
        return False
    if wanted.type is None and wanted.value is None:
        return True
    pairs = [*record.get("tokens", ()), (record.get("token", ""), record.get("fingerprint"))]
    if wanted.value is not None:
        sought = fingerprint(record.get("team", ""))
        if all(found != sought for _, found in pairs):
            return False
    return (
        wanted.type is None
        or wanted.type in record.get("types", ())
        or wanted.type in record.get("masked", ())
        or any(label.rpartition(":")[0] == wanted.type for label, _ in pairs)
    )


def _scan(database: Database, wanted: Filter, texts: list[str], backwards: bool) -> Iterator[Row]:
    """The rows in the period that might hold all of `texts`."""
    low, high = _bounds(database, wanted)
    # The database only narrows the search, so text that JSON or LIKE would escape is left out.
    plain = [text for text in texts if text.isprintable() and not set(text) & set('"\\%')]
    query = (
        "SELECT seq, time, body FROM audit_trail WHERE seq >= ? AND seq < ?"
        f" AND time >= ? AND time < ? {'AND body LIKE ? ' * len(plain)}"
        f"ORDER BY seq {'DESC' if backwards else 'ASC'} LIMIT {PAGE}"
    )
    since = _microseconds(wanted.since) if wanted.since else 0
    until = _microseconds(wanted.until) if wanted.until else 2**62
    while low < high:
        start, stop = (
            (max(low, high - WINDOW), high) if backwards else (low, min(high, low + WINDOW))
        )
        rows = database.rows(query, [start, stop, since, until, *(f"%{text}%" for text in plain)])
        yield from rows
        if backwards:
            high = rows[-1][0] if len(rows) == PAGE else _last_before(database, start) + 1
        else:
            low = rows[-1][0] + 1 if len(rows) == PAGE else _first_from(database, stop) or high


def _bounds(database: Database, wanted: Filter) -> tuple[int, int]:
    low, high = _first_from(database, 0), _last_before(database, wanted.before_seq or 2**62) + 1
    skew = CLOCK_SKEW // timedelta(microseconds=1)
    if wanted.since:
        low = _seq_at(database, _microseconds(wanted.since) - skew, low, high)
    if wanted.until:
        high = _seq_at(database, _microseconds(wanted.until) + skew, low, high)
    return low, high


def _seq_at(database: Database, moment: int, low: int, high: int) -> int:
    """Bisects for the first record written at or after the moment."""
    query = "SELECT time < ? FROM audit_trail WHERE seq >= ? ORDER BY seq LIMIT 1"
    while low < high:
        middle = (low + high) // 2
        if any(earlier for (earlier,) in database.rows(query, [moment, middle])):
            low = middle + 1
        else:
            high = middle
    return low


def _first_from(database: Database, seq: int) -> int:
    return database.rows("SELECT min(seq) FROM audit_trail WHERE seq >= ?", [seq])[0][0] or 0


def _last_before(database: Database, seq: int) -> int:
    return database.rows("SELECT max(seq) FROM audit_trail WHERE seq < ?", [seq])[0][0] or 0


def _microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(microseconds=1)

"""The console's views of the audit trail."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Final

from proxy.audit import turned_away
from proxy.audit.query import Filter, list_records
from proxy.audit.record import Fields
from proxy.audit.report import report
from proxy.audit.times import parse_time
from proxy.audit.trail import Trail
from proxy.errors import RefusalError, StorageError

PAGE: Final = 100
_MOST_TOKENS: Final = 50  # of one request, which can carry many thousands
_LONGEST_FILTER: Final = 1200  # a destination is a tool and up to eight keys
_NAMES: Final = (
    *("team", "kind", "caller", "tool", "type", "request_id"),
    *("mode", "destination", "code", "action", "masked", "unread"),
)


def filter_of(query: Mapping[str, str]) -> Filter:
    fields: dict[str, Any] = {name: query.get(name, "").strip() or None for name in _NAMES}
    if any(len(text) > _LONGEST_FILTER or "\0" in text for text in fields.values() if text):
        problem = f"A filter takes a line of up to {_LONGEST_FILTER:,} characters."
        raise RefusalError("invalid_request", problem)
    fields["type"] = fields["type"] and fields["type"].lower()
    if before := query.get("before"):
        if not (before.isdecimal() and len(before) < 19):
            raise RefusalError("invalid_request", "`before` must be a record's number.")
        fields["before_seq"] = int(before)
    return Filter(**fields, since=_time(query, "since"), until=_time(query, "until"))


def _time(query: Mapping[str, str], name: str) -> datetime | None:
    try:
        return parse_time(query[name]) if query.get(name) else None
    except ValueError as error:
        raise RefusalError("invalid_request", f"`{name}`: {error}.") from None


def overview(trail: Trail, wanted: Filter) -> dict[str, Any]:
    """The sums by team, and the exact period that they cover, for the links to their records."""
    _store_turned_away(trail)
    wanted = replace(wanted, until=wanted.until or datetime.now(UTC))
    return {
        **report(trail, wanted),
        "turned_away": trail.turned_away.counts(wanted),
        "since": _in_utc(wanted.since),
        "until": _in_utc(wanted.until),
    }


def _in_utc(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z") if moment else None


def page(trail: Trail, wanted: Filter) -> dict[str, Any]:
    """The newest matches. If there are more, `before` asks for them."""
    records = _newest(trail, wanted, PAGE + 1)
    before = records[PAGE - 1]["seq"] if len(records) > PAGE else None
    return {"records": records[:PAGE], "before": before}


def _newest(trail: Trail, wanted: Filter, limit: int) -> list[Fields]:
    if wanted.kind != turned_away.KIND:
        records = list(map(_trimmed, list_records(trail, wanted, limit, newest_first=True)))
        if records or wanted.kind or not wanted.request_id:
            return records
    _store_turned_away(trail)
    return trail.turned_away.newest(wanted, limit)


def _store_turned_away(trail: Trail) -> None:
    """So that this worker's latest are found. A trail that cannot be written is still read."""
    with suppress(StorageError):
        trail.turned_away.store()


def _trimmed(record: Fields) -> Fields:
    tokens = record.get("tokens", ())
    if len(tokens) <= _MOST_TOKENS:
        return record
    return {**record, "tokens": tokens[:_MOST_TOKENS], "more_tokens": len(tokens) - _MOST_TOKENS}

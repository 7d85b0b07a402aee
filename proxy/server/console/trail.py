"""The console's views of the audit trail. Each reads a bounded stretch, however long it is."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Final

from proxy.audit.query import Filter, list_records
from proxy.audit.report import report
from proxy.audit.times import parse_time
from proxy.audit.trail import Trail
from proxy.errors import RefusalError

PAGE: Final = 100
MOST_READ: Final = 100_000  # records, for one answer
_MOST_TOKENS: Final = 50  # of one request, which can carry many thousands
_NAMES: Final = ("team", "kind", "caller", "tool", "type", "request_id")

Record = dict[str, Any]


def filter_of(query: Mapping[str, str]) -> Filter:
    fields: dict[str, Any] = {name: query.get(name, "").strip() or None for name in _NAMES}
    if any(len(text or "") > 256 for text in fields.values()):
        raise RefusalError("invalid_request", "A filter takes up to 256 characters.")
    fields["type"] = fields["type"] and fields["type"].lower()
    if before := query.get("before"):
        if not (before.isdecimal() and len(before) < 19):
            raise RefusalError("invalid_request", "`before` must be a record's number.")
        fields["before_seq"] = int(before)
    try:
        return Filter(**fields, since=parse_time(since) if (since := query.get("since")) else None)
    except ValueError as error:
        raise RefusalError("invalid_request", f"`since`: {error}.") from None


def overview(trail: Trail, wanted: Filter) -> Record:
    """The sums by team. `cut_at` is where they begin, if that is later than was asked for."""
    bounded, edge = _bounded(trail, wanted)
    now = datetime.now(UTC).isoformat()
    return {**report(trail, bounded), "now": now, "cut_at": edge and edge["time"]}


def page(trail: Trail, wanted: Filter) -> Record:
    """The newest matches. `before` continues the search, if it is not over."""
    bounded, edge = _bounded(trail, wanted)
    records: list[Record] = []
    for record in list_records(trail, bounded, newest_first=True):
        if len(records) == PAGE:
            return {"records": records, "before": records[-1]["seq"]}
        if edge and record["seq"] < edge["seq"]:
            break
        records.append(_trimmed(record))
    return {"records": records, "before": edge and edge["seq"]}


def _bounded(trail: Trail, wanted: Filter) -> tuple[Filter, Record | None]:
    """The filter cut to `MOST_READ` records, and the oldest of those if it had to be cut."""
    newest = _last_before(trail, wanted.before_seq)
    if newest is None or newest["seq"] <= MOST_READ:
        return wanted, None
    edge = _last_before(trail, newest["seq"] - MOST_READ + 2)
    if edge is None or not edge["time"]:  # retention has passed it, or it is damaged
        return wanted, None
    moment = datetime.fromisoformat(edge["time"])
    if wanted.since and wanted.since >= moment:
        return wanted, None
    return replace(wanted, since=moment), edge


def _last_before(trail: Trail, seq: int | None) -> Record | None:
    return next(list_records(trail, Filter(before_seq=seq), 1, newest_first=True), None)


def _trimmed(record: Record) -> Record:
    tokens = record.get("tokens", ())
    if len(tokens) <= _MOST_TOKENS:
        return record
    return {**record, "tokens": tokens[:_MOST_TOKENS], "more_tokens": len(tokens) - _MOST_TOKENS}

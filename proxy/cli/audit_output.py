"""The trail's records and sums as text, and its records as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, Final, TextIO

from proxy.cli.printing import counted, in_columns, printable

Fields = Mapping[str, Any]

_HEADINGS: Final = ("TIME (UTC)", "KIND", "TEAM", "CALLER", "REQUEST", "WHAT")
CSV_COLUMNS: Final = (
    *("seq", "time", "kind", "team", "caller", "request_id", "policy_name", "policy", "mode"),
    *("route", "scope", "upstream", "host", "model", "size", "end_user", "masked", "attachments"),
    *("unread", "token", "types", "fingerprint", "destination", "tool", "action", "code"),
    *("added_ms", "detail"),
)
# A spreadsheet would run the first kind of text as a formula, and round the second as a number.
_MISREAD: Final = re.compile(r"\s*[=+\-@＝＋－＠]|\d+(?:e\d+)?$", re.IGNORECASE)
# Where lists are separated by semicolons, a spreadsheet begins a new cell after each.
_FORMULA_AFTER_SEPARATOR: Final = re.compile(r";(?=[\s\"]*[=+\-@＝＋－＠])")


def record_lines(records: Iterable[Fields]) -> Iterator[str]:
    rows = map(_cells, records)
    first = next(rows, None)
    return in_columns(chain([_HEADINGS, first], rows)) if first else iter(["No records match."])


def write_csv(records: Iterable[Fields], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    writer.writerows(
        [_csv_cell(record.get(name, "")) for name in CSV_COLUMNS] for record in records
    )


def team_lines(name: str, sums: Fields) -> Iterator[str]:
    yield f"{name}: {counted(sums['requests'], 'request')}"
    observed, added = sums["observed"], sums["added_ms"]
    if sums["requests"] > observed["requests"] or not sums["requests"]:
        sent = sums["requests"] - observed["requests"] - sums["refused"]
        yield from _indented(_egress_lines(sums, sent), _decision_lines(sums))
    if added["p50"] is not None:
        yield f"  Added time  p50 {added['p50']:g} ms, p99 {added['p99']:g} ms"
    if any(observed.values()):
        yield f"  Observed {counted(observed['requests'], 'request')}, sent unmasked:"
        yield from _indented(_indented(_egress_lines(observed, observed["requests"])))
        yield "  Enforcing would have:"
        yield from _indented(_indented(_decision_lines(observed)))


def _cells(record: Fields) -> tuple[str, ...]:
    moment = record["time"][:19].replace("T", " ")
    names = (str(record.get(name, "-")) for name in ("kind", "team", "caller", "request_id"))
    return (moment, *names, _what(record))


def _what(record: Fields) -> str:
    destination = record.get("destination") or record.get("tool")
    parts = [
        record.get("route"),
        _counts(record.get("masked", {})),
        record.get("unread") and f"unread: {_counts(record['unread'])}",
        _value(record),
        destination and f"-> {destination}",
        record.get("action"),
        record.get("code"),
        record.get("detail"),
        record.get("kind") == "policy_load" and record.get("policy", "")[:12],
        record.get("mode") == "observe" and "(observed)",
    ]
    return " ".join(str(part) for part in parts if part)


def _value(record: Fields) -> str:
    """A token names one type, but any of its value's types can be the one that decides."""
    token, types = record.get("token"), record.get("types", ())
    if not token:
        return ", ".join(types)
    others = [name for name in types if not token.startswith(f"{name}:")]
    return f"{token} (also {', '.join(others)})" if others else str(token)


def _csv_cell(value: object) -> object:
    if isinstance(value, int | float):
        return value
    text = _FORMULA_AFTER_SEPARATOR.sub(";'", printable(_flattened(value)))
    return f"'{text}" if _MISREAD.match(text) else text


def _flattened(value: object, separator: str = " ") -> str:
    """Such as `card=1 email=2`, or `image=1000+2400` for the sizes of two images."""
    if isinstance(value, dict):
        return " ".join(f"{name}={_flattened(item, '+')}" for name, item in value.items())
    return separator.join(map(str, value)) if isinstance(value, list) else str(value)


def _egress_lines(sums: Fields, sent: int) -> Iterator[str]:
    if sums["upstreams"]:
        yield f"Sent to     {_counts(sums['upstreams'])}; {sums['bytes']:,} bytes"
    if (unplaced := sent - sum(sums["upstreams"].values())) > 0:
        reason = "recorded by version 0.1.0, or answered by Coatcheck itself"
        yield f"No upstream {counted(unplaced, 'request')}, {reason}"
    if sums["models"]:
        yield f"Models      {_counts(sums['models'])}"
    if sums["end_users"]:
        yield f"End users   {sums['end_users']:,}"
    if sums["attachments"]:
        kinds = sums["attachments"].items()
        sized = (f"{kind}={each['count']} ({each['bytes']:,} bytes)" for kind, each in kinds)
        yield f"Attachments {', '.join(sized)}"
    if sums["unread"]:
        yield f"Sent unread {_counts(sums['unread'])}"


def _decision_lines(sums: Fields) -> Iterator[str]:
    yield f"Masked      {_counts(sums['masked']) or 0}"
    yield f"Restored    {_counts(sums['restores']) or 0}"
    yield f"Denied      {_counts(sums['denials']) or 0}"
    if sums["denials"]:
        yield f"Denied as   {_counts(sums['denial_codes'])}"
    if sums["refused"]:
        yield f"Refused     {counted(sums['refused'], 'request')}"
    yield f"Repaired    {sums['repairs']}"
    yield f"Unresolved  {sums['unresolved']}"


def _indented(*groups: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in chain(*groups))


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name}={count}" for name, count in counts.items())

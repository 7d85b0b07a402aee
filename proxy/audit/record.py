"""One thing that happened. No field may hold a value or a cap."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import compress
from typing import Any, Final

import orjson

EPOCH: Final = datetime.fromtimestamp(0, UTC)

Fields = dict[str, Any]


@dataclass
class Record:
    """An entry of the trail. docs/audit.md describes each field."""

    kind: str  # request, restore, denial, repair, unresolved, policy_load, erase, subject, review
    team: str = ""
    caller: str = ""
    policy: str = ""  # its digest
    request_id: str = ""
    token: str | None = None  # an Entry.label, such as card:cc_001
    types: tuple[str, ...] = ()
    fingerprint: str | None = None
    destination: str | None = None  # open_dispute.card, display
    tool: str | None = None
    action: str | None = None  # full, partial, redact, block, ...
    code: str | None = None  # of an error
    route: str | None = None
    mode: str | None = None  # enforce or observe
    scope: str | None = None
    masked: dict[str, int] = field(default_factory=dict)  # counts by type
    tokens: list[tuple[str, str]] = field(default_factory=list)  # labels and fingerprints
    added_ms: float | None = None
    detail: str | None = None
    policy_name: str | None = None
    upstream: str | None = None
    host: str | None = None  # the upstream's
    model: str | None = None
    size: int = 0  # of the request's body, in bytes
    attachments: dict[str, list[int]] = field(default_factory=dict)  # sizes by kind
    unread: dict[str, int] = field(default_factory=dict)  # media that left unread, by kind
    end_user: str | None = None  # a fingerprint
    # For each name's fingerprint, those of its normal forms. They are searched, but never shown.
    forms: dict[str, Sequence[str]] = field(default_factory=dict)

    def fields(self) -> Fields:
        """Those that are not empty."""
        return dict(compress(vars(self).items(), vars(self).values()))


def to_json(content: object) -> str:
    try:
        return orjson.dumps(content).decode()
    except orjson.JSONEncodeError:  # a model or client wrote a lone surrogate in some name
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        return text.encode("utf-8", "replace").decode()


def parsed(seq: int, microseconds: int, body: str) -> Fields:
    """A stored row's `seq`, `time` and fields."""
    try:
        seconds, fraction = divmod(microseconds, 10**6)
        return {"seq": seq, "time": f"{_iso(seconds)}.{fraction:06d}Z", **orjson.loads(body)}
    except (ValueError, TypeError, OverflowError):
        return {"seq": seq, "time": "", "kind": "damaged"}


@lru_cache(maxsize=1)  # neighbours often share their second
def _iso(seconds: int) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat().removesuffix("+00:00")


def published(record: Fields) -> Fields:
    """A record as queries and the SIEM get it, without the fields that only serve storage."""
    return {name: value for name, value in record.items() if name not in ("forms", "series")}


def fingerprints_in(record: Fields) -> list[str]:
    """Every fingerprint under which the record's values can be found."""
    found = [fingerprint for _, fingerprint in record.get("tokens", ())]
    if "fingerprint" in record:
        found.append(record["fingerprint"])
    for forms in record.get("forms", {}).values():
        found += forms
    return found


def mode_of(record: Fields) -> str:
    return "observe" if record.get("mode") == "observe" else "enforce"


def destination_of(record: Fields) -> str:
    return str(record.get("destination") or record.get("tool") or "request")


def code_of(record: Fields) -> str | None:
    """Every denial has one."""
    fallback = (record.get("action") or "block") if record.get("kind") == "denial" else None
    return record.get("code") or fallback


def was_sent(request: Fields) -> bool:
    """Observe mode also sends what it records as refused."""
    return request.get("action") != "refused" or mode_of(request) == "observe"

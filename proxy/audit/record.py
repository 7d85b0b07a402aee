"""One thing that happened. No field may hold a value or a cap."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import compress
from typing import Any, Final

import orjson

EPOCH: Final = datetime.fromtimestamp(0, UTC)


@dataclass
class Record:
    kind: str  # request, restore, denial, repair, unresolved, policy_load, erase, ...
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

    def to_json(self) -> str:
        """The stored form, which leaves out empty fields."""
        fields = dict(compress(vars(self).items(), vars(self).values()))
        try:
            return orjson.dumps(fields).decode()
        except orjson.JSONEncodeError:  # a model or client wrote a lone surrogate in some name
            text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
            return text.encode("utf-8", "replace").decode()


def published(seq: int, microseconds: int, body: str) -> dict[str, Any]:
    """A stored record as queries and the SIEM get it: `seq`, `time` and its non-empty fields."""
    try:
        moment = (EPOCH + timedelta(microseconds=microseconds)).isoformat(timespec="microseconds")
        return {"seq": seq, "time": moment.replace("+00:00", "Z"), **orjson.loads(body)}
    except (ValueError, TypeError, OverflowError):
        return {"seq": seq, "time": "", "kind": "damaged"}

"""What a query asks for, and whether a record is that."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Final

from proxy.audit.record import EPOCH, Fields, code_of, destination_of, mode_of

EXACT_FIELDS: Final = (
    "team",
    "kind",
    "caller",
    "tool",
    "request_id",
    "action",
    "upstream",
    "model",
)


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
    mode: str | None = None
    destination: str | None = None
    code: str | None = None
    action: str | None = None
    masked: str | None = None  # a type that a request counted; `type` also takes carried tokens
    unread: str | None = None  # a kind of media
    upstream: str | None = None
    model: str | None = None
    end_user: str | None = field(default=None, repr=False)  # as the client named them

    def period(self) -> range:
        """In microseconds, as the trail stores times."""
        since = _microseconds(self.since) if self.since else 0
        return range(since, _microseconds(self.until) if self.until else 2**62)

    def admits(self, record: Fields) -> bool:
        """By the fields that need neither a key nor the record's tokens."""
        for name in EXACT_FIELDS:
            if getattr(self, name) not in (None, record.get(name, "")):
                return False
        return (
            self.mode in (None, mode_of(record))
            and self.destination in (None, destination_of(record))
            and self.code in (None, code_of(record))
            and self.masked in (None, *record.get("masked", ()))
            and self.unread in (None, *record.get("unread", ()))
        )

    def admits_types(self, record: Fields) -> bool:
        if self.type in (None, *record.get("types", ()), *record.get("masked", ())):
            return True
        labels = [record.get("token", ""), *(label for label, _ in record.get("tokens", ()))]
        return any(label.rpartition(":")[0] == self.type for label in labels)


def _microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(microseconds=1)

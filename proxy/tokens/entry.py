"""A value and the token that stands for it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    value: str
    type: str  # the one that the token names
    id: str
    cap: str
    token: str
    types: frozenset[str]  # every type inside the value; the strictest decides at each boundary

    @property
    def label(self) -> str:
        """How logs and the audit trail name it: never the value, never the cap."""
        return f"{self.type}:{self.id}"

    def __repr__(self) -> str:
        return f"<Entry {self.label}>"

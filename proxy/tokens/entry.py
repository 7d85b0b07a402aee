"""A value and the token that stands for it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    """What a scope keeps of one value."""

    value: str
    type: str  # the one that the token names
    id: str
    cap: str  # a keyed digest of the value, which makes its token impossible to forge
    token: str
    types: frozenset[str]  # every type inside the value; the strictest decides at each boundary

    @property
    def label(self) -> str:
        """How logs and the audit trail name it: never the value, never the cap."""
        return f"{self.type}:{self.id}"

    @property
    def shows_cap(self) -> bool:
        """False for a short token, whose id is all of it."""
        return self.id != self.token

    def __repr__(self) -> str:
        return f"<Entry {self.label}>"

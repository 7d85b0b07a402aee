"""What callers hand to the vault and get back."""

from dataclasses import dataclass, field
from typing import Any, Final, Literal, NamedTuple

from proxy.tokens.entry import Entry

ScopeKind = Literal["session", "corpus", "chain"]


@dataclass(frozen=True, slots=True)
class ScopeId:
    """Names one session, corpus or chain."""

    team: str
    kind: ScopeKind
    name: str = field(repr=False)  # users' text
    caller: str = ""  # empty for a corpus


@dataclass(frozen=True, slots=True)
class Cursor:
    """A place in a log. The epoch changes whenever a copy of the log can no longer be trusted."""

    epoch: int
    position: int
    # Tells the entry at this position from any other that was ever written there.
    stamp: bytes | None = field(default=None, compare=False)


NO_LOG: Final = Cursor(0, 0)


@dataclass(frozen=True, slots=True)
class Changes:
    """What a reader of a log has yet to see."""

    cursor: Cursor
    entries: list[Entry]
    counters: dict[str, int]
    reset: bool  # the entries replace the reader's copy instead of extending it


@dataclass(frozen=True, slots=True)
class Link:
    """Whose a provider's object is."""

    team: str
    caller: str
    data: dict[str, Any] = field(repr=False)


class Sample(NamedTuple):
    """A value that was found, with a few masked words on either side."""

    type: str
    value: str
    before: str
    after: str

    def __repr__(self) -> str:
        return f"<Sample {self.type}>"

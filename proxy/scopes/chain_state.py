"""What the vault keeps about a provider's response, conversation or item. It holds no value."""

from dataclasses import asdict, dataclass, field
from typing import Any, Final, Literal

from proxy.errors import RefusalError

KEPT_SECONDS: Final = 30 * 24 * 3600.0  # as long as the provider keeps a response
_VERSION: Final = 1


@dataclass(repr=False)
class ChainState:
    """Where a chain stood after one turn. Its fields are stored under these names."""

    lineage: str  # shared by all that descend from one first request
    scope: Literal["chain", "session", "corpus"] = "chain"
    name: str = ""  # of that scope; a chain that has stored no value has none
    position: int | None = 0  # how much of a chain's log is its own; None for all, as it grows
    borrowed: bool = False  # the log is a conversation's, so only that may append to it
    counters: dict[str, int] = field(default_factory=dict)
    hashed: bool = False  # new values get hash ids, which no unknown token can share
    doubtful: bool = False  # the model may see unknown tokens that share an id with known ones
    held: dict[str, str] = field(default_factory=dict)  # cap by token: shown, but not in the log
    look_alikes: list[str] = field(default_factory=list)  # in the client's own text
    links: list[str] = field(default_factory=list)  # digests of those that it sent with a value
    # For restoring the object again:
    pseudonyms: list[str] = field(default_factory=list)
    note: str | None = None
    json_output: bool = False
    forced_tool: str | None = None

    def stored(self) -> dict[str, Any]:
        return {"version": _VERSION, **asdict(self)}

    @classmethod
    def opened(cls, stored: dict[str, Any]) -> "ChainState":
        fields = dict(stored)
        if fields.pop("version") != _VERSION:
            problem = "This chain was stored by a later release of Coatcheck."
            raise RefusalError("unknown_chain", problem)
        return cls(**fields)

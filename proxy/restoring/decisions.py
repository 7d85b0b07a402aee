"""What was decided for each token of a reply, kept until the audit trail has it."""

from typing import Literal, NamedTuple

from proxy.tokens.entry import Entry

_MOST_UNRESOLVED = 1000  # a model can invent tokens without end


class Decision(NamedTuple):
    """One token's fate at one destination."""

    kind: Literal["restore", "denial", "repair", "unresolved"]
    destination: str  # `display`, or `tool.argument`
    label: str = ""
    entry: Entry | None = None
    tool: str | None = None
    action: str | None = None
    code: str | None = None
    advice: str = ""  # what the client is told of a call that is withheld


class DecisionLog:
    """Decisions in their order. One that repeats is kept once."""

    def __init__(self) -> None:
        self.unresolved: dict[str, None] = {}  # labels, in order
        self._seen: set[Decision] = set()
        self._untaken: list[Decision] = []

    def add(self, decision: Decision) -> None:
        if decision.kind == "unresolved":
            if len(self.unresolved) >= _MOST_UNRESOLVED:
                return
            self.unresolved[decision.label] = None
        if decision not in self._seen:
            self._seen.add(decision)
            self._untaken.append(decision)

    def take(self) -> list[Decision]:
        """Those added since the last time."""
        taken, self._untaken = self._untaken, []
        return taken

    def forget_restores(self) -> None:
        """The text that was restored since the last `take` will not be sent."""
        self._untaken = [decision for decision in self._untaken if decision.kind != "restore"]

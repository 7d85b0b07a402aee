"""A citation counts characters of a document: the client's, or for the provider the masked one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from proxy.apis.jsonio import JsonObject, member
from proxy.apis.prompt import Prompt, Slot
from proxy.apis.walk import Rule

_Range = tuple[int, int]


class Shifts:
    """Where each masked value of one document lies in the client's text and in the provider's."""

    def __init__(self, edits: Iterable[tuple[int, int, str]]) -> None:
        self.client: list[_Range] = []
        self.provider: list[_Range] = []
        growth = 0
        for start, end, stand_in in edits:
            self.client.append((start, end))
            self.provider.append((start + growth, start + growth + len(stand_in)))
            growth += len(stand_in) - (end - start)


def move(citation: JsonObject, documents: Sequence[Shifts], *, to_client: bool) -> None:
    """A citation that starts or ends inside a value grows to take all of it."""
    number, start, end = map(citation.get, ("document_index", "start_char_index", "end_char_index"))
    if not (isinstance(number, int) and isinstance(start, int) and isinstance(end, int)):
        return
    if not 0 <= number < len(documents):
        return
    shifts = documents[number]
    old, new = (shifts.provider, shifts.client) if to_client else (shifts.client, shifts.provider)
    if (at := bisect_right(old, start, key=lambda span: span[0]) - 1) >= 0:
        beyond = start - old[at][1]
        citation["start_char_index"] = new[at][0] if beyond < 0 else new[at][1] + beyond
    if (at := bisect_left(old, end, key=lambda span: span[0]) - 1) >= 0:
        citation["end_char_index"] = new[at][1] + max(0, end - old[at][1])


@dataclass(repr=False)
class CitedPrompt(Prompt):
    """Once it is masked, citations that the client replays point into the masked documents."""

    sources: list[Slot | None] = field(default_factory=list)  # of each document, if plain text
    replayed: list[JsonObject] = field(default_factory=list)
    documents: list[Shifts] = field(default_factory=list)

    def write(self, changes: list[tuple[Slot, str]]) -> None:
        super().write(changes)
        self.documents += (Shifts(slot.edits if slot else ()) for slot in self.sources)
        for citation in self.replayed:
            move(citation, self.documents, to_client=False)


def cited(document: Rule) -> Rule:
    """A document block. Citations number them all, in the request's order."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        first, source = len(prompt.slots), member(holder[key], "source")
        document(prompt, holder, key)
        if isinstance(prompt, CitedPrompt):
            texts = (s for s in prompt.slots[first:] if s.holder is source and s.key == "data")
            prompt.sources.append(next(texts, None))

    return rule


def citing(citation: Rule) -> Rule:
    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        citation(prompt, holder, key)
        if isinstance(prompt, CitedPrompt):
            prompt.replayed.append(holder[key])

    return rule

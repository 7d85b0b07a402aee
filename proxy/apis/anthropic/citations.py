"""A citation counts characters of a document: the client's, or for the provider the masked one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from proxy.apis.jsonio import JsonObject, member
from proxy.apis.prompt import Prompt, Slot
from proxy.apis.walk import Rule

_Range = tuple[int, int]
Replacement = tuple[int, int, int]  # a value's start and end, and the length of its stand-in
# A document's number, a start and an end: as Anthropic calls them, and as Bedrock's Converse does.
_MESSAGES_KEYS = ("document_index", "start_char_index", "end_char_index")
_CONVERSE_KEYS = ("documentIndex", "start", "end")


class Shifts:
    """Where each masked value of one document lies in the client's text and in the provider's."""

    def __init__(self, replaced: Iterable[Replacement]) -> None:
        self.replaced = tuple(replaced)
        self.client: list[_Range] = []
        self.provider: list[_Range] = []
        growth = 0
        for start, end, length in self.replaced:
            self.client.append((start, end))
            self.provider.append((start + growth, start + growth + length))
            growth += length - (end - start)


def move(citation: JsonObject, documents: Sequence[Shifts], *, to_client: bool) -> None:
    """A citation that starts or ends inside a value grows to take all of it."""
    number_key, start_key, end_key = _CONVERSE_KEYS if "start" in citation else _MESSAGES_KEYS
    number, start, end = citation.get(number_key), citation.get(start_key), citation.get(end_key)
    if not (isinstance(number, int) and isinstance(start, int) and isinstance(end, int)):
        return
    if not 0 <= number < len(documents):
        return
    shifts = documents[number]
    old, new = (shifts.provider, shifts.client) if to_client else (shifts.client, shifts.provider)
    before_start = bisect_right(old, start, key=itemgetter(0)) - 1  # the last value begun by then
    if before_start >= 0:
        beyond = start - old[before_start][1]
        value_start, value_end = new[before_start]
        citation[start_key] = value_start if beyond < 0 else value_end + beyond
    before_end = bisect_left(old, end, key=itemgetter(0)) - 1
    if before_end >= 0:
        citation[end_key] = new[before_end][1] + max(0, end - old[before_end][1])


@dataclass(repr=False)
class CitedPrompt(Prompt):
    """Once it is masked, citations that the client replays point into the masked documents."""

    sources: list[Slot | None] = field(default_factory=list)  # of each document, if plain text
    replayed: list[JsonObject] = field(default_factory=list)
    documents: list[Shifts] = field(default_factory=list)

    def write(self, changes: list[tuple[Slot, str]]) -> None:
        super().write(changes)
        for slot in self.sources:
            edits = slot.edits if slot else ()
            self.documents.append(Shifts((start, end, len(text)) for start, end, text in edits))
        for citation in self.replayed:
            move(citation, self.documents, to_client=False)


def cited(document: Rule) -> Rule:
    """A document block. Citations number them all, in the request's order."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        first, source = len(prompt.slots), member(holder[key], "source")
        document(prompt, holder, key)
        if isinstance(prompt, CitedPrompt):
            in_source = (slot for slot in prompt.slots[first:] if slot.holder is source)
            texts = (slot for slot in in_source if slot.key in ("data", "text"))
            prompt.sources.append(next(texts, None))

    return rule


def citing(citation: Rule) -> Rule:
    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        citation(prompt, holder, key)
        if isinstance(prompt, CitedPrompt) and isinstance(holder[key], dict):
            prompt.replayed.append(holder[key])

    return rule

"""Recognises a text that the provider itself wrote, when a client sends it back.

A name that the model or a web search came up with was never the client's. Masking it would hide
nothing, and would change a turn that signed thinking depends on. So the *outline* of each text of a
reply, which is the text with its tokens blanked, is digested. When a model's turn comes back, the
values that a restore could have written are blanked too. If that gives a known digest, the rest of
the text is the provider's own, to the letter, and only those values are masked.
"""

import hashlib
import json
import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from proxy.masking.found import FoundValue
from proxy.masking.plan import MaskPlan
from proxy.masking.scan import PromptScan, ScannedText
from proxy.masking.spans import spliced
from proxy.masking.token_map import TokenMap
from proxy.pacing import paced
from proxy.tokens.syntax import CAPABILITY, SHORT_WORD

_BLANK = "\ue000"  # of private use, and legal in a JSON string
_SHORT_TOKEN = re.compile(rf"\{{\{{(?:{SHORT_WORD.pattern})\}}\}}|{SHORT_WORD.pattern}")


class Guess(NamedTuple):
    """That a restore wrote just these values into these texts, and the provider all the rest."""

    digest: bytes
    texts: list[ScannedText]
    restored: list[list[FoundValue]]  # for each text

    def accept(self) -> None:
        for scanned, restored in zip(self.texts, self.restored, strict=True):
            if not scanned.is_providers_own:
                scanned.is_providers_own = True
                scanned.found, scanned.sources = restored, restored


def outline_digest(text: str, tokens: Container[str]) -> bytes:
    """A short token looks like many a value, so only those among `tokens` are blanked."""
    outline = CAPABILITY.sub(_BLANK, text.strip())
    if "_" in outline:
        outline = _SHORT_TOKEN.sub(
            lambda w: _BLANK if w[0].strip("{}") in tokens else w[0], outline
        )
    if outline.startswith("{"):
        with suppress(ValueError, RecursionError):  # clients respell a tool call's arguments
            outline = json.dumps(_SORTED_JSON.decode(outline))
    return hashlib.sha256(outline.encode(errors="surrogatepass")).digest()


# Numbers stay as they are spelt and repeated keys stay, so that no text is lost in the reading.
_SORTED_JSON = json.JSONDecoder(
    object_pairs_hook=lambda pairs: sorted(pairs, key=itemgetter(0)), parse_float=str, parse_int=str
)


def guesses(scan: PromptScan, plan: MaskPlan, scope: TokenMap) -> list[Guess]:
    """For each text of the model's in which the plan masks a value that was not hidden before."""
    tokens = AnyOf(scope.by_token, {entry.token for entry in plan.new_entries})
    from_client: set[str] = set()
    from_model: set[str] = set()
    # What the provider may have had tokens for. A session also holds the values of later turns.
    hidden_before = (
        from_client,
        AnyOf(from_client, scope.by_value),
        AnyOf(from_client, scope.by_value, from_model),
    )
    found: dict[tuple[int, bytes], Guess] = {}
    for group in paced(_groups(zip(scan.texts, plan.places, strict=True))):
        texts = [scanned for scanned, _ in group]
        values = {place.value for _, places in group for place in places}
        if not texts[0].slot.by_model:
            from_client |= values
            continue
        if not values <= from_client and all(map(_may_be_recognised, texts)):
            for hidden in hidden_before:
                if not all(value in hidden for value in values):
                    guess = _guess(group, hidden, tokens)
                    found.setdefault((id(texts[0]), guess.digest), guess)
        if len(group) == 1:
            from_model |= values
    return list(found.values())


_Group = list[tuple[ScannedText, list[FoundValue]]]


def _groups(texts: Iterable[tuple[ScannedText, list[FoundValue]]]) -> Iterator[_Group]:
    """Each run of the model's texts, as Gemini's SDK replays a stream, and each text by itself."""
    for kind, members in groupby(texts, key=_kind_of_run):
        run = list(members)
        if kind and len(run) > 1 and any(places for _, places in run):
            yield run
        yield from ([pair] for pair in run if pair[1])


def _kind_of_run(pair: tuple[ScannedText, list[FoundValue]]) -> str | None:
    slot = pair[0].slot
    if not (slot.by_model and slot.key == "text"):
        return None
    return "thought" if slot.holder.get("thought") else "answer"


def _may_be_recognised(scanned: ScannedText) -> bool:
    is_whole = scanned.text == scanned.slot.text  # no field has been withheld from it
    return is_whole and not scanned.is_providers_own


def _guess(group: _Group, hidden: Container[str], tokens: Container[str]) -> Guess:
    texts = [scanned for scanned, _ in group]
    restored = [[place for place in places if place.value in hidden] for _, places in group]
    blanked = (
        spliced(scanned.text, [place.span.edit(_BLANK) for place in places])
        for scanned, places in zip(texts, restored, strict=True)
    )
    return Guess(outline_digest("".join(blanked), tokens), texts, restored)


class AnyOf:
    """The union of some collections, without copying them."""

    def __init__(self, *parts: Container[str]) -> None:
        self._parts = parts

    def __contains__(self, item: object) -> bool:
        return any(item in part for part in self._parts)

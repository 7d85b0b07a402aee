"""Joins each text's own findings with the values spread to it, and orders them for numbering."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from proxy.detect.finding import ANY_TOOL_TYPES
from proxy.formats.codec import Escaping
from proxy.formats.embedded import unescape
from proxy.masking.found import FoundValue, is_hidden, merged
from proxy.masking.known import Known, KnownIndex
from proxy.masking.locating import is_protected
from proxy.masking.respreading import Spread
from proxy.masking.scan import PromptScan, ScannedText
from proxy.masking.spreading import Hit, Progress, Spreader, inside_words_of
from proxy.masking.token_map import TokenMap
from proxy.masking.word_edges import Neighbourhood
from proxy.pacing import paced
from proxy.policy.policy import Policy


class Placement:
    """Every place of a request that holds a value to hide.

    A value gets its id at the text where it first could be known. If a later message reveals that
    a word of an earlier one is a password, that word is numbered with the later message. So no
    other id shifts, and a growing conversation keeps its prefix.
    """

    def __init__(self, scan: PromptScan, scope: TokenMap) -> None:
        self.changed_history = False  # a later finding was hidden in an earlier message
        self._postponed: dict[int, list[FoundValue]] = defaultdict(list)

        found_here = _known_values(scan.texts)
        self.inside_words, all_hits = _spread(scan, scope.indexes(), list(found_here.values()))
        self.in_text_order = [scanned.found for scanned in scan.texts]  # for each text
        self.in_id_order = list(self.in_text_order)  # those that are numbered at each text
        for position, hits in enumerate(paced(all_hits)):
            if hits and not scan.texts[position].is_providers_own:
                scanned = scan.texts[position]
                self._place(scanned, position, _to_hide(hits, scanned.text, scan.policy))
        for position, postponed in self._postponed.items():
            self.in_id_order[position] = self.in_id_order[position] + postponed
        self.types = self._types_by_value(found_here, scope)

    def _place(self, scanned: ScannedText, position: int, hits: list[Hit]) -> None:
        everything = numbered_here = _joined(scanned, hits)
        if hits:
            last_source = max(hit.first_text for hit in hits)
            if last_source > position:
                numbered_here = _joined(scanned, [h for h in hits if h.first_text <= position])
                self._postponed[last_source] += everything
                is_message = scanned.slot.message is not None
                self.changed_history |= is_message and everything != numbered_here
            # The text's own findings come first, as they did before anything spread to it.
            own_starts = {found.span.start for found in scanned.found}
            numbered_here = sorted(numbered_here, key=lambda f: f.span.start not in own_starts)
        self.in_text_order[position] = everything
        self.in_id_order[position] = numbered_here

    def _types_by_value(
        self, found_here: dict[str, Known], scope: TokenMap
    ) -> dict[str, frozenset[str]]:
        """A value has every type that it has anywhere in the request or the scope."""
        by_value: dict[str, frozenset[str]] = {}
        for _, value, types in paced(chain.from_iterable(self.in_id_order)):
            if value in by_value:
                if types != by_value[value]:
                    by_value[value] |= types
                continue
            for earlier in (found_here.get(value), scope.by_value.get(value)):
                if earlier and earlier.types != types:
                    types |= earlier.types
            by_value[value] = types
        for value, types in paced(by_value.items()):
            first = scope.by_value.get(value) or found_here.get(value) if len(types) > 1 else None
            # What a team's own rule has typed does not become a bank account or a login as well.
            if first and first.type not in (*ANY_TOOL_TYPES, "text"):
                by_value[value] = types.difference(ANY_TOOL_TYPES)
        return by_value


def _spread(
    scan: PromptScan, scope_indexes: list[KnownIndex], found_here: list[Known]
) -> tuple[set[Neighbourhood], list[list[Hit]]]:
    """Where the request has a value inside a word, and each text's hits."""
    conversation = scan.conversation
    if conversation is None:
        inside_words = inside_words_of(scan.texts)
        indexes = scope_indexes + ([KnownIndex(found_here)] if found_here else [])
        return inside_words, Spreader(scan.texts, indexes, inside_words, Progress()).hits()
    has_own_words = any(scanned.is_providers_own for scanned in scan.texts)
    spread = Spread(scan.texts, scope_indexes, found_here, conversation.spreads.get(has_own_words))
    conversation.spreads = {**conversation.spreads, has_own_words: spread}
    return spread.inside_words, spread.hits


def _to_hide(hits: list[Hit], text: str, policy: Policy) -> list[Hit]:
    hidden = [hit for hit in paced(hits) if is_hidden(policy, hit.found)]
    if not hidden:
        return hidden
    phrases = policy.allowed_phrases(text)
    return [hit for hit in paced(hidden) if not is_protected(hit.found.span, text, phrases, policy)]


def _joined(scanned: ScannedText, hits: list[Hit]) -> list[FoundValue]:
    if not hits:
        return scanned.found
    return list(merged((*scanned.found, *(hit.found for hit in hits)), scanned.text))


def _known_values(texts: list[ScannedText]) -> dict[str, Known]:
    by_value: dict[str, Known] = {}
    for position, scanned in enumerate(texts):
        if not (scanned.found or scanned.sources or scanned.before_withholding):
            continue
        unmerged = scanned.sources if scanned.sources != scanned.found else ()
        for found in paced(chain(scanned.found, unmerged)):
            _add_known(by_value, found, scanned.text, position)
        for found in paced(scanned.before_withholding):
            _add_known(by_value, found, scanned.slot.text, position)
    return by_value


def _add_known(by_value: dict[str, Known], found: FoundValue, text: str, position: int) -> None:
    span, value, types = found
    known = by_value.get(value)
    if known is None:
        known = by_value[value] = Known(value, span.type, types, position)
    elif not types <= known.types:
        known = by_value[value] = known._replace(types=known.types | types)
    if span.end - span.start != len(value):
        spelt_as = {*known.spelt_as, *own_spellings(found, text)} - {value}
        by_value[value] = known._replace(spelt_as=tuple(sorted(spelt_as)))


def own_spellings(found: FoundValue, text: str) -> Iterator[str]:
    """The value as it is written, and then as it is once each JSON string around it is opened."""
    spelling = text[found.span.start : found.span.end]
    yield spelling
    for layer in found.span.codec.layers:
        if layer is not Escaping.JSON:
            return
        spelling = unescape(spelling)
        yield spelling

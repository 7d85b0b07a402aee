"""Found once, hidden everywhere: looks for known values where no detector found them.

To *spread* a value is to hide it in the request's other places too. An occurrence counts if it is

- a whole word, in any letter case and any spelling that a restore can write; or
- in its exact letter case and recognisable despite what touches it (see `word_edges`); or
- between the same two characters as a finding of this request, like the `1234` of `PIN1234`.

A faint value (see `known`) counts only where a restore may have put it: in the model's turns, and
in the results of the tools that the model has just called with it.
"""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from proxy.apis.prompt import Slot
from proxy.detect.names import is_in_term
from proxy.formats.codec import json_codec
from proxy.formats.gutters import without_gutters
from proxy.formats.strings import InnerText
from proxy.masking import word_edges
from proxy.masking.found import FoundValue, explains
from proxy.masking.known import EARLIER_REQUEST, Known, KnownIndex, Occurrence
from proxy.masking.locating import cut_at_gutters
from proxy.masking.scan import ScannedText, around_tokens, covering
from proxy.masking.schema_names import SchemaNames
from proxy.masking.spans import Span
from proxy.masking.view import View
from proxy.masking.word_edges import Neighbourhood
from proxy.pacing import paced
from proxy.tokens.spellings import spellings_of

# The escapes that can spell a character of a value that has no quote, backslash or line break.
_HIDING_ESCAPE = re.compile(r"\\[/u]")
# Of those, the ones that can spell part of an ASCII phrase, once letter case and spaces are folded.
_HIDING_ASCII = re.compile(r"\\(?:/|u(?i:00[0-7]|00a0|0130|200[79]|202f|212a|d))")
_DEEPEST_REREADING = 2  # a script's string inside a call's JSON
_LONGEST_ESCAPE = 64


class Hit(NamedTuple):
    """A known value at a place that its text's own findings do not account for."""

    found: FoundValue
    first_text: int  # the position of the text that made it known


@dataclass(slots=True, repr=False)
class Progress:
    """The hits in the texts that have been searched, and what those texts mean for later ones."""

    hits: list[list[Hit]] = field(default_factory=list)
    # Whole-word hits in another letter case. Each gets a token of its own, which a restore can
    # later write inside a word. Here and below, the number is the first text that had it.
    variants: dict[str, int] = field(default_factory=dict)
    in_clients_terms: dict[str, int] = field(default_factory=dict)  # the provider reads them anyway

    def up_to(self, position: int) -> "Progress":
        """A copy, as it stood before this text."""
        return Progress(
            self.hits[:position],
            {written: at for written, at in self.variants.items() if at < position},
            {name: at for name, at in self.in_clients_terms.items() if at < position},
        )


class Spreader:
    """Searches one request's texts, in order, for the values of these indexes."""

    def __init__(
        self,
        texts: Sequence[ScannedText],
        indexes: Sequence[KnownIndex],
        inside_words: Set[Neighbourhood],
        progress: Progress,
    ) -> None:
        """It goes on from `progress`, and adds to it."""
        self.readings: list[list[str]] = []  # of each text that it searched: as written, decoded
        self._texts = texts
        self._indexes = indexes
        self._inside_words = inside_words
        self._progress = progress
        self._schema_names = SchemaNames(texts)
        self._hiding = _HIDING_ASCII if all(i.is_ascii for i in indexes) else _HIDING_ESCAPE
        self._in_last_model_turn: set[str] | None = None  # None before the model's first turn

    def hits(self, end: int | None = None) -> list[list[Hit]]:
        """For each text, or for those before `end`."""
        if not self._indexes:
            return [[] for _ in self._texts]
        hits = self._progress.hits
        for position in paced(range(self._start_of_last_model_turn(), end or len(self._texts))):
            scanned = self._texts[position]
            if position == len(hits):
                self.readings.append([])
                hits.append(self._hits_in(scanned, position))
            if scanned.slot.by_model:
                self._note_model_text(position)
        return hits

    def _start_of_last_model_turn(self) -> int:
        """Among the texts that have been searched, or 0."""
        searched = reversed(range(len(self._progress.hits)))
        return next(filter(self._starts_model_turn, searched), 0)

    def _starts_model_turn(self, position: int) -> bool:
        follows_model = position > 0 and self._texts[position - 1].slot.by_model
        return self._texts[position].slot.by_model and not follows_model

    def _note_model_text(self, position: int) -> None:
        if self._in_last_model_turn is None or self._starts_model_turn(position):
            self._in_last_model_turn = set()
        for found in self._texts[position].found:
            self._in_last_model_turn.add(found.value)
        for hit in self._progress.hits[position]:
            self._in_last_model_turn.add(hit.found.value)

    def _hits_in(self, scanned: ScannedText, position: int) -> list[Hit]:
        text = scanned.text
        as_written = self._occurrences(text, scanned.slot, position)
        has_escapes = "\\" in text
        may_hold_quoted = has_escapes and any(i.may_hold_quoted(text) for i in self._indexes)
        escapes_may_hide = may_hold_quoted or (has_escapes and self._hiding.search(text))
        cut_up = list(self._behind_gutters(scanned, position))
        if not (escapes_may_hide or cut_up or _any_news(scanned, as_written)):
            return []  # most texts end here, without being decoded
        view = View(text)
        is_decoded = view.text != text
        decoded = self._occurrences(view.text, scanned.slot, position) if is_decoded else as_written
        places = [
            (span, known)
            for start, end, known in paced(decoded)
            if not _is_accounted_for(scanned, view.raw_offset(start), view.raw_offset(end), known)
            for span in view.spans(start, end, known.type)
        ]
        if is_decoded and may_hold_quoted:
            lost = self._lost_in_decoding(scanned, position, [span for span, _ in places])
            places += [(span, known) for span, known in lost if view.keeps_json_valid(span)]
        return [
            Hit(FoundValue(span, _value_for(scanned, span, known), known.types), known.first_text)
            for whole, known in paced(places + cut_up)
            for span in around_tokens(whole, scanned.tokens, text)
            if _is_news(scanned, span.start, span.end, known)
            and not self._schema_names.is_declared_name(scanned, span)
        ]

    def _behind_gutters(self, scanned: ScannedText, position: int) -> Iterator[tuple[Span, Known]]:
        """Each line of a value that a tool has listed with line numbers or the like."""
        text = scanned.text
        may_hold_lines = any(i.has_line_breaks and i.may_hold_quoted(text) for i in self._indexes)
        unguttered = without_gutters(text) if may_hold_lines else None
        if unguttered is None:
            return
        view = View(unguttered.excerpt.text)
        for start, end, known in paced(self._occurrences(view.text, scanned.slot, position)):
            for span in view.spans(start, end, known.type) if "\n" in view.text[start:end] else ():
                yield from ((line, known) for line in cut_at_gutters(span, unguttered.excerpt))

    def _lost_in_decoding(
        self, scanned: ScannedText, position: int, decoded: list[Span]
    ) -> Iterator[tuple[Span, Known]]:
        """Values whose own backslashes, or a shell's, the view has taken for JSON's.

        The text is read again with exactly none, one and two layers of JSON's escapes taken off.
        """
        hidden = (*decoded, *(found.span for found in scanned.found))
        edges = {edge for span in hidden for edge in span[:2]}
        text = scanned.text
        layers: list[InnerText] = []
        for depth in range(_DEEPEST_REREADING + 1):
            for start, end, known in self._occurrences(text, scanned.slot, position):
                if "\\" not in text[start:end] or _cuts_an_escape(text, start, end):
                    continue
                for layer in reversed(layers):
                    start, end = layer.outer_offset(start), layer.outer_offset(end)
                if edges.isdisjoint((start, end)):
                    edges.update((start, end))
                    yield Span(start, end, known.type, json_codec(depth)), known
            if "\\\\" not in text:
                return
            layers.append(InnerText(text, (0, len(text))))
            text = layers[-1].text

    def _occurrences(self, text: str, slot: Slot, position: int) -> list[Occurrence]:
        self.readings[-1].append(text)
        found: list[Occurrence] = []
        for index in self._indexes:
            found += (
                occurrence
                for occurrence in self._in_any_text(index, text, position)
                if not self._stays_in_term(text, occurrence, slot, position)
            )
            if index.faint and (slot.by_model or slot.by_tool):
                found += (
                    (start, end, known)
                    for start, end, known in paced(index.find_faint(text))
                    if self._may_be_restored(known, slot, position)
                    and self._is_value(text, start, end, known)
                )
        return found

    def _in_any_text(self, index: KnownIndex, text: str, position: int) -> Iterator[Occurrence]:
        variants = self._progress.variants
        for start, end, known in paced(index.find(text)):
            written = text[start:end]
            exact = index.exact.get(written)
            if word_edges.is_whole_word(text, start, end):
                if exact is None:
                    variants.setdefault(written, position)
                yield start, end, known
            elif (exact or written in variants) and self._is_value(text, start, end, exact):
                yield start, end, exact or known

    def _stays_in_term(self, text: str, occurrence: Occurrence, slot: Slot, position: int) -> bool:
        """Mr Barrett does not make "Barrett's oesophagus" private, unless a restore wrote it."""
        start, end, known = occurrence
        if known.type != "person" or not is_in_term(text, start, end):
            return False
        is_echo = slot.by_tool and known.value in (self._in_last_model_turn or ())
        if not (slot.by_model or is_echo):
            self._progress.in_clients_terms.setdefault(known.value, position)
        return known.value in self._progress.in_clients_terms

    def _is_value(self, text: str, start: int, end: int, known: Known | None) -> bool:
        """Whether this exact spelling of a known value is that value, and no part of a word."""
        written = text[start:end]
        is_escaped = known is not None and not written.isalnum() and written != known.value.strip()
        before, after = text[start - 1 : start], text[end : end + 1]
        return (
            is_escaped
            or word_edges.is_recognisable_at(text, start, end)
            or word_edges.neighbourhood(before, written, after) in self._inside_words
        )

    def _may_be_restored(self, known: Known, slot: Slot, position: int) -> bool:
        if slot.by_model:
            return known.first_text < position
        if self._in_last_model_turn is None:  # the provider keeps the call that this answers
            return known.first_text == EARLIER_REQUEST
        return known.value in self._in_last_model_turn


def inside_words_of(texts: Sequence[ScannedText]) -> set[Neighbourhood]:
    """The findings that a detector or a rule cut out of a longer word."""
    return {place for scanned in texts if scanned.found for place in _inside_words(scanned)}


def _inside_words(scanned: ScannedText) -> Iterator[Neighbourhood]:
    text = scanned.text
    for span, value, _ in paced(scanned.found):
        before, after = text[span.start - 1 : span.start], text[span.end : span.end + 1]
        if before.isalnum() or after.isalnum():
            yield word_edges.neighbourhood(before, value, after)


def _any_news(scanned: ScannedText, occurrences: list[Occurrence]) -> bool:
    if not occurrences:
        return False
    own = {span[:2]: types for span, _, types in paced(scanned.found)}  # most are these
    return any(
        own.get((start, end)) != known.types and _is_news(scanned, start, end, known)
        for start, end, known in paced(occurrences)
    )


def _cuts_an_escape(text: str, *places: int) -> bool:
    """Whether an odd number of backslashes ends at one of these places."""
    for at in places:
        before = text[max(0, at - _LONGEST_ESCAPE) : at]
        if (len(before) - len(before.rstrip("\\"))) % 2:
            return True
    return False


def _is_accounted_for(scanned: ScannedText, start: int, end: int, known: Known) -> bool:
    """Whether a finding of the text's own covers this range, with all of the value's types."""
    at = covering(scanned.found, start, end)
    if at is None:
        return False
    outer = scanned.found[at]
    return known.types <= outer.types or explains(outer.span, known.types)


def _is_news(scanned: ScannedText, start: int, end: int, known: Known) -> bool:
    if covering(scanned.found, start, end) is not None:
        return not _is_accounted_for(scanned, start, end, known)
    at = covering(scanned.allowed, start, end)
    if at is None:
        return True
    # The user Marie does not make "Marie Curie" private.
    allowed = scanned.allowed[at].span
    return allowed[:2] == (start, end) or not explains(allowed, known.types)


def _value_for(scanned: ScannedText, span: Span, known: Known) -> str:
    """A spelling that a restore wrote goes back to the token that the model had written."""
    value = span.value(scanned.text)
    if scanned.slot.by_model and value != known.value and value in spellings_of(known.value):
        return known.value
    return value

r"""Gives a file that the model copies its original bytes again.

A token stands for a value, such as `Müller`, but a file may have spelt it `M\u00fcller`, and
masking put quotes around a card that was a JSON number. A patch with any other spelling would not
match the file. So where the model writes a token after the same *lead* as the request had, the
restore writes the very text that masking took out there.

A lead is the end of the line before the token, from the word before its last opening quote or tag:
`name": "` or `p>Dear`. Spaces, numbers and the marks of line numbers and diffs are left out of it,
since a model drops those when it copies.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Final, NamedTuple

from proxy.formats.codec import Escaping
from proxy.formats.embedded import escape, unescape
from proxy.formats.gutters import without_gutters
from proxy.lazy import Lazy
from proxy.masking.edits import EditedText
from proxy.masking.found import FoundValue
from proxy.masking.placing import own_spellings
from proxy.masking.spans import spliced
from proxy.pacing import paced

LONGEST_LEAD: Final = 200

_ROOM_FOR_ESCAPES = 4 * LONGEST_LEAD
_WORD_OR_MARK = re.compile(r"\d*[^\W\d]\w*|[\"'>{\[(,=\\]")
_OPENERS = "\"'>"


class Original(NamedTuple):
    """What masking took out at one place."""

    text: str
    unquoted: bool  # the quotes around the token were added by masking

    def __repr__(self) -> str:
        return "<Original>"


class Lead(NamedTuple):
    marks: tuple[str, ...]
    in_json_string: bool  # False if the marks themselves show that


def lead_of(before: str, *, in_json_string: bool) -> Lead | None:
    """The lead of a token after this text, unless it says too little to go by."""
    # A token that starts its line goes by the last line above that has any.
    lines = reversed(before[-LONGEST_LEAD:].split("\n"))
    marks = next(filter(None, (_WORD_OR_MARK.findall(line.lstrip("> ")) for line in lines)), [])
    if not marks:
        return None
    opener = max((at for at, mark in enumerate(marks) if mark in _OPENERS), default=len(marks))
    words_before = [at for at in range(opener) if marks[at][-1].isalnum()]
    if opener < len(marks) and words_before:
        marks = marks[words_before[-1] :]
    return Lead(tuple(marks), in_json_string and '"' not in marks)


class Originals:
    """The spellings in one request. They are worked out for a value when a reply first has it."""

    def __init__(self, texts: Sequence[EditedText]) -> None:
        self._texts = texts
        self._by_value: dict[str, dict[Lead, list[Original]]] = {}
        self._masked: dict[int, tuple[str, list[int]]] = {}

    @Lazy
    def has_added_quotes(self) -> bool:
        return any(found.span.bare for found in self._respelt)

    def of(self, value: str) -> dict[Lead, list[Original]]:
        """Each lead's spellings, in the last text that has it. Empty for most values."""
        if value not in self._by_value:
            is_plain = escape(value) == value and value not in self._respelt_values
            self._by_value[value] = {} if is_plain else self._by_lead(self._places.get(value, []))
        return self._by_value[value]

    @Lazy
    def _respelt(self) -> list[FoundValue]:
        """The places where a value's token does not just stand for the value's own characters."""
        return [
            found
            for found in paced(chain.from_iterable(edited.places for edited in self._texts))
            if found.span.codec.bare or found.span.end - found.span.start != len(found.value)
        ]

    @Lazy
    def _respelt_values(self) -> set[str]:
        return {found.value for found in self._respelt}

    @Lazy
    def _places(self) -> dict[str, list[tuple[int, int]]]:
        """For each value, its places as the index of a text and of an edit there."""
        places = defaultdict(list)
        for text_index, edited in enumerate(self._texts):
            for edit_index, found in enumerate(paced(edited.places)):
                places[found.value].append((text_index, edit_index))
        return places

    def _by_lead(self, places: list[tuple[int, int]]) -> dict[Lead, list[Original]]:
        by_text: dict[int, dict[Lead, list[Original]]] = defaultdict(lambda: defaultdict(list))
        for text_index, edit_index in paced(places):
            edited = self._texts[text_index]
            found = edited.places[edit_index]
            if found.span.value(edited.text) != found.value:
                continue  # an earlier restore quoted it so, and will do that again
            before = self._masked_before(text_index, edit_index)
            for lead, original in _readings(found, edited.text, before):
                by_text[text_index][lead].append(original)
        return {lead: spelt for leads in by_text.values() for lead, spelt in leads.items()}

    def _masked_before(self, text_index: int, edit_index: int) -> str:
        """What the model saw before this token."""
        if text_index not in self._masked:
            self._masked[text_index] = _as_copied(self._texts[text_index])
        text, starts = self._masked[text_index]
        return text[max(0, starts[edit_index] - _ROOM_FOR_ESCAPES) : starts[edit_index]]


class Copier:
    """Follows one text of a reply. Equal leads with different spellings take their turns."""

    def __init__(self, originals: Originals) -> None:
        self._originals = originals
        self._turns: Counter[tuple[str, Lead]] = Counter()

    def knows(self, value: str) -> bool:
        return bool(self._originals.of(value))

    def original(self, value: str, before: str, *, in_json_string: bool) -> Original | None:
        if before.rpartition("\n")[2] == '"':
            return None  # as in `"Mira Holt" <mira@…>`; an item of a list would be indented
        lead = lead_of(before, in_json_string=in_json_string)
        spellings = self._originals.of(value).get(lead) if lead else None
        if not lead or not spellings:
            return None
        turn = self._turns[value, lead]
        self._turns[value, lead] += 1
        return spellings[turn % len(spellings)]


def _as_copied(edited: EditedText) -> tuple[str, list[int]]:
    """The masked text without its gutters, and where each token starts in it."""
    masked, starts = spliced(edited.text, edited.edits), _token_starts(edited)
    if unguttered := without_gutters(masked):
        return unguttered.excerpt.text, list(map(unguttered.excerpt.position, starts))
    return masked, starts


def _token_starts(edited: EditedText) -> list[int]:
    """Where each token starts in the masked text."""
    starts = []
    growth = 0
    for (start, end, replacement), found in zip(edited.edits, edited.places, strict=True):
        added_quote = replacement.index('"') + 1 if found.span.bare else 0
        starts.append(start + growth + added_quote)
        growth += len(replacement) - (end - start)
    return starts


def _readings(found: FoundValue, text: str, before: str) -> Iterator[tuple[Lead, Original]]:
    """The place as it stands, and as it reads inside each JSON string that a tool wrapped it in."""
    layers = found.span.codec.layers
    seen = set()
    for opened, spelling in enumerate(own_spellings(found, text)):
        in_json_string = layers[opened : opened + 1] == (Escaping.JSON,)
        lead = lead_of(unescape(before, opened), in_json_string=in_json_string)
        if lead and lead not in seen:
            seen.add(lead)
            yield lead, Original(spelling, found.span.bare)

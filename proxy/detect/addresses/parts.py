"""Addresses that are a list of named parts: "ул. Ленина, д. 5, кв. 12", "Moda Mah. 12. Sok. No: 4".

Russian, Turkish, Arabic and Indian addresses give their parts in no fixed order. So the reader
starts at a word such as "street", and takes in the words on both sides for as long as they fit.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from proxy.detect.addresses.words import NOT_A_NAME, PARTICLE
from proxy.detect.context import follows_address_label, is_amount
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, latin_words, words
from proxy.detect.normalized import NormalizedText, to_ascii
from proxy.detect.phrases import PhraseIndex, fold
from proxy.detect.rule import DIGIT, Rule, ScriptRule
from proxy.detect.scripts import ARABIC, DEVANAGARI, UNSPACED, is_latin


class Kind(Enum):
    STREET = auto()  # "улица", "Caddesi", "नगर"
    MINOR = auto()  # "дом", "Daire", "floor"
    NUMBER = auto()
    NAME = auto()
    OTHER = auto()  # ends an address


class Word(NamedTuple):
    start: int
    end: int
    kind: Kind
    gap: str  # what stands before it


def _key(word: str) -> str:
    return to_ascii(word).lower() if is_latin(word) else fold(word)


_STREET_WORDS = words("addresses.street_parts")
_KINDS = {
    **dict.fromkeys(NOT_A_NAME - {"a", "i"}, Kind.OTHER),
    **dict.fromkeys(map(_key, words("addresses.stop_words") + words("labels.units")), Kind.OTHER),
    **dict.fromkeys(map(_key, words("dates.months", "ar", "hi", "ru")), Kind.OTHER),
    **dict.fromkeys(
        map(_key, words("addresses.minor_parts") + words("addresses.units")), Kind.MINOR
    ),
    **dict.fromkeys(map(_key, _STREET_WORDS), Kind.STREET),
}
# These stand before the name of their street or district. The others may follow it.
_OPENINGS = frozenset(
    [*words("addresses.street_parts", "ar"), *words("addresses.minor_parts", "ar")]
)
_OTHER_LABEL = re.compile(
    any_of(
        word
        for listed in ("phone", "document", "birth_date", "bank_account")
        for word in words(f"labels.{listed}", "ar", "hi")
    )
)
_NATIVE_STREETS = PhraseIndex((word, None) for word in _STREET_WORDS if not is_latin(word))

_LETTERS = rf"(?:[{ARABIC}{DEVANAGARI}]|[^\W\d_])"
_WORD = re.compile(
    rf"ص\.ب|(?:[A-Z]-?|[{DEVANAGARI}]{{1,2}}-)?\d+(?:-?[^\W\d_]{{1,2}}(?!{_LETTERS}))?"
    rf"|{_LETTERS}+(?:-{_LETTERS}+)*"
)
_GAP = re.compile(r"[ ,،./:#№ºª°()–-]{0,4}")
_PARTICLE = re.compile(PARTICLE)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_FIGURE_GOES_ON = re.compile(r"[.:]\d|,\d{3}\b|%|[ -]\d{3}[ -]\d")  # a price, time or phone
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_AFTER_ADDRESS = re.compile(r"[^\w ]|\s*\Z| adres")
_HOME_BEFORE = re.compile(r"\b(?:home|address|liv(?:es?|ing)|resid\w+|stay\w*|r/o)\b[^.\n]*\Z")
_REACH = 140
_MOST_NAMES = 4  # in a row, with no comma, number or address word among them
_MOST_TOWNS = 3  # parts after the last number or address word
_LONGEST_NUMBER = 6


def _kind(text: str, word: re.Match[str]) -> Kind:
    written = word[0]
    if any(map(str.isdigit, written)):
        is_figure = len(written) > _LONGEST_NUMBER or _FIGURE_GOES_ON.match(text, word.end())
        return Kind.OTHER if is_figure or is_amount(text, word.end()) else Kind.NUMBER
    if kind := _KINDS.get(_key(written)):
        return kind
    is_label = text.startswith((":", "@"), word.end()) or _OTHER_LABEL.search(written)
    is_plain_word = written[0].islower() and len(written) > 1 and not _PARTICLE.fullmatch(written)
    is_unspaced = _UNSPACED.match(written) is not None
    return Kind.OTHER if is_label or is_plain_word or is_unspaced else Kind.NAME


def _runs(text: str, start: int, end: int) -> Iterator[list[Word]]:
    """The stretches of words that could all be parts of one address."""
    run: list[Word] = []
    for found in _WORD.finditer(text, start, end):
        gap = text[run[-1].end : found.start()] if run else ""
        word = Word(*found.span(), _kind(text, found), gap)
        if run and (word.kind is Kind.OTHER or _is_divided(run[-1], word)):
            yield run
            run, word = [], word._replace(gap="")
        if word.kind is not Kind.OTHER:
            run.append(word)
    if run:
        yield run


def _is_divided(left: Word, right: Word) -> bool:
    if not _GAP.fullmatch(right.gap):
        return True
    is_abbreviated = left.kind in (Kind.STREET, Kind.MINOR) and left.end - left.start < 6
    is_initial = left.kind is Kind.NAME and left.end - left.start < 3
    is_ordinal = left.kind is Kind.NUMBER and right.kind in (Kind.STREET, Kind.MINOR)
    return ". " in right.gap and not (is_abbreviated or is_initial or is_ordinal)


def _opens_part(word: Word) -> bool:
    return any(mark in word.gap for mark in ",،")


def _last_word(text: str, run: Sequence[Word], anchor: int) -> int:
    """Where the address that holds `run[anchor]` ends."""
    last = firm = anchor
    names = towns = 0
    for index in range(anchor + 1, len(run)):
        word = run[index]
        if word.kind is not Kind.NAME:
            last = firm = index
            names = towns = 0
            continue
        names, towns = (1, towns + 1) if _opens_part(word) else (names + 1, towns)
        if names > _MOST_NAMES or towns > _MOST_TOWNS:
            # So many words are a sentence, and were one from the last comma on.
            return max(firm, index - names) if towns else last
        has_case = not text[word.start].islower() and text[word.start].lower() != text[word.start]
        follows_opening = text[run[firm].start : run[firm].end] in _OPENINGS and names < 4
        is_letter = word.end - word.start == 1  # of a block, unless it is a part by itself
        if has_case or follows_opening or bool(towns) != is_letter:
            last = index
    return last


def _first_word(text: str, run: Sequence[Word], anchor: int) -> int:
    """Where the address that holds `run[anchor]` begins."""
    first, names = anchor, 0
    for index in range(anchor - 1, -1, -1):
        names = names + 1 if run[index].kind is Kind.NAME else 0
        if names > _MOST_NAMES:
            break
        if not names:
            first = index
    opening = run[first]
    is_named_after = opening.kind is Kind.NUMBER or text[opening.start : opening.end] in _OPENINGS
    if not is_named_after and not _opens_part(opening):
        # The name stands before its word, as in "Bağdat Caddesi", and goes back to a comma at most.
        part_start = max((index for index in range(first) if _opens_part(run[index])), default=0)
        first = part_start if first - part_start <= _MOST_NAMES else first - 2
    # Up to two towns or districts of one word each: "Москва, ул. …".
    for _ in range(2):
        if _opens_part(run[first]) and (first == 1 or _opens_part(run[first - 1])):
            first -= 1
    return first


def _is_address(text: str, parts: Sequence[Word], is_labelled: bool) -> bool:
    kinds = [word.kind for word in parts]
    numbers = [text[word.start : word.end] for word in parts if word.kind is Kind.NUMBER]
    address_words = kinds.count(Kind.STREET) + kinds.count(Kind.MINOR)
    if is_labelled:
        return len(parts) > 2 and (bool(numbers) or address_words > 1)
    has_comma = any(map(_opens_part, parts[1:]))
    if not numbers:  # many villages and Arab streets have none
        return address_words > 1 and has_comma and not is_latin(text[parts[0].start])
    if all(map(_YEAR.fullmatch, numbers)) and address_words < 3:
        return False  # "Plymouth Colony 1620"
    if Kind.NAME not in kinds:
        return address_words > 2
    # One address word is also found in "Grid Layout 2 columns", where the sentence goes on.
    is_set_off = has_comma or _AFTER_ADDRESS.match(text, parts[-1].end)
    return address_words > 1 or bool(is_set_off)


def _around(source: NormalizedText, at: int) -> Finding | None:
    """The address that holds the street word at `at`."""
    text = source.text
    for run in _runs(text, max(0, at - _REACH), at + _REACH):
        anchors = [index for index, word in enumerate(run) if word.start == at]
        if anchors and run[anchors[0]].kind is Kind.STREET:
            is_labelled = follows_address_label(text, run[0].start)
            first = 0 if is_labelled else _first_word(text, run, anchors[0])
            parts = run[first : _last_word(text, run, anchors[0]) + 1]
            if _is_address(text, parts, is_labelled):
                return WeakFinding(parts[0].start, parts[-1].end, "address")
    return None


def _read_latin(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    if found := _around(source, start):
        yield found


def _read_dwelling(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A numbered home and its estate, with no street word: "Lot 17, Pinecrest Mobile Park"."""
    text = source.text
    name_start = end - 1 + len("The ") * text.startswith("The ", end - 1)
    run = next(_runs(text, name_start, end + _REACH), None)
    if not run or run[0].start != name_start:
        return
    parts = run[: _last_word(text, run, 0) + 1]
    has_address_word = any(word.kind in (Kind.STREET, Kind.MINOR) for word in parts)
    is_home = has_address_word or _HOME_BEFORE.search(source.lower, max(0, start - 32), start)
    if is_home and (len(parts) > 1 or name_start >= end):
        yield WeakFinding(start, parts[-1].end, "address")


def _find_native(source: NormalizedText) -> Iterator[Finding]:
    read_to = 0
    for start, _, _ in sorted(_NATIVE_STREETS.find(source.text)):
        if start >= read_to and (found := _around(source, start)):
            read_to = found.end
            yield found


def after_label(source: NormalizedText, at: int) -> Finding | None:
    """Whatever reads as an address after "Address:", in the form of any country."""
    text = source.text
    run = next(_runs(text, at, at + _REACH), None)
    if not run or run[0].start != at:
        return None
    parts = run[: _last_word(text, run, 0) + 1]
    kinds = {word.kind for word in parts if word.end - word.start > 2 or word.kind is Kind.NUMBER}
    if len(parts) < 2 or not {Kind.NUMBER, Kind.NAME} <= kinds:
        return None
    if not is_latin(text[at : parts[-1].end]) and not any(map(_opens_part, parts)):
        return None  # without capitals, only commas tell an address from a sentence
    return WeakFinding(at, parts[-1].end, "address")


_LATIN_STREETS = latin_words("addresses.street_parts")
_DWELLING = any_of(latin_words("addresses.dwellings"))
RULES = (
    ScriptRule(frozenset(["cyrillic", "arabic", "devanagari"]), _find_native),
    Rule(
        rf"\b{any_of(word.title() for word in _LATIN_STREETS)}\b"
        r"|\b(?:mah|cad|sok|sokak|mahallesi|caddesi)\b",
        _read_latin,
        DIGIT,
    ),
    Rule(
        rf"\b(?i:{_DWELLING}(?: no)?)[.:]? ?#?[A-Z]?-?\d[\dA-Z/-]*, [A-Z]"
        r"|\bNo\.? ?\d[\dA-Z/-]*, \d",
        _read_dwelling,
        DIGIT,
    ),
)

"""Names that a caller spells out: "P-E-M-B-E-R-T-O-N", "K as in kilo, I as in India"."""

import re
from collections.abc import Iterator
from typing import Final

from proxy.detect import languages
from proxy.detect.names.words import Span, common_words

_LINK: Final = languages.any_of(languages.words("names.spelling_links"))
_LETTER: Final = rf"(?:double[ -])?[^\W\d_](?![\w'’])(?: {_LINK} [^\W\d_]{{3,12}}+\b)?"
SPELLED_OUT: Final = rf"(?<![\w'’-]){_LETTER}(?:(?:-| - |, ?|\. ?| ){_LETTER}){{2,40}}+(?!-\w)"
_SPELLED: Final = re.compile(SPELLED_OUT)
_EACH_LETTER: Final = re.compile(rf"(double[ -])?(\w)(?: {_LINK} \w+)?")
# Starting with a plain character lets the search skip ahead quickly.
_DASHED: Final = re.compile(r"-(?<=\b\w-)[^\W\d_]-[^\W\d_]\b")
_REACH: Final = 100
_SHORTEST_UNANNOUNCED: Final = 5
_ALPHABET: Final = "abcdefghijklmnopqrstuvwxyz"


def _word(spelled: str) -> str:
    letters = _EACH_LETTER.findall(spelled)
    return "".join(letter * (2 if double else 1) for double, letter in letters).lower()


def _could_be_name(word: str) -> bool:
    return word not in _ALPHABET and word not in common_words().never_names and len(set(word)) > 1


def could_spell_a_name(spelled: str) -> bool:
    """Letters with dots, as in "U.S.A.", are an abbreviation."""
    word = _word(spelled)
    return len(word) >= _SHORTEST_UNANNOUNCED and "." not in spelled and _could_be_name(word)


def spelled_after_cue(text: str, at: int) -> Iterator[Span]:
    """What is spelled out soon after a word such as "spell" or "surname"."""
    first = _SPELLED.search(text, at, at + _REACH)
    spelled = first and _SPELLED.match(text, first.start())
    if spelled and _could_be_name(_word(spelled[0])) and not spelled[0].replace("-", "").islower():
        yield spelled.span()


def spelled_with_dashes(text: str, names: list[Span]) -> Iterator[Span]:
    """Dashed letters that spell a name of this text, or a long word that no dictionary has."""
    written, end = "", 0
    for dashed in _DASHED.finditer(text):
        if dashed.start() < end or not (spelled := _SPELLED.match(text, dashed.start() - 1)):
            continue
        end, word = spelled.end(), _word(spelled[0])
        written = written or " ".join(text[slice(*name)] for name in names).lower()
        is_long = len(word) >= _SHORTEST_UNANNOUNCED and spelled[0].isupper()
        if word in written or (is_long and _could_be_name(word)):
            yield spelled.span()

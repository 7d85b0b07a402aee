"""Names that their label gives away, whatever they look like: `first_name`, "my name is"."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Final

from proxy.detect.names.words import HONORIFICS, PARTICLES, Span, common_words, is_common_word
from proxy.detect.phrases import PhraseIndex, fold

_KINDS_OF_NAME: Final = (
    "first|last|given|family|middle|full|sur|maiden|legal|customer|patient|contact|employee|"
    "holder|guest|passenger|vor|nach|familien"
)
_NAME_LABEL: Final = re.compile(rf"(?:{_KINDS_OF_NAME})[ _-]?name$")
_LONGEST_LABEL: Final = 16
# Starting with plain letters lets the search skip ahead quickly.
_NAME: Final = re.compile(r"name\b")

_WORD: Final = r"[^\W\d_]{1,40}+(?:(?:-|['’](?!s\b))[^\W\d_]{1,40}+){0,2}"
_VALUE: Final = rf"{_WORD}(?:\.? {_WORD}){{0,4}}"
_ASSIGNED: Final = re.compile(
    rf"""\\?["']? {{0,4}}[:=] {{0,4}}(?:\\?["']({_VALUE})\.?\\?["']|({_VALUE})\r?$)""", re.MULTILINE
)
_INTRODUCED: Final = re.compile(rf"(?:(?<=my name) is|(?<=mein name) ist):? (?={_WORD})")
_NEXT_WORD: Final = re.compile(rf"({_WORD})(?!\w)( |(?<=\b\w)\. )?")
_MOST_WORDS: Final = 5

_PLACEHOLDERS: Final = frozenset(["name", "none", "null", "string", "test", "unknown", "user"])

_SALUTATIONS: Final = ("dear", "mr", "mrs", "ms", "dr", "herr", "herrn", "frau", "mme")
_SIGN_OFFS: Final = ("regards", "sincerely", "thanks", "cheers", "best", "grüße", "grüßen", "gruß")
_AFTER_SALUTATION: Final = re.compile(rf"\.? ({_WORD}(?: {_WORD})?)")
_AFTER_SIGN_OFF: Final = re.compile(
    rf",? ?(?:\r?\n){{1,2}}({_WORD}(?: {_WORD}){{0,2}}) *\r?$", re.MULTILINE
)
_ADDRESSING: Final = PhraseIndex(
    [(cue, _AFTER_SALUTATION) for cue in _SALUTATIONS]
    + [(cue, _AFTER_SIGN_OFF) for cue in _SIGN_OFFS]
)

_DELIMITERS: Final = ",;\t|"
_LONGEST_HEADER: Final = 2000
_HEADER: Final = re.compile(r"""[\w "#./,;\t|-]+\r?""")
_CELL: Final = re.compile(rf""" *+"?({_VALUE})\.?"?\s*""")


def _could_be_name(value: str) -> bool:
    words = value.casefold().split()
    return not common_words().never_names.issuperset(words) and _PLACEHOLDERS.isdisjoint(words)


def _assigned(text: str, at: int) -> Iterator[Span]:
    match = _ASSIGNED.match(text, at)
    # Without quotes, only capitals tell a name from a variable.
    if match and (match[1] or match[2].istitle()):
        group = 1 if match[1] else 2
        if _could_be_name(match[group]):
            yield match.span(group)


def _introduced(text: str, at: int) -> Iterator[Span]:
    start = end = at
    for _ in range(_MOST_WORDS):
        if not (match := _NEXT_WORD.match(text, at)):
            break
        word, at = match[1], match.end()
        if end == start and word.lower() in HONORIFICS:
            start = end = at
        elif word != "I" and (word.istitle() or not is_common_word(word)):
            end = match.end(1)
        elif word not in PARTICLES:
            break
    if end > start:
        yield start, end


def _table(text: str, at: int) -> tuple[list[Span], int]:
    """The cells under name headings, if `at` is in a table's header, and where reading stopped."""
    start = text.rfind("\n", max(at - _LONGEST_HEADER, 0), at) + 1
    end = text.find("\n", at, at + _LONGEST_HEADER)
    if end < 0 or at - start > _LONGEST_HEADER or not _HEADER.fullmatch(text, start, end):
        return [], max(end, at + _LONGEST_HEADER * (end < 0))
    header = text[start:end].lower()
    delimiter = max(_DELIMITERS, key=header.count)
    labels = [label.strip(' "\r') for label in header.split(delimiter)]
    is_name = [_NAME_LABEL.match(label) is not None for label in labels]
    spans = []
    while sum(map(bool, labels)) > 1 and any(is_name) and end < len(text):
        line_end = text.find("\n", end + 1)
        cells = text[end + 1 : line_end if line_end >= 0 else len(text)].split(delimiter)
        if len(cells) != len(labels):
            break
        for cell, wanted in zip(cells, is_name, strict=True):
            match = _CELL.fullmatch(text, end + 1, end + 1 + len(cell)) if wanted else None
            if match and _could_be_name(match[1]):
                spans.append(match.span(1))
            end += 1 + len(cell)
    return spans, end


def labelled_names(text: str) -> Iterator[Span]:
    folded, read_for_tables = fold(text), 0
    for label in _NAME.finditer(folded):
        at = label.end()
        if introduction := _INTRODUCED.match(folded, at):
            yield from _introduced(text, introduction.end())
        elif _NAME_LABEL.search(folded, max(at - _LONGEST_LABEL, 0), at):
            yield from _assigned(text, at)
            if at > read_for_tables:
                cells, read_for_tables = _table(text, at)
                yield from cells


def addressed_names(text: str) -> Iterator[Span]:
    """Capitalised words that are no ordinary ones, after "Dear" or a title, or as a signature."""
    for start, end, pattern in _ADDRESSING.find(text):
        # Lower-case "ms" and "dr" are units and variables.
        if pattern is _AFTER_SALUTATION and not text[start:end].istitle():
            continue
        if match := pattern.match(text, end):
            words = list(takewhile(_is_rare_and_capitalised, match[1].split(" ")))
            if words and (pattern is _AFTER_SALUTATION or " ".join(words) == match[1]):
                yield match.start(1), match.start(1) + len(" ".join(words))


def _is_rare_and_capitalised(word: str) -> bool:
    return word.istitle() and not is_common_word(word) and word.lower() not in HONORIFICS

"""Names that their label gives away, whatever they look like: `first_name`, "my name is"."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Final

from proxy.detect.names.words import (
    HONORIFICS,
    PARTICLES,
    Span,
    common_words,
    is_common_word,
    word_set,
)
from proxy.detect.phrases import PhraseIndex, fold

_KINDS_OF_NAME: Final = (
    "first|last|given|family|middle|full|sur|maiden|legal|customer|patient|contact|employee|"
    "holder|guest|passenger|vor|nach|familien"
)
_NAME_LABEL: Final = re.compile(rf"(?:{_KINDS_OF_NAME})[ _-]?name$")
_NAME_OF_THING: Final = re.compile(
    r"(?:service|package|repo|repository|class|type|file|product|company|test|module|host|table)"
    r"[ _-]?full[ _-]?name$"
)
_LONGEST_LABEL: Final = 24
# Starting with plain letters lets the search skip ahead quickly.
_NAME: Final = re.compile(r"name\b")

_WORD: Final = r"[^\W\d_]{1,40}+(?:(?:-|['’](?!s\b))[^\W\d_]{1,40}+){0,2}"
_VALUE: Final = rf"{_WORD}(?:\.? {_WORD}){{0,4}}"
_ASSIGNED: Final = re.compile(
    rf"""\\?["']? {{0,4}}[:=>] {{0,4}}"""
    rf"""(?:\\?["']({_VALUE})\.?\\?["']|({_VALUE})(?:\.? *\f?\r?$|&\w|</))""",
    re.MULTILINE,
)
_NEXT_WORD: Final = re.compile(rf"({_WORD})(?!\w)( |(?<=\b\w)\. )?")
_MOST_WORDS: Final = 5

_PLACEHOLDERS: Final = frozenset(["name", "none", "null", "string", "test", "unknown", "user"])

_AFTER_INTRODUCTION: Final = re.compile(":? ")
_AFTER_SALUTATION: Final = re.compile(rf"\.? ({_WORD}(?: {_WORD}){{0,4}})")
_AFTER_SIGN_OFF: Final = re.compile(
    rf",? ?(?:\r?\n){{1,2}}({_WORD}(?: {_WORD}){{0,2}}) *\r?$", re.MULTILINE
)
# Surnames too, but rarely those of someone who signs or is greeted with one word.
_ROLES: Final = word_set("sales staff service friend friends guest client manager reader all")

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
    if not (gap := _AFTER_INTRODUCTION.match(text, at)):
        return
    start = end = at = gap.end()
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
        key = folded[max(at - _LONGEST_LABEL, 0) : at]
        if _NAME_LABEL.search(key) and not _NAME_OF_THING.search(key):
            yield from _assigned(text, at)
            if at > read_for_tables:
                cells, read_for_tables = _table(text, at)
                yield from cells


def _is_name_word(word: str) -> bool:
    folded = word.casefold()
    is_plain = folded in common_words().never_names or folded in HONORIFICS or folded in _ROLES
    return word.istitle() and not is_plain


def _saluted(text: str, at: int) -> Iterator[Span]:
    # Lower-case "ms" and "dr" are units and variables, and "MS" is Microsoft.
    if text[max(at - 2, 0) : at] in ("ms", "dr", "mr", "sr", "MS", "DR", "MR", "SR"):
        return
    if match := _AFTER_SALUTATION.match(text, at):
        words = list(takewhile(lambda w: _is_name_word(w) or w in PARTICLES, match[1].split(" ")))
        while words and words[-1] in PARTICLES:
            words.pop()
        if words and words[0].istitle():
            yield match.start(1), match.start(1) + len(" ".join(words))


def _signed(text: str, at: int) -> Iterator[Span]:
    match = _AFTER_SIGN_OFF.match(text, at)
    if match and all(map(_is_name_word, match[1].split(" "))):
        yield match.span(1)


_CUES: Final[dict[Callable[[str, int], Iterator[Span]], str]] = {
    _introduced: "my name is,my name's,mein name ist,ich heiße,ich heisse,je m'appelle,mon nom est,"
    "me llamo,mi nombre es,mi chiamo,meu nome é,mijn naam is,ik heet,jag heter,jeg hedder,"
    "nazywam się,mam na imię",
    _saluted: "dear,mr,mrs,ms,dr,herr,herrn,frau,mme,mlle,monsieur,madame,sra,srta,dra,señor,"
    "señora,doña,signor,signora,dott,dhr,mevr,mevrouw,meneer",
    _signed: "regards,sincerely,thanks,cheers,best,grüße,grüßen,gruß,cordialement,saludos,"
    "atentamente,saluti,groet,groeten,hälsningar,hilsen,pozdrawiam",
    _assigned: "forename,fname,lname,cardholder,prénom,prenom,nom de famille,apellido,apellidos,"
    "cognome,sobrenome,voornaam,achternaam,förnamn,efternamn,fornavn,efternavn,imię,nazwisko",
}
_CUE_INDEX: Final = PhraseIndex(
    (cue, read) for read, cues in _CUES.items() for cue in cues.split(",")
)


def cued_names(text: str) -> Iterator[Span]:
    """Names after an introduction, a title, a sign-off or a label that is a whole word."""
    for _, end, read in _CUE_INDEX.find(text):
        yield from read(text, end)

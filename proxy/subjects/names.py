"""The other ways in which the name that a privacy officer typed may have been written."""

import unicodedata
from collections.abc import Iterator
from itertools import combinations
from string import ascii_lowercase

from proxy.storage.name_forms import (
    LONGEST_NAME,
    MOST_WORDS,
    Name,
    form,
    has_letter_case,
    part_form,
    readings,
    without_accents,
)


def names_in(value: str) -> list[Name]:
    """Its readings with the surname last, or none if it cannot be a name."""
    if len(value) > LONGEST_NAME or "@" in value or any(map(str.isdigit, value)):
        return []
    return readings(" ".join(_surname_last(value)))


def same_forms(name: Name) -> Iterator[str]:
    """Those of this name in any order, with or without a middle initial."""
    yield form(*name.words, *name.initials)
    if len(name.words) > 1:
        first, *middle, last = name.words
        yield form(*name.words)
        yield form(first, last, *(word[0] for word in middle))
        if not has_letter_case(first):
            yield "".join(name.words)


def doubtful_forms(name: Name) -> Iterator[str]:
    """Those that may be this person's or a namesake's."""
    if len(name.words) == 1:
        yield name.words[0]
        return
    first, *middle, last = name.words
    yield first if _is_east_asian(first) else last
    yield form(last, first[0])
    yield form(last, *(word[0] for word in (first, *middle)), *name.initials)
    yield form(first, last[0])
    if not middle:
        yield part_form(first, last)
    elif len(name.words) <= MOST_WORDS:
        yield from (form(*pair) for pair in combinations(name.words, 2))


def conflicting_forms(name: Name) -> Iterator[str]:
    """This name with another middle initial than the one that was typed."""
    if len(name.initials) == 1 and len(name.words) > 1:
        yield from (
            form(*name.words, other) for other in ascii_lowercase if other not in name.initials
        )


def same_spellings(value: str) -> Iterator[str]:
    """Likely spellings, for the records that hold no normal forms."""
    for given, surname, has_initial in _split(value):
        initials = "" if has_initial else ascii_lowercase
        middles = ["", *(f" {letter}{dot}" for letter in initials for dot in ("", "."))]
        for first in {given, " ".join(word for word in given.split() if not _is_initial(word))}:
            for middle in middles if first else ():
                yield f"{first}{middle} {surname}"
                yield f"{surname}, {first}{middle}"
                yield f"{surname} {first}{middle}"


def doubtful_spellings(value: str) -> Iterator[str]:
    for given, surname, _ in _split(value):
        yield given if _is_east_asian(given) else surname
        for initial in (given[0], f"{given[0]}."):
            yield from (f"{initial} {surname}", f"{surname}, {initial}", f"{surname} {initial}")


def _split(value: str) -> Iterator[tuple[str, str, bool]]:
    """The given names and surname, with accents and without, and whether there is an initial."""
    for spelling in {value, without_accents(value.casefold())}:
        *given, surname = _surname_last(spelling) or [""]
        if given:
            yield " ".join(given), surname, any(map(_is_initial, given))


def _surname_last(value: str) -> list[str]:
    """`Gonzalez, Maria` and `GONZALEZ Maria` both mark which is the surname."""
    before, _, after = value.partition(",")
    words = [*after.split(), *before.split()]
    starts_in_capitals = len(words) > 1 and words[0].isupper() and not _is_initial(words[0])
    if starts_in_capitals and not after and not value.isupper():
        return [*words[1:], words[0]]
    return words


def _is_east_asian(word: str) -> bool:
    """Chinese, Japanese and Korean write the surname first."""
    return unicodedata.east_asian_width(word[0]) == "W"


def _is_initial(word: str) -> bool:
    return len(word.rstrip(".")) == 1 and has_letter_case(word.lower())

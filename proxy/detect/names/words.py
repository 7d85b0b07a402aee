"""What kind of word something is, judged without its context."""

import gzip
import re
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from proxy.detect import languages

Span = tuple[int, int]

DATA: Final = Path(__file__).parent / "data"
COMMON_WORDS_FILE: Final = DATA / "common-words.txt.gz"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PARTICLES: Final = frozenset(languages.words("names.particles"))
SUFFIXES: Final = word_set("jr sr jnr snr ii iii iv")
HONORIFICS: Final = frozenset(languages.words("names.honorifics"))

_KINDS_OF_NAME: Final = "|".join(languages.words("names.kinds"))
NAME_LABEL: Final = re.compile(rf"(?:{_KINDS_OF_NAME})[ _-]?name$")
_PLACEHOLDERS: Final = frozenset(["name", "none", "null", "string", "test", "unknown", "user"])

WORD: Final = r"[^\W\d_]{1,40}+(?:(?:-|['’](?!s\b))[^\W\d_]{1,40}+){0,2}"
VALUE: Final = rf"{WORD}(?:\.? {WORD}){{0,4}}"
_LETTER: Final = r"(?:[^\W\d_][\u0300-\u036f]*)"
_PART: Final = re.compile(rf"{_LETTER}+(?:['’]{_LETTER}{{2,}})?")


class _CommonWords(NamedTuple):
    never_names: frozenset[str]
    also_names: frozenset[str]


@cache
def common_words() -> _CommonWords:
    return _CommonWords(
        *map(word_set, gzip.decompress(COMMON_WORDS_FILE.read_bytes()).decode().split("\n"))
    )


def is_common_word(word: str) -> bool:
    """Whether `word`, in any case, is an ordinary word of a big European language."""
    folded = word.casefold()
    common = common_words()
    return folded in common.never_names or folded in common.also_names


def could_be_name(value: str) -> bool:
    words = value.casefold().split()
    return not common_words().never_names.issuperset(words) and _PLACEHOLDERS.isdisjoint(words)


def name_parts(name: str) -> list[str]:
    """The words of a full name that identify its bearer alone. A one-word name has none."""
    parts: dict[str, None] = {}
    for position, part in enumerate(_PART.findall(name)):
        folded = part.lower()
        # "Ben" and "Al" are given names when they come first.
        is_particle = folded in PARTICLES and not (position == 0 and folded in ("ben", "al"))
        if not (len(part) == 1 or is_particle or folded in SUFFIXES or folded in HONORIFICS):
            parts[part] = None
    return [part for part in parts if part != name]

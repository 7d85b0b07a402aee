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


def could_be_name(value: str, *, among_names: bool = False) -> bool:
    """`among_names`, a capitalised word counts even if it is not known to be used as a name."""
    words = value.casefold().split()
    is_ordinary = common_words().never_names.issuperset(words)
    stands_out = among_names and len(words) == 1 and value.istitle()
    return (stands_out or not is_ordinary) and _PLACEHOLDERS.isdisjoint(words)


def caseless_words(listed: str) -> tuple[str, ...]:
    """A language list's words in scripts without letter case."""
    return tuple(word for word in languages.words(listed) if word.upper() == word)

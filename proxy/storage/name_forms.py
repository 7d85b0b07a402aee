"""Normal forms of a person's name, which are equal for the ways in which one name is written."""

import re
import unicodedata
from itertools import combinations
from typing import Final, NamedTuple

from proxy.storage.hashing import fold

LONGEST_NAME: Final = 200  # characters
MOST_WORDS: Final = 4  # of a name whose parts are looked for; each pair of them is a form

_BETWEEN_WORDS: Final = re.compile(r"[\0\s\-.,;:/\\_+()\[\]<>{}\"“”«»„!?*|=@·・、。\u2010-\u2015]+")
_TWO_PLAIN_WORDS: Final = re.compile(r"[A-Za-z]{2,40} [A-Za-z]{2,40}")
_POSSESSIVE: Final = re.compile(r"['’]s\b")
_UNSPOKEN: Final = re.compile(r"[\u0300-\u036f'’‘ʼ`\u00ad\u200b-\u200d\u2060]")  # accents, mostly
# Unicode does not split these letters into a base and an accent.
_PLAIN_LETTERS: Final = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)
_SPELLED_OUT: Final = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_TITLES: Final = frozenset(
    ("mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", "sra", "mme")
)


class Name(NamedTuple):
    """A name's words in their written order, in lower case and without accents or titles."""

    words: tuple[str, ...]
    initials: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


def without_accents(text: str) -> str:
    if text.isascii():
        return text.replace("'", "").replace("`", "")
    return _UNSPOKEN.sub("", unicodedata.normalize("NFD", text)).translate(_PLAIN_LETTERS)


def words_of(text: str) -> list[str]:
    """The words of any text, each in the spelling that names are compared in."""
    plain = without_accents(_POSSESSIVE.sub("", fold(text)))
    return [word for word in _BETWEEN_WORDS.split(plain) if word]


def readings(value: str) -> list[Name]:
    """One, or two where an accent can also be spelled out: Müller is Muller and Mueller."""
    spellings = [value] if value.isascii() else [value, fold(value).translate(_SPELLED_OUT)]
    names = (_name(words_of(spelling)) for spelling in spellings)
    return list(dict.fromkeys(name for name in names if name.words))


def form(*words: str) -> str:
    return " ".join(sorted(words))


def part_form(first: str, second: str) -> str:
    """Two words of a longer name, marked so that they equal no whole name."""
    return f"{form(first, second)} …"


def name_forms(value: str) -> list[str]:
    """The forms under which a name that a request held can be found again."""
    words = value.lower().split()
    if _TWO_PLAIN_WORDS.fullmatch(value) and _TITLES.isdisjoint(words):  # most names, and quick
        return [form(*words)]
    forms = []
    for name in readings(value) if len(value) <= LONGEST_NAME else ():
        forms.append(form(*name.words, *name.initials))
        if name.initials and len(name.words) > 1:
            forms.append(form(*name.words))
        if 2 < len(name.words) <= MOST_WORDS:
            forms += (part_form(*pair) for pair in combinations(name.words, 2))
        if len(name.words) > 1 and not has_letter_case(name.words[0]):
            forms.append("".join(name.words))  # such scripts often leave out the space
    return list(dict.fromkeys(forms))


def has_letter_case(word: str) -> bool:
    return word.upper() != word


def _name(words: list[str]) -> Name:
    initials = [word for word in words if len(word) == 1 and has_letter_case(word)]
    others = [word for word in words if word not in initials and word not in _TITLES]
    return Name(tuple(others), tuple(initials))

"""The lists of notable names, terms and usual names, and the spelling in which they are kept."""

import gzip
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Final

from proxy.detect.names.words import DATA

KNOWN_NAMES_FILE: Final = DATA / "known-names.txt.gz"


class Listed(Enum):
    """Which list holds a name."""

    WELL_KNOWN = "well known"  # public-figures.txt
    FICTIONAL = "fictional"  # a character whose name real people hardly bear: "Raskolnikov"
    DISTINCTIVE = "distinctive"  # a notable full name that few people share: "Milton Friedman"
    SHARED = "shared"  # a notable full name that many people share: "James Brown"
    RARE_WORD = "rare word"  # one notable word: "Keynes"
    USUAL_WORD = "usual word"  # one notable word that is a usual name too: "Julia"
    TERM = "term"  # a thing whose name holds a person's: "Bloody Mary"
    MEDICAL = "medical"  # a drug, or a term such as "Barrett's oesophagus"


# A possessive, or a Turkish case ending.
_ENDING: Final = re.compile(r"(?<=\w)['’][a-zçğıöşü]+\b")
_ACCENTS: Final = re.compile("[\u0300-\u036f\u064b-\u0655\u093c]")
_WORD: Final = re.compile("[^\\W_]+(?:[\u0900-\u0963\u3099\u309a]\\w*)*|&")
_RUSSIAN_ENDING: Final = re.compile("(?<=[а-я]{3})(?:ого|ому|[ыиое][ми]|[аеиоуыьюя])$")
_SPELLINGS: Final = {"&": "and", "vs": "v", "versus": "v", "saint": "st"}


def key_words(name: str) -> list[str]:
    """The words of a name without letter case, accents and endings."""
    if name.isascii() and name.replace(" ", "").isalpha():  # most names, and much quicker
        return [_SPELLINGS.get(word, word) for word in name.lower().split()]
    folded = (_ENDING.sub("", name) if "'" in name or "’" in name else name).lower()
    if folded.isascii():
        return [_SPELLINGS.get(word, word) for word in _WORD.findall(folded)]
    unaccented = _ACCENTS.sub("", unicodedata.normalize("NFD", folded))
    return [_SPELLINGS.get(w) or _RUSSIAN_ENDING.sub("", w) for w in _WORD.findall(unaccented)]


def name_key(name: str) -> str:
    return " ".join(key_words(name)).removesuffix(" jr")


def read_entries(path: Path) -> Iterator[str]:
    """The entries of a file that separates them by commas and line breaks."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            yield from filter(None, map(str.strip, line.split(",")))


class KnownNames:
    """Every list, by `name_key`."""

    def __init__(self) -> None:
        lines = gzip.decompress(KNOWN_NAMES_FILE.read_bytes()).decode().split("\n")
        lists = {title: keys.split(",") for title, keys in (line.split("\t") for line in lines)}
        self.given_names = frozenset(lists.pop("given names"))
        self.family_names = frozenset(lists.pop("family names"))
        self.ordinary_nouns = frozenset(lists.pop("ordinary nouns"))  # "rosemary"
        self.medical_eponyms = frozenset(lists.pop("medical eponyms"))
        self.medical_alone = frozenset(lists.pop("medical alone"))  # with any "'s" kept
        self.joint_eponyms = frozenset(lists.pop("joint eponyms"))  # "Bellman-Ford"
        self.term_words = frozenset(lists.pop("term words"))  # the names that terms hold
        lists[Listed.WELL_KNOWN.value] = list(
            map(name_key, read_entries(DATA / "public-figures.txt"))
        )
        self.listed: dict[str, Listed] = {}
        for title, keys in lists.items():
            self.listed.update(dict.fromkeys(keys, Listed(title)))

    def is_usual_name(self, word: str) -> bool:
        return word in self.given_names or word in self.family_names


@cache
def known_names() -> KnownNames:
    return KnownNames()


def is_given_name(word: str) -> bool:
    """Whether `word`, in any letter case, is a usual given name somewhere."""
    return name_key(word) in known_names().given_names

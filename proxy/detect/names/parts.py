"""Takes a full name apart, so that its words can be hidden where they stand alone."""

import gzip
import re
from functools import cache
from typing import Final

from proxy.detect.names.scripts.model import MODELS
from proxy.detect.names.words import HONORIFICS, PARTICLES, SUFFIXES, word_set
from proxy.detect.scripts import HAN, HANGUL

COMMON_PAIRS_FILE: Final = MODELS / "common-pairs.txt.gz"

_LETTER: Final = r"(?:[^\W\d_][\u0300-\u036f\u064b-\u0652\u0900-\u0963]*)"
# "O'Connell" is one part, but "Ayşe'ye" is a name with a Turkish case ending.
_PART: Final = re.compile(rf"({_LETTER}+(?:['’](?![a-zçğıöşü]){_LETTER}{{2,}})?)(?:['’]\w+)?")
_CHINESE_OR_JAPANESE: Final = f"[{HAN}]{{3,5}}"
_KOREAN: Final = f"[{HANGUL}]{{3}}"


@cache
def _common_pairs() -> frozenset[str]:
    """Ordinary Chinese, Japanese and Korean words of two characters."""
    return word_set(gzip.decompress(COMMON_PAIRS_FILE.read_bytes()).decode())


def _unspaced_parts(name: str) -> list[str]:
    """Nothing shows where the family name ends, so both ends of the name count."""
    ends = [name[-2:]] if re.fullmatch(_KOREAN, name) else [name[:2], name[-2:]]
    return [part for part in ends if part not in _common_pairs()]


def name_parts(name: str) -> list[str]:
    """The words of a full name that identify its bearer alone. A one-word name has none."""
    if not name.isascii() and re.fullmatch(f"{_CHINESE_OR_JAPANESE}|{_KOREAN}", name):
        return _unspaced_parts(name)
    parts: dict[str, None] = {}
    for position, part in enumerate(_PART.findall(name)):
        folded = part.lower()
        # "Ben" and "Al" are given names when they come first.
        is_particle = folded in PARTICLES and not (position == 0 and folded in ("ben", "al"))
        if not (len(part) == 1 or is_particle or folded in SUFFIXES or folded in HONORIFICS):
            parts[part] = None
    return [part for part in parts if part != name]

"""Which writing systems a text uses, so that the rules for the others cost nothing."""

import re
from typing import Final

# Ranges for a character class.
HAN: Final = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
HIRAGANA: Final = "\u3041-\u3096"
KATAKANA: Final = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
KANA: Final = HIRAGANA + KATAKANA
HANGUL: Final = "\uac00-\ud7a3"
ARABIC: Final = "\u0620-\u065f\u066e-\u06d3"
DEVANAGARI: Final = "\u0900-\u0963\u0971-\u097f"
CYRILLIC: Final = "\u0400-\u052f"
UNSPACED: Final = HAN + KANA + HANGUL  # Korean joins its particles to a word

_RANGES: Final = {
    "han": HAN,
    "kana": KANA,
    "hangul": HANGUL,
    "arabic": ARABIC,
    "devanagari": DEVANAGARI,
    "cyrillic": CYRILLIC,
    "hebrew": "\u05d0-\u05ea",
    "thai": "\u0e01-\u0e4e",
}
SCRIPTS: Final = frozenset(_RANGES)
NON_LATIN: Final = "".join(_RANGES.values())
_ANY_LETTER: Final = re.compile(f"[{NON_LATIN}]")
_BY_SCRIPT: Final = {script: re.compile(f"[{ranges}]") for script, ranges in _RANGES.items()}
_ASCII_BYTES: Final = bytes(range(128))


def beyond_ascii(text: str) -> str:
    """The text's characters outside ASCII. This is several times quicker than any search."""
    if text.isascii():
        return ""
    encoded = text.encode(errors="surrogatepass")
    return encoded.translate(None, _ASCII_BYTES).decode(errors="surrogatepass")


def scripts_of(text: str) -> frozenset[str]:
    """The scripts other than Latin that occur in `text`."""
    unusual = beyond_ascii(text)
    if not _ANY_LETTER.search(unusual):
        return frozenset()
    characters = "".join(set(unusual))
    return frozenset(script for script, letter in _BY_SCRIPT.items() if letter.search(characters))


def is_latin(word: str) -> bool:
    return word.isascii() or not (_ANY_LETTER.search(word) or word == "〒")

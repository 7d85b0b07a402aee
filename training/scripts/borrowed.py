"""Spells foreign names in Arabic and Cyrillic, since those dictionaries list few of them."""

import itertools
import re
from collections.abc import Iterable, Iterator

# Each sound's spellings, the most usual first. An empty one is a vowel that may go unwritten.
_ARABIC = {
    "sch": "ش",
    "tch": "تش",
    "sh": "ش",
    "ch": "تش ش ك خ",
    "th": "ث ت",
    "ph": "ف",
    "kh": "خ",
    "gh": "غ",
    "ck": "ك",
    "qu": "كو ك",
    "ee": "ي",
    "oo": "و",
    "ou": "و او",
    "ea": "ي يا",
    "ie": "ي يي",
    "ei": "اي ي",
    "ey": "ي",
    "ay": "اي ي",
    "ce": "س سي",
    "ci": "سي تشي",
    "a": "ا _",
    "e": "ي _",
    "i": "ي _",
    "o": "و",
    "u": "و _ يو",
    "y": "ي",
    "b": "ب",
    "c": "ك",
    "d": "د",
    "f": "ف",
    "g": "غ ج",
    "h": "ه",
    "j": "ج خ ي",
    "k": "ك",
    "l": "ل",
    "m": "م",
    "n": "ن",
    "p": "ب",
    "q": "ك",
    "r": "ر",
    "s": "س ز",
    "t": "ت ط",
    "v": "ف",
    "w": "و ف",
    "x": "كس",
    "z": "ز",
    "au": "او اؤو و",
    "ae": "ائي اي",
    "ai": "اي ائي ي",
}
_CYRILLIC = {
    "sch": "ш",
    "sh": "ш",
    "ch": "ч ш х",
    "th": "т",
    "ph": "ф",
    "ck": "к",
    "qu": "кв к",
    "ee": "и",
    "oo": "у",
    "ou": "у ау",
    "ea": "и еа",
    "ie": "и ье",
    "ei": "ей ай",
    "ey": "и ей",
    "ay": "ей",
    "ce": "с се",
    "a": "а ей э",
    "e": "е _",
    "i": "и ай",
    "o": "о",
    "u": "у а ю",
    "y": "и й",
    "b": "б",
    "c": "к",
    "d": "д",
    "f": "ф",
    "g": "г дж",
    "h": "х г",
    "j": "дж ж х",
    "k": "к",
    "l": "л ль лл",
    "m": "м",
    "n": "н нн",
    "p": "п",
    "q": "к",
    "r": "р рр",
    "s": "с з",
    "t": "т тт",
    "v": "в",
    "w": "в у",
    "x": "кс",
    "z": "з с ц",
}
_SPELLINGS = {"ar": _ARABIC, "ru": _CYRILLIC}
_OPENING_VOWELS = {
    "ar": {"a": "أ ا آ", "e": "إي إ ا", "i": "إي إ", "o": "أو او", "u": "أو يو"},
    "ru": {"a": "а э", "e": "э и", "i": "и ай", "o": "о", "u": "у ю"},
}
_MOST_SPELLINGS = 200


def _choices(name: str, language: str) -> Iterator[list[str]]:
    table = _SPELLINGS[language]
    single = re.sub(r"([b-df-hj-np-tv-z])\1", r"\1", name)
    sounds = re.findall("|".join(sorted(table, key=len, reverse=True)), single)
    for at, sound in enumerate(sounds):
        is_vowel = sound[0] in "aeiou"
        written = _OPENING_VOWELS[language][sound[0]] if is_vowel and at == 0 else table[sound]
        yield written.replace("_", "").split(" ")


def spellings(name: str, language: str) -> list[str]:
    """Ways to write a lower-case ASCII name, the most usual first."""
    ways = itertools.product(*_choices(name, language))
    return ["".join(way) for way in itertools.islice(ways, _MOST_SPELLINGS)]


def attested(names: Iterable[str], language: str, frequencies: dict[str, float]) -> set[str]:
    """Those spellings of the names that the language's texts really use."""
    return {
        spelling
        for name in names
        for spelling in spellings(name, language)
        if len(spelling) > 3 and spelling in frequencies
    }

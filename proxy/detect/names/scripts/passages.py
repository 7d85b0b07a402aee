"""Says which stretches of a text each script's model has to read."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from proxy.detect import languages
from proxy.detect.names.words import Span
from proxy.detect.scripts import ARABIC, CYRILLIC, DEVANAGARI, HAN, HANGUL, KANA, beyond_ascii
from proxy.pacing import paced

_LETTERS_BY_MODEL: Final = {
    "zh": HAN + KANA,
    "ko": HANGUL,
    "hi": DEVANAGARI,
    "ar": ARABIC,
    "ru": CYRILLIC,
}
_ALL_LETTERS: Final = "".join(_LETTERS_BY_MODEL.values())
_ANY_KANA: Final = re.compile(f"[{KANA}]")
_PLAINLY_CHINESE: Final = re.compile("[是我们們这這请吗嗎你您说]")
# Any character past the Latin and Greek letters, but for punctuation and symbols.
OTHER_SCRIPT: Final = re.compile("[^\0-\u03ff\u1e00-\u2bff]")

_TURKISH_LETTER: Final = re.compile("[ığş]")
_SHARED_LETTER: Final = re.compile("[çöüİ]")
_TURKISH_WORDS: Final = frozenset(languages.words("names.telltale_words", "tr"))
# Capitalised words do not count: "Ayşe Yılmaz" may stand in a sentence of any language.
_TURKISH_SPELLING: Final = re.compile(r" [a-zçöü]*?(?:[ığş]|[iuü]yor|[msd][iuü]n[iuü]z\b)")
_ROMANIAN: Final = re.compile("[ăţț]")
_LINE: Final = re.compile(r"[^\n]{1,400}+\S{0,40}+")
_WORDS_PER_SIGN: Final = 20
_SHORT_LINE: Final = 6


@cache
def _passage_pattern() -> re.Pattern[str]:
    """Within a line, a passage goes on over short stretches of other text."""
    gap = rf"[^{_ALL_LETTERS}\n]{{1,48}}+"
    return re.compile(
        "|".join(
            f"(?P<{model}>[{letters}]++(?:{gap}[{letters}]++)*+)"
            for model, letters in _LETTERS_BY_MODEL.items()
        )
    )


def _is_turkish(line: str) -> bool:
    words = line.split()
    signs = len(_TURKISH_SPELLING.findall(f" {line}")) + len(_TURKISH_WORDS.intersection(words))
    return signs > len(words) / _WORDS_PER_SIGN and not _ROMANIAN.search(line)


def _turkish_lines(text: str) -> Iterator[Span]:
    lines = list(_LINE.finditer(text))
    verdicts = [_is_turkish(line[0]) for line in paced(lines)]
    for at, line in enumerate(lines):
        # A greeting, a signature or a form's line has too few words to tell by itself.
        is_short = line[0].count(" ") < _SHORT_LINE
        if verdicts[at] or (is_short and any(verdicts[max(at - 3, 0) : at + 4])):
            yield line.span()


def _could_hold_turkish(text: str, unusual: str) -> bool:
    if _TURKISH_LETTER.search(unusual):
        return True
    return bool(_SHARED_LETTER.search(unusual)) and not _TURKISH_WORDS.isdisjoint(text.split())


def _is_japanese(passage: str) -> bool:
    """Whether a passage is Japanese, given that the text around it has kana."""
    return _ANY_KANA.search(passage) is not None or not _PLAINLY_CHINESE.search(passage)


def passages_by_model(text: str) -> dict[str, list[Span]]:
    """Sorted stretches that do not overlap, for each model that the text needs."""
    passages: dict[str, list[Span]] = {}
    unusual = beyond_ascii(text)
    if not unusual:
        return passages
    if OTHER_SCRIPT.search(unusual):
        has_kana = _ANY_KANA.search(unusual) is not None
        for passage in paced(_passage_pattern().finditer(text)):
            model = str(passage.lastgroup)
            is_japanese = has_kana and model == "zh" and _is_japanese(passage[0])
            passages.setdefault("ja" if is_japanese else model, []).append(passage.span())
    if _could_hold_turkish(text, unusual) and (lines := list(_turkish_lines(text))):
        passages["tr"] = lines
    return passages

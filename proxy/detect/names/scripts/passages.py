"""Says which stretches of a text each script's model has to read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from proxy.detect import languages
from proxy.detect.names.words import Span

HAN: Final = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KANA: Final = "\u3041-\u3096\u30a1-\u30fa\u30fc\uff66-\uff9f"
HANGUL: Final = "\uac00-\ud7a3"
DEVANAGARI: Final = "\u0900-\u0963"
ARABIC: Final = "\u0621-\u0652\u0671-\u06d3"
CYRILLIC: Final = "\u0400-\u052f"
_TURKISH_LETTERS: Final = "ığşçöüİĞŞ"

_LETTERS_BY_MODEL: Final = {
    "zh": HAN + KANA,
    "ko": HANGUL,
    "hi": DEVANAGARI,
    "ar": ARABIC,
    "ru": CYRILLIC,
}
_ANY_LETTER: Final = re.compile(f"[{''.join(_LETTERS_BY_MODEL.values())}{_TURKISH_LETTERS}]")
# Within a line, a passage goes on over short stretches of other text.
_PASSAGE: Final = re.compile(
    "|".join(
        rf"(?P<{model}>[{letters}]++(?:[^{''.join(_LETTERS_BY_MODEL.values())}\n]{{1,48}}+"
        rf"[{letters}]++)*+)"
        for model, letters in _LETTERS_BY_MODEL.items()
    )
)
_ANY_KANA: Final = re.compile(f"[{KANA}]")
_PLAINLY_CHINESE: Final = re.compile("[是我们們这這请吗嗎你您说]")

_TURKISH_LETTER: Final = re.compile(f"[{_TURKISH_LETTERS}]")
_LOWER_CASE_WORD: Final = re.compile(r"(?<![\w'’])[a-zığşçöü][a-zığşçöüâîû]*+")
_TURKISH_WORDS: Final = frozenset(languages.words("names.telltale_words", "tr"))
_ONLY_TURKISH: Final = re.compile(r"[ığş]|[iuü]yor|[msd][iuü]n[iuü]z\b")
_ROMANIAN: Final = re.compile("[ăţț]")
_LINE: Final = re.compile(r"[^\n]{1,400}+\S{0,40}+")


def _is_turkish(line: str) -> bool:
    """Capitalised words do not count: "Ayşe Yılmaz" may stand in a sentence of any language."""
    words = _LOWER_CASE_WORD.findall(line)
    signs = sum(word in _TURKISH_WORDS or bool(_ONLY_TURKISH.search(word)) for word in words)
    return signs > len(words) / 16 and not _ROMANIAN.search(line)


def _turkish_lines(text: str) -> Iterator[Span]:
    lines = list(_LINE.finditer(text))
    verdicts = [_is_turkish(line[0]) for line in lines]
    for at, line in enumerate(lines):
        # A greeting, a signature or a form's line has too few words to tell by itself.
        is_short = len(_LOWER_CASE_WORD.findall(line[0])) < 4
        if verdicts[at] or (is_short and any(verdicts[max(at - 3, 0) : at + 4])):
            yield line.span()


def passages_by_model(text: str) -> dict[str, list[Span]]:
    """Sorted stretches that do not overlap, for each model that the text needs."""
    passages: dict[str, list[Span]] = defaultdict(list)
    if text.isascii() or not _ANY_LETTER.search(text):
        return passages
    has_kana = _ANY_KANA.search(text) is not None
    for passage in _PASSAGE.finditer(text):
        model = str(passage.lastgroup)
        is_japanese = has_kana and model == "zh" and _is_japanese(passage[0])
        passages["ja" if is_japanese else model].append(passage.span())
    if _has_turkish_signs(text):
        passages["tr"] += _turkish_lines(text)
    return {model: spans for model, spans in passages.items() if spans}


def _is_japanese(passage: str) -> bool:
    """Whether a passage is Japanese, given that the text around it has kana."""
    return _ANY_KANA.search(passage) is not None or not _PLAINLY_CHINESE.search(passage)


def _has_turkish_signs(text: str) -> bool:
    if not _TURKISH_LETTER.search(text):
        return False
    return bool(_ONLY_TURKISH.search(text)) or not _TURKISH_WORDS.isdisjoint(text.split())

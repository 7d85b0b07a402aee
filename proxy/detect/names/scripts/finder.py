"""Runs a script's model over its passages and joins the units that it marks into names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Final, NamedTuple

import numpy as np

from proxy.detect import languages
from proxy.detect.names.scripts.cues import cued_names
from proxy.detect.names.scripts.model import MODELS, ScriptModel
from proxy.detect.names.words import Span
from proxy.detect.scripts import ARABIC, CYRILLIC, DEVANAGARI, HAN, HANGUL, KANA
from proxy.pacing import paced


class _Script(NamedTuple):
    """How to read one model's scores."""

    starts: float  # a name needs one unit with this score
    continues: float  # and takes in its neighbours down to this one
    letters: str
    joints: str  # what may stand between the letters of one name


SCRIPTS: Final = {
    "zh": _Script(0.45, 0.2, HAN, " ·•・‧.-"),
    "ja": _Script(0.3, 0.1, HAN + KANA, " ·・=＝A-Z.-"),
    "ko": _Script(0.52, 0.08, HANGUL, " ·.-"),
    "hi": _Script(0.25, 0.1, DEVANAGARI, " .-"),
    "ar": _Script(0.5, 0.1, ARABIC, " .-"),
    "ru": _Script(0.15, 0.1, CYRILLIC + "\u0301IVX", " .'’-"),
    "tr": _Script(0.35, 0.15, "A-Za-z\u00c0-\u024f", " .'’-"),
}
# Neither a Turkish title, which follows the name, nor the rest of one.
_NO_TITLE: Final = r"(?!(?:Bey|Hanım)\b)(?!(?<=[A-Za-zı'])[a-zı])"
# In Russian these stand where a name could: "Вчера звонил".
_RUSSIAN_ADVERBS: Final = languages.any_of(languages.words("names.never_start_names", "ru"))
# Characters of other text that the model sees on each side of a passage, such as a JSON key.
_MARGIN: Final = 24
# Hidden with the name, since its vowels tell how the name ends: "Ayşe'ye", "Burak'a".
_TURKISH_ENDING: Final = re.compile("['’][a-zçğıöşü]+")
_WITH_CASE: Final = ("ru", "tr")
_IF_LOWER_CASE: Final = 0.97  # in a text whose writer uses capitals
_IF_FIRST_WORD: Final = 0.45  # whose capital says nothing
_OPENS_SENTENCE: Final = re.compile(r"^|(?<=[.!?] )", re.MULTILINE)
_SENTENCE: Final = 80


@cache
def _load(model: str) -> ScriptModel:
    with np.load(MODELS / f"{model}.npz", allow_pickle=False) as arrays:
        return ScriptModel(arrays)


@cache
def _name_pattern(model: str) -> re.Pattern[str]:
    _, _, letters, joints = SCRIPTS[model]
    word = f"{_NO_TITLE}[{letters}]++"
    if model == "ru":
        word = rf"(?<!\w)(?!(?i:{_RUSSIAN_ADVERBS})\b){word}"
    if model == "zh":
        word = f"(?:(?!(?<=[{HAN}]{{2}})[和与與及跟][{HAN}]{{2}})[{HAN}])++"  # up to an "and"
    # The Arabic "and" is glued to the next name.
    return re.compile(f"{word}(?:[{joints}]{{1,3}}+(?!و){word})*+")


def _windows(passages: list[Span]) -> list[Span]:
    windows: list[Span] = []
    for start, end in passages:
        if windows and start - _MARGIN <= windows[-1][1]:
            windows[-1] = windows[-1][0], end + _MARGIN
        else:
            windows.append((max(start - _MARGIN, 0), end + _MARGIN))
    return windows


def _least_score(text: str, name: re.Match[str]) -> float:
    """What a name's letter case asks of its score."""
    around = text[max(name.start() - _SENTENCE, 0) : name.end() + _SENTENCE]
    if name[0].islower() and not around.islower():
        return _IF_LOWER_CASE
    is_first_word = name[0].istitle() and _OPENS_SENTENCE.match(text, name.start())
    return _IF_FIRST_WORD if is_first_word else 0


def _marked(model: str, text: str) -> Iterator[Span]:
    script, loaded = SCRIPTS[model], _load(model)
    units = loaded.splitter.split(text)
    scores = loaded.person_scores(units)
    is_marked = np.concatenate(([False], scores >= script.continues, [False]))
    edges = np.flatnonzero(is_marked[1:] != is_marked[:-1]).reshape(-1, 2)
    for first, after in paced(edges.tolist()):
        best = scores[first:after].max()
        if best >= script.starts:
            for name in _name_pattern(model).finditer(
                text, units.starts[first], units.ends[after - 1]
            ):
                if best >= _least_score(text, name):
                    ending = _TURKISH_ENDING.match(text, name.end()) if model == "tr" else None
                    yield name.start(), (ending or name).end()


def _find_with(model: str, text: str, passages: list[Span]) -> Iterator[Span]:
    """The names that touch these passages. The model is loaded on its first use."""
    windows = _windows(passages)
    pieces = [text[start:end] + "\n" for start, end in windows]
    offsets = [0, *accumulate(map(len, pieces))]
    passage_ends = [end for _, end in passages]
    for start, end in _marked(model, "".join(pieces)):
        window = bisect_right(offsets, start) - 1
        shift = windows[window][0] - offsets[window]
        # A margin may hold text that is another model's to judge.
        passage = bisect_right(passage_ends, start + shift)
        if passage < len(passages) and passages[passage][0] < end + shift:
            yield start + shift, end + shift


def find_in_passages(text: str, passages: dict[str, list[Span]]) -> list[Span]:
    """The names in each model's passages."""
    names = [name for model in passages for name in _find_with(model, text, passages[model])]
    if passages.keys() - _WITH_CASE:
        names += cued_names(text, names)
    return names

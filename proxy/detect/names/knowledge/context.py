"""Judges from the words around a name whether they speak of the world or of someone's affairs.

The model is linear. Each word has one weight for standing in the name's passage and one for each
place beside the name. The weights were fitted on multilingual word vectors, so a word that no
training text had still counts like its synonyms and translations.
"""

import re
from bisect import bisect_right
from functools import cache
from typing import Final, NamedTuple

import numpy as np

from proxy.detect.names.scripts.passages import OTHER_SCRIPT
from proxy.detect.names.words import DATA
from proxy.detect.scripts import DEVANAGARI, UNSPACED

MODEL_FILE: Final = DATA / "context.npz"
# The columns of the weights, which are stored as whole numbers of this unit.
PASSAGE, SECOND_BEFORE, BEFORE, AFTER, SECOND_AFTER = range(5)
UNIT: Final = 1 / 40
EDGE: Final = "\n"  # stands for the start or end of the text

_ASCII_WORD: Final = re.compile(r"[a-z]+|'s\b|[0-9]+|[?:,.!(\n]")
_LATIN_WORD: Final = re.compile(r"[^\W\d_]+|'s\b|\d+|[?:,.!(\n]")
# Scripts without spaces are read as overlapping pairs of characters. Compiled on first use.
_ANY_WORD: Final = (
    rf"(?=([{UNSPACED}]{{2}}))|((?:[^\W\d_{UNSPACED}]|[{DEVANAGARI}])+|'s\b|\d+|[?؟:,.!(\n])"
)
# A name's passage is its own block and the one on each side.
_BLOCK: Final = re.compile(r".{1,200}\S{0,40}", re.DOTALL)
_BESIDE: Final = 28


def words_of(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    if not OTHER_SCRIPT.search(text):
        return _LATIN_WORD.findall(text.lower())
    return [pair or word for pair, word in re.findall(_ANY_WORD, text.lower())]


def neighbours(text: str, start: int, end: int) -> list[str]:
    """The two words before a name and the two after it."""
    before = [EDGE, EDGE, *words_of(text[max(start - _BESIDE, 0) : start])]
    after = [*words_of(text[end : end + _BESIDE]), EDGE, EDGE]
    return before[-2:] + after[:2]


def passage_divisor(word_count: int) -> float:
    """More words are more evidence, but not in proportion."""
    return float((word_count + 4) ** 0.6)


class _Model(NamedTuple):
    rows: dict[str, int]
    columns: list[list[int]]


@cache
def load_context_model() -> _Model:
    with np.load(MODEL_FILE, allow_pickle=False) as arrays:
        words = arrays["words"].tobytes().decode().split(" ")
        return _Model({word: row for row, word in enumerate(words)}, arrays["weights"].T.tolist())


class Context:
    """The wording of one text. Only the blocks near a name are read, and each only once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._model = load_context_model()
        self._block_starts = [block.start() for block in _BLOCK.finditer(text)] + [len(text)]
        self._sums: dict[int, tuple[int, int]] = {}

    def _block_sum(self, block: int) -> tuple[int, int]:
        """The block's total weight, and how many of its words the model knows."""
        if block not in self._sums:
            words = words_of(self._text[self._block_starts[block] : self._block_starts[block + 1]])
            rows = [row for row in map(self._model.rows.get, words) if row is not None]
            weights = self._model.columns[PASSAGE]
            self._sums[block] = sum(map(weights.__getitem__, rows)), len(rows)
        return self._sums[block]

    def worldliness(self, start: int, end: int) -> float:
        """The log odds that the name here is spoken of as general knowledge."""
        own = bisect_right(self._block_starts, start) - 1
        blocks = range(max(own - 1, 0), min(own + 2, len(self._block_starts) - 1))
        weights, counts = zip(*map(self._block_sum, blocks), strict=True)
        total: float = sum(weights) / passage_divisor(sum(counts))
        for place, word in enumerate(neighbours(self._text, start, end), start=SECOND_BEFORE):
            if word in self._model.rows:
                total += self._model.columns[place][self._model.rows[word]]
        return total * UNIT

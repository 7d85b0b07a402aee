"""Finds any of many phrases as whole words, in time linear in the text."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation

T = TypeVar("T")

_SHARD = 12_000  # building one automaton takes time quadratic in the number of similar phrases
# As in logs, JSON and URLs: no part of the next word.
_AFTER_WRITTEN_BREAK = re.compile(r"(?<=\\[nt])|(?<=%20)|(?<=\\u[0-9a-f]{4})")

_ODD_SPACES = "\u00a0\u2007\u2009\u202f"
_SURROGATE = re.compile("[\ud800-\udfff]")
# Thai to Myanmar, Khmer, and Chinese, Japanese and Korean: a word can end without a space.
UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]")


def fold(text: str) -> str:
    """Lower-case `text` without moving any offset."""
    if text.isascii():
        return text.lower()
    for space in _ODD_SPACES:
        text = text.replace(space, " ")
    return text.replace("İ", "i").lower().replace("ς", "σ")


def _encodable(text: str) -> str:
    return _SURROGATE.sub(" ", text)


def _splits_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return pair.isalnum() and (pair.isascii() or not UNSPACED.search(pair))


class PhraseIndex(Generic[T]):
    """Phrases in any letter case, each with a label. Of equal phrases the first is kept."""

    def __init__(self, phrases: Iterable[tuple[str, T]]) -> None:
        labels: dict[str, T] = {}
        for phrase, label in phrases:
            labels.setdefault(
                phrase.lower() if phrase.isascii() else _encodable(fold(phrase)), label
            )
        labels.pop("", None)
        keys, values = list(labels), list(labels.values())
        self.is_ascii = all(map(str.isascii, keys))
        self._shards = [
            (_automaton(keys[at : at + _SHARD]), values[at : at + _SHARD])
            for at in range(0, len(keys), _SHARD)
        ]

    def find_anywhere(self, text: str) -> list[tuple[int, int, T]]:
        """Every occurrence, inside longer words too."""
        folded = fold(text) if self._shards else ""
        if not folded.isascii():
            folded = _encodable(folded)
        return [
            (start, end, labels[index])
            for automaton, labels in self._shards
            for index, start, end in automaton.find_matches_as_indexes(folded, overlapping=True)
        ]

    def find(self, text: str) -> list[tuple[int, int, T]]:
        """Every whole-word occurrence, overlapping ones too, as start, end and label."""
        folded = fold(text) if self._shards else ""
        try:
            return self._find(folded)
        except UnicodeEncodeError:
            return self._find(_encodable(folded))

    def _find(self, folded: str) -> list[tuple[int, int, T]]:
        return [
            (start, end, labels[index])
            for automaton, labels in self._shards
            for index, start, end in automaton.find_matches_as_indexes(folded, overlapping=True)
            if not (folded[end : end + 1].isalnum() and _splits_word(folded, end))
            and (
                not (folded[start - 1 : start].isalnum() and _splits_word(folded, start))
                or _AFTER_WRITTEN_BREAK.match(folded, start)
            )
        ]


def _automaton(phrases: list[str]) -> AhoCorasick:
    # Most indexes serve one request, and a DFA costs more to build than it then saves.
    return AhoCorasick(phrases, store_patterns=False, implementation=Implementation.ContiguousNFA)

"""Finds any of many phrases as whole words, in time linear in the text."""

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation

from proxy.detect.scripts import beyond_ascii
from proxy.pacing import paced, pause_point

T = TypeVar("T")

_SHARD = 12_000  # building one automaton takes time quadratic in the number of similar phrases
_STRETCH = 32_000  # characters searched between two pause points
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


def searchable(text: str) -> str:
    """The form in which phrases and texts are compared."""
    return text.lower() if text.isascii() else _encodable(fold(text))


def _encodable(text: str) -> str:
    return _SURROGATE.sub(" ", text) if _SURROGATE.search(beyond_ascii(text)) else text


def _splits_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1]
    return pair.isalnum() and (pair.isascii() or not UNSPACED.search(pair))


class PhraseIndex(Generic[T]):
    """Phrases in any letter case, each with a label. Of equal phrases the first is kept."""

    def __init__(
        self,
        phrases: Iterable[tuple[str, T]],
        base: "PhraseIndex[T] | None" = None,
        *,
        is_built_in: bool = False,
    ) -> None:
        """With `base`, `find_anywhere` finds that one's phrases too, as if they had come first."""
        self.size: int = base.size if base else 0  # of the phrases given, equal ones too
        labels: dict[str, T] = {}
        for phrase, label in paced(phrases):
            labels.setdefault(searchable(phrase), label)
            self.size += 1
        labels.pop("", None)
        keys, values = list(labels), list(labels.values())
        self.is_ascii: bool = all(map(str.isascii, keys)) and (base is None or base.is_ascii)
        self._longest: int = max(base._longest if base else 0, max(map(len, keys), default=0))
        self._shards: list[tuple[AhoCorasick, list[T]]] = list(base._shards) if base else []
        for at in range(0, len(keys), _SHARD):
            pause_point()
            automaton = _automaton(keys[at : at + _SHARD], is_built_in)
            self._shards.append((automaton, values[at : at + _SHARD]))

    def find_anywhere(self, text: str) -> list[tuple[int, int, T]]:
        """Every occurrence, inside longer words too, in the order of their ends."""
        if not self._shards:
            return []
        folded = searchable(text)
        if len(self._shards) == 1 and len(folded) <= _STRETCH:
            [(automaton, labels)] = self._shards
            matches = automaton.find_matches_as_indexes(folded, overlapping=True)
            return [(start, end, labels[index]) for index, start, end in matches]
        found = []
        step = max(_STRETCH, self._longest)
        for at in range(0, len(folded), step):
            found += self._ending_within(folded, at, at + step)
        return found

    def _ending_within(self, folded: str, first: int, last: int) -> list[tuple[int, int, T]]:
        offset = max(0, first - self._longest)
        stretch = folded[offset:last]
        found: dict[tuple[int, int], T] = {}
        for automaton, labels in self._shards:
            pause_point()
            for index, start, end in automaton.find_matches_as_indexes(stretch, overlapping=True):
                found.setdefault((offset + end, offset + start), labels[index])
        return [(start, end, found[end, start]) for end, start in sorted(found) if end > first]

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


def _automaton(phrases: list[str], is_built_in: bool) -> AhoCorasick:
    # A DFA searches twice as fast, but for one request it costs more to build than it saves.
    kind = Implementation.DFA if is_built_in else Implementation.ContiguousNFA
    return AhoCorasick(phrases, store_patterns=False, implementation=kind)

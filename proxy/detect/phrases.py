"""Finds any of many phrases as whole words, in time linear in the text."""

import re
from collections.abc import Iterable
from operator import itemgetter
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation

from proxy.detect.scripts import beyond_ascii
from proxy.pacing import paced, pause_point

T = TypeVar("T")

_SHARD = 12_000  # building one automaton takes time quadratic in the number of similar phrases
# Up to these sizes, looking for each phrase in turn costs less than building an automaton.
_FEW_PHRASES, _SHORT_TEXT = 32, 4096
_STRETCH = 32_000  # characters searched between two pause points
# As in logs, JSON and URLs: no part of the next word.
_AFTER_WRITTEN_BREAK = re.compile(r"(?<=\\[nt])|(?<=%20)|(?<=\\u[0-9a-f]{4})")

_END_THEN_START = itemgetter(2, 1)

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


class _Shard(Generic[T]):
    """As many phrases as one automaton takes. They are in their `searchable` form."""

    def __init__(self, phrases: list[str], labels: list[T], is_built_in: bool) -> None:
        self.labels = labels
        self._phrases = phrases
        self._automaton: AhoCorasick | None = None
        if is_built_in or len(phrases) > _FEW_PHRASES:
            self._automaton, self._phrases = _automaton(phrases, is_built_in), []

    def matches(self, text: str) -> list[tuple[int, int, int]]:
        """Each occurrence as its phrase's index, start and end, in the order of the ends."""
        if self._automaton is None:
            if len(text) <= _SHORT_TEXT:
                return self._one_by_one(text)
            self._automaton = _automaton(self._phrases, is_built_in=False)
        return self._automaton.find_matches_as_indexes(text, overlapping=True)

    def _one_by_one(self, text: str) -> list[tuple[int, int, int]]:
        found = []
        for index, phrase in enumerate(self._phrases):
            start = text.find(phrase)
            while start >= 0:
                found.append((index, start, start + len(phrase)))
                start = text.find(phrase, start + 1)
        return sorted(found, key=_END_THEN_START)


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
        self._shards: list[_Shard[T]] = list(base._shards) if base else []
        for at in range(0, len(keys), _SHARD):
            pause_point()
            part = slice(at, at + _SHARD)
            self._shards.append(_Shard(keys[part], values[part], is_built_in))

    def find_anywhere(self, text: str) -> list[tuple[int, int, T]]:
        """Every occurrence, inside longer words too, in the order of their ends."""
        if not self._shards:
            return []
        folded = searchable(text)
        if len(self._shards) == 1 and len(folded) <= _STRETCH:
            [shard] = self._shards
            return [
                (start, end, shard.labels[index]) for index, start, end in shard.matches(folded)
            ]
        found = []
        step = max(_STRETCH, self._longest)
        for at in range(0, len(folded), step):
            found += self._ending_within(folded, at, at + step)
        return found

    def _ending_within(self, folded: str, first: int, last: int) -> list[tuple[int, int, T]]:
        offset = max(0, first - self._longest)
        stretch = folded[offset:last]
        found: dict[tuple[int, int], T] = {}
        for shard in self._shards:
            pause_point()
            for index, start, end in shard.matches(stretch):
                found.setdefault((offset + end, offset + start), shard.labels[index])
        return [(start, end, found[end, start]) for end, start in sorted(found) if end > first]

    def find(self, text: str) -> list[tuple[int, int, T]]:
        """Every whole-word occurrence, overlapping ones too, as start, end and label."""
        folded = searchable(text) if self._shards else ""
        return [
            (start, end, shard.labels[index])
            for shard in self._shards
            for index, start, end in shard.matches(folded)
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

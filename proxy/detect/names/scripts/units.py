"""Cuts text into the units that a script's model labels, with no Python work per unit.

A unit is one Chinese, Japanese or Korean character, one word of any other script, a number or a
punctuation mark. Training reads text through this module too, so a change here needs new models.
"""

import unicodedata
from functools import cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from proxy.detect.names.split import Indices

Keys = NDArray[np.uint32]

# What a character is. From MARK on, each character is a unit of its own.
_SPACE, _SILENT, LOWER, UPPER, UNCASED, DIGIT, MARK, BREAK, HAN, HIRAGANA, KATAKANA, HANGUL = range(
    12
)
_KINDS_BY_RANGE: Final = [
    (0x0300, 0x036F, _SILENT),  # combining accents
    (0x0640, 0x0640, _SILENT),  # the Arabic stretching stroke
    (0x064B, 0x0652, _SILENT),  # Arabic vowel signs
    (0x0900, 0x0963, UNCASED),  # Devanagari, whose vowel signs Unicode does not count as letters
    (0x093C, 0x093C, _SILENT),  # the nukta, which many writers leave out
    (0x3005, 0x3005, HAN),
    (0x3041, 0x3096, HIRAGANA),
    (0x30A1, 0x30FA, KATAKANA),
    (0x30FC, 0x30FC, KATAKANA),
    (0x3400, 0x9FFF, HAN),
    (0xAC00, 0xD7A3, HANGUL),
    (0xF900, 0xFAFF, HAN),
    (0xFF66, 0xFF9F, KATAKANA),
    (0xFFFF, 0xFFFF, HAN),  # stands for the characters past the first plane
]
_PLANE: Final = 0x10000
_LENGTH_CLASS: Final = np.array([0, 0, 1, 2, 3, 3, 4, 4, 4, 5])
# A shape is a unit's kind and length, whether it is ASCII or ends in a capital, and its spacing.
SHAPES: Final = 12 * 6 * 16
SPELLING_BITS: Final = 14

_BASE: Final = 0x9E3779B97F4A7C15
_INVERSE_BASE: Final = pow(_BASE, -1, 1 << 64)
_LONGEST_GRAM: Final = 4


class Units(NamedTuple):
    """One column for each unit of a text."""

    starts: Indices
    ends: Indices
    kinds: Indices
    shapes: Indices
    entries: Keys  # rows of keys to look up in the lexicon: the unit, and what it may be part of
    spellings: Keys  # rows of short hashes: its affixes, or its pairs with its neighbours


@cache
def _character_kinds() -> NDArray[np.uint8]:
    characters = np.arange(_PLANE, dtype=np.uint32).view("U1")
    kinds = np.full(_PLANE, MARK, dtype=np.uint8)
    kinds[np.strings.isalpha(characters)] = UNCASED
    kinds[np.strings.islower(characters)] = LOWER
    kinds[np.strings.isupper(characters)] = UPPER
    kinds[np.strings.isdecimal(characters)] = DIGIT
    kinds[np.strings.isspace(characters)] = _SPACE
    kinds[ord("\n")] = BREAK
    for first, last, kind in _KINDS_BY_RANGE:
        kinds[first : last + 1] = kind
    return kinds


def _character_codes(variants: NDArray[np.uint16]) -> NDArray[np.uint64]:
    """A random number for each character, which it shares with its other case and its variants."""
    kinds, plain = _character_kinds(), np.arange(_PLANE, dtype=np.uint64)
    for point in [*np.flatnonzero(kinds == UPPER).tolist(), *range(0xFF01, 0xFFA0)]:
        plain[point] = ord(unicodedata.normalize("NFKC", chr(point)).lower()[0])
    plain[kinds == DIGIT] = ord("0")
    codes = np.arange(1, _PLANE + 1, dtype=np.uint64)
    for _ in range(3):
        codes *= np.uint64(_BASE)
        codes ^= codes >> 29
    codes[variants[0]] = codes[variants[1]]
    return codes.take(plain.astype(np.intp))


class _Hashes:
    """The key of any stretch of a text in constant time, from sums of a polynomial's terms."""

    def __init__(self, codes: NDArray[np.uint64]) -> None:
        powers = np.full(len(codes), _BASE, dtype=np.uint64).cumprod()
        self._inverses = np.full(len(codes), _INVERSE_BASE, dtype=np.uint64).cumprod()
        self._sums = np.concatenate([np.zeros(1, np.uint64), (codes * powers).cumsum()])

    def of(self, starts: Indices, ends: Indices) -> Keys:
        """An empty stretch has the key 0, which no entry has."""
        hashes = (self._sums.take(ends) - self._sums.take(starts)) * self._inverses.take(starts)
        keys: Keys = (hashes >> 32).astype(np.uint32)
        return keys


def _word_keys(hashes: _Hashes, starts: Indices, ends: Indices) -> tuple[Keys, Keys]:
    """Words are looked up whole, and without what may be a prefix or a case ending."""
    heads = np.minimum(starts + np.array([[1], [2], [3], [4]]), ends)
    tails = np.maximum(ends - np.array([[1], [2], [3], [4]]), starts)
    whole = hashes.of(starts, ends)[None]
    prefixes, suffixes = hashes.of(starts, heads), hashes.of(tails, ends)
    entries = [whole, hashes.of(heads[:2], ends), hashes.of(starts, tails[:3]), prefixes[3:]]
    return np.concatenate(entries), np.concatenate([whole, prefixes[1:], suffixes])


def _character_keys(
    hashes: _Hashes, starts: Indices, ends: Indices, kinds: Indices
) -> tuple[Keys, Keys]:
    """Characters are looked up in every short stretch that holds them, and in their whole run."""
    at = np.arange(len(starts))
    grams = hashes.of(starts, ends.take(at + np.arange(_LONGEST_GRAM)[:, None], mode="clip"))
    entries = [
        grams[length].take(at - back, mode="clip")
        for length in range(_LONGEST_GRAM)
        for back in range(length + 1)
    ]
    opens_run = np.append(True, (kinds[1:] != kinds[:-1]) | (starts[1:] != ends[:-1]))
    runs = hashes.of(starts[opens_run], ends[np.append(opens_run[1:], True)])
    return np.stack([*entries, runs.take(opens_run.cumsum() - 1)]), np.stack(entries[:3])


class Splitter:
    """Splits the text of one script. `variants` pairs characters with their standard forms."""

    def __init__(self, variants: NDArray[np.uint16], *, by_character: bool) -> None:
        self._codes = _character_codes(variants)
        self._by_character = by_character

    def keys(self, entries: list[str]) -> Keys:
        """The keys under which a lexicon holds `entries`."""
        points, _ = _audible("\n".join(entries) + "\n")
        ends = np.flatnonzero(points == ord("\n"))
        return _Hashes(self._codes.take(points)).of(np.append(0, ends[:-1] + 1), ends)

    def split(self, text: str) -> Units:
        # The added line break is the last unit, so there is always one.
        points, offsets = _audible(f"{text}\n ")
        character_kinds = _character_kinds().take(points)
        is_letter = (character_kinds >= LOWER) & (character_kinds <= UNCASED)
        groups = np.where(is_letter, LOWER, character_kinds)
        edges = np.append(True, (groups[1:] != groups[:-1]) | (groups[1:] >= MARK)).nonzero()[0]
        is_unit = groups.take(edges[:-1]) != _SPACE
        starts, ends = edges[:-1][is_unit], edges[1:][is_unit]

        kinds = character_kinds.take(starts).astype(np.intp)
        shapes = (kinds * 6 + _LENGTH_CLASS.take(ends - starts, mode="clip")) * 16
        shapes += (points.take(starts) < 128) * 8 + (character_kinds.take(ends - 1) == UPPER) * 4
        shapes += (groups.take(starts - 1) == _SPACE) * 2 + (groups.take(ends) == _SPACE)

        hashes = _Hashes(self._codes.take(points))
        if self._by_character:
            entries, spellings = _character_keys(hashes, starts, ends, kinds)
        else:
            entries, spellings = _word_keys(hashes, starts, ends)
        # Each row gets its own buckets, so that a prefix is not taken for a suffix.
        spellings *= np.arange(1, 2 * len(spellings), 2, dtype=np.uint32)[:, None]
        spellings >>= np.uint32(32 - SPELLING_BITS)
        return Units(offsets.take(starts), offsets.take(ends), kinds, shapes, entries, spellings)


def _audible(text: str) -> tuple[Indices, Indices]:
    """The code points of `text` without optional signs, and the offset of each."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
    clipped = np.minimum(points, _PLANE - 1).astype(np.intp)
    is_emoji = (points >= _PLANE) & (points < 2 * _PLANE)
    clipped[is_emoji] = ord("*")
    offsets = (_character_kinds().take(clipped) != _SILENT).nonzero()[0]
    return clipped.take(offsets), offsets

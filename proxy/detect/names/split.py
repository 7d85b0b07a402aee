"""Splits text into words, punctuation runs and line breaks, with no Python work per word.

Training reads text through this module too, so a change here needs a new model.
"""

from functools import cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]

# What a character is. Zero is white space.
_LOWER, _UPPER, _DIGIT, _UNDERSCORE, _MARK, _BREAK, _UNCASED = 1, 2, 4, 8, 16, 32, 64
_FIRST_UPPER: Final = 128

# What a piece is. Only the kinds up to MIXED can be names.
LOWER, TITLE, UPPER, MIXED, CAMEL, IDENTIFIER, NUMBER, UNCASED, MARKS, BREAK = range(10)
NAME_KINDS: Final = MIXED + 1
_LENGTH_CLASS: Final = np.array([0, 0, 1, 2, 3, 3, 3, 4, 4, 4, 4, 4, 5])
SHAPES: Final = 10 * 6 * 4
AFFIXES: Final = 4
AFFIX_BITS: Final = 12

_PLANE: Final = 0x10000
_FIRST_UNCASED_SCRIPT: Final = 0x590


def _scramble(numbers: NDArray[np.uint32]) -> NDArray[np.uint32]:
    for factor in (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35):
        numbers = numbers * np.uint32(factor)
        numbers ^= numbers >> 15
    return numbers


_BY_POSITION: Final = _scramble(np.arange(_PLANE, _PLANE + 32, dtype=np.uint32)) | np.uint32(1)
_HEAD: Final = np.array([[0], [1], [2]])
_TAIL: Final = np.array([[3], [2], [1], [0]])
# Which of a word's first three and last four letters go into each affix.
_AFFIX_LETTERS: Final = _BY_POSITION[:7, None] * np.array(
    [
        [1, 0, 0, 0],
        [1, 0, 0, 0],
        [1, 0, 0, 0],
        [0, 0, 0, 1],
        [0, 0, 1, 1],
        [0, 1, 1, 1],
        [0, 1, 1, 1],
    ],
    dtype=np.uint32,
)


def _kind_of(flags: int) -> int:
    for flag, kind in ((_BREAK, BREAK), (_MARK, MARKS), (_UNCASED, UNCASED)):
        if flags & flag:
            return kind
    if flags & (_DIGIT | _UNDERSCORE):
        return NUMBER if flags == _DIGIT else IDENTIFIER
    if not flags & _FIRST_UPPER:
        return CAMEL if flags & _UPPER else LOWER
    if not flags & _LOWER:
        return UPPER
    return MIXED if flags & _UPPER else TITLE


_KIND_BY_FLAGS: Final = np.array([_kind_of(flags) for flags in range(256)])
# Neighbouring characters of one group belong to one piece.
_GROUP_BY_FLAGS: Final = np.array([1 if 0 < n < _MARK else n for n in range(256)], dtype=np.uint8)


@cache
def _character_tables() -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """Each character's flag, and a random number that it shares with its other case."""
    points = np.arange(_PLANE, dtype=np.uint32)
    characters = points.view("U1")
    flags = np.full(_PLANE, _MARK, dtype=np.uint8)
    flags[np.strings.isalpha(characters)] = _UNCASED
    flags[:_FIRST_UNCASED_SCRIPT][flags[:_FIRST_UNCASED_SCRIPT] == _UNCASED] = _LOWER
    flags[np.strings.islower(characters)] = _LOWER
    flags[0x300:0x370] = _LOWER  # combining accents
    flags[np.strings.isupper(characters)] = _UPPER
    flags[np.strings.isdecimal(characters)] = _DIGIT
    flags[np.strings.isspace(characters)] = 0
    flags[ord("_")] = _UNDERSCORE
    flags[ord("\n")] = _BREAK
    folded = points.copy()
    capitals = np.flatnonzero(flags == _UPPER)
    folded[capitals] = [ord(chr(point).lower()[0]) for point in capitals.tolist()]
    folded[flags == _DIGIT] = ord("0")
    folded[ord("’")] = ord("'")
    folded[flags == 0] = 0
    return flags, _scramble(folded)


class Pieces(NamedTuple):
    """One entry for each piece of a text, but for `letters`, which has one for each character."""

    starts: Indices
    ends: Indices
    keys: NDArray[np.uint32]
    kinds: Indices
    shapes: Indices
    letters: NDArray[np.uint32]

    def affixes(self, chosen: Indices) -> NDArray[np.uint32]:
        """Hashes of the chosen pieces' first three, and last two, three and four letters."""
        first, last = self.starts.take(chosen), self.ends.take(chosen) - 1
        at = np.concatenate([np.minimum(first + _HEAD, last), np.maximum(last - _TAIL, first)])
        hashes: NDArray[np.uint32] = np.einsum("la,lw->aw", _AFFIX_LETTERS, self.letters.take(at))
        hashes >>= np.uint32(32 - AFFIX_BITS)
        return hashes.T


def split(text: str) -> Pieces:
    flag_table, letter_table = _character_tables()
    # The added space ends the last piece. Characters past the first plane count as marks.
    points = np.frombuffer(f"{text} ".encode("utf-32-le", "surrogatepass"), dtype="<u4")
    indices = points.astype(np.intp)
    flags = flag_table.take(indices, mode="clip")
    letters = letter_table.take(indices, mode="clip")

    groups = _GROUP_BY_FLAGS.take(flags)
    edges = np.concatenate(([0], (groups[1:] != groups[:-1]).nonzero()[0] + 1, [len(groups)]))
    run_lengths = edges[1:] - edges[:-1]
    runs = (groups.take(edges[:-1]) != 0).nonzero()[0]
    starts, lengths = edges.take(runs), run_lengths.take(runs)
    ends = starts + lengths

    positions = np.arange(len(groups)) - edges[:-1].repeat(run_lengths)
    positions &= 31
    # White space adds nothing, so each key is what the running sum gained since the piece before.
    sums = (letters * _BY_POSITION.take(positions)).cumsum(dtype=np.uint32).take(ends - 1)
    keys = sums.copy()
    keys[1:] -= sums[:-1]

    spacing = (flags.take(starts - 1) == 0) * 2 + (flags.take(ends) == 0)
    flags[starts[flags.take(starts) == _UPPER]] = _FIRST_UPPER
    kinds = _KIND_BY_FLAGS.take(np.bitwise_or.reduceat(flags, starts))
    shapes = kinds * 24 + _LENGTH_CLASS.take(lengths, mode="clip") * 4 + spacing
    return Pieces(starts, ends, keys, kinds, shapes, letters)

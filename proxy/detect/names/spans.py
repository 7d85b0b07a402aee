"""Joins scored words into whole names, with their initials, particles, hyphens and suffixes."""

import re
from collections.abc import Iterator
from typing import Final

import numpy as np

from proxy.detect.names.split import CAMEL, IDENTIFIER, LOWER, MARKS, MIXED, TITLE, UPPER, Pieces
from proxy.detect.names.tagger import Floats
from proxy.detect.names.words import HONORIFICS, PARTICLES, Span, is_common_word

# The least score for a word to start a name, to do so amid code, and to continue one.
_STARTS: Final = 0.25
_STARTS_IN_CODE: Final = 0.85
_CONTINUES: Final = 0.08
_CONTINUES_IF_RARE: Final = 0.01

_CODE_RADIUS: Final = 40
_LEAST_CODE_SIGNS: Final = 5
_MOST_BRIDGES: Final = 3
_SPACES: Final = (" ", "\u00a0")
_SUFFIX: Final = re.compile(r"(?:,? (?:Jr|Sr|Jnr|Snr|JR|SR)\b\.?| (?:II|III|IV)\b)?")
_CONTRACTIONS: Final = ("s", "d", "m", "t", "ll", "re", "ve")


class _Words:
    def __init__(self, text: str, pieces: Pieces, scores: Floats) -> None:
        self._text, self._pieces, self._scores = text, pieces, scores

    def _word(self, at: int) -> str:
        return self._text[self._pieces.starts[at] : self._pieces.ends[at]]

    def _is_initial(self, at: int) -> bool:
        word = self._word(at)
        return len(word) == 1 and word.isupper()

    def _is_amid_code(self, at: int) -> bool:
        low, high = max(at - _CODE_RADIUS, 0), min(at + _CODE_RADIUS, len(self._scores) - 1)
        around = self._text[self._pieces.starts[low] : self._pieces.ends[high]]
        counts = np.bincount(self._pieces.kinds[low:high], minlength=MARKS)
        signs = counts[CAMEL] + counts[IDENTIFIER] + sum(map(around.count, "=;`"))
        return bool(signs >= _LEAST_CODE_SIGNS)

    def starts_name(self, at: int) -> bool:
        word = self._word(at)
        if len(word) == 1 or word.lower() in HONORIFICS:
            return False
        return self._scores[at] >= _STARTS_IN_CODE or not self._is_amid_code(at)

    def _neighbour(self, at: int, step: int) -> tuple[int, str] | None:
        """The next word in the direction `step` and the gap to it, if one name can hold both."""
        kinds, other = self._pieces.kinds, at + step
        if 0 <= other < len(kinds) and kinds[other] == MARKS:
            other += step
        if not 0 <= other < len(kinds) or kinds[other] > MIXED:
            return None
        left, right = sorted((at, other))
        gap = self._text[self._pieces.ends[left] : self._pieces.starts[right]]
        if gap in ("'", "’"):
            is_joined = self._word(right).lower() not in _CONTRACTIONS
        elif gap in (".", ". "):
            is_joined = len(self._word(left)) == 1 or self._word(left) == "St"
        else:
            is_joined = gap == "-" or gap in _SPACES
        return (other, gap) if is_joined else None

    def _continues(self, known: int, at: int, gap: str) -> bool:
        word, score = self._word(at), self._scores[at]
        kind, known_kind = self._pieces.kinds[at], self._pieces.kinds[known]
        if at < known and word.lower() in HONORIFICS:
            return False
        if kind == LOWER:
            is_particle = at > known and word in PARTICLES and known_kind != LOWER
            return not is_particle and score >= (_CONTINUES if known_kind == LOWER else 0.5)
        if len(word) == 1 and at < known and gap != " ":
            return gap[0] == "." or word in "OD"
        if score >= _CONTINUES or (gap == "-" and kind != UPPER):
            return True
        least = _CONTINUES_IF_RARE if at < known or gap not in _SPACES else 0
        return kind in (TITLE, MIXED) and score >= least and not is_common_word(word)

    def grow(self, known: int, step: int, limit: int) -> int:
        """The last word of the name that holds the word `known`, in the direction `step`."""
        at = known
        while abs(at - known) <= _MOST_BRIDGES and (found := self._neighbour(at, step)):
            at, gap = found
            if at <= limit:
                break
            if self._continues(known, at, gap):
                known = at
            elif not (self._is_initial(at) or self._word(at) in PARTICLES):
                break
        return known


def with_suffix(text: str, end: int) -> int:
    """Where a name ends once a "Jr." or "III" after it is counted in."""
    suffix = _SUFFIX.match(text, end)
    return suffix.end() if suffix else end


def join_names(text: str, pieces: Pieces, scores: Floats) -> Iterator[Span]:
    words, last = _Words(text, pieces, scores), -1
    for at in np.flatnonzero(scores >= _STARTS).tolist():
        if at > last and words.starts_name(at):
            first = words.grow(at, -1, last)
            last = words.grow(at, 1, last)
            yield int(pieces.starts[first]), with_suffix(text, int(pieces.ends[last]))

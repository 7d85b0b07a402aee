"""Joins scored words into whole names, with their initials, particles, hyphens and suffixes."""

import re
from collections.abc import Iterator
from typing import Final

import numpy as np

from proxy.detect import languages
from proxy.detect.names.split import CAMEL, IDENTIFIER, LOWER, MARKS, MIXED, TITLE, UPPER, Pieces
from proxy.detect.names.tagger import Floats
from proxy.detect.names.words import (
    HONORIFICS,
    PARTICLES,
    Span,
    common_words,
    is_common_word,
    word_set,
)
from proxy.pacing import paced

# The least score for a word to start a name. It rises with the share of code around the word.
_STARTS: Final = 0.1
_IF_DOUBTFUL: Final = 0.5
_STARTS_IN_CODE: Final = 0.9
_NEVER: Final = 1.01
_CODE_SHARES: Final = (0.015, 0.06)
_CODE_RADIUS: Final = 120
_CODE_SIGNS: Final = ("=", "`", "()", ");", ") {", "//", "/*", "# ", "->", "::")
# The least score for a word to continue a name.
_CONTINUES: Final = 0.08
_CONTINUES_IF_RARE: Final = 0.01

# Parts of email addresses, URLs, paths and dotted identifiers are left to other detectors.
_ADDRESS_BEFORE: Final = re.compile(r"(?<=\w@)|(?<=[\w~./:][/\\])(?=[a-z])|(?<=\w\.)(?=[a-z])")
_ADDRESS_AFTER: Final = re.compile(
    r"[\w.+-]{0,64}+@[\w-]{1,64}+\.\w|\.(?:com|org|net|[a-z]\w{0,40}+[(.]\S)"
)
_VERSIONED: Final = re.compile(r"(?<=\d-)[a-z]|[a-z]++-\d")  # "gpt-6-luna", "sora-2"
# Prompts open with verbs that news never does: "Shorten this", "Refactor the".
_COMMAND: Final = re.compile(
    r"(?:^|(?<=[.!?:*-] ))[A-Z][a-z]++ (?:th(?:e|is|ese|ose|em)|my|our|it|me|an?|all|each)\b"
    r"(?! is | was |['’])",
    re.MULTILINE,
)
_NEVER_FIRST: Final = HONORIFICS.union(languages.words("names.commands"))
_ORDINARY_ENDINGS: Final = languages.words("names.ordinary_endings")
_SENTENCE: Final = 120
_FOREIGN_WORDS: Final = word_set(
    "le la les des du de un une est et que pour dans el los las en y es por una para con su se "
    "il di che è e per non o os um uma não em der die das und ist nicht ein eine mit zu "
    "het een van niet op voor och att är som på för og er til av det w z na się nie jest że"
)
# Surnames too, but then they follow a given name or a title.
_WEEKDAYS: Final = word_set("Monday Friday Sunday Montag Mittwoch Freitag Sonntag")
_MOST_BRIDGES: Final = 3
_SPACES: Final = (" ", "\u00a0")
_SUFFIX: Final = re.compile(r"(?:,? (?:Jr|Sr|Jnr|Snr|JR|SR)\b\.?|(?<= [JS]r)\.| (?:II|III|IV)\b)?")
_ELIDED: Final = (" d'", " d’", "'t ", "’t ")
_CONTRACTIONS: Final = ("s", "d", "m", "t", "ll", "re", "ve")


def _least_score(word: str) -> float:
    """What a word's spelling alone asks of its score."""
    if word[:2].isupper():
        return _IF_DOUBTFUL if word.isupper() else _NEVER
    if word in _WEEKDAYS:
        return _NEVER
    if word.casefold() in common_words().never_names:
        return _NEVER if word.islower() else _IF_DOUBTFUL
    is_odd = len(word) == 2 and not word.isascii()
    return _IF_DOUBTFUL if is_odd or (word.islower() and is_common_word(word)) else 0


def _is_bridge(word: str) -> bool:
    """Whether a name may go on beyond `word`: a particle or an initial."""
    return word in PARTICLES or (len(word) == 1 and word.isupper())


class _Words:
    def __init__(self, text: str, pieces: Pieces, scores: Floats) -> None:
        self._text, self._kind_array = text, pieces.kinds
        # Reading single numbers is several times faster through a memoryview.
        self._starts, self._ends = pieces.starts.data, pieces.ends.data
        self._kinds, self._scores = pieces.kinds.data, scores.data
        self._code_shares: dict[int, float] = {}

    def _word(self, at: int) -> str:
        return self._text[self._starts[at] : self._ends[at]]

    def _code_share(self, at: int) -> float:
        block = at // _CODE_RADIUS
        if block not in self._code_shares:
            self._code_shares[block] = self._measure_code(block * _CODE_RADIUS + _CODE_RADIUS // 2)
        return self._code_shares[block]

    def _measure_code(self, at: int) -> float:
        low, high = max(at - _CODE_RADIUS, 0), min(at + _CODE_RADIUS, len(self._scores) - 1)
        around = self._text[self._starts[low] : self._ends[high]][: 20 * _CODE_RADIUS]
        counts = np.bincount(self._kind_array[low:high], minlength=MARKS).tolist()
        # Keys of JSON data look like identifiers, but their values are often names.
        identifiers = max(counts[CAMEL] + counts[IDENTIFIER] - around.count('":'), 0)
        signs = identifiers / 2 + sum(map(around.count, _CODE_SIGNS))
        return float(signs / max(high - low, _CODE_RADIUS / 2))

    def starts_name(self, at: int) -> bool:
        word, score = self._word(at), self._scores[at]
        if len(word) == 1 or word in PARTICLES or word.lower() in _NEVER_FIRST:
            return False
        if word.lower().endswith(_ORDINARY_ENDINGS):
            return False
        if score < _least_score(word) or self._is_in_address(at):
            return False
        if self._is_plain_foreign_word(at):
            return False
        could_be_verb = score < _IF_DOUBTFUL or is_common_word(word)
        if could_be_verb and _COMMAND.match(self._text, self._starts[at]):
            return False
        if self._could_be_variable(at):
            in_code = _NEVER
        elif score >= _STARTS_IN_CODE:
            return True
        else:
            in_code = _STARTS_IN_CODE
        prose, code = _CODE_SHARES
        codeness = min(max((self._code_share(at) - prose) / (code - prose), 0), 1)
        return score >= _STARTS + codeness * (in_code - _STARTS)

    def _is_plain_foreign_word(self, at: int) -> bool:
        """Whether a lone lower-case word stands in properly capitalised text that is not English.

        Many names are ordinary words in some language: "paquet", "manuel", "evita".
        """
        if not self._could_be_variable(at) or max(self._scores[at + 1 : at + 2], default=0) > 0.5:
            return False
        around = self._text[max(self._starts[at] - _SENTENCE, 0) : self._ends[at] + _SENTENCE]
        return not around.islower() and len(_FOREIGN_WORDS.intersection(around.split())) >= 2

    def _could_be_variable(self, at: int) -> bool:
        is_quoted = self._text.endswith(("'", '"'), 0, self._starts[at])
        return self._kinds[at] == LOWER and not is_quoted

    def _is_in_address(self, at: int) -> bool:
        return bool(
            _ADDRESS_BEFORE.match(self._text, self._starts[at])
            or _ADDRESS_AFTER.match(self._text, self._ends[at])
            or _VERSIONED.match(self._text, self._starts[at])
        )

    def _neighbour(self, at: int, step: int) -> tuple[int, str] | None:
        """The next word in the direction `step` and the gap to it, if one name can hold both."""
        kinds, other = self._kinds, at + step
        if 0 <= other < len(kinds) and kinds[other] == MARKS:
            other += step
        if not 0 <= other < len(kinds) or kinds[other] > MIXED:
            return None
        left, right = (at, other) if step > 0 else (other, at)
        gap = self._text[self._ends[left] : self._starts[right]]
        if gap in ("'", "’"):
            is_joined = self._word(right).lower() not in _CONTRACTIONS
        elif gap in (" '", " ’"):
            is_joined = self._word(right) == "t"  # "van 't Hof"
        elif gap in (".", ". "):
            is_joined = len(self._word(left)) == 1 or self._word(left) == "St"
        else:
            is_joined = gap in ("-", "+") or gap in _SPACES
        return (other, gap) if is_joined else None

    def _continues(self, known: int, at: int, gap: str) -> bool:
        score, kind, known_kind = self._scores[at], self._kinds[at], self._kinds[known]
        if kind == LOWER and score < _CONTINUES:
            return False
        word = self._word(at)
        if (at < known and word.lower() in _NEVER_FIRST) or self._is_in_address(at):
            return False
        if kind == LOWER:
            is_particle = at > known and word in PARTICLES and known_kind != LOWER
            least = max(_CONTINUES if known_kind == LOWER else _IF_DOUBTFUL, _least_score(word))
            return not is_particle and score >= least
        if len(word) == 1 and at < known and (gap[0] == "." or word not in "AIEOYUWZÀ"):
            return True
        if len(word) == 1 and at < known and gap in "'’":
            return word == "O"
        if score >= _CONTINUES or (gap == "-" and kind != UPPER):
            return True
        least = _CONTINUES_IF_RARE if at < known or gap not in _SPACES else 0
        return kind in (TITLE, MIXED) and score >= least and not is_common_word(word)

    def _is_elided(self, at: int) -> bool:
        """As in "Jean d'Arcy" and "van 't Hof"."""
        start = self._starts[at]
        return self._text.startswith(_ELIDED, start - 1)

    def grow(self, known: int, step: int, limit: int) -> int:
        """The last word of the name that holds the word `known`, in the direction `step`."""
        at = known
        while abs(at - known) <= _MOST_BRIDGES and (found := self._neighbour(at, step)):
            at, gap = found
            if at <= limit:
                break
            if self._continues(known, at, gap):
                known = at
            elif not (_is_bridge(self._word(at)) or self._is_elided(at)):
                break
        return known


def with_suffix(text: str, end: int) -> int:
    """Where a name ends once a "Jr." or "III" after it is counted in."""
    suffix = _SUFFIX.match(text, end)
    return suffix.end() if suffix else end


def join_names(text: str, pieces: Pieces, scores: Floats) -> Iterator[Span]:
    words, last = _Words(text, pieces, scores), -1
    for at in paced(np.flatnonzero(scores >= _STARTS).tolist()):
        if at > last and words.starts_name(at):
            first = words.grow(at, -1, last)
            last = words.grow(at, 1, last)
            yield int(pieces.starts[first]), with_suffix(text, int(pieces.ends[last]))

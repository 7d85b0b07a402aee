"""Tells in one pass which patterns a text holds, so that prose and code start no reader."""

import re
import string
from collections.abc import Iterable, Sequence
from typing import Any

import re2

_KEPT = f"{string.ascii_letters}{string.digits}\n?\\".encode()
_SEPARATORS = bytes(set(range(256)).difference(_KEPT))
_SHORT_TEXT = 200  # up to here, a call costs more than the pass
_NEVER = r"[^\x00-\xff]"


def as_ascii(text: str) -> bytes:
    """One byte for each character, so that offsets stay as they are."""
    return text.encode("ascii", "replace")


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    options.log_errors = False
    return options


class _Sieve:
    """Tells in one pass which of some patterns match. `first` is the position of the first."""

    def __init__(self, patterns: Sequence[bytes], first: int = 0) -> None:
        self._first = first
        self._set = re2.Set.SearchSet(_options())
        # RE2 reports a failed search as "no match", so the last pattern always matches.
        for pattern in (*patterns, b"$"):
            self._set.Add(pattern)
        self._set.Compile()

    def matching(self, data: bytes) -> list[int]:
        matched = self._set.Match(data)
        if not matched:
            raise MemoryError("RE2 could not finish a search")
        return [self._first + index for index in sorted(matched)[:-1]] if matched[1:] else []


class Hints:
    """Some RE2 patterns, which are known by their positions. An empty one never matches."""

    def __init__(self, patterns: Sequence[str], per_pass: int = 16) -> None:
        """On varied text, one automaton for many patterns keeps building new states."""
        multiline = [f"(?m){pattern or _NEVER}".encode() for pattern in patterns]
        self._each = [re2.compile(pattern, _options()) for pattern in multiline]
        self._for_short_text = _Sieve(multiline)
        self._for_long_text = [
            _Sieve(multiline[first : first + per_pass], first)
            for first in range(0, len(multiline), per_pass)
        ]

    def present(self, data: bytes) -> list[int]:
        if len(data) <= _SHORT_TEXT:
            return self._for_short_text.matching(data)
        return [index for sieve in self._for_long_text for index in sieve.matching(data)]

    def search(self, index: int, data: bytes) -> "Search":
        return Search(self._each[index], data)


class Search:
    """Goes through the matches of one pattern in one text, and reads no stretch twice."""

    def __init__(self, pattern: Any, data: bytes) -> None:
        self._pattern = pattern
        self._data = data
        self._next: int | None = -1

    def next_match(self, at: int) -> int | None:
        """Where the pattern next matches from `at` on. `at` never goes back."""
        if self._next is not None and self._next < at:
            match = self._pattern.search(self._data, at) if at < len(self._data) else None
            self._next = match.start() if match else None
        return self._next


class Keywords:
    """Words in lower case, which a line holds in any letter case and with any separators."""

    def __init__(self, words: Iterable[str]) -> None:
        spellings = [re.escape(word.encode()) for word in words if word.isascii()]
        # Outside ASCII and in escapes, a word can be spelt in too many ways to tell here.
        self._pattern = re.compile(b"|".join([*spellings, rb"\?|\\u"]))

    def only_their_lines(self, data: bytes) -> bytes | None:
        """The text with all other lines blanked, or None if no line is left."""
        squashed = data.lower().translate(None, _SEPARATORS)
        if not self._pattern.search(squashed):
            return None
        has_word = map(self._pattern.search, squashed.split(b"\n"))
        lines = zip(data.split(b"\n"), has_word, strict=True)
        return b"\n".join([line if is_kept else bytes(len(line)) for line, is_kept in lines])

"""Tells in one pass which patterns a text holds, so that prose and code start no reader."""

import re
import string
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import re2

from proxy.formats.cells import Range

_KEPT = f"{string.ascii_letters}{string.digits}\n?\\".encode()
_SEPARATORS = bytes(set(range(256)).difference(_KEPT))
_SHORT_TEXT = 200  # up to here, a call costs more than the pass
# A text is sifted in blocks of about this size, so that a rare match costs no second pass over all.
_BLOCK = 8192
_OVERLAP = re.compile(rb"(?:\s*+[^\n]++\n){4}")  # lines that are not empty
_OVERLAPS_PER_BLOCK = 8  # where lines are long, blocks grow, so that little is read twice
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


class _Block(NamedTuple):
    """A run of whole lines. A match that starts in it may go on for a few more."""

    start: int
    end: int
    reach: int


class Hints:
    """Some RE2 patterns, which are known by their positions. An empty one never matches."""

    def __init__(self, *groups: Sequence[str]) -> None:
        """Each group takes one pass. One automaton for all would keep building new states."""
        patterns: list[bytes] = []
        self._for_long_text: list[_Sieve] = []
        for group in groups:
            multiline = [f"(?m){pattern or _NEVER}".encode() for pattern in group]
            self._for_long_text.append(_Sieve(multiline, first=len(patterns)))
            patterns += multiline
        self._each = [re2.compile(pattern, _options()) for pattern in patterns]
        self._for_short_text = [_Sieve(patterns)]

    def searches(self, data: bytes) -> dict[int, "Search"]:
        """A search for each pattern that may match, by its position."""
        sieves = self._for_short_text if len(data) <= _SHORT_TEXT else self._for_long_text
        blocks: dict[int, list[_Block]] = {}
        for block in _blocks(data):
            lines = data[block.start : block.reach]
            for sieve in sieves:
                for index in sieve.matching(lines):
                    blocks.setdefault(index, []).append(block)
        return {index: Search(self._each[index], data, blocks[index]) for index in sorted(blocks)}


def _blocks(data: bytes) -> Iterator[_Block]:
    start, size = 0, _BLOCK
    while end := data.find(b"\n", start + size) + 1:
        overlap = _OVERLAP.match(data, end)
        if overlap is None:
            break
        yield _Block(start, end, overlap.end())
        start, size = end, max(_BLOCK, _OVERLAPS_PER_BLOCK * (overlap.end() - end))
    yield _Block(start, len(data), len(data))


class Search:
    """Goes through the matches of one pattern in one text, in the blocks that hold any."""

    def __init__(self, pattern: Any, data: bytes, blocks: list[_Block]) -> None:
        self._pattern = pattern
        self._data = data
        self._blocks = deque(blocks)
        self._next = -1
        self.extent: Range = (blocks[0].start, blocks[-1].reach)  # holds all the matches

    def next_match(self, at: int) -> int | None:
        """Where the pattern next matches from `at` on. `at` never goes back."""
        while self._blocks and self._next < at:
            start, end, reach = self._blocks[0]
            match = self._pattern.search(self._data, max(at, start), reach) if at < end else None
            if match and match.start() < end:
                self._next = match.start()
            else:
                self._blocks.popleft()
        return self._next if self._blocks else None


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

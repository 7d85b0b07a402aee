"""Tells in one pass which patterns a text holds, so that prose and code start no reader."""

from collections.abc import Sequence
from typing import Any

import re2


def as_ascii(text: str) -> bytes:
    """One byte for each character, so that offsets stay as they are."""
    return text.encode("ascii", "replace")


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    options.log_errors = False
    return options


class Hints:
    """Some RE2 patterns, which are known by their positions."""

    def __init__(self, patterns: Sequence[str]) -> None:
        multiline = [f"(?m){pattern}".encode() for pattern in patterns]
        self._each = [re2.compile(pattern, _options()) for pattern in multiline]
        self._all = re2.Set.SearchSet(_options())
        # RE2 reports a failed search as "no match", so the last pattern always matches.
        for pattern in (*multiline, b"$"):
            self._all.Add(pattern)
        self._all.Compile()

    def present(self, data: bytes) -> list[int]:
        matched = self._all.Match(data)
        if not matched:
            raise MemoryError("RE2 could not finish a search")
        return sorted(matched)[:-1]

    def next_match(self, index: int, data: bytes, at: int) -> int | None:
        """Where a pattern next matches, from `at` on."""
        match = self._each[index].search(data, at) if at < len(data) else None
        return int(match.start()) if match else None

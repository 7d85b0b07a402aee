"""Restores one run of reply text, in as many pieces as it arrives in."""

import re
from bisect import bisect_right
from typing import NamedTuple, Protocol

from proxy.formats.embedded import JsonLexer, escape
from proxy.tokens.links import LONGEST_LINK, LinkTracker
from proxy.tokens.resolving import Match
from proxy.tokens.scanning import LOOK_BEHIND, Scanner

_AFTER_KEY = re.compile(r'"\s*:\s*\Z')
_BATCH = 256


class Placed(NamedTuple):
    """What takes a token's place, already escaped for any JSON string around it."""

    text: str


Piece = str | Placed


class Destination(Protocol):
    """Where the text goes. None leaves a token as the model wrote it."""

    def fill(self, match: Match) -> str | None: ...

    def fill_link(self, link: list[str | Match], *, whole: bool) -> list[str | None]:
        """One answer for each token in a web link; not `whole` if the link is too long."""


class TextRestorer:
    def __init__(
        self, scanner: Scanner, destination: Destination, *, is_json: bool, is_link: bool = False
    ) -> None:
        self._scanner = scanner
        self._destination = destination
        self._is_json = is_json
        self._lexer = JsonLexer(is_json=is_json)
        self._links = LinkTracker(whole=is_link)
        self._passed = ""  # plain text that has been sent, and will be read in one go
        self._raw = ""  # held back
        self._view = ""  # the same, decoded, after `_behind` characters that have been sent
        self._behind = 0
        self._view_base = 0
        self._raw_base = 0
        self._edited_at = [0]  # from these places in the raw text on ...
        self._growth = [0]  # ... the restored text is this much ahead

    def feed(self, text: str) -> str:
        if self._raw or not self._scanner.is_plain(text):
            return joined(self.pieces(text, final=False))
        self._passed += text
        if len(self._passed) > _BATCH:
            self._catch_up()
        return text

    def _catch_up(self) -> None:
        text, self._passed = self._passed, ""
        self._lexer.feed(text, final=False)
        self._links.feed(text)
        self._view += text
        self._release(len(self._view), len(text))

    def flush(self, text: str = "") -> str:
        return joined(self.pieces(text, final=True))

    def offset(self, at: int) -> int:
        """Where a place in the model's text lies in the restored text."""
        return max(0, at + self._growth[bisect_right(self._edited_at, at) - 1])

    def pieces(self, text: str, *, final: bool) -> list[Piece]:
        if self._passed:
            self._catch_up()
        self._raw += text
        self._view += self._lexer.feed(text, final=final)
        matches, certain = self._scanner.scan(self._view, self._behind, final=final)
        edits, certain = self._decide(matches, certain, final=final)
        pieces: list[Piece] = []
        at = 0
        for match, replacement in edits:
            start, end = self._raw_offset(match.start), self._raw_offset(match.end)
            placed = self._escaped(replacement, match)
            pieces += (self._raw[at:start], Placed(placed))
            self._edited_at.append(self._raw_base + end)
            self._growth.append(self._growth[-1] + len(placed) - (end - start))
            at = end
        sent = self._raw_offset(certain)
        pieces.append(self._raw[at:sent])
        self._release(certain, sent)
        return pieces

    def _escaped(self, text: str, match: Match) -> str:
        depth = self._lexer.depth(self._view_base + match.start)
        behind = max(0, match.start - LOOK_BEHIND)
        if self._is_json and not depth and _AFTER_KEY.search(self._view, behind, match.start):
            return f'"{escape(text)}"'  # written where a number stood
        return escape(text, depth)

    def _raw_offset(self, at: int) -> int:
        return self._lexer.raw_offset(self._view_base + at) - self._raw_base

    def _release(self, certain: int, sent: int) -> None:
        self._behind = min(certain, LOOK_BEHIND)
        self._view = self._view[certain - self._behind :]
        self._view_base += certain - self._behind
        self._raw = self._raw[sent:]
        self._raw_base += sent
        self._lexer.forget(self._view_base)

    def _decide(
        self, matches: list[Match], certain: int, *, final: bool
    ) -> tuple[list[tuple[Match, str]], int]:
        """The replacements, and where the text that may be sent ends."""
        view, links = self._view, self._links
        edits: list[tuple[Match, str | None]] = []
        at = self._behind
        index = 0
        while index < len(matches):
            match = matches[index]
            links.feed(view[at : match.start])
            at = match.start
            lead = links.open_link() if match.entry else None
            if lead is None:
                group, answers = [match], [self._destination.fill(match)]
            else:
                link = self._read_link(lead, matches, index, certain)
                if link.open and not final:
                    certain = at
                    break
                group = [part for part in link.parts if isinstance(part, Match)]
                answers = self._destination.fill_link(link.parts, whole=link.whole)
            edits += zip(group, answers, strict=True)
            index += len(group)
        links.feed(view[at:certain])
        return [(match, text) for match, text in edits if text is not None], certain

    def _read_link(self, lead: str, matches: list[Match], index: int, certain: int) -> "_Link":
        first = matches[index]
        limit = first.start + LONGEST_LINK - len(lead)
        found = self._links.find_end(self._view, first.end, min(certain, limit + 1))
        end = certain if found is None else found
        if end > limit:
            return _Link([lead, first], open=False, whole=False)
        parts: list[str | Match] = [lead]
        at = first.start
        while index < len(matches) and matches[index].start < end:
            parts += (self._view[at : matches[index].start], matches[index])
            at, index = matches[index].end, index + 1
        return _Link([*parts, self._view[at:end]], open=found is None, whole=True)


class _Link(NamedTuple):
    parts: list[str | Match]
    open: bool
    whole: bool


def joined(pieces: list[Piece]) -> str:
    return "".join([piece if isinstance(piece, str) else piece.text for piece in pieces])

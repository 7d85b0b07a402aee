"""Restores one run of reply text, in as many pieces as it arrives in.

Each piece goes through four steps:

1. The scanner finds the tokens, and the tail that could still become one.
2. Each token's surroundings are judged: it may stand in a link, or inside a word.
3. The destination says what takes its place, and that is spelt to fit where it lands.
4. The text is sent, up to the first thing that more text could change.

No step looks at text that has not arrived without waiting for it, so every split of a stream
gives the same result.
"""

import re
from copy import deepcopy
from typing import NamedTuple

from proxy.formats.embedded import escape
from proxy.masking import word_edges
from proxy.pacing import pause_point
from proxy.restoring.destinations import Destination, Obstacle
from proxy.restoring.held_text import HeldText, Shifts
from proxy.restoring.links import LinkTracker
from proxy.restoring.lookahead import Lookahead
from proxy.restoring.originals import Copier
from proxy.tokens.entry import Entry
from proxy.tokens.parsing import IncompleteError
from proxy.tokens.resolving import Match
from proxy.tokens.scanning import LOOK_BEHIND, Scanner
from proxy.tokens.spellings import Speller

_AFTER_KEY = re.compile(r'"\s*:\s*\Z')
_BATCH = 256


class Placed(NamedTuple):
    """What takes a token's place, already escaped for any JSON string around it."""

    text: str
    replaced: int  # how many characters of the model's text it stands for

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


Piece = str | Placed


def joined(pieces: list[Piece]) -> str:
    return "".join([piece if isinstance(piece, str) else piece.text for piece in pieces])


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


class TextRestorer:
    """`is_json` is for structured output, and `is_link` for a text that is one URL.

    With `copies`, a token that stands as it did in the request gets its original spelling.
    """

    def __init__(
        self,
        scanner: Scanner,
        destination: Destination,
        *,
        is_json: bool = False,
        is_link: bool = False,
        copies: bool = True,
    ) -> None:
        originals = destination.context.originals
        self._scanner = scanner
        self._destination = destination
        self._is_json = is_json
        self._copier = Copier(originals) if copies and not is_json else None
        self._may_drop_quotes = self._copier is not None and originals.has_added_quotes
        self._held = HeldText(is_json=is_json)
        self._replacements: list[_Replacement] = []  # in the held text
        self._shifts = Shifts()
        self._passed = ""  # plain text that has been sent, and will be read in one go
        self._links = LinkTracker(whole=is_link)
        self._raw_links = LinkTracker()  # a renderer decodes no JSON: to it, `\n` ends no link
        self._has_escapes = False
        self._read_to = 0  # how far the trackers have been fed
        self._last_written = ""  # the end of the restored text, at that place

    def go_on_from(self, earlier: "TextRestorer") -> None:
        """Start inside any link that the earlier text left open."""
        self._links, self._raw_links = deepcopy((earlier._links, earlier._raw_links))
        self._has_escapes = earlier._has_escapes

    def feed(self, text: str) -> str:
        """The restored text that is now certain."""
        may_open_quotes = self._may_drop_quotes and text.endswith('"')
        if self._held.raw or may_open_quotes or not self._scanner.is_plain(text):
            return joined(self.pieces(text, final=False))
        self._passed += text
        if len(self._passed) > _BATCH:
            self._catch_up()
        return text

    def flush(self, text: str = "") -> str:
        return joined(self.pieces(text, final=True))

    def offset(self, at: int) -> int:
        """Where a place in the model's text lies in the restored text."""
        return self._shifts.moved(at)

    def pieces(self, text: str, *, final: bool) -> list[Piece]:
        """The model's own text and what takes each token's place, by turns."""
        held = self._held
        if self._passed:
            self._catch_up()
        held.add(text, final=final)
        self._has_escapes = self._has_escapes or "\\" in text
        matches, certain = self._scanner.scan(held.view, held.start, final=final)
        certain = self._decide(Lookahead(held.view, matches, certain, final))

        pieces: list[Piece] = []
        at = 0
        for replacement in self._replacements:
            start, end = held.raw_offset(replacement.start), held.raw_offset(replacement.end)
            pieces += (held.raw[at:start], Placed(replacement.text, end - start))
            self._shifts.add(held.raw_sent + end, len(replacement.text) - (end - start))
            at = end
        pieces.append(held.raw[at : held.raw_offset(certain)])
        self._replacements.clear()
        self._release(certain)
        return pieces

    def _catch_up(self) -> None:
        self._held.add(self._passed, final=False)
        self._passed = ""
        self._release(len(self._held.view))

    def _release(self, end: int) -> None:
        self._read_up_to(end)
        self._held.release(end)
        self._read_to -= end - self._held.start

    def _read_up_to(self, end: int, written: str | None = None) -> None:
        """Let the trackers follow the text, or what was `written` in its place."""
        held, start = self._held, self._read_to
        if end <= start:
            return
        text = held.view[start:end] if written is None else written
        self._links.feed(text)
        if not self._is_json:
            differs = self._has_escapes and written is None
            self._raw_links.feed(held.raw_between(start, end) if differs else text)
        self._last_written = (self._last_written + text)[-word_edges.LOOK_BEHIND :]
        self._read_to = end

    def _decide(self, ahead: Lookahead) -> int:
        """Fill `_replacements`, and say where the text that may be sent ends."""
        certain = ahead.certain
        index = 0
        while index < len(ahead.matches):
            pause_point()
            try:
                index += self._decide_next(ahead, index)
            except IncompleteError:
                certain = ahead.matches[index].start
                break
        ends_with_quote = ahead.text.endswith('"', self._untouched_from, certain)
        if self._may_drop_quotes and ends_with_quote and not ahead.final:
            certain -= 1  # if a number's token follows, the quote must go
        return certain

    def _decide_next(self, ahead: Lookahead, index: int) -> int:
        """Decide one token, or all of one link. Returns how many that were."""
        match = ahead.matches[index]
        self._read_up_to(match.start)
        if match.entry is None:
            self._destination.unresolved(match)
            return 1
        count, spell = self._surroundings(ahead, index, match.entry)
        # All the waiting is done before the first decision is noted.
        followers = [ahead.rest_of_word(at) for at in range(index, index + count)]
        for match, after in zip(ahead.matches[index : index + count], followers, strict=True):
            self._read_up_to(match.start)
            if match.entry is None:
                self._destination.unresolved(match)
            elif spell is None:
                self._destination.fill(match, match.entry, "link_not_allowed")
            elif form := self._destination.fill(
                match, match.entry, self._obstacle(match.entry, after)
            ):
                self._replacements.append(self._fitted(match, spell(form)))
                self._read_up_to(match.end, spell(form))
        return count

    @property
    def _untouched_from(self) -> int:
        return self._replacements[-1].end if self._replacements else self._held.start

    def _surroundings(
        self, ahead: Lookahead, index: int, entry: Entry
    ) -> tuple[int, Speller | None]:
        """How many tokens share this one's fate, and how values are spelt here, if they may be."""
        lead = self._links.open_link()
        if lead is None:
            lead = self._links.open_at_host(ahead.rest_of_host(index))
        is_disguised_link = self._links.is_in_hidden_link() or (
            lead is None and self._has_escapes and self._raw_links.is_in_markup()
        )
        if is_disguised_link and not self._destination.takes_in_links(entry.types):
            return 1, None
        if lead is None:
            return 1, str
        link = ahead.link(index, lead, self._links)
        if link is None:
            return 1, None
        count = sum(isinstance(part, Match) for part in link)
        return count, self._destination.link_speller(link)

    def _obstacle(self, entry: Entry, after: str) -> Obstacle | None:
        """A value is written only where the masker will know it again on the next turn."""
        before, value = self._last_written, entry.value
        if word_edges.is_recognisable(before, value, after):
            return None
        neighbourhood = word_edges.neighbourhood(before, value, after)
        return None if neighbourhood in self._destination.context.inside_words else "inside_word"

    def _fitted(self, match: Match, text: str) -> _Replacement:
        """The text as it must be spelt in this token's place."""
        held = self._held
        start, end, depth = match.start, match.end, held.depth(match.start)
        is_value = match.entry is not None and text == match.entry.value
        if is_value and self._copier and self._copier.knows(text):
            original = self._copier.original(text, held.raw_before(start), in_json_string=depth > 0)
            if original and not original.unquoted:
                return _Replacement(start, end, original.text)
            has_opening_quote = held.view.endswith('"', self._untouched_from, start)
            if original and has_opening_quote and held.view.startswith('"', end):
                return _Replacement(start - 1, end + 1, original.text)
        is_outside_strings = self._is_json and not depth
        if is_outside_strings and _AFTER_KEY.search(held.view, max(0, start - LOOK_BEHIND), start):
            return _Replacement(start, end, f'"{escape(text)}"')  # written where a number stood
        return _Replacement(start, end, escape(text, depth))

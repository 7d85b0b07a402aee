"""Reads what follows a token, or says that the stream has not brought enough of it yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from proxy.masking import word_edges
from proxy.restoring.destinations import Link
from proxy.restoring.links import HOST_CHARACTERS, LONGEST_HOST, LONGEST_LINK, LinkTracker
from proxy.tokens.parsing import IncompleteError
from proxy.tokens.resolving import Match

_LETTERS_AND_DIGITS = re.compile(r"[^\W_]*")


@dataclass(slots=True, repr=False)
class Lookahead:
    """A text with its tokens. Each method raises IncompleteError if more text could change it."""

    text: str
    matches: list[Match]
    certain: int  # past here, the text may yet turn out to be a token
    final: bool

    def rest_of_word(self, index: int) -> str:
        """The first characters after a token, with any token there read as its value."""
        return self._run(index, _LETTERS_AND_DIGITS, word_edges.LOOK_AHEAD, with_values=True)

    def rest_of_host(self, index: int) -> str:
        """What could be a host's name after a token, and the character that ends it."""
        return self._run(index, HOST_CHARACTERS, LONGEST_HOST, with_values=False)

    def link(self, index: int, lead: str, links: LinkTracker) -> Link | None:
        """The whole of the link that this token is the first of, or None if it is too long."""
        first = self.matches[index]
        limit = first.start + LONGEST_LINK - len(lead)
        found = links.find_end(self.text, first.end, min(self.certain, limit + 1))
        end = self.certain if found is None else found
        if end > limit:
            return None
        if found is None and not self.final:
            raise IncompleteError
        parts: Link = [lead]
        at = first.start
        for match in self._from(index):
            if match.start >= end:
                break
            parts += (self.text[at : match.start], match)
            at = match.end
        return [*parts, self.text[at:end]]

    def _from(self, index: int) -> Iterator[Match]:
        return (self.matches[at] for at in range(index, len(self.matches)))

    def _run(self, index: int, run: re.Pattern[str], most: int, *, with_values: bool) -> str:
        read = ""
        while len(read) < most:
            start = self.matches[index].end
            index += 1
            following = self.matches[index] if index < len(self.matches) else None
            stop = following.start if following else self.certain
            found = run.match(self.text, start, min(stop, start + most))
            end = found.end() if found else start
            if end < stop:
                return (read + self.text[start : end + 1])[:most]
            read += self.text[start:end]
            if following is None:
                if len(read) < most and not self.final:
                    raise IncompleteError
                break
            if with_values and following.entry:
                read += following.entry.value
            else:
                read += "0" * (following.end - following.start)
        return read[:most]

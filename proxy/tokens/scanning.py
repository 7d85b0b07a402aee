"""Finds the tokens in a reply's text, and the tail that could still become one."""

import re
from itertools import accumulate

from proxy.tokens.parsing import (
    Candidate,
    IncompleteError,
    parse_bare,
    parse_braced,
    parse_wrapped,
    plain,
)
from proxy.tokens.resolving import Match, Resolver
from proxy.tokens.syntax import CAP_LENGTH, CAPABILITY, ID_PREFIXES

_WORD = r"(?:[A-Za-z0-9_]|\\_)"
# A brace before a word; or a word that has a digit, or that a colon or the end of the text follows.
_TRIGGER = re.compile(
    rf"\\?\{{(?=[ \t\\{{]{{0,12}}+(?:[A-Za-z0-9_]|\Z))|\\\Z|"
    rf"(?<![A-Za-z0-9_])"
    rf"(?:(?=[A-Za-z_\\]{{0,64}}+[0-9]|[A-Fa-f]{{{CAP_LENGTH}}})(?P<a>{_WORD}{{1,64}}+)(?!{_WORD})"
    rf"|(?P<b>{_WORD}{{1,64}}+)(?=:|\\?\Z))"
)
_PLAIN = re.compile(r"(?:[A-Za-z]{0,11}+[^{\\:_0-9A-Za-z])*+([A-Za-z]{0,11})")
_LABEL = re.compile(r"(name|email|phone)[\"'* ]{0,3}[:=|][\"'* ]{0,4}\Z", re.IGNORECASE)
LOOK_BEHIND = 16  # characters before a token that the scanner may read
_ID_START = re.compile(r"([a-z]{1,3})(?:_[0-9a-f]{0,12}|[0-9]{0,10})")
_FAMILY_BY_PREFIX = {prefix: name for name, prefix in ID_PREFIXES.items()}
_FAMILIES_BY_START = {
    start: [name for name, other in ID_PREFIXES.items() if other.startswith(start)]
    for prefix in ID_PREFIXES.values()
    for start in accumulate(prefix)
}


class Scanner:
    """`thorough` also reads braceless tokens of types that the request never showed.

    Those can only be flagged, never restored, so a stream is not held up for them.
    """

    def __init__(self, resolver: Resolver, *, thorough: bool = False) -> None:
        self._resolver = resolver
        self._families = frozenset(ID_PREFIXES) if thorough else resolver.families

    def is_plain(self, text: str) -> bool:
        """True for most pieces of a stream: with no token, escape or possible start of one."""
        match = _PLAIN.fullmatch(text)
        return match is not None and not (match[1] and self._could_open(match[1].lower()))

    def scan(self, text: str, start: int, *, final: bool) -> tuple[list[Match], int]:
        """The tokens from `start` on, and where the text that is certain ends."""
        matches: list[Match] = []
        at = start
        while trigger := _TRIGGER.search(text, at):
            try:
                if trigger.lastgroup:
                    match, at = self._at_word(text, *trigger.span(), final)
                else:
                    match, at = self._at_brace(text, trigger.start(), final)
            except IncompleteError:
                return matches, trigger.start()
            if match:
                matches.append(match)
        return matches, len(text)

    def _at_brace(self, text: str, start: int, final: bool) -> tuple[Match | None, int]:
        if (exact := CAPABILITY.match(text, start)) and (match := self._resolver.strict(exact)):
            return match, match.end
        end = parse_wrapped(text, start, final) if self._resolver.short else None
        if end and (short := self._resolver.resolve_short(start, end, text[start + 2 : end - 2])):
            return short, end
        return self._resolved(parse_braced(text, start, final), text, start + 1)

    def _at_word(self, text: str, start: int, end: int, final: bool) -> tuple[Match | None, int]:
        written = text[start:end]
        if not final and text[end : end + 2] in ("", "\\"):
            if self._could_open(plain(written)):
                raise IncompleteError
            return None, end
        if self._resolver.short and (short := self._resolver.resolve_short(start, end, written)):
            return short, end
        if not self._opens(plain(written), after_colon=text[start - 1 : start] == ":"):
            return None, end
        return self._resolved(parse_bare(text, start, final), text, end)

    def _resolved(
        self, candidate: Candidate | None, text: str, otherwise: int
    ) -> tuple[Match | None, int]:
        """The match, and where to read on."""
        if candidate is None:
            return None, otherwise
        match = self._resolver.resolve(candidate, text[candidate.start : candidate.end])
        if match and _is_mislabelled(match, candidate, text):
            match = match._replace(entry=None, how="stray")
        return match, candidate.end if match else otherwise

    def _starts_id(self, word: str) -> bool:
        match = _ID_START.fullmatch(word)
        return match is not None and _FAMILY_BY_PREFIX.get(match[1]) in self._families

    def _opens(self, word: str, *, after_colon: bool) -> bool:
        # After a colon, a cap belongs to whatever id came before it.
        lone_cap = not after_colon and self._resolver.has_cap(word)
        return lone_cap or word in self._families or self._starts_id(word)

    def _could_open(self, word: str) -> bool:
        if self._resolver.could_open(word):
            return True
        if word.isalpha():
            return not self._families.isdisjoint(_FAMILIES_BY_START.get(word, ()))
        if self._starts_id(word):
            return True
        stems = self._resolver.short_stems if self._resolver.short else ()
        return "_" in word and word.upper().rstrip("0123456789").removesuffix("_") in stems


def _is_mislabelled(match: Match, candidate: Candidate, text: str) -> bool:
    """A lone cap or id under another type's label: the model probably took the wrong one."""
    if match.entry is None or candidate.type or (candidate.id and candidate.cap):
        return False
    label = _LABEL.search(text, max(0, match.start - LOOK_BEHIND), match.start)
    stated = label[1].lower().replace("name", "person") if label else match.entry.type
    return match.entry.type in ("person", "email", "phone") and match.entry.type != stated

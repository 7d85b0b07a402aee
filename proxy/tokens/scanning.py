"""Finds the tokens in a reply's text, and the tail that could still become one.

A cheap pattern finds each *trigger*, a brace or a word at which a token could start. The parser
reads the token's parts from there, and the resolver says what they stand for.
"""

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
    rf"(?:(?=[A-Za-z_\\]{{0,64}}+[0-9]|[A-Fa-f]{{{CAP_LENGTH}}})(?P<word>{_WORD}{{1,64}}+)(?!{_WORD})"
    rf"|(?P<head>{_WORD}{{1,64}}+)(?=:|\\?\Z))"
)
# Short words of letters, and marks that start no token. The group is a word that may go on.
_PLAIN = re.compile(r"(?:[A-Za-z]{0,11}+[^{\\:_0-9A-Za-z])*+([A-Za-z]{0,11})")
_LABEL = re.compile(r"(name|email|phone)[\"'* ]{0,3}[:=|][\"'* ]{0,4}\Z", re.IGNORECASE)
_AFTER_TYPE_WORD = r"(?:[ _-]?(?:address|number))?[\"'`*: =|(]{1,8}\Z"
LOOK_BEHIND = 64  # characters before a token that the scanner may read
_ID_START = re.compile(r"([a-z]{1,3})(?:_[0-9a-f]{0,12}|[0-9]{0,10})")
_FAMILY_BY_PREFIX = {prefix: name for name, prefix in ID_PREFIXES.items()}
_FAMILIES_BY_START = {
    start: [name for name, other in ID_PREFIXES.items() if other.startswith(start)]
    for prefix in ID_PREFIXES.values()
    for start in accumulate(prefix)
}


class Scanner:
    """Reads one reply's tokens.

    `thorough` also reads braceless tokens of types that the request never showed. Those can only
    be flagged, never restored, so a stream is not held up for them.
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
        """The match at a trigger, if there is one, and where to read on."""
        exact = CAPABILITY.match(text, start)
        match = self._resolver.exact(exact) if exact else None
        if match is None and self._resolver.reads_short_tokens:
            end = parse_wrapped(text, start, final)
            match = (
                self._resolver.resolve_short(start, end, text[start + 2 : end - 2]) if end else None
            )
        if match:
            return match, match.end
        return self._resolved(parse_braced(text, start, final), text, start + 1)

    def _at_word(self, text: str, start: int, end: int, final: bool) -> tuple[Match | None, int]:
        written = text[start:end]
        may_go_on = not final and text[end : end + 2] in ("", "\\")
        if may_go_on:
            if self._could_open(plain(written)):
                raise IncompleteError
            return None, end
        if self._resolver.reads_short_tokens:
            match = self._resolver.resolve_short(start, end, written)
            if match:
                return match, end
        if not self._opens(plain(written), after_colon=text[start - 1 : start] == ":"):
            return None, end
        return self._resolved(parse_bare(text, start, final), text, end)

    def _resolved(
        self, candidate: Candidate | None, text: str, otherwise: int
    ) -> tuple[Match | None, int]:
        if candidate is None:
            return None, otherwise
        match = self._resolver.resolve(candidate, text[candidate.start : candidate.end])
        if match is None:
            return None, otherwise
        if match.entry and _is_a_guess(candidate, match.entry.type, text):
            match = match._replace(entry=None, how="stray")
        return match, candidate.end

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
        if not self._resolver.reads_short_tokens or "_" not in word:
            return False
        stem = word.upper().rstrip("0123456789").removesuffix("_")
        return stem in self._resolver.short_stems


def _is_a_guess(candidate: Candidate, type_name: str, text: str) -> bool:
    """Whether a lone id or cap has too little around it to be taken for the entry's token."""
    if candidate.type or (candidate.id and candidate.cap):
        return False
    before = text[max(0, candidate.start - LOOK_BEHIND) : candidate.start]
    if candidate.id and not text.startswith("{{", candidate.start):
        return not _follows_type_word(before, type_name)  # a model makes up ids such as `p_001`
    label = _LABEL.search(before)
    if label is None or type_name not in ("person", "email", "phone"):
        return False
    return label[1].lower().replace("name", "person") != type_name  # it took the wrong token


def _follows_type_word(before: str, type_name: str) -> bool:
    """As in `person p_001` and `"contactEmail": "e_001"`."""
    word = type_name.removeprefix("custom:").replace("_", "[ _-]?")
    starts_word = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    return re.search(f"{starts_word}(?i:{word}{_AFTER_TYPE_WORD})", before) is not None

"""Decides which entry, if any, a token in a reply stands for.

An exact token resolves to any entry of the request or its session. A bent one resolves only to an
entry that the request *showed* to the model, only if one entry fits, and never if the client's own
text holds the same words. The `how` of a match says which of these it was:

- `strict`: exactly as it was minted.
- `repair`: the right parts, in another letter case or with other braces or spaces.
- `fuzzy`: a part is missing, cut short or one edit off.
- `unknown`: surely meant as a token, but it stands for nothing. A tool call with one is refused.
- `stray`: looks too little like a token, or is the client's own text, to refuse a call over.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from proxy.lazy import Lazy
from proxy.tokens.entry import Entry
from proxy.tokens.own_text import OwnText
from proxy.tokens.parsing import Candidate
from proxy.tokens.styles import TokenStyle
from proxy.tokens.syntax import (
    EVERYDAY_TYPES,
    HASH_ID_LENGTH,
    ID_PREFIXES,
    SHORT_WORD,
    family,
    shout,
)

_COUNTER_ID = re.compile(r"([a-z]+)_?(\d+)")
_MOST_DIGITS = 5  # of a counter that is flagged. A longer number may be a value.
_LIKE_A_COUNTER = re.compile(rf"[a-z]{{1,3}}_?\d{{0,{_MOST_DIGITS}}}")
_LIKE_A_HASH = re.compile(rf"[a-z]{{1,3}}_([0-9a-f]{{1,{HASH_ID_LENGTH}}})")
_MOST_COMPLETIONS = 64  # enough to see a second one, even among custom types that share their ids


class Match(NamedTuple):
    """A token in a reply, with the entry that it stands for."""

    start: int
    end: int
    label: str
    entry: Entry | None
    how: Literal["strict", "repair", "fuzzy", "unknown", "stray"]


class Resolver:
    """The entries that one reply may draw on. A bare id never yields a `guarded` type."""

    def __init__(
        self,
        shown: Collection[Entry],
        session: Mapping[str, Entry],
        own_text: OwnText,
        style: TokenStyle,
        *,
        guarded: frozenset[str],
    ) -> None:
        self.reads_short_tokens = style.guessable
        self._shown = shown
        self._session = session
        self._own_text = own_text
        self._guarded = guarded

    def exact(self, token: re.Match[str]) -> Match | None:
        entry = self._by_token.get(token[0]) or self._session.get(token[0])
        return Match(*token.span(), entry.label, entry, "strict") if entry else None

    def resolve(self, candidate: Candidate, written: str) -> Match | None:
        """A bent token that has a cap, or should have. None if it is ordinary text after all."""
        start, end, type_name, token_id, cap = candidate
        has_braces = written.startswith(("{{", "\\{\\{"))
        entry = self._with_cap(candidate) if cap else self._without_cap(candidate, has_braces)
        if entry is None or self._own_text.holds(written if cap else token_id):
            return self._unresolved(candidate, written, has_braces)
        has_right_parts = (
            type_name == entry.type and cap in ("", entry.cap) and entry.id in _readings(token_id)
        )
        return Match(start, end, entry.label, entry, "repair" if has_right_parts else "fuzzy")

    def resolve_short(self, start: int, end: int, written: str) -> Match | None:
        """A word that may be a short token. Markdown may have escaped its underscores."""
        word = written.replace("\\", "")
        if not SHORT_WORD.fullmatch(word):
            return None
        entry = self._by_token.get(word.upper())
        if entry is None:
            stem, _, number = word.rpartition("_")
            if stem not in self.short_stems:
                return None
            label = word if len(number) <= _MOST_DIGITS else f"{stem}_?"
            is_own = self._own_text.holds_word(word)
            return Match(start, end, label, None, "stray" if is_own else "unknown")
        if written == entry.token:
            return Match(start, end, entry.label, entry, "strict")
        if written == word and self._own_text.holds_word(word):
            return None
        return Match(start, end, entry.label, entry, "repair")

    def could_open(self, word: str) -> bool:
        """Whether an unfinished lower-case word starts a shown cap, type or short token."""
        at = bisect_left(self._openings, word)
        return at < len(self._openings) and self._openings[at].startswith(word)

    def has_cap(self, word: str) -> bool:
        return word in self._by_cap

    @Lazy
    def families(self) -> frozenset[str]:
        """The types of the shown tokens that have caps."""
        return frozenset(family(entry.type) for entry in self._by_cap.values())

    @Lazy
    def short_stems(self) -> frozenset[str]:
        """The words that a short token could start with, such as `EMAIL`."""
        minted = (token.rpartition("_")[0] for token in self._short_tokens)
        return frozenset((*minted, *map(shout, ID_PREFIXES.keys() - EVERYDAY_TYPES)))

    @Lazy
    def _by_token(self) -> dict[str, Entry]:
        return {entry.token: entry for entry in self._shown}

    @Lazy
    def _by_cap(self) -> dict[str, Entry]:
        return {entry.cap: entry for entry in self._shown if entry.shows_cap}

    @Lazy
    def _short_tokens(self) -> list[str]:
        return [entry.token for entry in self._shown if not entry.shows_cap]

    @Lazy
    def _ids_and_caps(self) -> list[tuple[str, str]]:
        return sorted((entry.id, cap) for cap, entry in self._by_cap.items())

    @Lazy
    def _openings(self) -> list[str]:
        return sorted((*self._by_cap, *self.families, *map(str.lower, self._short_tokens)))

    def _with_cap(self, candidate: Candidate) -> Entry | None:
        token_id, cap = candidate.id, candidate.cap
        named = self._named_by(token_id)
        owner = self._by_cap.get(cap)
        if owner is None:
            return _only([e for e in named if e.cap.startswith(cap) or _one_edit_apart(e.cap, cap)])
        is_cut_short = owner.id.startswith(token_id) or owner.id.endswith(f"_{token_id}")
        return owner if owner in named or (is_cut_short and not named) else None

    def _without_cap(self, candidate: Candidate, has_braces: bool) -> Entry | None:
        named = self._named_by(candidate.id)
        exactly_named = [entry for entry in named if entry.id == candidate.id]
        if not candidate.type:
            entry = _only(exactly_named)
            return entry if entry and not entry.types & self._guarded else None
        if not exactly_named:
            if not has_braces:
                return None  # `{email: e1}` is ordinary code
            named += islice(self._ids_starting_with(candidate.id), _MOST_COMPLETIONS)
        return _only([e for e in set(named) if candidate.type in (e.type, *e.type.split(":"))])

    def _unresolved(self, candidate: Candidate, written: str, has_braces: bool) -> Match | None:
        start, end, type_name, token_id, cap = candidate
        prefix, _, number = token_id.partition("_")
        is_known_type = family(type_name) in ID_PREFIXES
        has_whole_id = len(number) > 2
        id_fits_type = prefix == ID_PREFIXES.get(family(type_name)) and (has_braces or has_whole_id)
        has_token_shape = id_fits_type or (has_whole_id and len(cap) > 10)
        is_worth_flagging = (
            has_token_shape or (has_braces and is_known_type and cap) or self._is_shown_id(token_id)
        )
        if not is_worth_flagging:
            return None
        label = f"{family(type_name) if is_known_type else 'unknown'}:{_fit_to_record(candidate)}"
        is_invented = has_token_shape and not self._own_text.holds(written)
        return Match(start, end, label, None, "unknown" if is_invented else "stray")

    def _is_shown_id(self, token_id: str) -> bool:
        is_shown = any(entry.id == token_id for entry in self._named_by(token_id))
        return is_shown and not self._own_text.holds(token_id)

    def _named_by(self, token_id: str) -> list[Entry]:
        """The shown entries with this id. Custom types share theirs, so there can be several."""
        named = []
        for reading in _readings(token_id):
            for entry in self._ids_starting_with(reading):
                if entry.id != reading:
                    break
                named.append(entry)
        return named

    def _ids_starting_with(self, prefix: str) -> Iterator[Entry]:
        ordered = self._ids_and_caps
        for at in range(bisect_left(ordered, (prefix, "")), len(ordered)):
            token_id, cap = ordered[at]
            if not token_id.startswith(prefix):
                return
            yield self._by_cap[cap]


def _fit_to_record(candidate: Candidate) -> str:
    """The id of a token that stands for nothing, unless the model may have put a value there."""
    hashed = _LIKE_A_HASH.fullmatch(candidate.id)
    is_whole_token = hashed and len(hashed[1]) == HASH_ID_LENGTH and candidate.cap
    is_hash = is_whole_token or (hashed and not hashed[1].isdigit())
    return candidate.id if is_hash or _LIKE_A_COUNTER.fullmatch(candidate.id) else "?"


def _readings(token_id: str) -> set[str]:
    """`e1`, `e001` and `e_1` all read as `e_001`."""
    match = _COUNTER_ID.fullmatch(token_id)
    return {token_id, f"{match[1]}_{int(match[2]):03}"} if match else {token_id}


def _only(entries: list[Entry]) -> Entry | None:
    return entries[0] if len(entries) == 1 else None


def _one_edit_apart(right: str, written: str) -> bool:
    at = 0  # where they first differ
    while at < len(right) and right[at] == written[at : at + 1]:
        at += 1
    is_changed = right[at + 1 :] == written[at + 1 :]
    is_dropped = right[at + 1 :] == written[at:]
    is_added = right[at:] == written[at + 1 :]
    return is_changed or is_dropped or is_added

"""Decides which entry, if any, a token in a reply stands for."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from proxy.lazy import Lazy
from proxy.tokens.entry import Entry
from proxy.tokens.parsing import Candidate, plain
from proxy.tokens.syntax import EVERYDAY_TYPES, ID_PREFIXES, SHORT_WORD, family, shout

_COUNTER_ID = re.compile(r"([a-z]+)_?(\d+)")


class Match(NamedTuple):
    start: int
    end: int
    label: str
    entry: Entry | None
    # stray: looks too little like a token, or is the client's own text, to refuse a call over.
    how: Literal["strict", "repair", "fuzzy", "unknown", "stray"]


class Resolver:
    """The entries that one reply may draw on."""

    def __init__(
        self,
        shown: Collection[Entry],
        session: Mapping[str, Entry],
        own_text: Callable[[], str],
        *,
        short: bool,
        guarded: frozenset[str],
    ) -> None:
        self.short = short
        self._shown = shown
        self._session = session
        self._read_own_text = own_text
        self._guarded = guarded
        self._owned: dict[str, bool] = {}

    @Lazy
    def _by_token(self) -> dict[str, Entry]:
        return {entry.token: entry for entry in self._shown}

    @Lazy
    def _by_cap(self) -> dict[str, Entry]:
        return {entry.cap: entry for entry in self._shown if entry.id != entry.token}

    @Lazy
    def _by_id(self) -> list[tuple[str, str]]:
        return sorted((entry.id, cap) for cap, entry in self._by_cap.items())

    @Lazy
    def _own_text(self) -> str:
        return plain(self._read_own_text())

    @Lazy
    def short_stems(self) -> frozenset[str]:
        minted = (
            entry.token.rpartition("_")[0] for entry in self._shown if entry.id == entry.token
        )
        return frozenset((*minted, *map(shout, ID_PREFIXES.keys() - EVERYDAY_TYPES)))

    @Lazy
    def families(self) -> frozenset[str]:
        return frozenset(family(entry.type) for entry in self._by_cap.values())

    @Lazy
    def _openings(self) -> list[str]:
        shorts = (entry.token.lower() for entry in self._shown if entry.id == entry.token)
        return sorted((*self._by_cap, *self.families, *shorts))

    def could_open(self, word: str) -> bool:
        """Whether an unfinished lower-case word starts a shown cap, type or short token."""
        at = bisect_left(self._openings, word)
        return at < len(self._openings) and self._openings[at].startswith(word)

    def has_cap(self, word: str) -> bool:
        return word in self._by_cap

    def _is_own(self, text: str) -> bool:
        if text not in self._owned:
            self._owned[text] = plain(text) in self._own_text
        return self._owned[text]

    def strict(self, token: re.Match[str]) -> Match | None:
        entry = self._by_token.get(token[0]) or self._session.get(token[0])
        return Match(*token.span(), entry.label, entry, "strict") if entry else None

    def resolve(self, candidate: Candidate, written: str) -> Match | None:
        """None where the candidate turns out to be ordinary text."""
        start, end, type_name, token_id, cap = candidate
        doubled = written.startswith(("{{", "\\{\\{"))
        entry = self._with_cap(candidate) if cap else self._without_cap(candidate, doubled)
        if entry and not self._is_own(written if cap else token_id):
            whole = type_name == entry.type and cap in ("", entry.cap)
            repaired = whole and entry.id in _readings(token_id)
            return Match(start, end, entry.label, entry, "repair" if repaired else "fuzzy")
        known_type = family(type_name) in ID_PREFIXES
        prefix, _, number = token_id.partition("_")
        fitting = prefix == ID_PREFIXES.get(family(type_name)) and (doubled or len(number) > 2)
        shaped = fitting or (len(number) > 2 and len(cap) > 10)
        if not shaped and not (doubled and known_type and cap) and not self._named(token_id):
            return None
        label = f"{family(type_name) if known_type else 'unknown'}:{token_id[:14]}"
        invalid = shaped and not self._is_own(written)
        return Match(start, end, label, None, "unknown" if invalid else "stray")

    def resolve_short(self, start: int, end: int, written: str) -> Match | None:
        token = written.replace("\\", "")
        if not SHORT_WORD.fullmatch(token):
            return None
        if entry := self._by_token.get(token.upper()):
            if written == entry.token:
                return Match(start, end, entry.label, entry, "strict")
            if written != token or not self._is_own_word(token):
                return Match(start, end, entry.label, entry, "repair")
        elif token.rpartition("_")[0] in self.short_stems:
            return Match(
                start, end, token, None, "stray" if self._is_own_word(token) else "unknown"
            )
        return None

    @Lazy
    def _own_words(self) -> frozenset[str]:
        return frozenset(SHORT_WORD.findall(self._read_own_text()))

    def _is_own_word(self, word: str) -> bool:
        return word in self._own_words

    def _starting_with(self, prefix: str) -> Iterator[Entry]:
        at = bisect_left(self._by_id, (prefix, ""))
        while at < len(self._by_id) and self._by_id[at][0].startswith(prefix):
            yield self._by_cap[self._by_id[at][1]]
            at += 1

    def _having(self, token_id: str) -> list[Entry]:
        found = []
        for reading in _readings(token_id):
            at = bisect_left(self._by_id, (reading, ""))
            while at < len(self._by_id) and self._by_id[at][0] == reading:
                found.append(self._by_cap[self._by_id[at][1]])
                at += 1
        return found

    def _named(self, token_id: str) -> bool:
        exact = any(entry.id == token_id for entry in self._having(token_id))
        return exact and not self._is_own(token_id)

    def _with_cap(self, candidate: Candidate) -> Entry | None:
        token_id, cap = candidate.id, candidate.cap
        named = self._having(token_id)
        if owner := self._by_cap.get(cap):
            cut_short = owner.id.startswith(token_id) or owner.id.endswith(f"_{token_id}")
            return owner if owner in named or (cut_short and not named) else None
        return _only([e for e in named if e.cap.startswith(cap) or _one_edit_apart(e.cap, cap)])

    def _without_cap(self, candidate: Candidate, doubled: bool) -> Entry | None:
        type_name, token_id = candidate.type, candidate.id
        if not type_name:
            entry = _only([e for e in self._having(token_id) if e.id == token_id])
            return entry if entry and not entry.types & self._guarded else None
        named = self._having(token_id)
        if not any(entry.id == token_id for entry in named):
            if not doubled:
                return None  # `{email: e1}` is ordinary code
            # Enough to see a second candidate, even among custom types that share their ids.
            named += islice(self._starting_with(token_id), 64)
        return _only([e for e in set(named) if type_name in (e.type, *e.type.split(":"))])


def _readings(token_id: str) -> set[str]:
    """`e1`, `e001` and `e_1` all read as `e_001`."""
    match = _COUNTER_ID.fullmatch(token_id)
    return {token_id, f"{match[1]}_{int(match[2]):03}"} if match else {token_id}


def _only(entries: list[Entry]) -> Entry | None:
    return entries[0] if len(entries) == 1 else None


def _one_edit_apart(right: str, written: str) -> bool:
    pairs = enumerate(zip(right, written, strict=False))
    at = next((at for at, (a, b) in pairs if a != b), min(len(right), len(written)))
    return (
        right[at + 1 :] == written[at + 1 :]
        or right[at + 1 :] == written[at:]
        or right[at:] == written[at + 1 :]
    )

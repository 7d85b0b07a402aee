"""What is kept of an upload, so that each of its requests can be restored by itself later.

A map is one vault log, in which each request has a range, and pages of an index that finds the
range by a keyed hash of the request's name. All that a client wrote is in the log's entries, where
erasure finds it; the index holds none of it but the name of a forced tool.
"""

import re
import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Any, Final, NamedTuple
from urllib.parse import unquote

from proxy.apis.anthropic.citations import Replacement
from proxy.errors import StorageError
from proxy.masking.plan import MaskResult
from proxy.masking.view import View
from proxy.relay.context import RequestContext
from proxy.tokens.entry import Entry
from proxy.vault.types import NO_LOG, Cursor, Link, ScopeId

LIFETIME: Final = 30 * 24 * 3600.0
LABELS: Final = "labels"  # the one name in the map of a file name or metadata
CONTENT: Final = "content"  # and in that of a masked document or picture
_INDEX = "map-index"
_ATTEMPTS = 10  # only an erasure competes for a map's log

# Restoring asks two things about a request's text: whether it held a link, and whether something
# that looks like a token is the client's own. So only links and look-alikes are kept.
_LINK = re.compile(r"[/?]|www\.|\]\(")
_LOOK_ALIKE = re.compile(
    r"\{\{[^{}\n]{1,80}\}\}|\b(?:\w{1,40}:){0,2}(?:\w{1,60}_[0-9a-f]{1,10}|[a-z]{1,3}\d{1,3})\b"
    r"(?::[0-9a-f]{1,12})?",
    re.IGNORECASE | re.ASCII,
)


class MapRef(NamedTuple):
    name: str
    expires: float
    pages: int
    corpus: str | None  # holds the values, and the map only their tokens


class Kept(NamedTuple):
    name: str  # a line's `custom_id`, as the provider knows it
    endpoint: str
    masked: MaskResult
    # Where values lie in each of its documents, for moving the offsets of citations.
    documents: tuple[tuple[Replacement, ...], ...] = ()


class _Map:
    """Its methods block, so they run off the event loop."""

    def __init__(self, context: RequestContext, ref: MapRef) -> None:
        self.ref = ref
        self._team, self._caller = context.caller.team.name, context.caller.name
        self._log = ScopeId(self._team, "chain", f"map {ref.name}", self._caller)
        self._vault = context.vault
        self._hash = context.access.signer("map", ref.name).pseudonym

    def _ttl(self) -> float:
        """What is left of its life, so that no use of it extends that."""
        return self.ref.expires - time.time()

    def _epoch(self) -> int:
        return self._vault.read(self._log, None, self._ttl(), upto=0).cursor.epoch


class MapWriter(_Map):
    def __init__(self, context: RequestContext, corpus: str | None) -> None:
        super().__init__(context, MapRef(secrets.token_hex(16), time.time() + LIFETIME, 0, corpus))
        self._end = NO_LOG

    def add(self, requests: Iterable[Kept]) -> None:
        entries: list[Entry] = []
        settings: dict[tuple[Any, ...], int] = {}
        ranges = {}
        for name, endpoint, masked, documents in requests:
            start = self._end.position + len(entries)
            entries += _entries(masked, with_values=self.ref.corpus is None)
            tool = masked.forced_tool if isinstance(masked.forced_tool, str) else None
            setting = (endpoint, masked.json_output, tool, masked.note, *documents)
            end = self._end.position + len(entries)
            ranges[self._hash(name)] = (start, end, settings.setdefault(setting, len(settings)))
        if entries:
            self._append(entries)
        page = Link(self._team, self._caller, {"settings": list(settings), "ranges": ranges})
        self._vault.put_link(_INDEX, f"{self.ref.name} {self.ref.pages}", page, self._ttl())
        self.ref = self.ref._replace(pages=self.ref.pages + 1)

    def discard(self) -> None:
        """Expire the values now, because the provider did not take the upload."""
        self._vault.read(self._log, None, 0, upto=0)

    def _append(self, entries: list[Entry]) -> None:
        for _ in range(_ATTEMPTS):
            if end := self._vault.append(self._log, self._end, entries, {}, self._ttl()):
                self._end = end
                return
            self._end = Cursor(self._epoch(), self._end.position)
        raise StorageError("An erasure keeps changing this upload's map.")


class MapReader(_Map):
    def __init__(self, context: RequestContext, ref: MapRef) -> None:
        super().__init__(context, ref)
        self._index: dict[str, tuple[int, int, list[Any]]] = {}
        for number in range(ref.pages):
            if page := self._vault.get_link(_INDEX, f"{ref.name} {number}"):
                for key, (start, end, setting) in page.data["ranges"].items():
                    self._index[key] = start, end, page.data["settings"][setting]

    def get(self, name: str) -> Kept | None:
        if (found := self._index.get(self._hash(name))) is None:
            return None
        start, end, (endpoint, json_output, forced_tool, note, *documents) = found
        masked = MaskResult(json_output=json_output, forced_tool=forced_tool, note=note)
        for entry in self._range(start, end):
            if entry.token:
                masked.shown[entry.token] = entry
            elif entry.id:
                masked.pseudonyms[entry.id] = _text_of(entry)
            else:
                masked.texts.append(_text_of(entry))
        if self.ref.corpus and masked.shown:
            corpus = ScopeId(self._team, "corpus", self.ref.corpus)
            held = self._vault.lookup(corpus, {entry.id for entry in masked.shown.values()})
            masked.shown = {entry.token: entry for entry in held if entry.token in masked.shown}
        return Kept(name, endpoint, masked, tuple(documents))

    def _range(self, start: int, end: int) -> list[Entry]:
        while start < end and (epoch := self._epoch()):
            changes = self._vault.read(self._log, Cursor(epoch, start), self._ttl(), upto=end)
            if changes.cursor.epoch == epoch:  # or an erasure came between, and it read from 0
                return [] if changes.reset else changes.entries
        return []


def _entries(masked: MaskResult, *, with_values: bool) -> Iterator[Entry]:
    for entry in masked.shown.values():
        yield (
            entry if with_values else Entry("", entry.type, entry.id, "", entry.token, entry.types)
        )
    for pseudonym, original in masked.pseudonyms.items():
        yield _text_entry(pseudonym, original)
    excerpts: dict[str, None] = {}
    for raw in masked.texts:
        text = View(raw).text
        if masked.shown and _LINK.search(text):
            excerpts |= dict.fromkeys(w for w in text.split() if "." in w and _LINK.search(w))
        if masked.shown or "_" in text:
            excerpts |= dict.fromkeys(m for m in _LOOK_ALIKE.findall(text) if m not in masked.shown)
    if excerpts:
        yield _text_entry("", "\n".join(excerpts))


def _text_entry(name: str, text: str) -> Entry:
    """Two more spellings follow the text, so that erasure finds `a%40b.example` and `Mira_Holt`."""
    plain = unquote(text).replace("\0", " ")
    spellings = (text, plain, re.sub("[_+-]", " ", plain))
    return Entry("\0".join(spellings), "text", name, "", "", frozenset(("text",)))


def _text_of(entry: Entry) -> str:
    return entry.value.rsplit("\0", 2)[0]

"""Removing entries for good. Logs that lose one change epoch, which empties every cache of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final, NamedTuple, Protocol

from proxy.storage.database import Connection, Row, batches
from proxy.storage.hashing import Spellings
from proxy.tokens.entry import Entry
from proxy.vault.sealing import DamagedRowError
from proxy.vault.tables import BATCH, DELETE_ENTRY, Tables, delete_some, new_epoch
from proxy.vault.types import ScopeId, ScopeKind
from proxy.vault.vault import Vault

_ERASED_TABLES: Final = ("vault_entries", "vault_samples")
_SELECT: Final = (
    "SELECT scope, slot, key_id, sealed, likeness, type, kind, team"
    " FROM vault_entries CROSS JOIN vault_scopes WHERE id = scope"
)


@dataclass
class Extent:
    """What an erasure would remove."""

    entries: Counter[str] = field(default_factory=Counter)  # by type
    scopes: Counter[str] = field(default_factory=Counter)  # by kind
    samples: int = 0  # kept for review

    def __bool__(self) -> bool:
        return bool(self.entries or self.samples)


class Place(NamedTuple):
    """Where an entry is. The likeness spares another value that takes the slot in a new log."""

    scope: bytes
    slot: bytes
    likeness: bytes


class StoredEntry(NamedTuple):
    """An opened row."""

    place: Place
    team: bytes  # a keyed hash
    kind: str  # of its scope
    entry: Entry


def stored_entries(vault: Tables, team_hash: bytes | None) -> Iterator[StoredEntry]:
    """Each that decrypts, of one team or of all."""
    for row in _rows_where(vault, "TRUE"):
        scope, slot, _, _, likeness, _, kind, team = row
        if team_hash in (None, team):
            with suppress(DamagedRowError):
                yield StoredEntry(Place(scope, slot, likeness), team, kind, vault.entry(row[:4]))


def remove_entries(vault: Tables, places: Sequence[Place]) -> None:
    """It also clears what deleted entries and samples left in the database's files."""
    for batch in batches(places, BATCH):
        with vault.maintenance_step() as connection:
            connection.run_many(f"{DELETE_ENTRY} AND likeness = ?", batch)
            for scope_id in {place.scope for place in batch}:
                _void_caches(connection, scope_id)
    vault.database.scrub(_ERASED_TABLES)


class Erasure(Protocol):
    """A removal that can say what it would take before it runs."""

    def extent(self) -> Extent: ...

    def run(self) -> int:
        """Returns the number of entries and samples removed. If it is interrupted, run it again."""


class ValueErasure:
    """A value in any spelling, and the merged entries that hold it, in all of a team's scopes."""

    def __init__(self, vault: Vault, team: str, value: str) -> None:
        self._vault = vault
        self._team = vault.team_hash(team)
        self._likeness = vault.likeness(team, value)
        self._spellings = Spellings(value)

    def extent(self) -> Extent:
        rows = self._rows()
        kinds = {scope: kind for scope, *_, kind, _ in rows}
        types = Counter(type_ for *_, type_, _, _ in rows)
        return Extent(types, Counter(kinds.values()), len(self._samples()))

    def run(self) -> int:
        places = [Place(scope, slot, likeness) for scope, slot, _, _, likeness, *_ in self._rows()]
        samples = self._samples()
        self._vault.remove_samples(samples)
        remove_entries(self._vault, places)
        return len(places) + len(samples)

    def _samples(self) -> list[bytes]:
        return [
            sample_id
            for sample_id, _, sample in self._vault.all_samples(self._team)
            if any(map(self._spellings.occur_in, (sample.value, sample.before, sample.after)))
        ]

    def _rows(self) -> list[Row]:
        alike = self._vault.database.rows(f"{_SELECT} AND likeness = ?", [self._likeness])
        mixed = (row for row in _rows_where(self._vault, "mixed = 1") if row[-1] == self._team)
        holding = [row for row in mixed if self._holds_value(row)]
        return list({row[:2]: row for row in alike + holding}.values())

    def _holds_value(self, row: Row) -> bool:
        try:
            return self._spellings.occur_in(self._vault.entry(row[:4]).value)
        except DamagedRowError:
            return False


class ScopeErasure:
    """A corpus, or every caller's session of one name. Counters stay, so no id is used again.

    A sample does not say which scope it came from, so all of the team's samples go too.
    """

    def __init__(self, vault: Vault, team: str, kind: ScopeKind, name: str) -> None:
        self._vault = vault
        self._team = vault.team_hash(team)
        self._kind = kind
        self._name = vault.name_hash(ScopeId(team, kind, name))

    def extent(self) -> Extent:
        extent = Extent(samples=len(self._samples()))
        for scope_id in self._scope_ids():
            if types := self._types_in(scope_id):
                extent.entries += types
                extent.scopes[self._kind] += 1
        return extent

    def run(self) -> int:
        samples = self._samples()
        self._vault.remove_samples(samples)
        removed = len(samples)
        for scope_id in self._scope_ids():
            count = BATCH
            while count == BATCH:
                with self._vault.maintenance_step() as connection:
                    count = delete_some(connection, scope_id, BATCH)
                    _void_caches(connection, scope_id)
                removed += count
        self._vault.database.scrub(_ERASED_TABLES)
        return removed

    def _samples(self) -> list[bytes]:
        return [sample_id for sample_id, _, _ in self._vault.all_samples(self._team)]

    def _scope_ids(self) -> list[bytes]:
        query = "SELECT id FROM vault_scopes WHERE name = ?"
        return [row[0] for row in self._vault.database.rows(query, [self._name])]

    def _types_in(self, scope_id: bytes) -> Counter[str]:
        query = "SELECT slot, type FROM vault_entries WHERE scope = ? AND slot > ? ORDER BY slot"
        types: Counter[str] = Counter()
        after = b""
        while rows := self._vault.database.rows(f"{query} LIMIT {BATCH}", [scope_id, after]):
            types.update(type_ for _, type_ in rows)
            after = rows[-1][0]
        return types


def _rows_where(vault: Tables, condition: str) -> Iterator[Row]:
    query = f"{_SELECT} AND {condition} AND (scope, slot) > (?, ?) ORDER BY scope, slot LIMIT ?"
    after: Row = (b"", b"")
    while rows := vault.database.rows(query, [*after, BATCH]):
        yield from rows
        after = rows[-1][:2]


def _void_caches(connection: Connection, scope_id: bytes) -> None:
    connection.run("UPDATE vault_scopes SET epoch = ? WHERE id = ?", [new_epoch(), scope_id])

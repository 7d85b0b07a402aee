"""Removing entries for good. Logs that lose one change epoch, which empties every cache of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from proxy.storage.database import Connection, Row, batches
from proxy.storage.hashing import Spellings
from proxy.vault.sealing import DamagedRowError
from proxy.vault.tables import BATCH, DELETE_ENTRY, Tables, delete_some, new_epoch
from proxy.vault.types import ScopeId, ScopeKind

_SELECT = (
    "SELECT scope, slot, key_id, sealed, likeness, type, kind, team"
    " FROM vault_entries CROSS JOIN vault_scopes WHERE id = scope"
)


@dataclass
class Extent:
    """What an erasure would remove."""

    entries: Counter[str] = field(default_factory=Counter)  # by type
    scopes: Counter[str] = field(default_factory=Counter)  # by kind


class Erasure(Protocol):
    def extent(self) -> Extent: ...

    def run(self) -> int:
        """Returns the number of entries removed. If it is interrupted, run it again."""


class ValueErasure:
    """A value in any spelling, and the merged entries that hold it, in all of a team's scopes."""

    def __init__(self, vault: Tables, team: str, value: str) -> None:
        self._vault = vault
        self._team = vault.team_hash(team)
        self._likeness = vault.likeness(team, value)
        self._spellings = Spellings(value)

    def extent(self) -> Extent:
        rows = self._rows()
        kinds = {scope: kind for scope, *_, kind, _ in rows}
        return Extent(Counter(type_ for *_, type_, _, _ in rows), Counter(kinds.values()))

    def run(self) -> int:
        places = [(scope, slot, likeness) for scope, slot, _, _, likeness, *_ in self._rows()]
        for batch in batches(places, BATCH):
            with self._vault.maintenance_step() as connection:
                # The likeness spares another value that has since taken the slot in a new log.
                connection.run_many(f"{DELETE_ENTRY} AND likeness = ?", batch)
                for scope_id in {place[0] for place in batch}:
                    _void_caches(connection, scope_id)
        self._vault.database.scrub(["vault_entries"])
        return len(places)

    def _rows(self) -> list[Row]:
        alike = self._vault.database.rows(f"{_SELECT} AND likeness = ?", [self._likeness])
        holding = [row for row in self._mixed_rows() if self._holds_value(row)]
        return list({row[:2]: row for row in alike + holding}.values())

    def _mixed_rows(self) -> Iterator[Row]:
        query = f"{_SELECT} AND mixed = 1 AND (scope, slot) > (?, ?) ORDER BY scope, slot LIMIT ?"
        after: Row = (b"", b"")
        while rows := self._vault.database.rows(query, [*after, BATCH]):
            yield from (row for row in rows if row[-1] == self._team)
            after = rows[-1][:2]

    def _holds_value(self, row: Row) -> bool:
        try:
            return self._spellings.occur_in(self._vault.entry(row[:4]).value)
        except DamagedRowError:
            return False


class ScopeErasure:
    """A corpus, or every caller's session of one name. Counters stay, so no id is used again."""

    def __init__(self, vault: Tables, team: str, kind: ScopeKind, name: str) -> None:
        self._vault = vault
        self._kind = kind
        self._name = vault.name_hash(ScopeId(team, kind, name))

    def extent(self) -> Extent:
        extent = Extent()
        for scope_id in self._scope_ids():
            if types := self._types_in(scope_id):
                extent.entries += types
                extent.scopes[self._kind] += 1
        return extent

    def run(self) -> int:
        removed = 0
        for scope_id in self._scope_ids():
            count = BATCH
            while count == BATCH:
                with self._vault.maintenance_step() as connection:
                    count = delete_some(connection, scope_id, BATCH)
                    _void_caches(connection, scope_id)
                removed += count
        self._vault.database.scrub(["vault_entries"])
        return removed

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


def _void_caches(connection: Connection, scope_id: bytes) -> None:
    connection.run("UPDATE vault_scopes SET epoch = ? WHERE id = ?", [new_epoch(), scope_id])

"""Corpora: sets of entries too large to cache, found by value or by id."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from proxy.storage.database import Connection, batches
from proxy.tokens.entry import Entry
from proxy.vault.tables import BATCH, DELETE_ENTRY, ENTRY_COLUMNS, INSERT_ENTRY, Tables
from proxy.vault.types import ScopeId


class Corpora(Tables):
    """The part of the vault that stores and finds a corpus's entries."""

    def intern(self, scope: ScopeId, entries: Sequence[Entry]) -> list[Entry]:
        """The stored entry for each. The first one stored for a value wins; types are united."""
        offered: dict[str, Entry] = {}
        for entry in entries:
            offered[entry.value] = _united(offered.get(entry.value), entry)
        stored = {entry.value: entry for entry in self.find(scope, offered)}
        scope_id, news = self.scope_id(scope), _news(stored, offered.values())
        news.sort(key=lambda entry: self._slot(scope_id, entry.value))  # fewer pages for each batch
        for batch in batches(news, BATCH):
            stored.update(self._store(scope, batch))
        return [stored[entry.value] for entry in entries]

    def find(self, scope: ScopeId, values: Collection[str]) -> list[Entry]:
        """The entries of exactly these values, in no order."""
        with self.database.connection() as connection:
            return self._find(connection, self.scope_id(scope), values)

    def lookup(self, scope: ScopeId, ids: Collection[str]) -> list[Entry]:
        """Every entry that has one of these ids, in no order."""
        scope_id, wanted = self.scope_id(scope), set(ids)
        handles = sorted(self.hash("id", scope_id, id_) for id_ in wanted)
        with self.database.connection() as connection:
            query = f"SELECT {ENTRY_COLUMNS} FROM vault_entries WHERE handle"
            rows = connection.rows_among(query, [], handles)
        # Opened as this scope's, so that a handle copied to another scope's row yields nothing.
        entries = (self.entry((scope_id, *row[1:])) for row in rows)
        return [entry for entry in entries if entry.id in wanted]

    def _slot(self, scope_id: bytes, value: str) -> bytes:
        return self.hash("value", scope_id, value)

    def _find(
        self, connection: Connection, scope_id: bytes, values: Collection[str]
    ) -> list[Entry]:
        slots = sorted({self._slot(scope_id, value) for value in values})
        query = f"SELECT {ENTRY_COLUMNS} FROM vault_entries WHERE scope = ? AND slot"
        return [self.entry(row) for row in connection.rows_among(query, [scope_id], slots)]

    def _store(self, scope: ScopeId, entries: Sequence[Entry]) -> dict[str, Entry]:
        scope_id = self.scope_id(scope)
        with self.writing(scope_id) as (connection, key):
            found = self._find(connection, scope_id, [entry.value for entry in entries])
            stored = {entry.value: entry for entry in found}
            replaced, rows = [], []
            for entry in _news(stored, entries):
                place = (scope_id, self._slot(scope_id, entry.value))
                if entry.value in stored:
                    replaced.append(place)
                kept = stored[entry.value] = _united(stored.get(entry.value), entry)
                handle = self.hash("id", scope_id, kept.id)
                rows.append(self.entry_row(key, scope.team, place, kept, handle))
            self.add_scope(connection, scope)
            connection.run_many(DELETE_ENTRY, replaced)
            connection.run_many(INSERT_ENTRY, rows)
        return stored


def _news(stored: dict[str, Entry], entries: Collection[Entry]) -> list[Entry]:
    return [
        entry
        for entry in entries
        if entry.value not in stored or not entry.types <= stored[entry.value].types
    ]


def _united(first: Entry | None, later: Entry) -> Entry:
    return later if first is None else replace(first, types=first.types | later.types)

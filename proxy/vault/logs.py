"""Sessions and chains: append-only lists of entries that workers cache and follow."""

import json
import time
from collections.abc import Sequence
from typing import Final, NamedTuple

from proxy.storage.database import Connection
from proxy.tokens.entry import Entry
from proxy.vault.tables import ENTRY_COLUMNS, INSERT_ENTRY, Tables, new_epoch
from proxy.vault.types import NO_LOG, Changes, Cursor, ScopeId


class _Head(NamedTuple):
    cursor: Cursor
    counters: str
    expires: float


_MISSING: Final = _Head(NO_LOG, "{}", 0)


class Logs(Tables):
    def read(
        self, scope: ScopeId, after: Cursor | None, ttl: float, upto: int | None = None
    ) -> Changes:
        """The entries appended since `after`, or all of them if it is stale. Renews the log.

        With `upto`, the entries and the cursor stop at that position; counters are the latest.
        """
        scope_id = self.scope_id(scope)
        with self.database.connection() as connection:
            head, changes = self._follow(connection, scope_id, after, upto)
        if head is not _MISSING and not 0 <= head.expires - time.time() - ttl <= 2 * _slack(ttl):
            self._renew(scope_id, ttl)
        return changes

    def append(
        self,
        scope: ScopeId,
        at: Cursor,
        entries: Sequence[Entry],
        counters: dict[str, int],
        ttl: float,
    ) -> Cursor | None:
        """Adds the entries and replaces the counters, unless the log is no longer at `at`."""
        scope_id = self.scope_id(scope)
        with self.writing(scope_id) as (connection, key):
            if _head(connection, scope_id).cursor != at:
                return None
            if at == NO_LOG:  # an expired log may not have been swept yet
                connection.run("DELETE FROM vault_entries WHERE scope = ?", [scope_id])
                self.add_scope(connection, scope)
            rows = [
                self.entry_row(key, scope.team, (scope_id, _slot(position)), entry)
                for position, entry in enumerate(entries, at.position + 1)
            ]
            connection.run_many(INSERT_ENTRY, rows)
            end = Cursor(at.epoch or new_epoch(), at.position + len(entries))
            connection.run(
                "UPDATE vault_scopes SET epoch = ?, length = ?, counters = ?, expires = ?"
                " WHERE id = ?",
                [end.epoch, end.position, json.dumps(counters), _expiry(ttl), scope_id],
            )
        return end

    def _follow(
        self, connection: Connection, scope_id: bytes, after: Cursor | None, upto: int | None
    ) -> tuple[_Head, Changes]:
        while True:
            head = _head(connection, scope_id)
            epoch, end = head.cursor.epoch, head.cursor.position
            end = end if upto is None else min(end, upto)
            known = after.position if after and after.epoch == epoch else None
            reset = known is None or known > end
            start = 0 if reset else known or 0
            rows = []
            if start < end:
                rows = connection.rows(
                    f"SELECT {ENTRY_COLUMNS} FROM vault_entries"
                    " WHERE scope = ? AND slot > ? AND slot <= ? ORDER BY slot",
                    [scope_id, _slot(start), _slot(end)],
                )
                if _head(connection, scope_id).cursor.epoch != epoch:
                    continue  # erased or expired between the two queries
            entries = [self.entry(row) for row in rows]
            return head, Changes(Cursor(epoch, end), entries, json.loads(head.counters), reset)

    def _renew(self, scope_id: bytes, ttl: float) -> None:
        with self.writing(scope_id) as (connection, _):
            connection.run(
                "UPDATE vault_scopes SET expires = ? WHERE id = ? AND expires > ?",
                [_expiry(ttl), scope_id, time.time()],
            )


def _head(connection: Connection, scope_id: bytes) -> _Head:
    query = "SELECT epoch, length, counters, expires FROM vault_scopes WHERE id = ?"
    for epoch, length, counters, expires in connection.rows(query, [scope_id]):
        if expires > time.time():
            return _Head(Cursor(epoch, length), counters, expires)
    return _MISSING


def _slot(position: int) -> bytes:
    return position.to_bytes(8)


def _slack(ttl: float) -> float:
    """A log may outlive its ttl by this much, so that most reads need not renew it."""
    return min(ttl / 20, 60)


def _expiry(ttl: float) -> float:
    return time.time() + ttl + _slack(ttl)

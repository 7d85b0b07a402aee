"""Sessions and chains: append-only lists of entries that workers cache and follow.

A worker's copy is good while the log has the same epoch, and the same entry where the copy ends.
Length alone would not do: a database that fails over can lose its last commits, and then grow to
the same length with other entries. An entry's stamp is the random start of its sealed bytes.
"""

import json
import time
from collections.abc import Sequence
from typing import Final, NamedTuple

from proxy.storage.database import Connection, Row
from proxy.tokens.entry import Entry
from proxy.vault.sealing import HEADER_SIZE
from proxy.vault.tables import ENTRY_COLUMNS, INSERT_ENTRY, Tables, new_epoch
from proxy.vault.types import NO_LOG, Changes, Cursor, ScopeId


class _Head(NamedTuple):
    cursor: Cursor
    counters: str
    expires: float
    stamp: bytes | None = None  # of the entry at the position that was asked about

    def continues(self, copy: Cursor) -> bool:
        return copy.epoch == self.cursor.epoch and copy.stamp in (None, self.stamp)


_MISSING: Final = _Head(NO_LOG, "{}", 0)
_SELECT_HEAD: Final = (
    f"SELECT epoch, length, counters, expires, (SELECT substr(sealed, 1, {HEADER_SIZE})"
    " FROM vault_entries WHERE scope = ? AND slot = ?) FROM vault_scopes WHERE id = ?"
)


class Logs(Tables):
    """The part of the vault that reads and extends logs."""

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
            head = _head(connection, scope_id, at.position)
            if head.cursor != at or not head.continues(at):
                return None
            if at == NO_LOG:  # an expired log may not have been swept yet
                connection.run("DELETE FROM vault_entries WHERE scope = ?", [scope_id])
                self.add_scope(connection, scope)
            rows = [
                self.entry_row(key, scope.team, (scope_id, _slot(position)), entry)
                for position, entry in enumerate(entries, at.position + 1)
            ]
            connection.run_many(INSERT_ENTRY, rows)
            stamp = _last_stamp(rows) or at.stamp
            end = Cursor(at.epoch or new_epoch(), at.position + len(entries), stamp)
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
            head = _head(connection, scope_id, after.position if after else 0)
            epoch = head.cursor.epoch
            end = head.cursor.position if upto is None else min(head.cursor.position, upto)
            kept = after if after and head.continues(after) and after.position <= end else None
            start = kept or NO_LOG
            rows = []
            if start.position < end:
                rows = connection.rows(
                    f"SELECT {ENTRY_COLUMNS} FROM vault_entries"
                    " WHERE scope = ? AND slot > ? AND slot <= ? ORDER BY slot",
                    [scope_id, _slot(start.position), _slot(end)],
                )
                if _head(connection, scope_id, 0).cursor.epoch != epoch:
                    continue  # erased or expired between the two queries
            ends_in_an_entry = bool(rows) and rows[-1][1] == _slot(end)  # else it was erased
            stamp = _last_stamp(rows) if ends_in_an_entry else None
            cursor = Cursor(epoch, end, start.stamp if start.position == end else stamp)
            entries = [self.entry(row) for row in rows]
            return head, Changes(cursor, entries, json.loads(head.counters), reset=kept is None)

    def _renew(self, scope_id: bytes, ttl: float) -> None:
        with self.writing(scope_id) as (connection, _):
            connection.run(
                "UPDATE vault_scopes SET expires = ? WHERE id = ? AND expires > ?",
                [_expiry(ttl), scope_id, time.time()],
            )


def _head(connection: Connection, scope_id: bytes, position: int) -> _Head:
    rows = connection.rows(_SELECT_HEAD, [scope_id, _slot(position), scope_id])
    for epoch, length, counters, expires, stamp in rows:
        if expires > time.time():
            return _Head(Cursor(epoch, length), counters, expires, stamp)
    return _MISSING


def _last_stamp(rows: Sequence[Row]) -> bytes | None:
    """Each row ends with its sealed bytes."""
    return rows[-1][-1][:HEADER_SIZE] if rows else None


def _slot(position: int) -> bytes:
    return position.to_bytes(8)


def _slack(ttl: float) -> float:
    """A log may outlive its ttl by this much, so that most reads need not renew it."""
    return min(ttl / 20, 60)


def _expiry(ttl: float) -> float:
    return time.time() + ttl + _slack(ttl)

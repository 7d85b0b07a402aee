"""The vault's tables: what a row holds, how it is found, and who may write when."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from proxy.storage.database import Connection, Database, Row
from proxy.storage.hashing import canonical, keyed_hash
from proxy.tokens.entry import Entry
from proxy.vault.keys import Keys
from proxy.vault.sealing import KeyRing, SealingKey
from proxy.vault.types import ScopeId

# An entry's slot is its position in a log, or a hash of its value in a corpus. `handle` hashes its
# id, and `likeness` its value in any spelling. A `mixed` entry may hold other values inside it.
VERSIONS: Final = (
    """
    CREATE TABLE vault_scopes (
        id BYTES PRIMARY KEY, team BYTES NOT NULL, kind TEXT NOT NULL, name BYTES NOT NULL,
        epoch BIGINT NOT NULL, length BIGINT NOT NULL, counters TEXT NOT NULL,
        expires DOUBLE PRECISION);
    CREATE INDEX vault_scopes_name ON vault_scopes (name);
    CREATE INDEX vault_scopes_expires ON vault_scopes (expires);
    CREATE TABLE vault_entries (
        scope BYTES NOT NULL, slot BYTES NOT NULL, handle BYTES, likeness BYTES NOT NULL,
        type TEXT NOT NULL, mixed INTEGER NOT NULL, key_id BIGINT NOT NULL, sealed BYTES NOT NULL,
        PRIMARY KEY (scope, slot));
    CREATE INDEX vault_entries_handle ON vault_entries (handle) WHERE handle IS NOT NULL;
    CREATE INDEX vault_entries_likeness ON vault_entries (likeness);
    CREATE INDEX vault_entries_mixed ON vault_entries (scope, slot) WHERE mixed = 1;
    CREATE INDEX vault_entries_key ON vault_entries (key_id);
    CREATE TABLE vault_links (
        id BYTES PRIMARY KEY, owner BYTES NOT NULL, expires DOUBLE PRECISION NOT NULL,
        key_id BIGINT NOT NULL, sealed BYTES NOT NULL);
    CREATE INDEX vault_links_expires ON vault_links (expires);
    CREATE INDEX vault_links_key ON vault_links (key_id)
    """,
    """
    CREATE TABLE vault_samples (
        id BYTES PRIMARY KEY, team BYTES NOT NULL, seen BIGINT NOT NULL,
        expires DOUBLE PRECISION NOT NULL, key_id BIGINT NOT NULL, sealed BYTES NOT NULL);
    CREATE INDEX vault_samples_team ON vault_samples (team);
    CREATE INDEX vault_samples_expires ON vault_samples (expires);
    CREATE INDEX vault_samples_key ON vault_samples (key_id)
    """,
)
SEALED_TABLES: Final = ("vault_entries", "vault_links", "vault_samples")
ENTRY_COLUMNS: Final = "scope, slot, key_id, sealed"
INSERT_ENTRY: Final = "INSERT INTO vault_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
DELETE_ENTRY: Final = "DELETE FROM vault_entries WHERE scope = ? AND slot = ?"
BATCH: Final = 1000  # rows in one transaction of a long job, so that requests can write between


def new_epoch() -> int:
    return secrets.randbits(62) + 1


def is_mixed(entry: Entry) -> bool:
    """Whether its value may hold other values inside it."""
    return len(entry.types) > 1 or entry.type == "text"


def delete_some(connection: Connection, scope_id: bytes, limit: int) -> int:
    """Deletes up to `limit` of a scope's entries, and says how many."""
    query = "SELECT slot FROM vault_entries WHERE scope = ? ORDER BY slot LIMIT ?"
    if not (slots := connection.rows(query, [scope_id, limit])):
        return 0
    delete = "DELETE FROM vault_entries WHERE scope = ? AND slot <= ?"
    return connection.run(delete, [scope_id, slots[-1][0]])


class Tables:
    """What each part of the vault needs: the database, keyed hashes and sealed rows."""

    def __init__(self, database: Database, keys: Keys) -> None:
        self.database = database
        self.keys = keys
        self.ring = KeyRing(keys)

    @contextmanager
    def writing(
        self, place: bytes, patience: float | None = None
    ) -> Iterator[tuple[Connection, SealingKey]]:
        """A request's transaction. Its key is chosen under the lock, where no rotation runs."""
        with self.database.transaction(place.hex(), "vault", patience) as connection:
            yield connection, self.ring.current()[0]

    @contextmanager
    def maintenance_step(self) -> Iterator[Connection]:
        """A transaction beside which nothing else writes, then as long a pause for requests."""
        with self.database.transaction("vault") as connection:
            started = time.monotonic()
            yield connection
        time.sleep(min(time.monotonic() - started, 0.1))  # SQLite's waiters poll; none is queued

    def hash(self, *parts: str | bytes) -> bytes:
        return keyed_hash(self.keys.lookup, *parts)

    def scope_id(self, scope: ScopeId) -> bytes:
        return self.hash("scope", scope.team, scope.kind, scope.name, scope.caller)

    def team_hash(self, team: str) -> bytes:
        return self.hash("team", team)

    def name_hash(self, scope: ScopeId) -> bytes:
        return self.hash("name", scope.team, scope.kind, scope.name)

    def likeness(self, team: str, value: str) -> bytes:
        return self.hash("likeness", team, canonical(value))

    def add_scope(self, connection: Connection, scope: ScopeId) -> None:
        connection.run(
            "INSERT INTO vault_scopes VALUES (?, ?, ?, ?, 0, 0, '{}', NULL) ON CONFLICT DO NOTHING",
            [self.scope_id(scope), self.team_hash(scope.team), scope.kind, self.name_hash(scope)],
        )

    def entry_row(
        self,
        key: SealingKey,
        team: str,
        place: tuple[bytes, bytes],
        entry: Entry,
        handle: bytes | None = None,
    ) -> Row:
        fields = [entry.value, entry.type, entry.id, entry.cap, entry.token, sorted(entry.types)]
        sealed = key.seal(pack(fields), b"".join(place))
        mixed = int(is_mixed(entry))
        return (*place, handle, self.likeness(team, entry.value), entry.type, mixed, key.id, sealed)

    def entry(self, row: Row) -> Entry:
        """Opens a row of ENTRY_COLUMNS."""
        scope, slot, key_id, sealed = row
        value, type_, id_, cap, token, types = unpack(self.ring.open(key_id, sealed, scope + slot))
        return Entry(value, type_, id_, cap, token, frozenset(types))

    def key_ids_in_use(self, connection: Connection) -> set[int]:
        found = set()
        for table in SEALED_TABLES:
            last = -1
            query = f"SELECT min(key_id) FROM {table} WHERE key_id > ?"
            while (last := connection.rows(query, [last])[0][0]) is not None:
                found.add(last)
        return found


# Not escaped to ASCII: that would join two lone surrogates into one character.
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def pack(fields: list[Any]) -> bytes:
    return _to_json(fields).encode("utf-8", "surrogatepass")


def unpack(plain: bytes) -> list[Any]:
    fields: list[Any] = json.loads(plain.decode("utf-8", "surrogatepass"))
    return fields

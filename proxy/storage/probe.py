"""Whether a database would take a request's write just now."""

import secrets
from collections.abc import Iterable
from typing import Final

from proxy.storage.database import Database
from proxy.storage.schema import put_setting

PROBE_PATIENCE: Final = 0.6  # seconds; an orchestrator's probe gives up after one


def probe(database: Database, lock: str, tables: Iterable[str], shared: str | None = None) -> None:
    """Raises StorageError if not. Only a real write meets a full disk or a read-only server."""
    if database.is_full:  # a write as small as this one can still fit
        raise database.failure("its disk is full")
    with database.transaction(lock, shared, PROBE_PATIENCE) as connection:
        for table in tables:  # this adds no row, but needs the table's lock and privileges
            connection.run(f"INSERT INTO {table} SELECT * FROM {table} LIMIT 0")
        put_setting(connection, f"probe_{lock}", secrets.token_hex(8))

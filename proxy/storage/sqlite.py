"""SQLite: one owner-only file, shared by the workers of one machine."""

import sqlite3
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from proxy.storage.database import PATIENCE, Connection, Database, Row, batches


class SqliteConnection(Connection):
    def __init__(self, path: Path) -> None:
        # mode=rw: a file that has gone missing is an error, never a new and empty database.
        self._driver = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=rw",
            uri=True,
            timeout=PATIENCE,
            isolation_level=None,
            check_same_thread=False,
        )

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self._driver.execute(sql, parameters).fetchall()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self._driver.execute(sql, parameters).rowcount

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        self._driver.executemany(sql, rows)

    def rows_among(self, sql: str, parameters: Sequence[object], items: Sequence[Any]) -> list[Row]:
        return [
            row
            for batch in batches(items)
            for row in self.rows(f"{sql} IN ({','.join('?' * len(batch))})", [*parameters, *batch])
        ]

    def begin(self, exclusive: str, shared: str | None) -> None:
        self._driver.execute("BEGIN IMMEDIATE")  # the file's one write lock covers every name

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", [name]))

    def is_alive(self) -> bool:
        return True

    def close(self) -> None:
        self._driver.close()


class Sqlite(Database):
    driver_errors = (sqlite3.Error,)
    serial_writes = True
    column_types = MappingProxyType({"BYTES": "BLOB", "ROW_NUMBER": "INTEGER PRIMARY KEY"})

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._path = path

    def scrub(self, tables: Iterable[str]) -> None:
        # secure_delete misses the stale copies that a row leaves when it moves between pages.
        with self.connection() as connection:
            connection.run("VACUUM")
            deadline = time.monotonic() + PATIENCE
            while connection.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() > deadline:
                    raise self.failure("another program is holding it open for reading")
                time.sleep(0.02)

    def _connect(self) -> Connection:
        connection = SqliteConnection(self._path)
        try:
            _use_write_ahead_log(connection)
            connection.run("PRAGMA synchronous = NORMAL")  # survives kill -9 without an fsync
            connection.run("PRAGMA secure_delete = ON")
            connection.run("PRAGMA journal_size_limit = 67108864")
        except BaseException:
            connection.close()
            raise
        return connection

    def _cause(self, error: Exception) -> str:
        if getattr(error, "sqlite_errorname", None):
            return str(error)  # SQLite's own messages never quote parameters
        return type(error).__name__


def _use_write_ahead_log(connection: Connection) -> None:
    # When workers start at once, this change reports a lock at once instead of waiting for it.
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            connection.rows("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                raise
            time.sleep(0.01)

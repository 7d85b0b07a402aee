"""SQLite: one owner-only file, shared by the workers of one machine."""

import sqlite3
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Final, cast

from proxy.storage.database import (
    PATIENCE,
    QUICK_TO_REWRITE,
    STALLED_PATIENCE,
    WORTH_RELEASING,
    Connection,
    Database,
    Row,
    batches,
)

_PAGES_PER_STEP: Final = 2000  # released in one transaction, so that requests can write between
_INCREMENTAL: Final = 2  # what `PRAGMA auto_vacuum` answers for a file that can release pages


class SqliteConnection(Connection):
    """A connection through the standard library's driver."""

    def __init__(self, path: Path) -> None:
        # mode=rw: a file that has gone missing is an error, never a new and empty database.
        self._driver = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=rw",
            uri=True,
            timeout=PATIENCE,
            isolation_level=None,
            check_same_thread=False,
        )

    def wait_for_locks(self, seconds: float) -> None:
        self.rows(f"PRAGMA busy_timeout = {round(seconds * 1000)}")

    def script(self, sql: str) -> None:
        """Unlike `run`, it steps through a statement that works a page at a time."""
        self._driver.executescript(sql)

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
    """A database file. It holds one part's tables, so upkeep covers the whole file."""

    driver_errors = (sqlite3.Error,)
    serial_writes = True
    column_types = MappingProxyType({"BYTES": "BLOB", "ROW_NUMBER": "INTEGER PRIMARY KEY"})

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._path = path

    def size(self, tables: Iterable[str]) -> int:
        return self._pragma("page_count") * self._pragma("page_size")

    def release_space(self, tables: Iterable[str], share_removed: float) -> None:
        share_free = self._pragma("freelist_count") / self._pragma("page_count")
        if share_free < WORTH_RELEASING:
            return
        if self._pragma("auto_vacuum") == _INCREMENTAL:
            self._release_pages()
        elif self.size(tables) * (1 - share_free) <= QUICK_TO_REWRITE:
            self.rewrite(tables)  # a file from format 1, which can release pages from then on

    def _release_pages(self) -> None:
        for _ in range(0, self._pragma("freelist_count"), _PAGES_PER_STEP):
            with self.connection() as connection:
                started = time.monotonic()
                cast(SqliteConnection, connection).script(
                    f"PRAGMA incremental_vacuum({_PAGES_PER_STEP})"
                )
            time.sleep(min(time.monotonic() - started, 0.1))  # waiting writers poll
        with self.connection(STALLED_PATIENCE) as connection:  # beside a reader, it gives up
            connection.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def rewrite(self, tables: Iterable[str]) -> None:
        with self.connection() as connection:
            connection.run("PRAGMA auto_vacuum = INCREMENTAL")
            connection.run("VACUUM")
            deadline = time.monotonic() + PATIENCE
            while connection.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() > deadline:
                    raise self.failure("another program is holding it open for reading")
                time.sleep(0.02)

    def scrub(self, tables: Iterable[str]) -> None:
        # secure_delete misses the stale copies that a row leaves when it moves between pages.
        self.rewrite(tables)

    def _pragma(self, name: str) -> int:
        return int(self.rows(f"PRAGMA {name}")[0][0])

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

    def _note_failure(self, error: Exception) -> None:
        name = getattr(error, "sqlite_errorname", "")
        if "BUSY" in name:
            self._stall()
        elif name == "SQLITE_FULL":
            self._found_full()

    def _cause(self, error: Exception) -> str:
        if getattr(error, "sqlite_errorname", None):
            return str(error)  # SQLite's own messages never quote parameters
        return type(error).__name__


def _use_write_ahead_log(connection: Connection) -> None:
    # When workers start at once, this change reports a lock at once instead of waiting for it.
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if connection.rows("PRAGMA page_count") == [(0,)]:  # only a new file can choose this
                connection.run("PRAGMA auto_vacuum = INCREMENTAL")
            connection.rows("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                raise
            time.sleep(0.01)

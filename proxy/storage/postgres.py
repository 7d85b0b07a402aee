"""PostgreSQL: one database, shared by replicas."""

import hashlib
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from types import MappingProxyType
from typing import Any, Final

import psycopg
from psycopg.conninfo import conninfo_to_dict

from proxy.errors import SetupError
from proxy.storage.database import PATIENCE, Connection, Database, Row, batches

_SETTINGS: Final = f"""
    SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '{PATIENCE}s';
    SET idle_in_transaction_session_timeout = '{4 * PATIENCE}s';
    SET enable_seqscan = off;
    SET jit = off
"""  # Every query has an index; a plan made while a table was small must not outlive its growth.

# libpq's messages can quote parts of the URL, so they are only ever matched, never shown.
_CONNECTION_CAUSES: Final = {
    "authentication failed": "the user name or password was refused",
    "no password supplied": "it needs a password",
    "does not exist": "the database or the user does not exist",
    "Connection refused": "the connection was refused",
    "resolve host": "its host name was not found",
    "timeout expired": "it did not answer in time",
    "too many clients": "it has too many connections",
    "pg_hba.conf": "pg_hba.conf does not admit this client",
    "SSL": "TLS failed",
}


class _Driver(psycopg.Connection[Row]):
    """Gives up on a server that has frozen with its socket open, which no libpq setting does."""

    patience: float = PATIENCE + 2

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(self._with_deadline(gen), *args, **kwargs)

    def _with_deadline(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        deadline = time.monotonic() + self.patience
        try:
            wanted = next(steps)
            while True:
                ready = yield wanted  # psycopg resumes this several times a second
                if ready:
                    deadline = time.monotonic() + self.patience
                elif time.monotonic() > deadline:
                    self.close()
                    raise psycopg.OperationalError("timeout expired")
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value


class PostgresConnection(Connection):
    def __init__(self, settings: dict[str, Any]) -> None:
        self.driver = _Driver.connect(autocommit=True, **settings)
        try:
            self.driver.execute(_SETTINGS)
        except BaseException:
            self.close()
            raise

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self.driver.execute(sql.replace("?", "%s"), parameters).fetchall()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self.driver.execute(sql.replace("?", "%s"), parameters).rowcount

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self.driver.cursor() as cursor:
            cursor.executemany(sql.replace("?", "%s"), rows)

    def rows_among(self, sql: str, parameters: Sequence[object], items: Sequence[Any]) -> list[Row]:
        return [
            row
            for batch in batches(items)
            for row in self.rows(f"{sql} = ANY(%b)", [*parameters, list(batch)])
        ]

    def begin(self, exclusive: str, shared: str | None) -> None:
        first = f"SELECT pg_advisory_xact_lock_shared({_lock_number(shared)});" if shared else ""
        self.driver.execute(
            f"BEGIN; {first} SELECT pg_advisory_xact_lock({_lock_number(exclusive)})", prepare=False
        )

    def has_table(self, name: str) -> bool:
        return bool(
            self.rows(
                "SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = current_schema()",
                [name],
            )
        )

    def is_alive(self) -> bool:
        try:
            self.driver.pgconn.consume_input()  # the server's farewell, if it has restarted
            self.driver.pgconn.consume_input()  # and the end of the stream behind it
        except psycopg.OperationalError:
            return False
        return True

    def close(self) -> None:
        self.driver.close()


class Postgres(Database):
    driver_errors = (psycopg.Error,)
    serial_writes = False
    column_types = MappingProxyType({"BYTES": "BYTEA", "ROW_NUMBER": "BIGINT PRIMARY KEY"})

    def __init__(self, url: str) -> None:
        super().__init__("PostgreSQL")
        try:
            given = conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            raise SetupError(
                "`vault` is not a valid PostgreSQL URL. Write postgresql://USER:PASSWORD@HOST/NAME,"
                " and percent-encode special characters in the password."
            ) from None
        defaults = {"connect_timeout": PATIENCE, "application_name": "coatcheck"}
        self._settings = {**defaults, **given, "client_encoding": "utf8"}

    def scrub(self, tables: Iterable[str]) -> None:
        try:
            with closing(PostgresConnection(self._settings)) as connection:
                connection.driver.patience = 3600  # a vacuum reads whole indexes
                connection.run(f"VACUUM (SKIP_LOCKED) {', '.join(tables)}")
        except psycopg.Error as error:
            raise self.failure(self._cause(error)) from None

    def _connect(self) -> Connection:
        return PostgresConnection(self._settings)

    def _cause(self, error: Exception) -> str:
        if state := getattr(error, "sqlstate", None):
            return f"{type(error).__name__} (SQLSTATE {state})"
        causes = (cause for sign, cause in _CONNECTION_CAUSES.items() if sign in str(error))
        return next(causes, "the connection failed")


def _lock_number(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())

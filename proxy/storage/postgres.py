"""PostgreSQL: one database, shared by replicas."""

import hashlib
import re
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from types import MappingProxyType
from typing import Any, Final

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import Identifier

from proxy.errors import SetupError
from proxy.storage.database import (
    PATIENCE,
    QUICK_TO_REWRITE,
    STALL_SECONDS,
    WORTH_RELEASING,
    Connection,
    Database,
    Row,
    batches,
)

_SETTINGS: Final = f"""
    SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '{PATIENCE}s';
    SET idle_in_transaction_session_timeout = '{4 * PATIENCE}s';
    SET enable_seqscan = off;
    SET jit = off
"""  # Every query has an index; a plan made while a table was small must not outlive its growth.

# libpq's messages can quote parts of the URL, so they are only ever matched, never shown.
_CONNECTION_CAUSES: Final = {
    "permission denied for database": (
        "its user may not connect. As the owner, run: GRANT CONNECT ON DATABASE <name> TO <user>"
    ),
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
_GRANT_SCHEMA: Final = "GRANT USAGE, CREATE ON SCHEMA <schema> TO <user>"
_GRANT_TABLES: Final = (
    "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA <schema> TO <user>"
)
_STATE_CAUSES: Final = {
    "25006": "it is read-only, as a standby is",
    "3F000": f"its user has no schema to use. As the owner, run: {_GRANT_SCHEMA}",
    "53100": "its disk is full",
    "55P03": "it is locked",
}
_TOO_SMALL_TO_MATTER: Final = 512 * 1024  # bytes
_NO_PRIVILEGE: Final = "42501"
_NO_ANSWER: Final = "timeout expired"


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
                    raise psycopg.OperationalError(_NO_ANSWER)
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value


class PostgresConnection(Connection):
    """A connection through psycopg."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.driver = _Driver.connect(autocommit=True, **settings)
        try:
            self.driver.execute(_SETTINGS)
        except BaseException:
            self.close()
            raise

    def wait_for_locks(self, seconds: float) -> None:
        self.driver.execute(f"SET lock_timeout = {round(seconds * 1000)}", prepare=False)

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
    """A PostgreSQL database, named by its URL."""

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
        self._silent_until = 0.0  # the server has just failed to answer

    def size(self, tables: Iterable[str]) -> int:
        query = "SELECT pg_total_relation_size(?::regclass)"
        return sum(self.rows(query, [table])[0][0] for table in tables)

    def release_space(self, tables: Iterable[str], share_removed: float) -> None:
        """Only a rewrite shrinks a table from its start. Otherwise, new rows reuse the space."""
        if share_removed < WORTH_RELEASING:
            return
        size = self.size(tables)
        if size > _TOO_SMALL_TO_MATTER and size * (1 - share_removed) <= QUICK_TO_REWRITE:
            self.rewrite(tables)

    def rewrite(self, tables: Iterable[str]) -> None:
        self._vacuum("FULL", tables)

    def scrub(self, tables: Iterable[str]) -> None:
        self._vacuum("SKIP_LOCKED", tables)

    def _vacuum(self, option: str, tables: Iterable[str]) -> None:
        try:
            with closing(PostgresConnection(self._settings)) as connection:
                connection.driver.patience = 3600  # a vacuum reads whole indexes
                connection.run(f"VACUUM ({option}) {', '.join(tables)}")
        except psycopg.Error as error:
            raise self.failure(self._cause(error)) from None

    def _connect(self) -> Connection:
        if time.monotonic() < self._silent_until:  # libpq cannot be told to wait briefly
            raise self.failure(_CONNECTION_CAUSES[_NO_ANSWER])
        return PostgresConnection(self._settings)

    def _note_failure(self, error: Exception) -> None:
        if isinstance(error, psycopg.errors.LockNotAvailable):
            self._stall()
        elif isinstance(error, psycopg.errors.DiskFull):
            self._found_full()
        elif not getattr(error, "sqlstate", None) and _NO_ANSWER in str(error):
            self._silent_until = time.monotonic() + STALL_SECONDS

    def _cause(self, error: Exception) -> str:
        state = getattr(error, "sqlstate", None)
        if state == _NO_PRIVILEGE:
            grant = _GRANT_SCHEMA if "schema" in str(error) else _GRANT_TABLES
            return self._filled_in(f"its user lacks a privilege. As the owner, run: {grant}", error)
        if state:
            cause = _STATE_CAUSES.get(state, f"{type(error).__name__} (SQLSTATE {state})")
            return self._filled_in(cause, error)
        causes = (cause for sign, cause in _CONNECTION_CAUSES.items() if sign in str(error))
        return next(causes, "the connection failed")

    def _filled_in(self, advice: str, error: Exception) -> str:
        """The server has admitted this user, so its name is no stray part of a password."""
        user = str(self._settings.get("user") or "<user>")
        if not re.fullmatch(r"[a-z_][a-z0-9_]*|<user>", user):
            user = Identifier(user).as_string()
        named_schema = re.search(r"for schema (\w+)", str(error))
        schema = named_schema[1] if named_schema else "<schema>"
        return advice.replace("<user>", user).replace("<schema>", schema)


def _lock_number(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())

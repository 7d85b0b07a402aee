import re
import secrets
import socket
import sqlite3
import time
from contextlib import ExitStack, closing, contextmanager

import psycopg
import pytest

from proxy.audit.record import Record
from proxy.errors import SetupError, StorageError
from proxy.storage import database as database_module
from proxy.storage import postgres, probe
from proxy.storage.database import MAX_CONNECTIONS
from proxy.storage.postgres import Postgres
from proxy.storage.schema import migrate
from proxy.vault.types import ScopeId
from tests.support.storage import Site, count_rows, entry, only_sqlite

KB = ScopeId("billing", "corpus", "kb")


@pytest.fixture
def database(site):
    return site.open().vault.database


def test_migrations_run_once_and_in_order(database):
    versions = ["CREATE TABLE notes (n BIGINT)", "INSERT INTO notes VALUES (1)"]
    for known in (1, 2, 2):
        migrate(database, "notes", versions[:known])
    assert count_rows(database, "notes") == 1


def test_a_failure_rolls_back_quotes_nothing_and_leaks_no_connection(database):
    migrate(database, "notes", ["CREATE TABLE notes (note TEXT PRIMARY KEY)"])
    for _ in range(MAX_CONNECTIONS + 1):
        with pytest.raises(StorageError) as failure, database.transaction("notes") as connection:
            connection.run_many("INSERT INTO notes VALUES (?)", [["planted"], ["planted"]])
        assert "planted" not in str(failure.value)
        assert failure.value.__suppress_context__
    assert count_rows(database, "notes") == 0


@only_sqlite
def test_a_full_disk_is_refused_and_service_resumes(site, monkeypatch):
    monkeypatch.setattr(database_module, "FULL_SECONDS", 60)
    vault = site.open().vault
    vault.database.rows("PRAGMA max_page_count = 1")  # lasts as long as this connection
    entries = [entry(str(n)) for n in range(200)]
    with pytest.raises(StorageError, match="full"):
        vault.intern(KB, entries)
    with pytest.raises(StorageError, match="full"):
        vault.ping()
    assert vault.intern(KB, entries) == entries


@only_sqlite
async def test_a_locked_trail_fails_the_write_and_service_resumes(site, monkeypatch):
    monkeypatch.setattr(database_module, "PATIENCE", 0.05)
    trail = site.open().trail
    with closing(sqlite3.connect(site.data_dir / "audit.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            await trail.write([Record("request")])
    await trail.write([Record("request")])


@only_sqlite
def test_a_file_that_is_no_database_is_left_alone(site):
    site.data_dir.mkdir()
    (site.data_dir / "vault.db").write_text("something else" * 100)
    with pytest.raises(StorageError, match=r"vault\.db.*not a database"):
        site.open()
    assert (site.data_dir / "vault.db").read_text() == "something else" * 100


def test_a_connection_that_the_server_ended_is_replaced(postgres_url):
    with closing(Postgres(postgres_url)) as database, psycopg.connect(postgres_url) as admin:
        (first,) = database.rows("SELECT pg_backend_pid()")
        admin.execute("SELECT pg_terminate_backend(%s, 5000)", first)
        assert database.rows("SELECT pg_backend_pid()") != [first]


def test_a_frozen_server_fails_the_call_and_service_resumes(postgres_url, monkeypatch):
    monkeypatch.setattr(postgres._Driver, "patience", 0.3)
    monkeypatch.setattr(postgres, "STALL_SECONDS", 60)
    with closing(Postgres(postgres_url)) as database:
        for query in ("SELECT pg_sleep(2)", "SELECT 'one that had queued behind it'"):
            with pytest.raises(StorageError, match="did not answer in time"):
                database.rows(query)
        monkeypatch.undo()
        later = time.monotonic() + 60
        monkeypatch.setattr(time, "monotonic", lambda: later)
        assert database.rows("SELECT 1") == [(1,)]


def test_a_refused_connection_names_no_password():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        database = Postgres(f"postgresql://me:planted@127.0.0.1:{unused.getsockname()[1]}/db")
        with pytest.raises(StorageError, match="refused") as failure:
            database.rows("SELECT 1")
    assert "planted" not in str(failure.value)


def test_a_malformed_url_names_no_password():
    with pytest.raises(SetupError, match="percent-encode") as failure:
        Postgres("postgresql://me:planted%zz@127.0.0.1/db")
    assert "planted" not in str(failure.value)


@contextmanager
def locked(site, database_url, file, table):
    if database_url == "sqlite":
        with closing(sqlite3.connect(site.data_dir / file)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield
    else:
        with psycopg.connect(database_url) as other:
            other.execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
            yield


def test_writes_that_queued_behind_a_lock_do_not_wait_for_it_again(site, database_url, monkeypatch):
    monkeypatch.setattr(database_module, "PATIENCE", 0.2)
    monkeypatch.setattr(database_module, "STALL_SECONDS", 60)
    vault, waits = site.open().vault, []
    drop = vault.database._drop

    def note_the_wait(connection, *arguments, **options):
        waits.append(connection.patience)
        drop(connection, *arguments, **options)

    monkeypatch.setattr(vault.database, "_drop", note_the_wait)
    with locked(site, database_url, "vault.db", "vault_entries"):
        for number in range(5):
            with pytest.raises(StorageError, match="locked"):
                vault.intern(KB, [entry(str(number))])
    assert waits == [0.2, 0.01, 0.01, 0.01, 0.01]
    vault.intern(KB, [entry("5")])
    assert not vault.database.is_stalled


@pytest.mark.parametrize(
    ("part", "file", "table"),
    [("vault", "vault.db", "vault_entries"), ("trail", "audit.db", "audit_trail")],
)
def test_a_ping_tells_of_a_lock(site, database_url, monkeypatch, part, file, table):
    monkeypatch.setattr(probe, "PROBE_PATIENCE", 0.05)
    ping = getattr(site.open(), part).ping
    with locked(site, database_url, file, table), pytest.raises(StorageError, match="locked"):
        ping()
    ping()


@pytest.fixture
def unprivileged(postgres_url):
    """The test's schema, a new user, and the URL with which that user reaches it."""
    user, password = f"user_{secrets.token_hex(6)}", secrets.token_hex(12)
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {user} LOGIN PASSWORD '{password}'")
        yield admin, f"{postgres_url}&user={user}&password={password}"
        admin.execute(f"DROP OWNED BY {user}; DROP ROLE {user}")


@pytest.mark.parametrize("made_by_the_owner", [False, True])
def test_a_missing_grant_says_what_to_grant(
    tmp_path, postgres_url, unprivileged, monkeypatch, made_by_the_owner
):
    monkeypatch.setenv("COATCHECK_DATA_DIR", str(tmp_path / "data"))
    admin, url = unprivileged
    (schema,) = admin.execute("SELECT current_schema()").fetchone()
    with ExitStack() as resources:
        if made_by_the_owner:
            Site(tmp_path, postgres_url, resources).open()
        site, granted = Site(tmp_path, url, resources), []
        for _ in range(3):
            try:
                site.open().trail.ping()
                break
            except StorageError as error:
                granted.append(re.search(r"run: (GRANT .*)\.$", str(error))[1])
                admin.execute(granted[-1].replace("<schema>", schema))
    assert len(granted) == 1 + made_by_the_owner

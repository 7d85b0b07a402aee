import socket
import sqlite3
from contextlib import closing

import psycopg
import pytest

from proxy.audit.record import Record
from proxy.errors import SetupError, StorageError
from proxy.storage import postgres, sqlite
from proxy.storage.database import MAX_CONNECTIONS
from proxy.storage.postgres import Postgres
from proxy.storage.schema import migrate
from proxy.vault.types import ScopeId
from tests.support.storage import count_rows, entry, only_sqlite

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
def test_a_full_disk_is_refused_and_service_resumes(site):
    vault = site.open().vault
    vault.database.rows("PRAGMA max_page_count = 1")  # lasts as long as this connection
    entries = [entry(str(n)) for n in range(200)]
    with pytest.raises(StorageError, match="full"):
        vault.intern(KB, entries)
    assert vault.intern(KB, entries) == entries


@only_sqlite
async def test_a_locked_trail_fails_the_write_and_service_resumes(site, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE", 0.05)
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
    with closing(Postgres(postgres_url)) as database:
        with pytest.raises(StorageError, match="did not answer in time"):
            database.rows("SELECT pg_sleep(2)")
        monkeypatch.undo()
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

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from proxy.errors import StorageError
from proxy.vault.types import NO_LOG, Cursor, Link, ScopeId
from tests.support.storage import DAY, change, count_rows, entry, only_sqlite

SESSION = ScopeId("billing", "session", "ticket-of-maria", "agent")
ANN, BOB, CY = (
    entry(f"{name}@example.com", f"e_00{n}") for n, name in enumerate(["ann", "bob", "cy"], 1)
)


@pytest.fixture
def vault(site):
    return site.open().vault


@pytest.fixture
def skip_ahead(monkeypatch):
    def skip(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return skip


def test_a_missing_log_reads_as_empty_and_writes_nothing(vault):
    changes = vault.read(SESSION, None, DAY)
    assert (changes.cursor, changes.entries, changes.counters) == (NO_LOG, [], {})
    assert changes.reset
    assert not vault.read(SESSION, NO_LOG, DAY).reset
    assert count_rows(vault.database, "vault_scopes") == 0


def test_another_worker_follows_only_what_is_new(site, vault):
    first = vault.append(SESSION, NO_LOG, [ANN], {"e": 1}, DAY)
    second = vault.append(SESSION, first, [BOB, CY], {"e": 3}, DAY)
    other = site.open().vault
    changes = other.read(SESSION, first, DAY)
    assert (changes.cursor, changes.entries, changes.reset) == (second, [BOB, CY], False)
    assert changes.counters == {"e": 3}
    assert other.read(SESSION, second, DAY).entries == []
    assert other.read(SESSION, None, DAY).entries == [ANN, BOB, CY]


def test_an_append_at_a_stale_cursor_changes_nothing(vault):
    first = vault.append(SESSION, NO_LOG, [ANN], {"e": 1}, DAY)
    for stale in (NO_LOG, Cursor(first.epoch, 0), Cursor(first.epoch + 1, 1)):
        assert vault.append(SESSION, stale, [BOB], {"e": 9}, DAY) is None
    changes = vault.read(SESSION, None, DAY)
    assert (changes.entries, changes.counters) == ([ANN], {"e": 1})


def lose_commits_after(vault, cursor):
    """As a failover does, to a copy of the database that is behind."""
    change(
        vault.database, "DELETE FROM vault_entries WHERE slot > ?", [cursor.position.to_bytes(8)]
    )
    change(vault.database, "UPDATE vault_scopes SET length = ?", [cursor.position])


@pytest.mark.parametrize("written_since", [[CY], [CY, BOB], [CY, BOB, entry("dee")]])
def test_a_copy_that_has_diverged_is_read_anew_and_never_extended(site, vault, written_since):
    shared = vault.append(SESSION, NO_LOG, [ANN], {}, DAY)
    lost = vault.append(SESSION, shared, [entry("eve"), BOB][: len(written_since)], {}, DAY)
    followed = vault.read(SESSION, None, DAY).cursor
    lose_commits_after(vault, shared)
    site.open().vault.append(SESSION, shared, written_since, {}, DAY)
    for cursor in (lost, followed):
        assert vault.append(SESSION, cursor, [entry("flo")], {}, DAY) is None
        changes = vault.read(SESSION, cursor, DAY)
        assert (changes.reset, changes.entries) == (True, [ANN, *written_since])
        assert not vault.read(SESSION, changes.cursor, DAY).reset


def test_parallel_workers_never_give_two_values_one_id(site):
    def add(worker):
        vault = site.open().vault
        for n in range(15):
            stored = None
            while not stored:
                seen = vault.read(SESSION, None, DAY)
                number = seen.counters.get("e", 0) + 1
                new = entry(f"{worker}-{n}", f"e_{number}")
                stored = vault.append(SESSION, seen.cursor, [new], {"e": number}, DAY)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(4)))
    entries = site.open().vault.read(SESSION, None, DAY).entries
    assert [found.id for found in entries] == [f"e_{n}" for n in range(1, 61)]


def test_a_fork_reads_up_to_its_position(vault):
    end = vault.append(SESSION, NO_LOG, [ANN, BOB, CY], {}, DAY)
    fork = vault.read(SESSION, None, DAY, upto=2)
    assert (fork.entries, fork.cursor) == ([ANN, BOB], Cursor(end.epoch, 2))
    behind = vault.read(SESSION, end, DAY, upto=1)
    assert (behind.entries, behind.reset) == ([ANN], True)
    assert vault.read(SESSION, None, DAY, upto=0).entries == []


@pytest.mark.parametrize("part", [{"team": "x"}, {"caller": "x"}, {"kind": "chain"}, {"name": "x"}])
def test_scopes_are_apart(vault, part):
    vault.append(SESSION, NO_LOG, [ANN], {}, DAY)
    assert vault.read(replace(SESSION, **part), None, DAY).entries == []


def test_any_string_comes_back_exactly(vault):
    scope = replace(SESSION, name="\udc80\x00'%s?")
    entries = [entry(value) for value in ("\ud83d", "\ud83d" + "\ude00", "😀", "a\x00\r\n", "")]
    vault.append(scope, NO_LOG, entries, {}, DAY)
    assert vault.read(scope, None, DAY).entries == entries


def test_reading_keeps_a_log_alive_and_idleness_ends_it(vault, skip_ahead):
    cursor = vault.append(SESSION, NO_LOG, [ANN, BOB], {"e": 2}, 100)
    for _ in range(3):
        skip_ahead(99)
        assert vault.read(SESSION, cursor, 100).cursor == cursor
    skip_ahead(111)
    changes = vault.read(SESSION, cursor, 100)
    assert (changes.entries, changes.counters, changes.reset) == ([], {}, True)
    assert vault.append(SESSION, cursor, [CY], {}, 100) is None
    vault.append(SESSION, changes.cursor, [CY], {}, 100)
    changes = vault.read(SESSION, cursor, 100)
    assert (changes.entries, changes.reset) == ([CY], True)


@only_sqlite
def test_a_warm_read_is_one_query(vault):
    cursor = vault.append(SESSION, NO_LOG, [ANN], {}, DAY)
    statements = []
    with vault.database.connection() as connection:
        connection._driver.set_trace_callback(statements.append)
    vault.read(SESSION, cursor, DAY)
    assert len(statements) == 1


def test_the_sweep_removes_only_what_has_expired(vault, skip_ahead):
    vault.append(SESSION, NO_LOG, [entry(str(n)) for n in range(2100)], {}, 10)
    for n in range(105):
        vault.append(replace(SESSION, name=str(n)), NO_LOG, [ANN], {}, 10)
    vault.append(replace(SESSION, kind="chain"), NO_LOG, [BOB], {}, DAY)
    vault.intern(ScopeId("billing", "corpus", "kb"), [CY])
    vault.put_link("file", "old", Link("billing", "agent", {}), 10)
    vault.put_link("file", "new", Link("billing", "agent", {}), DAY)
    skip_ahead(60)
    vault.sweep()
    tables = ("vault_entries", "vault_scopes", "vault_links")
    assert [count_rows(vault.database, table) for table in tables] == [2, 2, 1]


def test_an_altered_or_moved_row_never_decrypts(vault):
    other = replace(SESSION, team="support")
    vault.append(SESSION, NO_LOG, [ANN, BOB], {}, DAY)
    vault.append(other, NO_LOG, [CY], {}, DAY)
    query = "SELECT sealed FROM vault_entries WHERE scope = ? ORDER BY slot"
    (first,), (second,) = vault.database.rows(query, [vault.scope_id(SESSION)])
    flipped = first[:-1] + bytes([first[-1] ^ 1])
    for scope, sealed in [(other, first), (SESSION, second), (SESSION, flipped), (SESSION, b"\1")]:
        update = "UPDATE vault_entries SET sealed = ? WHERE scope = ?"
        change(vault.database, update, [sealed, vault.scope_id(scope)])
        with pytest.raises(StorageError, match="altered or moved"):
            vault.read(scope, None, DAY, upto=1)


@only_sqlite
def test_no_value_name_or_cap_is_on_disk(site, vault):
    vault.append(SESSION, NO_LOG, [ANN], {}, DAY)
    vault.intern(ScopeId("billing", "corpus", "secret-corpus"), [BOB])
    vault.put_link("file", "file-abc123", Link("billing", "agent", {"note": "kept-close"}), DAY)
    stored = site.stored_bytes()
    planted = (ANN.value, ANN.cap, BOB.value, SESSION.name, "secret-corpus", "abc123", "kept-close")
    assert [text for text in planted if text.encode() in stored] == []


def test_many_links_are_stored_and_looked_up_at_once(vault, skip_ahead):
    names = [f"name {number}" for number in range(1200)]

    assert vault.put_links("digest", names[::2], Link("", "", {}), 10) == 600
    assert vault.held_links("digest", names) == set(names[::2])
    assert not vault.held_links("file", names)
    skip_ahead(11)
    assert not vault.held_links("digest", names)


def test_a_link_is_never_taken_over_until_it_expires(vault, skip_ahead):
    mine, theirs = Link("billing", "agent", {"at": [1, "\udc80"]}), Link("billing", "other", {})
    assert vault.put_link("response", "resp_1", replace(mine, data={}), 10)
    assert vault.put_link("response", "resp_1", mine, 10)
    assert not vault.put_link("response", "resp_1", theirs, 10)
    assert not vault.put_link("response", "resp_1", replace(mine, team="support"), 10)
    assert vault.get_link("response", "resp_1") == mine
    assert vault.get_link("file", "resp_1") is None
    skip_ahead(11)
    assert vault.get_link("response", "resp_1") is None
    assert vault.put_link("response", "resp_1", theirs, 10)
    assert vault.get_link("response", "resp_1") == theirs
    vault.delete_link("response", "resp_1")
    assert vault.get_link("response", "resp_1") is None

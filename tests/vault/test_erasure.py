import random
from dataclasses import replace

import pytest

from proxy.vault.erasure import ScopeErasure, ValueErasure
from proxy.vault.types import NO_LOG, ScopeId
from tests.support.storage import DAY, entry, only_sqlite

SESSION = ScopeId("billing", "session", "s1", "agent")
CHAIN = replace(SESSION, kind="chain")
KB = ScopeId("billing", "corpus", "kb")
CARD, ANN = entry("4111 1111 1111 1111", "cc_001", "card"), entry("Ann@Example.com", "e_001")


def test_a_value_goes_from_every_scope_of_its_team_and_every_cache(site):
    worker = site.open().vault
    cached = worker.append(SESSION, NO_LOG, [CARD, ANN], {"cc": 1, "e": 1}, DAY)
    worker.append(CHAIN, NO_LOG, [entry("4111-1111-1111-1111", type_="card")], {}, DAY)
    worker.intern(KB, [CARD, ANN])
    worker.intern(replace(KB, team="support"), [CARD])
    erasure = ValueErasure(site.open().vault, "billing", "4111111111111111")
    assert erasure.extent().entries == {"card": 3}
    assert erasure.extent().scopes == {"session": 1, "chain": 1, "corpus": 1}
    assert erasure.run() == 3
    changes = worker.read(SESSION, cached, DAY)
    assert (changes.reset, changes.entries, changes.counters) == (True, [ANN], {"cc": 1, "e": 1})
    assert changes.cursor.position == 2
    assert worker.read(SESSION, None, DAY, upto=1).entries == []
    assert worker.append(SESSION, cached, [CARD], {}, DAY) is None
    assert worker.read(CHAIN, None, DAY).entries == []
    assert worker.lookup(KB, [CARD.id, ANN.id]) == [ANN]
    assert worker.find(replace(KB, team="support"), [CARD.value]) == [CARD]


@pytest.mark.parametrize("value", ["ann@example.COM", "4111111111111111"])
def test_a_merged_entry_that_holds_the_value_goes_too(site, value):
    vault = site.open().vault
    notes = entry(f"Call {ANN.value} about {CARD.value}.", type_="text", also=["card"])
    near_miss = entry("Call joann@example.com about 94111 1111 1111 1111.", type_="text")
    vault.intern(KB, [notes, near_miss])
    vault.intern(replace(KB, team="support"), [notes])
    assert ValueErasure(vault, "billing", value).run() == 1
    assert vault.find(KB, [notes.value, near_miss.value]) == [near_miss]


def test_a_session_goes_for_every_caller(site):
    vault = site.open().vault
    gone = [SESSION, replace(SESSION, caller="other")]
    kept = [CHAIN, replace(SESSION, name="s2"), replace(SESSION, team="support")]
    cursors = {scope: vault.append(scope, NO_LOG, [ANN], {"e": 1}, DAY) for scope in gone + kept}
    erasure = ScopeErasure(vault, "billing", "session", "s1")
    assert erasure.extent().scopes == {"session": 2}
    assert erasure.run() == 2
    for scope, cursor in cursors.items():
        assert vault.read(scope, cursor, DAY).reset == (scope in gone)
        assert vault.read(scope, None, DAY).entries == ([] if scope in gone else [ANN])
    assert not erasure.extent().scopes


def test_a_corpus_goes_whole_and_can_be_filled_again(site):
    vault = site.open().vault
    vault.intern(KB, [entry(str(n)) for n in range(2000)])
    erasure = ScopeErasure(vault, "billing", "corpus", "kb")
    assert erasure.extent().entries == {"email": 2000}
    assert erasure.run() == 2000
    vault.intern(KB, [ANN])
    assert erasure.extent().entries == {"email": 1}


@only_sqlite
def test_sealed_bytes_leave_the_files_beside_a_running_server(site, monkeypatch):
    # With this key and seed, deleting alone leaves copies of rows that moved between pages.
    monkeypatch.setenv("COATCHECK_KEY", "k" * 32)
    server, command, chance = site.open().vault, site.open().vault, random.Random(7)
    corpora = [replace(KB, name=str(n)) for n in range(12)]
    for n in range(1200):
        server.intern(chance.choice(corpora), [entry(str(n) + "x" * chance.randrange(300))])
    query = "SELECT substr(sealed, 14, 16) FROM vault_entries"
    before = {row[0] for row in server.database.rows(query)}
    for corpus in corpora[:9]:
        ScopeErasure(command, "billing", "corpus", corpus.name).run()
    kept, stored = {row[0] for row in server.database.rows(query)}, site.stored_bytes()
    assert 0 < len(kept) < len(before)
    assert {sealed for sealed in before if sealed in stored} == kept

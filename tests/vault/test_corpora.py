from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from proxy.vault.types import ScopeId
from tests.support.storage import count_rows, entry

KB = ScopeId("billing", "corpus", "kb")
ANN, BOB = entry("ann@example.com"), entry("bob@example.com")


def test_the_first_entry_for_a_value_wins_and_types_are_united(site):
    vault = site.open().vault
    assert vault.intern(KB, [ANN]) == [ANN]
    united = replace(ANN, types=frozenset({"email", "secret"}))
    assert vault.intern(KB, [BOB, entry(ANN.value, "s_1", "secret"), ANN]) == [BOB, united, united]
    assert site.open().vault.lookup(KB, [ANN.id, "s_1"]) == [united]


def test_nothing_new_writes_nothing(site, monkeypatch):
    vault = site.open().vault
    vault.intern(KB, [ANN])
    monkeypatch.setattr(vault.database, "transaction", None)
    assert vault.intern(KB, [ANN]) == [ANN]
    assert vault.intern(KB, []) == []


def test_entries_are_found_by_exact_value_or_by_id_in_their_own_corpus(site):
    vault = site.open().vault
    twin = entry("cy@example.com", ANN.id)
    vault.intern(KB, [ANN, BOB, twin])
    assert set(vault.lookup(KB, [ANN.id, "e_\ud800"])) == {ANN, twin}
    assert vault.find(KB, [BOB.value, BOB.value, ANN.value.upper()]) == [BOB]
    for other in (replace(KB, team="support"), replace(KB, name="other")):
        assert vault.lookup(other, [ANN.id]) == vault.find(other, [ANN.value]) == []


def test_rows_of_two_teams_share_nothing(site):
    vault = site.open().vault
    vault.intern(KB, [ANN])
    vault.intern(replace(KB, team="support"), [ANN])
    ours, theirs = vault.database.rows("SELECT scope, slot, handle, likeness FROM vault_entries")
    assert not set(ours) & set(theirs)


def test_racing_workers_agree(site):
    def intern(worker):
        return site.open().vault.intern(KB, [entry(str(n), f"w{worker}_{n}") for n in range(1200)])

    with ThreadPoolExecutor(3) as pool:
        first, second, third = pool.map(intern, range(3))
    assert first == second == third
    vault = site.open().vault
    assert count_rows(vault.database, "vault_entries") == 1200
    assert set(vault.lookup(KB, [found.id for found in first])) == set(first)

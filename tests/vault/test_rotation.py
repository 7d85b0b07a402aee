import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from proxy.errors import SetupError, StorageError
from proxy.vault.rotation import rotate
from proxy.vault.types import NO_LOG, Link, ScopeId
from tests.support.storage import DAY, change, entry

KB, SESSION = ScopeId("billing", "corpus", "kb"), ScopeId("billing", "session", "s", "agent")
ANN, LINK = entry("ann@example.com"), Link("billing", "agent", {"a": 1})
ROOT, NEW = "r" * 32, "n" * 32


def file_secrets(site):
    return json.loads((site.data_dir / "keys.json").read_text())["vault"]


def test_rotation_changes_only_the_seals(site):
    worker = site.open()
    worker.vault.intern(KB, [ANN])
    cursor = worker.vault.append(SESSION, NO_LOG, [ANN], {}, DAY)
    worker.vault.put_link("file", "f", LINK, DAY)
    old = file_secrets(site)
    done = rotate(site.open().vault)
    assert (done.total, done.resealed, done.finished, done.resumed) == (3, 3, True, False)
    assert len(file_secrets(site)) == 1
    assert file_secrets(site) != old
    for state in (worker, site.open()):
        assert state.keys.cap == worker.keys.cap
        assert state.vault.lookup(KB, [ANN.id]) == state.vault.find(KB, [ANN.value]) == [ANN]
        assert state.vault.read(SESSION, None, DAY).entries == [ANN]
        assert not state.vault.read(SESSION, cursor, DAY).reset
        assert state.vault.get_link("file", "f") == LINK


def test_an_interrupted_rotation_serves_and_resumes(site):
    entries = site.open().vault.intern(KB, [entry(str(n)) for n in range(1500)])

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rotate(site.open().vault, interrupt)
    new, _ = file_secrets(site)
    assert set(site.open().vault.find(KB, [found.value for found in entries])) == set(entries)
    done = rotate(site.open().vault)
    assert (done.resumed, done.resealed, done.finished) == (True, 500, True)
    assert file_secrets(site) == [new]


def test_nothing_written_during_rotations_is_lost(site):
    worker, rotating = site.open().vault, site.open().vault
    values = [str(n) for n in range(150)]

    def serve():
        for value in values:
            worker.intern(KB, [entry(value)])
            assert worker.find(KB, [values[0]])

    with ThreadPoolExecutor(1) as pool:
        serving = pool.submit(serve)
        while not serving.done():
            assert rotate(rotating).finished
        serving.result()
    assert len(site.open().vault.find(KB, values)) == 150


def test_environment_keys_rotate_in_the_documented_order(site, monkeypatch):
    monkeypatch.setenv("COATCHECK_KEY", ROOT)
    site.open().vault.intern(KB, [ANN])
    with pytest.raises(SetupError, match="Put a new key first in COATCHECK_VAULT_KEYS"):
        rotate(site.open().vault)
    monkeypatch.setenv("COATCHECK_VAULT_KEYS", f"{ROOT}, {NEW}")
    lagging = site.open().vault
    monkeypatch.setenv("COATCHECK_VAULT_KEYS", f"{NEW},{ROOT}")
    vault = site.open().vault
    late = (entry(f"late{n}") for n in itertools.count())
    assert not rotate(vault, lambda _: lagging.intern(KB, [next(late)])).finished
    assert lagging.find(KB, [ANN.value]) == [ANN]
    assert rotate(vault).finished
    monkeypatch.setenv("COATCHECK_VAULT_KEYS", NEW)
    assert len(site.open().vault.find(KB, [ANN.value, "late0"])) == 2


def test_a_damaged_row_does_not_stop_rotation_or_come_back(site):
    vault = site.open().vault
    vault.intern(KB, [ANN])
    vault.put_link("file", "f", LINK, DAY)
    change(vault.database, "UPDATE vault_entries SET sealed = (SELECT sealed FROM vault_links)")
    done = rotate(vault)
    assert (done.damaged, done.resealed, done.finished) == (1, 1, True)
    with pytest.raises(StorageError, match="altered or moved"):
        vault.find(KB, [ANN.value])

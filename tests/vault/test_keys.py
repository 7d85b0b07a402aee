import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from proxy.audit.record import Record
from proxy.audit.verify import verify
from proxy.errors import SetupError
from proxy.storage.schema import put_setting
from proxy.vault.types import ScopeId
from tests.support.storage import entry, only_sqlite

KB, ANN = ScopeId("billing", "corpus", "kb"), entry("ann@example.com")

WORKER = """
import sys
from proxy.config.loading import load_config
from proxy.runtime.state import open_state
from pathlib import Path
config = load_config(Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
with open_state(config) as state:
    print(state.keys.cap.hex())
"""


def test_workers_that_start_at_once_agree_on_the_keys(site):
    command = [sys.executable, "-c", WORKER, site.config_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        worker.stdin.close()
    caps = set()
    for worker in workers:
        with worker:
            caps.add(worker.stdout.read().strip())
    assert caps == {site.open().keys.cap.hex()}


def test_each_purpose_has_its_own_key(site):
    keys = site.open().keys
    assert len({keys.cap, keys.audit, keys.lookup, bytes.fromhex(keys.check)}) == 4
    assert len(keys.cap) == 32


def test_files_are_owner_only(site):
    site.open().vault.intern(KB, [ANN])
    assert not [p for p in (site.data_dir, *site.data_dir.iterdir()) if p.stat().st_mode & 0o077]


def test_a_missing_key_file_is_not_replaced(site):
    site.open().close()
    (site.data_dir / "keys.json").unlink()
    with pytest.raises(SetupError, match=r"is missing\. Restore .*keys\.json"):
        site.open()
    assert not (site.data_dir / "keys.json").exists()


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "root": "x", "vault": []}'])
@only_sqlite
def test_a_damaged_key_file_stops_start_up(site, text):
    site.open().close()
    (site.data_dir / "keys.json").write_text(text)
    with pytest.raises(SetupError, match="is damaged"):
        site.open()


def test_a_wrong_key_stops_start_up_and_harms_nothing(site, monkeypatch):
    monkeypatch.setenv("COATCHECK_KEY", "a" * 32)
    site.open().vault.intern(KB, [ANN])
    monkeypatch.setenv("COATCHECK_KEY", "b" * 32)
    with pytest.raises(SetupError, match="COATCHECK_KEY is not the one") as refusal:
        site.open()
    assert "bbbb" not in str(refusal.value)
    monkeypatch.setenv("COATCHECK_KEY", "a" * 32 + "\r\n")
    assert site.open().vault.find(KB, [ANN.value]) == [ANN]
    assert not (site.data_dir / "keys.json").exists()


@pytest.mark.parametrize("variable", ["COATCHECK_KEY", "COATCHECK_VAULT_KEYS"])
@only_sqlite
def test_a_short_key_is_refused(site, monkeypatch, variable):
    monkeypatch.setenv(variable, "hunter2")
    with pytest.raises(SetupError, match=f"{variable} must have at least 32"):
        site.open()


def test_a_missing_vault_key_stops_start_up(site, monkeypatch):
    monkeypatch.setenv("COATCHECK_VAULT_KEYS", "v" * 32)
    site.open().vault.intern(KB, [ANN])
    monkeypatch.delenv("COATCHECK_VAULT_KEYS")
    with pytest.raises(SetupError, match="Put that key back"):
        site.open()


def test_the_key_file_can_move_into_the_environment(site, monkeypatch):
    site.open().vault.intern(KB, [ANN])
    file = site.data_dir / "keys.json"
    stored = json.loads(file.read_text())
    file.unlink()
    monkeypatch.setenv("COATCHECK_KEY", stored["root"])
    monkeypatch.setenv("COATCHECK_VAULT_KEYS", ",".join(stored["vault"]))
    assert site.open().vault.find(KB, [ANN.value]) == [ANN]


def test_a_later_schema_is_refused(site):
    with site.open().vault.database.transaction("schema") as connection:
        put_setting(connection, "vault_schema", "99")
    with pytest.raises(SetupError, match="Upgrade Coatcheck"):
        site.open()


@only_sqlite
def test_a_backup_taken_while_serving_restores(site, tmp_path):
    state, backup = site.open(), tmp_path / "backup"
    state.vault.intern(KB, [ANN])
    state.trail.append([Record("request")])
    backup.mkdir()
    for name in ("vault.db", "audit.db"):
        with closing(sqlite3.connect(site.data_dir / name)) as source:
            source.execute("VACUUM INTO ?", [str(backup / name)])
    shutil.copyfile(site.data_dir / "keys.json", backup / "keys.json")
    state.close()
    shutil.rmtree(site.data_dir)
    backup.rename(site.data_dir)
    restored = site.open()
    assert restored.vault.lookup(KB, [ANN.id]) == [ANN]
    assert (verify(restored.trail).ok, verify(restored.trail).records) == (True, 1)
    assert not [path for path in site.data_dir.iterdir() if path.stat().st_mode & 0o077]


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_a_postgres_dump_restores(site, database_url):
    if not shutil.which("pg_dump"):
        pytest.skip("pg_dump is not installed")
    state = site.open()
    state.vault.intern(KB, [ANN])
    state.trail.append([Record("request")])
    ((schema,),) = state.vault.database.rows("SELECT current_schema()")
    dump = subprocess.check_output(["pg_dump", "-Fc", "-n", schema, database_url])
    assert ANN.value.encode() not in subprocess.check_output(["pg_restore", "-f-"], input=dump)
    state.vault.intern(KB, [entry("later")])
    state.close()
    subprocess.run(["pg_restore", "--clean", "-d", database_url], input=dump, check=True)
    restored = site.open()
    assert restored.vault.find(KB, [ANN.value, "later"]) == [ANN]
    assert verify(restored.trail).ok

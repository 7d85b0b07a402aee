"""What earlier releases stored must still open. Add a folder for a new format; never edit one."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg

from proxy.audit.query import Filter, list_records
from proxy.audit.record import Record
from proxy.audit.verify import verify
from proxy.vault.erasure import ScopeErasure, ValueErasure
from proxy.vault.types import Link, ScopeId
from tests.support.storage import DAY, entry

FORMAT_1 = Path(__file__).with_name("format_1")


def install(folder, data_dir, database_url):
    data_dir.mkdir()
    shutil.copy(folder / "keys.json", data_dir)
    for part in ("vault", "audit"):
        script = (folder / f"{part}.sql").read_text()
        if database_url == "sqlite":
            with closing(sqlite3.connect(data_dir / f"{part}.db")) as connection:
                connection.executescript(script)
        else:
            with psycopg.connect(database_url, autocommit=True) as connection:
                connection.execute(for_postgres(script))


def for_postgres(script):
    script = script.replace("BLOB", "BYTEA").replace("INTEGER PRIMARY", "BIGINT PRIMARY")
    script = script.replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS")
    script = re.sub(r"X'(\w*)'", r"decode('\1', 'hex')", script)
    return re.sub(r"(?m)^(INSERT .*);$", r"\1 ON CONFLICT DO NOTHING;", script)


def test_format_1(site, database_url):
    install(FORMAT_1, site.data_dir, database_url)
    state = site.open()
    vault, corpus = state.vault, ScopeId("billing", "corpus", "kb")
    card = entry("4111 1111 1111 1111", "cc_1f", "card")
    assert state.keys.cap.hex().startswith("064252f3124e0450")
    session = vault.read(ScopeId("billing", "session", "s1", "agent"), None, DAY)
    assert (session.entries, session.counters) == (
        [entry("Zoë\ud800", "p_001", "person")],
        {"p": 1},
    )
    assert vault.find(corpus, [card.value]) == vault.lookup(corpus, [card.id]) == [card]
    assert vault.get_link("response", "resp_1") == Link("billing", "agent", {"position": 1})
    assert ValueErasure(vault, "billing", "4111-1111-1111-1111").extent().entries == {"card": 1}
    assert ScopeErasure(vault, "billing", "session", "s1").extent().entries == {"person": 1}
    (record,) = list_records(state.trail, Filter(value=card.value))
    assert (record["seq"], record["destination"]) == (2, "display")
    state.trail.append([Record("request")])
    assert (verify(state.trail).problems, verify(state.trail).records) == ([], 2)

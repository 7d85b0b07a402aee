"""What earlier releases stored must still open. Add a folder for a new format; never edit one."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from proxy.audit.query import Filter, Search, list_records
from proxy.audit.record import Record
from proxy.audit.report import report
from proxy.audit.summaries import Summaries
from proxy.audit.tables import TABLES
from proxy.audit.verify import verify
from proxy.storage.schema import get_setting
from proxy.subjects.inquiry import Inquiry
from proxy.vault.erasure import ScopeErasure, ValueErasure
from proxy.vault.types import Link, Sample, ScopeId
from tests.support.storage import DAY, append_aged, entry, only_sqlite

FORMAT_1 = Path(__file__).with_name("format_1")
FORMAT_2 = Path(__file__).with_name("format_2")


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


def test_format_1_becomes_format_2_and_its_records_stay_as_they_were(site, database_url):
    install(FORMAT_1, site.data_dir, database_url)
    state = site.open()
    for part, database in (("vault", state.vault.database), ("audit", state.trail.chain.database)):
        with database.connection() as connection:
            assert get_setting(connection, f"{part}_schema") == "2"
    tokens = [(f"email:e_{n}", f"{n:016x}") for n in range(50)]
    state.trail.append([Record("request", "billing", tokens=tokens)] * 1100)
    state.trail.summaries.catch_up(1)

    ((mac,),) = state.trail.chain.database.rows("SELECT mac FROM audit_trail WHERE seq = 2")
    assert mac in (FORMAT_1 / "audit.sql").read_text()
    assert verify(state.trail).ok
    assert report(state.trail, Filter())["teams"]["billing"]["restores"] == {"display": 1}
    assert [r["seq"] for r in list_records(state.trail, Filter(value="4111111111111111"))] == [2]
    (holding,) = Inquiry(state, ["4111-1111-1111-1111"], ["billing"], None).holdings
    assert list(holding.places) == [("billing", "corpus")]


@only_sqlite
def test_a_file_of_format_1_gives_space_back(site, database_url):
    install(FORMAT_1, site.data_dir, database_url)
    trail = site.open().trail
    append_aged(trail, [Record("request", detail="x" * 1000)] * 2000, days=1)
    before = trail.chain.database.size(TABLES)
    site.configure(audit={"retention": "1s"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("time.time", lambda: 2**32)
        site.open().trail.prune()
    assert trail.chain.database.size(TABLES) < before / 10


def test_format_2(site, database_url, monkeypatch):
    install(FORMAT_2, site.data_dir, database_url)
    state = site.open()
    assert (verify(state.trail).problems, verify(state.trail).records) == ([], 4)
    read_block = Summaries._read_block
    monkeypatch.setattr(  # the first block's summary must come from the fixture
        Summaries, "_read_block", lambda self, n: read_block(self, n) if n else pytest.fail("made")
    )

    found = list(list_records(state.trail, Filter(value="user33@example.com")))
    assert [len(record["tokens"]) for record in found] == [34, 35]
    sums = report(state.trail, Filter())["teams"]["billing"]
    assert (sums["masked"], sums["bytes"]) == ({"email": 100, "person": 4}, 400)
    inquiry = Inquiry(state, ["Lindqvist, Zoe"], ["billing"], None)
    assert (len(inquiry.holdings), len(inquiry.requests), inquiry.caveats()) == (1, 4, [])
    (forms,) = next(Search(state.trail, Filter()).records())["forms"].values()
    assert forms == list(state.trail.fingerprints.of_name("billing", "Zoë J. Lindqvist"))
    sample = Sample("person", "Sunny Day", "a ", " out")
    assert state.vault.commonest_samples("billing") == [(1, sample)]

import asyncio
import json
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from proxy.audit import feed
from proxy.audit.query import Filter, list_records
from proxy.audit.record import Record
from proxy.audit.verify import verify
from proxy.errors import StorageError
from tests.support.storage import append_aged, change, only_sqlite

WRITER = """
import asyncio, itertools, sys
from pathlib import Path
from proxy.audit.record import Record
from proxy.config.loading import load_config
from proxy.runtime.state import open_state
async def main(trail):
    for n in itertools.count():
        await trail.write([Record("request", request_id=f"{sys.argv[2]}{n}")])
        print(f"{sys.argv[2]}{n}", flush=True)
asyncio.run(main(open_state(load_config(Path(sys.argv[1]))).trail))
"""


def requests(count):
    return [Record("request", "billing", request_id=f"r{n}") for n in range(1, count + 1)]


def ids(trail):
    return [record["request_id"] for record in list_records(trail, Filter())]


async def test_concurrent_writes_of_several_workers_form_one_chain(site):
    trails = [site.open().trail for _ in range(3)]

    async def write(trail):
        for record in requests(15):
            await trail.write([record])

    await asyncio.gather(*(write(trail) for trail in trails * 5))
    verdict = verify(trails[0])
    assert (verdict.problems, verdict.records) == ([], 225)


def test_acknowledged_records_survive_kill_9(site):
    command = [sys.executable, "-c", WRITER, site.config_path]
    workers = [
        subprocess.Popen([*command, name], stdout=subprocess.PIPE, text=True) for name in "ab"
    ]
    acknowledged = [worker.stdout.readline().strip() for worker in workers for _ in range(30)]
    assert verify(site.open().trail).ok
    for worker in workers:
        with worker:
            worker.kill()
            acknowledged += worker.stdout.read().split("\n")[:-1]
    trail = site.open().trail
    assert set(acknowledged) <= set(ids(trail))
    trail.append(requests(1))
    assert verify(trail).ok


async def test_a_cancelled_write_is_committed_and_harms_no_other(site):
    trail = site.open().trail
    first, second = (asyncio.create_task(trail.write([record])) for record in requests(2))
    await asyncio.sleep(0)
    first.cancel()
    await second
    assert ids(trail) == ["r1", "r2"]


@only_sqlite
async def test_a_write_after_closing_fails_at_once(site):
    state = site.open()
    state.close()
    with pytest.raises(StorageError):
        await state.trail.write(requests(1))


async def test_odd_names_are_recorded(site):
    trail = site.open().trail
    await trail.write([Record("denial", tool="a\x00\ud800é\n")])
    assert [record["tool"] for record in list_records(trail, Filter())] == ["a\x00?é\n"]
    assert verify(trail).ok


@only_sqlite
def test_fingerprints_ignore_spelling_but_not_the_team(site):
    fingerprint = site.open().trail.fingerprint
    assert fingerprint("a", "4111 1111 1111 1111") == fingerprint("a", "4111111111111111")
    assert fingerprint("a", "ANN") == fingerprint("a", "ann") != fingerprint("b", "ann")


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        ("UPDATE audit_trail SET body = replace(body, 'r3', 'r9')", "Record 3 was edited"),
        ("UPDATE audit_trail SET time = time + 1 WHERE seq = 3", "Record 3 was edited"),
        ("DELETE FROM audit_trail WHERE seq = 3", "Record 3 was removed"),
        ("DELETE FROM audit_trail WHERE seq < 3", "Records 1 to 2 were removed"),
        ("DELETE FROM audit_trail WHERE seq = 5", "Record 5 was removed"),
        ("DELETE FROM audit_trail WHERE seq > 3", "from 4 on were removed"),
        ("DELETE FROM audit_trail", "from 1 on were removed"),
        ("UPDATE audit_trail SET time = NULL WHERE seq = 5", "end was forged"),
        ("UPDATE audit_trail SET seq = 0 WHERE seq = 4", "Record 0 lies outside"),
        ("INSERT INTO audit_trail SELECT 9, time, body, mac FROM audit_trail WHERE seq = 1", "9"),
        (
            "UPDATE audit_trail SET (body, mac) = (SELECT body, mac FROM audit_trail AS other"
            " WHERE other.seq = 5 - audit_trail.seq) WHERE seq IN (2, 3)",
            "Record 2 was edited or moved",
        ),
    ],
)
def test_tampering_is_found_and_later_writes_do_not_hide_it(site, sql, problem):
    trail = site.open().trail
    trail.append(requests(5))
    change(trail.chain.database, sql)
    assert problem in verify(trail).problems[0]
    for writer in (trail, site.open().trail):
        writer.append([Record("request", request_id="later")])
        assert not verify(trail).ok
    assert ids(trail)[-2:] == ["later", "later"]


def test_an_end_forged_where_a_worker_last_wrote_is_not_built_on(site):
    idle, busy = site.open().trail, site.open().trail
    idle.append(requests(1))
    busy.append(requests(2))
    previous = "(SELECT mac FROM audit_trail WHERE seq = 1)"
    change(idle.chain.database, "DELETE FROM audit_trail WHERE seq > 2")
    change(
        idle.chain.database, f"UPDATE audit_trail SET time = NULL, body = {previous} WHERE seq = 2"
    )
    idle.append(requests(1))
    assert not verify(idle).ok


@pytest.mark.parametrize("kept", [0, 199])
def test_retention_leaves_a_chain_that_verifies(site, kept):
    site.configure(audit={"retention": "30d"})
    trail = site.open().trail
    append_aged(trail, requests(450), days=31)
    append_aged(trail, requests(kept), days=29)
    trail.prune()
    assert (verify(trail).problems, verify(trail).records) == ([], kept)
    trail.append(requests(2))
    assert (verify(trail).problems, verify(trail).first_seq) == ([], 451)
    change(trail.chain.database, "DELETE FROM audit_trail WHERE seq = 451")
    assert not verify(trail).ok


def test_retention_cannot_be_used_to_remove_young_records(site):
    trail = site.open().trail
    trail.append(requests(3))
    change(trail.chain.database, "UPDATE audit_trail SET time = 1 WHERE seq <= 2")
    trail.prune()
    assert ids(trail) == ["r1", "r2", "r3"]
    ((mac,),) = trail.chain.database.rows("SELECT mac FROM audit_trail WHERE seq = 2")
    change(trail.chain.database, "DELETE FROM audit_trail WHERE seq <= 2")
    forged = ["audit_start", f"3 {mac} {mac}"]
    change(trail.chain.database, "INSERT INTO coatcheck_meta VALUES (?, ?)", forged)
    assert verify(trail).problems == ["Records 1 to 2 were removed."]


@only_sqlite
def test_retention_forever_keeps_everything(site):
    site.configure(audit={"retention": "forever"})
    trail = site.open().trail
    append_aged(trail, requests(1), days=4000)
    trail.prune()
    assert ids(trail) == ["r1"]


@only_sqlite
async def test_records_go_to_stdout_as_json_lines(site, capsys):
    site.configure(audit={"stdout": True})
    with site.open() as state:
        await state.trail.write(requests(2))
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["seq"], line["request_id"]) for line in lines] == [(1, "r1"), (2, "r2")]
    assert lines[1]["mac"] == verify(site.open().trail).last_mac


@only_sqlite
async def test_a_stalled_stdout_stops_no_write(site, monkeypatch, caplog):
    resumed = threading.Event()
    stalled = SimpleNamespace(write=lambda _: resumed.wait(), flush=lambda: None)
    monkeypatch.setattr(feed, "sys", SimpleNamespace(stdout=SimpleNamespace(buffer=stalled)))
    monkeypatch.setattr(feed, "MAX_BACKLOG", 100)
    site.configure(audit={"stdout": True})
    with site.open() as state:
        for record in requests(9):
            await state.trail.write([record])
        resumed.set()
        assert len(ids(state.trail)) == 9
    assert caplog.text.count("takes no more audit lines") == 1

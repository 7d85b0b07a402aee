"""A turn's record costs what is new in it, and still stands for all of its tokens."""

import json
import random
import time

import pytest

from proxy.audit import series_writing, summaries
from proxy.audit.query import Filter, list_records
from proxy.audit.record import Record
from proxy.audit.tables import TABLES
from proxy.audit.verify import verify
from proxy.errors import StorageError
from tests.support.storage import DAY, append_aged, change, count_rows, only_sqlite


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(summaries, "BLOCK", 8)


def turn(trail, numbers, team="billing"):
    tokens = [(f"email:e_{n}", trail.fingerprint(team, f"user{n}")) for n in numbers]
    return Record("request", team, tokens=tokens)


def listed(trail, **wanted):
    found = list_records(trail, Filter(**wanted))
    return [[tuple(token) for token in record.get("tokens", ())] for record in found]


def carrying(trail, number, **wanted):
    return [r["seq"] for r in list_records(trail, Filter(value=f"user{number}", **wanted))]


def stored_characters(trail):
    query = "SELECT coalesce(sum(length(body)), 0) FROM "
    rows = trail.chain.database.rows
    return sum(rows(query + table)[0][0] for table in ("audit_trail", "audit_segments"))


SHAPES = {
    "growing": lambda n: range(2000 + n),
    "trimmed": lambda n: range(n, 2000 + n),
    "newest first": lambda n: [*range(2000 + n, 2000 + n + 1), *range(2000 + n)],
    "four that share a prompt": lambda n: [*range(2000), *range(9000 + n % 4, 9000 + n, 4)],
}


@only_sqlite
@pytest.mark.parametrize("shape", SHAPES)
def test_a_turn_costs_what_is_new(site, shape):
    trail = site.open().trail
    turns = [turn(trail, SHAPES[shape](n)) for n in range(21)]
    trail.append(turns[:1])
    first = stored_characters(trail)
    for record in turns[1:]:
        trail.append([record])
    assert (stored_characters(trail) - first) / 20 < 300 < first / 200
    assert listed(site.open().trail) == [record.tokens for record in turns]


def test_any_mix_of_turns_reads_back_and_is_found_by_each_value(site, monkeypatch):
    monkeypatch.setattr(series_writing, "_TOKENS_KEPT", 400)
    rng, workers = random.Random(0), [site.open().trail for _ in range(2)]
    histories, sent = [list(range(40)) for _ in range(4)], []
    for _ in range(40):
        batch = []
        for history in rng.choices(histories, k=rng.randint(1, 3)):
            history += rng.choices(range(300), k=rng.randrange(6))
            del history[: rng.choice([0, 0, 0, 9])]
            if rng.random() < 0.1:
                rng.shuffle(history)
            batch.append(list(history))
        worker = rng.choice(workers)
        worker.append([turn(worker, numbers) for numbers in batch])
        sent += batch
    trail = workers[0]
    assert listed(trail) == [turn(trail, numbers).tokens for numbers in sent]
    assert count_rows(trail.chain.database, "audit_segments") > 10
    for number in range(0, 300, 23):
        expected = [seq for seq, numbers in enumerate(sent, 1) if number in numbers]
        assert carrying(trail, number) == expected
    assert verify(trail).ok


@only_sqlite
async def test_stdout_gets_every_token_of_every_turn(site, capsys):
    site.configure(audit={"stdout": True})
    with site.open() as state:
        for count in (100, 101):
            await state.trail.write([turn(state.trail, range(count))])
        stored = list(list_records(state.trail, Filter()))
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [len(line["tokens"]) for line in lines] == [100, 101]
    assert [line | {"mac": ""} for line in lines] == [record | {"mac": ""} for record in stored]


@pytest.mark.parametrize(
    ("sql", "first_broken"),
    [
        ("UPDATE audit_segments SET body = replace(body, 'e_7', 'e_8') WHERE seq = 1", 1),
        ("DELETE FROM audit_segments WHERE seq = 2", 2),
        ("UPDATE audit_segments SET seq = 9 WHERE seq = 3", 3),
        ("UPDATE audit_segments SET start = 1000 - start WHERE seq > 1", 2),
        ("UPDATE audit_segments SET series = 'other'", 1),
    ],
)
def test_tampering_with_shared_tokens_is_found(site, sql, first_broken):
    trail = site.open().trail
    trail.append([turn(trail, range(100 + n)) for n in range(3)])
    change(trail.chain.database, sql)
    assert verify(trail).problems[0] == (
        f"The tokens of record {first_broken} were edited or removed."
    )
    assert len(listed(trail)) == 3


def test_retention_keeps_what_surviving_records_need_and_no_more(site):
    site.configure(audit={"retention": "30d"})
    trail = site.open().trail
    ended = [turn(trail, range(500, 600)) for _ in range(10)]
    append_aged(trail, [*ended, *(turn(trail, range(100 + n)) for n in range(10))], days=30.1)
    young = [turn(trail, range(110 + n)) for n in range(10)]
    append_aged(trail, young, days=29.9)
    trail.summaries.catch_up(10)
    trail.prune()
    assert listed(trail) == [record.tokens for record in young]
    assert carrying(trail, 0) == carrying(trail, 105) == list(range(21, 31))
    assert count_rows(trail.chain.database, "audit_series") == 1
    assert verify(trail).ok


def test_retention_gives_space_back(site, monkeypatch):
    site.configure(audit={"retention": "30d"})
    trail = site.open().trail
    append_aged(trail, [turn(trail, range(n, n + 2000)) for n in range(0, 60_000, 2000)], days=31)
    append_aged(trail, [Record("request", detail="x" * 1000)] * 1500, days=31)
    trail.append([turn(trail, range(50))])
    before = trail.chain.database.size(TABLES)
    trail.prune()
    assert trail.chain.database.size(TABLES) < before / 10
    assert len(site.stored_bytes()) < before / 5
    assert verify(trail).ok


def test_a_series_that_a_failover_lost_is_not_built_on(site):
    trail = site.open().trail
    trail.append([turn(trail, range(100))])
    (end,) = trail.chain.database.rows("SELECT body, mac FROM audit_trail WHERE seq = 2")
    trail.append([turn(trail, range(101))])
    for sql, parameters in [
        ("DELETE FROM audit_segments WHERE seq = 2", ()),
        ("UPDATE audit_series SET length = 100", ()),
        ("DELETE FROM audit_trail WHERE seq = 3", ()),
        ("UPDATE audit_trail SET time = NULL, body = ?, mac = ? WHERE seq = 2", end),
    ]:
        change(trail.chain.database, sql, parameters)
    trail.append([turn(trail, range(102))])
    assert list(map(len, listed(trail))) == [100, 102]
    assert verify(trail).ok


@only_sqlite
@pytest.mark.parametrize("earlier_turns", [0, 1])
def test_a_turn_that_was_not_committed_is_not_built_on(site, earlier_turns):
    trail = site.open().trail
    trail.append([turn(trail, range(100))] * earlier_turns)
    trail.chain.database.rows("PRAGMA max_page_count = 1")  # lasts as long as this connection
    with pytest.raises(StorageError):
        trail.append([turn(trail, range(101)), Record("denial", detail="x" * 100_000)])
    trail.append([turn(trail, range(102))])
    assert listed(trail)[-1] == turn(trail, range(102)).tokens
    assert verify(trail).ok


@only_sqlite
def test_a_series_is_used_for_one_day(site, monkeypatch):
    trail, now = site.open().trail, time.monotonic
    trail.append([turn(trail, range(100))])
    monkeypatch.setattr(time, "monotonic", lambda: now() + DAY + 1)
    trail.append([turn(trail, range(100))])
    assert count_rows(trail.chain.database, "audit_series") == 2

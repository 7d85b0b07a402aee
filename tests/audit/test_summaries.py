"""Queries give the same answers with the blocks' summaries as from the records alone."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from proxy.audit import summaries
from proxy.audit.query import Filter, list_records
from proxy.audit.record import Record
from proxy.audit.report import report
from proxy.audit.verify import verify
from tests.support.storage import append_aged, change, count_rows, only_sqlite

BLOCK = 16


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@pytest.fixture
def trail(site, monkeypatch):
    """Ten days of twenty records each."""
    monkeypatch.setattr(summaries, "BLOCK", BLOCK)
    site.configure(audit={"retention": "156h"})
    trail, rng = site.open().trail, random.Random(0)

    def record():
        team, mode = rng.choice("ab"), rng.choice(["enforce", "observe"])
        fingerprint = trail.fingerprint(team, f"user{rng.randrange(20)}")
        common = {"team": team, "mode": mode, "request_id": f"r{rng.randrange(50)}"}
        if rng.random() < 0.4:
            kind = rng.choice(["restore", "denial", "repair", "unresolved"])
            where = rng.choice([{"destination": "pay.card"}, {"tool": "pay", "code": "x"}, {}])
            return Record(kind, fingerprint=fingerprint, **common, **where)
        return Record(
            "request",
            tokens=[("email:e_001", fingerprint)],
            masked={rng.choice(["email", "card"]): 1},
            action=rng.choice([None, None, "refused"]),
            unread=rng.choice([{}, {"image": 1}]),
            added_ms=rng.random(),
            size=100,
            end_user=trail.fingerprint(team, f"u{rng.randrange(5)}"),
            **common,
        )

    for days in range(10, 0, -1):
        append_aged(trail, [record() for _ in range(20)], days)
    return trail


PERIODS = [{}, {"since": days_ago(5.5)}, {"since": days_ago(8.5), "until": days_ago(2.5)}]
SEARCHES = [{"value": "user3"}, {"value": "user4", "team": "a"}, {"request_id": "r7"}]


def answers(trail):
    return [
        [
            report(trail, Filter(**period)),
            report(trail, Filter(team="a", mode="observe", **period)),
            *(
                list(list_records(trail, Filter(**search, **period), newest_first=backwards))
                for search in (*SEARCHES, {"kind": "denial", "before_seq": 150})
                for backwards in (False, True)
            ),
        ]
        for period in PERIODS
    ]


def answers_from_records(trail):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(summaries, "BLOCK", 2**20)  # no block is full
        patch.setattr(summaries.Summaries, "_load", lambda *_: {})
        return answers(trail)


def test_summaries_change_no_answer_before_or_after_retention(trail):
    assert answers(trail) == answers_from_records(trail)
    assert count_rows(trail.chain.database, "audit_summaries") == 2 * (200 // BLOCK)
    trail.prune()
    assert verify(trail).records == 120
    assert answers(trail) == answers_from_records(trail)


@only_sqlite
def test_with_summaries_a_query_reads_few_records(trail):
    trail.summaries.catch_up(100)
    statements = []
    with trail.chain.database.connection() as connection:
        connection._driver.row_factory = lambda _, row: statements.append(row) or row
    report(trail, Filter())
    found = list(list_records(trail, Filter(value="user3")))
    bodies = [row for row in statements if '{"kind"' in str(row[2:3])]
    assert 0 < len(found) <= len(bodies) < len(found) + 2 * BLOCK


@only_sqlite
@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE audit_summaries SET content = X'' WHERE part = 'index'",
        "UPDATE audit_summaries SET content = replace(content, 'denial', 'repair')",
        "UPDATE audit_summaries SET header = replace(header, 'a', 'c')",
        "UPDATE audit_summaries SET block = block + 100",
        "DELETE FROM audit_summaries WHERE block = 3",
    ],
)
def test_an_edited_summary_hides_nothing(trail, sql):
    expected = answers(trail)
    change(trail.chain.database, sql)
    assert answers(trail) == expected


@only_sqlite
def test_a_record_that_is_away_while_its_block_is_summarised_is_not_hidden(trail):
    database, expected = trail.chain.database, answers_from_records(trail)
    change(database, "UPDATE audit_trail SET body = ' ' || replace(body, 'denial', 'DENIAL')")
    trail.summaries.catch_up(100)
    change(database, "UPDATE audit_trail SET body = ltrim(replace(body, 'DENIAL', 'denial'))")
    assert verify(trail).ok
    assert answers(trail) == expected


@only_sqlite
def test_a_wide_gap_in_the_numbers_is_skipped(trail):
    change(trail.chain.database, "UPDATE audit_trail SET seq = seq + 1e15 WHERE seq > 100")
    trail.summaries.catch_up(100)
    assert sum(team["requests"] for team in report(trail, Filter())["teams"].values()) == len(
        list(list_records(trail, Filter(kind="request")))
    )


@only_sqlite
@pytest.mark.parametrize("mode", ["enforce", "observe"])
def test_each_figure_is_the_number_of_records_that_its_filter_lists(trail, mode):
    def count(kind, **wanted):
        return len(list(list_records(trail, Filter(team="a", mode=mode, kind=kind, **wanted))))

    team = report(trail, Filter())["teams"]["a"]
    sums = team["observed"] if mode == "observe" else team
    assert sums["refused"] == count("request", action="refused") > 0
    assert (sums["repairs"], sums["unresolved"]) == (count("repair"), count("unresolved"))
    for group, kind, field in [
        ("masked", "request", "masked"),
        ("restores", "restore", "destination"),
        ("denials", "denial", "destination"),
        ("denial_codes", "denial", "code"),
    ]:
        assert sums[group] == {name: count(kind, **{field: name}) for name in sums[group]} != {}
    assert sums["end_users"] == sum(count("request", end_user=f"u{n}") > 0 for n in range(5))

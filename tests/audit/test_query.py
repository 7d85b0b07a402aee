import time
from datetime import UTC, datetime, timedelta

import pytest

from proxy.audit import scanning
from proxy.audit.query import Filter, list_records
from proxy.audit.record import Record
from proxy.audit.report import report
from proxy.audit.times import parse_time
from tests.support.storage import change

CARD = "4111 1111 1111 1111"


@pytest.fixture
def trail(site):
    return site.open().trail


def seqs(trail, limit=None, newest_first=False, **wanted):
    found = list_records(trail, Filter(**wanted), limit, newest_first=newest_first)
    return [record["seq"] for record in found]


def test_filters(trail):
    ours, theirs = (trail.fingerprint(team, CARD) for team in ("billing", "support"))
    trail.append(
        [
            Record("request", "billing", "agent", request_id="r1", tokens=[("card:cc_001", ours)]),
            Record(
                "restore",
                "billing",
                request_id="r1",
                token="card:cc_001",
                fingerprint=ours,
                tool="pay",
            ),
            Record(
                "denial",
                "support",
                request_id="r11",
                types=("card",),
                fingerprint=theirs,
                tool='p"%\\',
            ),
            Record("request", "support", masked={"custom:tag": 1}, detail="billing card pay r1"),
        ]
    )
    assert seqs(trail, team="billing") == seqs(trail, request_id="r1") == [1, 2]
    assert seqs(trail, value="4111111111111111") == seqs(trail, type="card") == [1, 2, 3]
    assert seqs(trail, value=CARD, team="support") == seqs(trail, tool='p"%\\') == [3]
    assert seqs(trail, tool="pay") == seqs(trail, kind="restore") == [2]
    assert seqs(trail, type="custom:tag") == [4]
    assert seqs(trail, caller="agent") == [1]
    assert seqs(trail, value="other") == seqs(trail, team="\udc80\x00") == []


def test_long_trails_are_paged_both_ways(trail, monkeypatch):
    monkeypatch.setattr(scanning, "WINDOW", 250)
    trail.append([Record("denial" if n % 300 == 0 else "request") for n in range(1, 701)])
    assert seqs(trail) == list(range(1, 701))
    assert seqs(trail, newest_first=True) == list(range(700, 0, -1))
    assert seqs(trail, kind="denial") == [300, 600]
    assert seqs(trail, 2, newest_first=True, before_seq=500) == [499, 498]


def test_periods_allow_for_clocks_that_disagree(trail, monkeypatch):
    start = datetime(2026, 3, 1, tzinfo=UTC)
    for minutes in (0, 200, 410, 390, 405, 600, 800):
        moment = int(start.timestamp() + 60 * minutes) * 10**9
        monkeypatch.setattr(time, "time_ns", lambda moment=moment: moment)
        trail.append([Record("request", "billing")])
    since, until = start + timedelta(minutes=400), start + timedelta(minutes=600)
    assert seqs(trail, since=since, until=until) == [3, 5]
    assert seqs(trail, until=since) == [1, 2, 4]
    assert seqs(trail, since=start + timedelta(days=1)) == []
    hours = report(trail, Filter(since=since, until=until))["teams"]["billing"]["hours"]
    assert {hour: sums["requests"] for hour, sums in hours.items()} == {"2026-03-01T06:00:00Z": 2}


def test_a_damaged_record_is_listed_as_such(trail):
    trail.append([Record("request"), Record("request")])
    change(trail.chain.database, "UPDATE audit_trail SET body = '{' WHERE seq = 1")
    assert [record["kind"] for record in list_records(trail, Filter())] == ["damaged", "request"]


def test_the_report_keeps_observed_decisions_apart(trail):
    trail.append(
        [
            *(
                Record("request", "a", request_id=str(n), masked={"email": 2}, added_ms=n)
                for n in range(1, 101)
            ),
            Record("restore", "a", destination="display"),
            Record("denial", "a", destination="ticket.summary", code="tool_not_authorized"),
            Record("repair", "a"),
            Record("unresolved", "a"),
            Record("request", "a", mode="observe", masked={"card": 1}),
            Record("denial", "a", mode="observe", code="blocked_by_policy"),
            Record("request", "b"),
        ]
    )
    teams = report(trail, Filter())["teams"]
    del teams["a"]["hours"]
    nothing_sent = {"unread": {}, "upstreams": {}, "models": {}, "attachments": {}}
    nothing_sent |= {"refused": 0, "bytes": 0, "end_users": 0}
    assert teams["a"] == {
        **nothing_sent,
        "requests": 101,
        "masked": {"email": 200},
        "restores": {"display": 1},
        "denials": {"ticket.summary": 1},
        "denial_codes": {"tool_not_authorized": 1},
        "repairs": 1,
        "unresolved": 1,
        "added_ms": {"p50": 50, "p99": 99},
        "observed": {
            **nothing_sent,
            "requests": 1,
            "masked": {"card": 1},
            "restores": {},
            "denials": {"request": 1},
            "denial_codes": {"blocked_by_policy": 1},
            "repairs": 0,
            "unresolved": 0,
        },
    }
    assert teams["b"]["added_ms"] == {"p50": None, "p99": None}


@pytest.mark.parametrize("text", ["2026-03-01", "2026-03-01 00:00", "2026-03-01t01:00+01:00"])
def test_times_are_utc_unless_they_say_otherwise(text):
    assert parse_time(text) == datetime(2026, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize("text", ["48h", "2D", " 2 days"])
def test_ages_count_back_from_now(text):
    assert round((datetime.now(UTC) - parse_time(text)) / timedelta(hours=1)) == 48


@pytest.mark.parametrize("text", ["", "5ms", "yesterday", "99999999999d", "01/03/2026"])
def test_other_times_are_refused(text):
    with pytest.raises(ValueError, match="expected an age"):
        parse_time(text)

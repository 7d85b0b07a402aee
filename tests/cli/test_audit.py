import csv
import io
import json

import pytest
from typer.testing import CliRunner

from proxy.audit.record import Record
from proxy.cli.audit import app
from proxy.errors import RefusalError, SetupError
from tests.support.storage import change, only_sqlite


def run(*arguments, **options):
    return CliRunner().invoke(app, arguments, **options)


@pytest.fixture
def trail(site):
    trail = site.open().trail
    card = {"token": "card:cc_001", "fingerprint": trail.fingerprint("billing", "4111111111111111")}
    trail.append(
        [
            Record("request", "billing", masked={"card": 1}, added_ms=1.5),
            Record("restore", "billing", destination="open_dispute.card", action="full", **card),
            Record("denial", "billing", destination="[red]\x1b[2J\n.x", code="invalid_token"),
            Record("request", "support", mode="observe", masked={"email": 3}),
        ]
    )
    return trail


def test_list_says_where_a_value_went(trail):
    lines = run("list", "--value", "-", input="\ufeff4111 1111 1111 1111\r\n").stdout.splitlines()
    assert len(lines) == 2
    assert lines[1].endswith("card:cc_001 -> open_dispute.card full")


@only_sqlite
def test_list_gives_the_newest_as_json_lines(trail):
    output = run("list", "--json", "--since", "1h", "--type", "CARD", "--limit", "1").stdout
    assert [json.loads(line)["seq"] for line in output.splitlines()] == [2]
    assert "newest 1" in run("list", "--limit", "1").stderr
    assert run("list", "--until", "1h").stdout == "No records match.\n"


@pytest.mark.parametrize("option", ["--since=soon", "--kind=deny", "--type=cards"])
def test_a_misspelt_filter_is_an_error_and_not_an_empty_list(option):
    result = run("list", option)
    assert result.exit_code == 2
    assert f"Invalid value for '{option.partition('=')[0]}'" in result.stderr


@only_sqlite
def test_columns_line_up(trail):
    trail.append([Record("request", "a-team-with-a-long-name", "id_" + "0" * 24, route="GET /v1")])
    heading, *_, last = run("list").stdout.splitlines()
    assert last.index("GET /v1") == heading.index("WHAT")


@only_sqlite
@pytest.mark.parametrize("command", ["list", "report"])
def test_names_stay_text(trail, command):
    assert r"[red]\x1b[2J\n.x" in run(command).stdout


@only_sqlite
def test_report_shows_what_enforcing_would_do(trail):
    output = " ".join(run("report", "--team", "support").stdout.split())
    assert "Enforcing would have: Masked email=3" in output
    sums = json.loads(run("report", "--json").stdout)["teams"]["billing"]
    assert sums["restores"] == {"open_dispute.card": 1}


def test_verify_sets_the_exit_code(trail):
    assert "intact: 4 records" in run("verify").stdout
    change(trail.chain.database, "DELETE FROM audit_trail WHERE seq = 2")
    result = run("verify", "--json")
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (1, False)


@pytest.mark.parametrize("command", ["list", "report", "verify"])
def test_reading_creates_nothing(site, command):
    error = run(command).exception
    assert isinstance(error, SetupError)
    assert "Nothing is stored" in str(error)
    assert not site.data_dir.exists()


@only_sqlite
def test_report_says_what_left(trail):
    sent = {"upstream": "main", "model": "gpt-4o", "size": 2500, "end_user": "ab"}
    media = {"attachments": {"image": [1000, 500]}, "unread": {"image": 2}}
    trail.append([Record("request", "sales", **sent, **media)] * 2)
    assert " ".join(run("report", "--team", "sales").stdout.split()).startswith(
        "sales: 2 requests Sent to main=2; 5,000 bytes Models gpt-4o=2 End users 1"
        " Attachments image=4 (3,000 bytes) Sent unread image=4"
    )


@only_sqlite
def test_csv_keeps_text_as_text(trail):
    models = [
        "=cmd|'/c calc'!A1",
        " +1",
        "-2",
        "@SUM(A1)",
        "\t=1",
        "\r=1",
        "x;=1",
        "1234e56",
        'a,"b',
    ]
    trail.append([Record("request", "x", model=m, attachments={"image": [7, 8]}) for m in models])
    trail.append([Record("request", "x", size=12)] * 100)
    rows = list(csv.DictReader(io.StringIO(run("list", "--csv", "--team", "x").stdout)))
    assert [row["model"] for row in rows[: len(models)]] == [
        *("'=cmd|'/c calc'!A1", "' +1", "'-2", "'@SUM(A1)", r"\t=1", r"\r=1", "x;'=1"),
        *("'1234e56", 'a,"b'),
    ]
    assert (len(rows), rows[0]["attachments"], rows[-1]["size"]) == (109, "image=7+8", "12")


@only_sqlite
def test_list_takes_a_mode(trail):
    assert [json.loads(run("list", "--json", "--mode", "Observe").stdout)["team"]] == ["support"]


def test_list_names_each_type_of_a_token_and_a_request_that_was_turned_away(trail):
    trail.append([Record("denial", "a", token="person:p_001", types=("card", "person"))])
    assert "person:p_001 (also card)" in run("list", "--team", "a").stdout
    trail.turned_away.add("req_9", "a", "other", RefusalError("rate_limited", "Too many."))
    trail.turned_away.store()
    result = run("list", "--request-id", "req_9", "--json")
    assert (result.stdout, "with 429 rate_limited: Too many." in result.stderr) == ("", True)


def test_report_counts_the_requests_that_name_no_upstream(trail):
    sent, refused = (
        Record("request", "a", upstream="main"),
        Record("request", "a", action="refused"),
    )
    trail.append([sent, refused, Record("request", "a")])
    assert "No upstream 1 request," in run("report", "--team", "a").stdout

"""A privacy officer's jobs, on what a running proxy stored."""

import json

import pytest
from typer.testing import CliRunner

from proxy.audit.record import Record
from proxy.cli.main import app
from proxy.vault.types import ScopeId
from tests.support import chat
from tests.support.proxies import keyed_teams
from tests.support.storage import entry, only_sqlite

POLICY = {
    "detect": {"names": "off"},
    "fields": {"name": "person", "notes": "text"},
    "corpora": ["kb"],
    "review": {"samples": 50},
}
SESSION, CORPUS = {"x-coatcheck-session": "s"}, {"x-coatcheck-corpus": "kb"}
HERS = ["Odile Marchetti", "Odíle Marchétti", "Odile T. Marchetti", "MARCHETTI, Odile"]
WHO = ["--value", "odile marchetti", "--value", "(415) 555-0132"]


def run(*arguments, **options):
    return CliRunner().invoke(app, ["subject", *arguments], **options)


@pytest.fixture
def proxy(serve, database_url, monkeypatch):
    proxy = serve(POLICY, vault=database_url, teams=keyed_teams("sales", "support"))
    monkeypatch.setenv("COATCHECK_CONFIG", str(proxy.config_path))
    return proxy


def send(proxy, record, team="sales", headers=SESSION):
    reply = proxy.post(json.dumps(record, ensure_ascii=False), key=f"{team}-key", headers=headers)
    return reply.headers["x-coatcheck-request-id"]


def restored(proxy, token, team="sales", headers=SESSION):
    body = {"text": token, "for": "display"}
    return proxy.post(body, "/coatcheck/v1/restore", f"{team}-key", headers).json()["text"]


def test_export_has_every_spelling_and_request_of_every_team(proxy, provider):
    ids = [send(proxy, {"name": name}) for name in HERS[:3]]
    ids.append(send(proxy, {"name": HERS[3]}, "support", CORPUS))
    ids.append(send(proxy, {"notes": "Odile Marchetti owes Tom"}, "support", CORPUS))
    for other in ("Odile Brandt", "O. Marchetti", "Marchetti"):
        send(proxy, {"name": other}, headers={"x-coatcheck-session": other[-4:]})
    provider.answer = lambda got: chat.reply(got, calls=[chat.call("dial", {"to": got.tokens[0]})])
    many = " ".join(f"user{n}@oakfield.example" for n in range(40))
    ids.append(send(proxy, {"phone": "+1 415 555 0132", "others": many}, headers={}))

    exported = json.loads(run("export", *WHO).stdout)

    stored = {each["spelling"]: each["places"] for each in exported["stored"]}
    assert set(stored) == {*HERS, "+1 415 555 0132", None}
    assert {"team": "support", "kind": "corpus", "count": 1} in stored[HERS[3]]
    assert [request["id"] for request in exported["requests"]] == ids
    assert exported["requests"][-1] | {"time": ""} == {
        "id": ids[-1],
        "time": "",
        "team": "sales",
        "provider": "main",
        "host": "127.0.0.1",
        "model": "m",
        "sent": True,
        "masked": True,
        "types": ["phone"],
        "tools": ["dial"],
    }
    assert "Tom" not in json.dumps(exported)
    assert exported["caveats"] == []
    of_one_team = json.loads(run("export", *WHO, "--team", "support").stdout)
    assert [request["id"] for request in of_one_team["requests"]] == ids[3:5]


@only_sqlite
def test_find_lists_doubtful_matches_apart_and_each_command_is_audited(proxy):
    sure, doubtful = (send(proxy, {"name": name}) for name in (HERS[1], "O. Marchetti"))

    before, _, after = run(
        "find", "--value", "-", input="\ufeffOdile Marchetti\r\n\r\n"
    ).stdout.partition("Doubtful")

    assert HERS[1] in before and sure in before and "sales: 1 session" in before
    assert "O. Marchetti" in after and doubtful in after and doubtful not in before
    run("export", *WHO[:2], "--team", "sales")
    run("erase", *WHO[:2], "--team", "sales", "--yes")
    audited = [
        (r["kind"], r["action"], r["team"]) for r in proxy.records() if r.get("caller") == "cli"
    ]
    assert audited == [
        *(("subject", "find", team) for team in ("sales", "support")),
        ("subject", "export", "sales"),
        ("erase", "subject", "sales"),
    ]
    assert "marchetti" not in json.dumps(proxy.records()).lower()


@pytest.mark.parametrize(
    ("flags", "answers", "left"),
    [
        (["--yes"], "", ["O. Marchetti", "Odile Brandt"]),
        ([], "y\ny\n", ["Odile Brandt"]),
        ([], "y\nn\n", [*HERS, "O. Marchetti", "Odile Brandt"]),
    ],
)
def test_erase_takes_a_doubtful_spelling_only_when_picked(proxy, provider, flags, answers, left):
    tokens = {}
    for name in (*HERS, "O. Marchetti", "Odile Brandt"):
        send(proxy, {"name": name}, headers=CORPUS)
        tokens[name] = provider.last.tokens[0]

    result = run("erase", *WHO, *flags, input=answers)

    assert all(name in result.stdout for name in HERS)
    assert [n for n, token in tokens.items() if restored(proxy, token, headers=CORPUS) == n] == left
    samples = proxy.state.vault.commonest_samples("sales")
    assert {sample.value for _, sample in samples} == set(left)


def test_an_observed_request_is_exported_as_unmasked_and_a_blocked_one_as_not_sent(
    serve, monkeypatch
):
    blocking = {**POLICY, "types": {"person": {"model": "block"}}}
    for mode in ("enforce", "observe"):
        proxy = serve({**blocking, "mode": mode}, teams=keyed_teams("sales"))
        send(proxy, {"name": HERS[1]})
    monkeypatch.setenv("COATCHECK_CONFIG", str(proxy.config_path))
    blocked, observed = json.loads(run("export", *WHO).stdout)["requests"]
    assert (blocked["sent"], observed["sent"], observed["masked"]) == (False, True, False)


@only_sqlite
def test_a_record_without_forms_matches_by_spelling_and_that_is_said(site):
    state = site.open()
    state.vault.intern(ScopeId("default", "corpus", "kb"), [entry(HERS[1], type_="person")])
    for number, name in enumerate([*HERS, "Odïle Marchetti"]):
        tokens = [("person:p_001", state.trail.fingerprint("default", name))]
        old = Record(
            "request", "default", request_id=str(number), masked={"person": 1}, tokens=tokens
        )
        state.trail.append([old])

    exported = json.loads(run("export", *WHO).stdout)

    assert [request["id"] for request in exported["requests"]] == ["0", "1", "2", "3"]
    assert "earlier release recorded: 5" in exported["caveats"][0]
    assert exported["caveats"][0] in run("find", *WHO).stdout


@only_sqlite
def test_a_misspelt_team_is_not_taken_for_no_match(site):
    site.open()
    assert "Its teams: default" in str(run("find", *WHO, "--team", "defualt").exception)

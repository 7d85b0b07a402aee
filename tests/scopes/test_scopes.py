"""Sessions, corpora and the native API, on both databases."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from proxy.cli.main import app
from tests.support import chat
from tests.support.provider import TOKEN
from tests.support.proxies import CARD, EMAIL, OTHER_EMAIL, PASSWORD, keyed_teams
from tests.support.storage import change

SESSION = {"x-coatcheck-session": "chat-1"}
CORPUS = {"x-coatcheck-corpus": "kb-main"}


@pytest.fixture
def start(serve, database_url, monkeypatch):
    """Each call starts one more replica."""
    monkeypatch.setenv("COATCHECK_KEY", "k" * 32)

    def start(**policy):
        teams = keyed_teams("a", "b")
        return serve({"corpora": ["kb-*"], **policy}, vault=database_url, teams=teams)

    return start


@pytest.fixture
def say(provider):
    """What the provider saw of a text, and what the client got of the provider's answer."""

    def say(proxy, text, headers=None, answer=None, key="a-key"):
        provider.answer = chat.echo if answer is None else lambda got: chat.reply(got, answer)
        reply = proxy.post(text, key=key, headers=headers)
        assert reply.status_code == 200, reply.text
        return provider.last.json["messages"][-1]["content"], reply.json()["choices"][0]["message"][
            "content"
        ]

    return say


def native(proxy, route, body, headers=None):
    return proxy.post(body, f"/coatcheck/v1/{route}", "a-key", headers)


def test_two_replicas_serve_alternate_turns_of_a_session(start, say):
    one, two = start(), start()

    mail, _ = say(one, EMAIL, SESSION)
    secret, restored = say(two, f"DB_PASSWORD={PASSWORD} {OTHER_EMAIL}", SESSION, answer=mail)
    seen, echoed = say(one, f"{OTHER_EMAIL} forgot {PASSWORD}, says {EMAIL}", SESSION)

    password, other = TOKEN.findall(secret)
    assert restored == EMAIL and ":e_002:" in other
    assert seen == f"{other} forgot {password}, says {mail}"
    assert echoed == f"{OTHER_EMAIL} forgot {PASSWORD}, says {EMAIL}"


def test_a_replica_notices_that_a_failover_lost_its_last_commit(start, say):
    one, two = start(), start()
    say(one, OTHER_EMAIL, SESSION)
    say(one, EMAIL, SESSION)
    change(one.state.vault.database, "DELETE FROM vault_entries WHERE slot > ?", [(1).to_bytes(8)])
    change(one.state.vault.database, "UPDATE vault_scopes SET length = 1")

    secret, _ = say(two, f"DB_PASSWORD={PASSWORD}", SESSION)
    seen, echoed = say(one, f"I forgot {PASSWORD}", SESSION)

    assert seen == f"I forgot {TOKEN.findall(secret)[0]}"
    assert echoed == f"I forgot {PASSWORD}"


def test_a_session_resolves_only_its_own_exact_tokens(start, say):
    proxy = start()
    token, _ = say(proxy, EMAIL, SESSION)

    assert say(proxy, "hi", SESSION, answer="{{email:e_001}} e_001")[1] == "{{email:e_001}} e_001"
    assert say(proxy, token, SESSION, answer="{{email:e_001}}")[1] == EMAIL
    assert say(proxy, token, {"x-coatcheck-session": "chat-2"})[1] == token
    assert say(proxy, token, SESSION, key="b-key")[1] == token
    assert say(proxy, token)[1] == token


def test_parallel_requests_never_give_two_values_one_id(start, provider):
    replicas = [start(), start()]

    def send(n):
        text = f"user{n}@larkfield.example {EMAIL}"
        return (
            replicas[n % 2]
            .post(text, key="a-key", headers=SESSION)
            .json()["choices"][0]["message"]["content"]
            == text
        )

    with ThreadPoolExecutor(12) as pool:
        assert all(pool.map(send, range(40)))

    tokens = {token for got in provider.received for token in got.tokens}
    assert len(tokens) == len({token.split(":")[1] for token in tokens}) == 41


def test_a_keys_session_expires_when_idle(start, say):
    proxy = start(tokens={"scope": "key", "ttl": "1s"})
    token, _ = say(proxy, EMAIL)

    assert say(proxy, "hi", answer=token)[1] == EMAIL
    time.sleep(1.5)
    assert say(proxy, "hi", answer=token)[1] == token


def test_a_redacted_value_stays_hidden_for_the_session(start, say):
    proxy = start(types={"secret": {"model": "redact"}})
    say(proxy, f"DB_PASSWORD={PASSWORD}", SESSION)

    assert say(proxy, f"try {PASSWORD}", SESSION)[0] == "try [SECRET]"


def test_a_short_token_resolves_only_if_the_request_showed_it(start, say):
    proxy = start(tokens={"style": "short", "scope": "key"})
    for headers in (SESSION, None):
        assert say(proxy, EMAIL, headers) == ("EMAIL_1", EMAIL)

    assert say(proxy, "hi", SESSION, answer="EMAIL_1")[1] == "EMAIL_1"
    assert say(proxy, "EMAIL_1", SESSION)[1] == EMAIL
    assert say(proxy, "EMAIL_1")[1] == "EMAIL_1"
    assert proxy.post("hi", key="a-key", headers=CORPUS).status_code == 400


def test_a_corpus_agrees_across_calls_and_resolves_only_what_was_shown(start, say):
    one, two = start(), start()
    secret = TOKEN.search(say(one, f"DB_PASSWORD={PASSWORD}", CORPUS)[0])[0]
    token, _ = say(one, EMAIL, CORPUS)

    assert say(two, f"{OTHER_EMAIL} {EMAIL}", CORPUS | SESSION)[0].endswith(token)
    assert say(two, token, CORPUS)[1] == EMAIL
    assert say(two, "hi", CORPUS, answer=token)[1] == token
    assert say(two, f"{secret} is {PASSWORD}", CORPUS)[0] == f"{secret} is {secret}"
    assert say(two, token, CORPUS, key="b-key")[1] == token
    for other in (
        say(two, EMAIL, CORPUS, key="b-key"),
        say(two, EMAIL, {"x-coatcheck-corpus": "kb-2"}),
    ):
        assert not set(other[0].split(":")[1:]) & set(token.split(":"))


@pytest.mark.parametrize(
    ("headers", "what"),
    [
        (SESSION, ["--session", "chat-1"]),
        (SESSION, ["--value", EMAIL]),
        (CORPUS, ["--corpus", "kb-main"]),
    ],
)
def test_erasure_reaches_a_running_worker(start, say, headers, what):
    proxy = start()
    token, _ = say(proxy, EMAIL, headers)

    result = CliRunner().invoke(
        app, ["erase", "--team", "a", *what, "--yes", "--config", str(proxy.config_path)]
    )

    assert result.exit_code == 0
    assert say(proxy, token, headers)[1] == token


def test_erasing_a_value_removes_its_encoded_spelling_too(start, say):
    proxy = start()
    token = TOKEN.search(say(proxy, "to=" + EMAIL.replace("@", "%40"), SESSION)[0])[0]
    command = ["erase", "--team", "a", "--value", EMAIL, "--yes"]

    CliRunner().invoke(app, [*command, "--config", str(proxy.config_path)])

    assert say(proxy, token, SESSION)[1] == token


def test_tokenize_and_restore_without_a_model(start, provider):
    proxy = start(
        types={"card": {"display": "partial"}}, tools={"pay": {"arguments": {"card": ["card"]}}}
    )
    record = {"card": CARD, "to": [EMAIL], "n": 1}

    tokenised = native(proxy, "tokenize", {"json": record}).json()
    session = {"x-coatcheck-session": tokenised["session"]}
    card = {"card": tokenised["json"]["card"]}

    assert len(TOKEN.findall(json.dumps(tokenised))) == 2
    assert native(proxy, "restore", {**tokenised, "for": "display"}).json()["json"] == {
        **record,
        "card": "**** 5676",
    }
    assert native(proxy, "restore", {"json": card, "for": "tool:pay"}, session).json()["json"] == {
        "card": CARD
    }
    assert (
        native(proxy, "restore", {"text": card["card"], "for": "tool:log"}, session).status_code
        == 403
    )
    assert (
        native(proxy, "restore", {"json": card, "for": "display"}).headers["x-coatcheck-unresolved"]
        == "card:cc_001"
    )
    assert [r["destination"] for r in proxy.records("restore")] == [
        "display",
        "display",
        "pay.card",
    ]
    assert provider.received == []


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("tokenize", {}),
        ("tokenize", {"text": 1}),
        ("tokenize", {"text": "", "json": 1}),
        ("restore", {"text": ""}),
    ],
)
def test_a_malformed_native_request_is_refused(serve, route, body):
    assert native(serve(), route, body).json()["error"]["code"] == "invalid_request"

"""Teams, their policies, and the audit trail of what they did."""

import json
import sqlite3
from contextlib import closing

import openai
import pytest

from proxy.errors import StorageError
from tests.support import chat
from tests.support.proxies import (
    CARD,
    EMAIL,
    NAME,
    OTHER_EMAIL,
    PASSWORD,
    digest,
    eventually,
    keyed_teams,
)

RECORD = json.dumps(
    {"name": NAME, "email": EMAIL, "card_number": CARD, "party": {"tax_id": "K-5521"}}
)


def summary(records, *fields):
    return [tuple(record.get(field) for field in fields) for record in records]


def test_the_billing_story(serve, provider, stream):
    proxy = serve("billing", teams=keyed_teams("billing"))
    client = proxy.client("billing-key")
    vendors = {"open_dispute": [], "file_helpdesk_ticket": []}
    messages = [
        chat.user("Dispute this customer's last charge."),
        {"role": "assistant", "tool_calls": [chat.call("read_customer", {})]},
        {"role": "tool", "tool_call_id": "call_1", "content": RECORD},
    ]

    def act(tool, argument, type_name):
        provider.answer = lambda got: chat.reply(
            got, calls=[chat.call(tool, {argument: got.token(type_name)})]
        )
        for call in chat.ask(client, messages, stream=stream).tool_calls:
            vendors[call.function.name].append(json.loads(call.function.arguments))
            messages.append(
                {"role": "assistant", "tool_calls": [chat.call(tool, call.function.arguments)]}
            )
            messages.append({"role": "tool", "tool_call_id": "call_1", "content": "done"})

    act("open_dispute", "card", "card")
    with pytest.raises(openai.APIError) as refusal:
        act("file_helpdesk_ticket", "summary", "card")
    act("file_helpdesk_ticket", "from", "email")
    provider.answer = lambda got: chat.reply(got, f"Disputed on {got.token('card')}.")
    answer = chat.ask(client, messages, stream=stream)

    assert vendors == {"open_dispute": [{"card": CARD}], "file_helpdesk_ticket": [{"from": EMAIL}]}
    assert refusal.value.code == "tool_not_authorized" and "billing.yaml:" in refusal.value.message
    assert answer.content == "Disputed on **** 5676."
    assert not [
        v for got in provider.received for v in (CARD, NAME, EMAIL, "K-5521") if v in got.text
    ]
    assert {got.headers["authorization"] for got in provider.received} == {"Bearer provider-key"}
    of_card = [record for record in proxy.records() if record.get("token") == "card:cc_001"]
    assert summary(of_card, "kind", "destination", "action", "team", "caller") == [
        ("restore", "open_dispute.card", "full", "billing", "app"),
        ("denial", "file_helpdesk_ticket.summary", "block", "billing", "app"),
        ("restore", "display", "partial", "billing", "app"),
    ]
    assert len(proxy.records("request")) == 4
    assert {record["policy"] for record in proxy.records()} == {
        proxy.runtime.policies.get("billing").digest
    }


def test_a_coding_agent_writes_a_secret_back_but_cannot_run_it(serve, provider):
    client, file = serve("coding").client(), json.dumps({"port": 8080, "db_password": PASSWORD})

    def ask(tool, argument):
        def answer(got):
            edited = got.json["messages"][-1]["content"].replace("8080", "9090")
            return chat.reply(got, calls=[chat.call(tool, {argument: edited})])

        provider.answer = answer
        return json.loads(chat.ask(client, file).tool_calls[0].function.arguments)

    assert ask("write_file", "content") == {"content": file.replace("8080", "9090")}
    for tool, argument in (("Bash", "command"), ("fetch_url", "body")):
        with pytest.raises(openai.PermissionDeniedError):
            ask(tool, argument)


def test_a_key_picks_the_team(serve, provider):
    teams = {**keyed_teams("a", "b"), "default": {}, "c": {"keys": {"app": digest("cck_c")}}}
    proxy = serve(teams=teams)

    def status(key, prefix=""):
        return proxy.post("hi", f"{prefix}/v1/chat/completions", key).status_code

    assert [status("a-key"), status("b-key", "/teams/b"), status("own", "/teams/default")] == [
        200
    ] * 3
    assert [status("typo"), status("a-key", "/teams/b"), status("x", "/teams/none")] == [401] * 3
    assert summary(proxy.records("request"), "team") == [("a",), ("b",), ("default",)]
    assert provider.last.headers["authorization"] == "Bearer own"
    assert status("cck_c") == 200 and "authorization" not in provider.last.headers


def test_one_teams_token_is_nothing_to_another(serve, provider):
    proxy = serve(teams=keyed_teams("a", "b"))
    proxy.post(EMAIL, key="a-key")
    (theirs,) = provider.last.tokens
    provider.answer = lambda got: chat.reply(got, f"{got.tokens[0]} {theirs}")

    reply = proxy.post(OTHER_EMAIL, key="b-key")

    assert reply.json()["choices"][0]["message"]["content"] == f"{OTHER_EMAIL} {theirs}"
    assert reply.headers["x-coatcheck-unresolved"] == "email:e_001"


def test_an_old_token_is_never_restored_to_another_value(serve, provider):
    client = serve().client()
    chat.ask(client, f"Contact {EMAIL}")
    (old,) = provider.last.tokens
    provider.answer = lambda got: chat.reply(got, old)

    assert (
        chat.ask(client, [{"role": "system", "content": OTHER_EMAIL}, chat.user(EMAIL)]).content
        == old
    )


def test_a_blocked_type_stops_the_request(serve, provider):
    proxy = serve({"types": {"card": {"model": "block"}}})
    replayed = {"role": "assistant", "tool_calls": [chat.call("f", {"n": int(CARD)})]}

    reply = proxy.post({"messages": [replayed]})

    assert (reply.status_code, reply.json()["error"]["code"]) == (403, "blocked_by_policy")
    assert "own.yaml:4" in reply.text and CARD not in reply.text and provider.received == []
    (denial,) = proxy.records("denial")
    assert denial["fingerprint"] == proxy.state.trail.fingerprint("default", CARD)


def test_a_header_adds_types_for_one_request(serve, provider):
    proxy, text = serve(), "Project Blåvinge, order ZX-12"
    types = json.dumps({"project": {"terms": ["blåvinge"]}, "order": {"pattern": r"ZX-\d+"}})

    reply = proxy.post(text, headers={"x-coatcheck-types": types})
    proxy.post(text)

    assert reply.headers["x-coatcheck-masked"] == "custom:order=1, custom:project=1"
    assert reply.json()["choices"][0]["message"]["content"] == text
    assert "ZX-12" in provider.last.text
    assert b"custom:order" not in proxy.runtime.metrics.render()


def test_observe_mode_changes_nothing_and_records_what_it_would_do(serve, provider, stream):
    proxy = serve({"extends": "billing", "mode": "observe", "types": {"ssn": {"model": "block"}}})
    provider.answer = lambda got: chat.reply(
        got, calls=[chat.call("file_helpdesk_ticket", {"a": CARD})]
    )
    odd_spacing = json.dumps({"messages": [chat.user(RECORD)], "stream": stream}, indent=1).encode()

    reply = proxy.post(odd_spacing, headers={"x-coatcheck-session": "s"})
    assert provider.last.raw == odd_spacing
    message = chat.ask(proxy.client(), "SSN 123-45-6789", stream=stream)
    provider.answer = lambda got: {}
    others = [proxy.post(b"{broken"), proxy.post(b"{}", "/v1/new_route")]
    others.append(proxy.post("Hello", headers={"x-coatcheck-types": "{"}))

    assert (
        reply.headers["x-coatcheck-mode"] == "observe"
        and CARD in message.tool_calls[0].function.arguments
    )
    assert [other.status_code for other in others] == [200, 200, 200]
    assert summary(proxy.records("request"), "mode", "code") == [
        ("observe", code)
        for code in (
            None,
            "blocked_by_policy",
            "invalid_request",
            "unknown_route",
            "invalid_request",
        )
    ]
    assert summary(proxy.records("denial"), "code", "destination")[0] == (
        "tool_not_authorized",
        "file_helpdesk_ticket.?",
    )
    assert stored_entries(proxy) == 0


def stored_entries(proxy):
    with closing(sqlite3.connect(proxy.runtime.config.data_dir / "vault.db")) as database:
        return database.execute("SELECT count(*) FROM vault_entries").fetchone()[0]


def test_chat_in_request_scope_stores_no_value(serve):
    proxy = serve()

    proxy.post(EMAIL)
    assert stored_entries(proxy) == 0
    proxy.post(EMAIL, headers={"x-coatcheck-session": "s"})
    assert stored_entries(proxy) == 1


def test_an_edit_loads_and_a_broken_one_keeps_the_last_good_policy(serve, provider):
    proxy = serve({"allow": ["x@y.example"]})
    file = proxy.config_path.parent / "policies" / "own.yaml"

    for text, loads in (("types: {email: {model: redact}}", 2), ("typs: {}", 3)):
        file.write_text(f"extends: default\n{text}\n")
        eventually(lambda loads=loads: len(proxy.records("policy_load")) == loads)
        proxy.post(EMAIL)

        assert provider.last.json["messages"] == [chat.user("[EMAIL]")]
    rejected = proxy.records("policy_load")[-1]
    assert rejected["action"] == "rejected" and "own.yaml:2" in rejected["detail"]


def test_without_its_record_nothing_leaves_and_nothing_is_restored(
    serve, provider, stream, monkeypatch
):
    proxy = serve()

    def disk_full(_bodies):
        raise StorageError("The disk is full.")

    def fail_from_now_on(received):
        monkeypatch.setattr(proxy.state.trail.chain, "append", disk_full)
        return chat.echo(received)

    provider.answer = fail_from_now_on
    request = {"messages": [chat.user(EMAIL)], "stream": stream}
    during, before = proxy.post(request), proxy.post(request)
    monkeypatch.undo()
    provider.answer = chat.echo

    assert "storage_unavailable" in during.text and EMAIL not in during.text
    assert (before.status_code, len(provider.received)) == (503, 1)
    assert EMAIL in proxy.post(request).text

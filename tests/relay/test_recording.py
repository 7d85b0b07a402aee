"""What the trail says of a request, and what it must not say."""

import base64
import json

import pytest

from proxy.audit.query import Filter, list_records
from proxy.audit.report import report
from proxy.policy.loading import load_policy
from proxy.relay.request_facts import DeclaredKeys
from tests.support import chat
from tests.support.proxies import CARD, EMAIL, NAME

PICTURE = b"\x89PNG" + bytes(996)
IMAGE = {
    "type": "image_url",
    "image_url": {"url": f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}"},
}
SCHEMA = {
    "type": "object",
    "properties": {"payers": {"additionalProperties": {"properties": {"contact": {}}}}},
}
SPLIT_BILL = {"name": "split_bill", "parameters": SCHEMA}


def request(content, **fields):
    return {"model": "m", "messages": [chat.user(content)], **fields}


def sums(proxy):
    return report(proxy.state.trail, Filter())["teams"]["default"]


@pytest.mark.parametrize(
    ("value", "kind", "last_key"),
    [(EMAIL, "restore", "contact"), (CARD, "denial", "contact"), (CARD, "denial", "?")],
)
def test_a_key_that_nobody_declared_is_not_recorded(serve, provider, stream, value, kind, last_key):
    def answer(received):
        arguments = {"payers": {"Brennwald": {last_key: received.tokens[0]}}}
        return chat.reply(received, calls=[chat.call("split_bill", arguments)])

    provider.answer, proxy = answer, serve()
    tools = [{"type": "function", "function": SPLIT_BILL}]
    proxy.post(request(value, tools=tools, stream=stream))

    (record,) = proxy.records(kind)
    assert record["destination"] == f"split_bill.payers.?.{last_key}"
    assert "Brennwald" not in json.dumps(proxy.records())
    assert ("arguments: {payers: [card]}" in record.get("detail", "")) == (kind == "denial")


@pytest.mark.parametrize(
    "body",
    [
        {"functions": [SPLIT_BILL]},
        {"tools": [{"name": "split_bill", "input_schema": SCHEMA}]},
        {"tools": [{"type": "namespace", "name": "bills", "tools": [SPLIT_BILL]}]},
        {"tools": [{"functionDeclarations": [SPLIT_BILL]}]},
        {"toolConfig": {"tools": [{"toolSpec": {"name": "split_bill", "inputSchema": SCHEMA}}]}},
    ],
)
def test_each_api_declares_keys_for_one_tool_only(body):
    declared = DeclaredKeys(load_policy("billing"), body)
    assert declared.only_declared("split_bill", "payers.Holt.contact") == "payers.?.contact"
    assert declared.only_declared("other", "payers") == "?"
    assert [declared.only_declared(tool, "input") for tool in ("split_bill", "exec")] == [
        "?",
        "input",
    ]


@pytest.mark.parametrize("mode", ["enforce", "observe"])
@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("/v1/users/brennwald", "/v1/…"),
        ("/brennwald/v1/chat/completions", "/…"),
        ("/v1/audio/speech", "/v1/audio/speech"),
        ("/v1/ledgers/brennwald/close", "/v1/ledgers/…"),
    ],
)
def test_only_known_parts_of_a_route_are_recorded(serve, mode, path, route):
    proxy = serve({"mode": mode, "pass_routes": ["POST /v1/ledgers/*"], "detect": {"names": "off"}})
    reply = proxy.post("hello", path)
    assert [record["route"] for record in proxy.records("request")] == [f"POST {route}"]
    assert "brennwald" not in json.dumps(proxy.records()) + reply.text


def test_media_that_leaves_unread_is_recorded_and_summed(serve):
    proxy = serve({"attachments": "allow"})
    linked = {"type": "file", "file": {"file_id": "file-1"}}
    for _ in range(2):
        proxy.post(request([IMAGE, IMAGE, linked]))

    record = proxy.records("request")[0]
    assert record["unread"] == {"image": 2, "file": 1}
    assert record["attachments"] == {"image": [1000, 1000], "file": [0]}
    assert sums(proxy)["unread"] == {"image": 4, "file": 2}
    assert sums(proxy)["attachments"]["image"] == {"count": 4, "bytes": 4000}


def test_an_observed_request_that_would_be_refused_has_its_findings(serve, provider):
    proxy = serve({"mode": "observe", "attachments": "block"})
    proxy.post(request([{"type": "text", "text": f"Dear {NAME},"}, IMAGE]))

    assert NAME in provider.last.text
    (record,) = list_records(proxy.state.trail, Filter(value=NAME))
    assert (record["action"], record["code"]) == ("refused", "not_inspectable")
    assert "attachments" in record["detail"]
    assert sums(proxy)["observed"]["unread"] == {"image": 1}


def test_a_record_says_what_went_where_and_for_whom(serve):
    proxy = serve({"attachments": "block"})
    body = json.dumps(request("Dear Claude Dupont,", model="claude-opus-4-1", user=EMAIL)).encode()
    proxy.post(body)
    proxy.post(request("Hi", metadata={"user_id": EMAIL}, max_tokens=1), "/v1/messages")
    proxy.post(request([IMAGE], user="another"))  # refused, so none of it left

    first, second, _ = proxy.records("request")
    assert (first["upstream"], first["host"]) == ("main", "127.0.0.1")
    assert (first["model"], first["size"]) == ("claude-opus-4-1", len(body))
    assert (first["policy_name"], first["mode"]) == ("own", "enforce")
    assert list(list_records(proxy.state.trail, Filter(end_user=EMAIL))) == [first, second]
    team = sums(proxy)
    assert (team["upstreams"], team["end_users"], team["refused"]) == ({"main": 2}, 1, 1)
    assert team["models"] == {"claude-opus-4-1": 1, "m": 1}
    assert team["bytes"] == first["size"] + second["size"]


def test_a_model_whose_name_holds_a_value_is_hashed(serve):
    proxy = serve()
    own = "ft:gpt-4o:acme:support-v2"
    for model in ("ft:gpt-4o:acme:miraholt", f"tuned-for-{EMAIL}", f"gpt-{CARD}", "m" * 201, own):
        proxy.post(request(f"Dear {NAME},", model=model))
    *hashed, plain = (record["model"] for record in proxy.records("request"))
    assert [model[:5] for model in hashed] == ["hash:"] * 4
    assert plain == own

"""One turn, from the official SDK through the running proxy."""

import json

import openai
import pydantic
import pytest

from proxy.tokens.styles import COUNTER
from tests.support import responses
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, PASSWORD
from tests.support.responses import ask, call, item, message, reasoning, tokens_in

TEXT = f"I am {NAME}. Mail {EMAIL}, charge {CARD}, and use DB_PASSWORD={PASSWORD} today."
TOOLS = [{"type": "function", "name": "mail", "parameters": {}, "strict": True}]
PATH = "/v1/responses"


def streamed(proxy, text=TEXT, **options):
    return responses.parse(proxy.post({"input": text, "stream": True, **options}, PATH).text)


def test_the_provider_sees_only_tokens_and_the_app_gets_its_values(serve, provider, store, stream):
    store.model = lambda context: [message(context[-1]["content"])]

    assert ask(serve().client(), TEXT, stream=stream).output_text == TEXT
    assert not [value for value in (NAME, EMAIL, CARD, PASSWORD) if value in provider.last.text]
    assert provider.last.token("email").startswith("{{email:e_001:")


def test_a_replayed_tool_loop_keeps_its_prefix_and_its_reasoning(serve, provider, store, stream):
    def agent(context):
        if context[-1]["type"] == "function_call_output":
            return responses.recite(context)
        to = tokens_in(context)[0]
        return [reasoning(f"Write to {to}", "gAAAAB" + "Zx9k" * 20), call("mail", {"to": to})]

    store.model = agent
    client, items = serve().client(), [{"role": "user", "content": f"Write to {EMAIL}"}]
    options = {"stream": stream, "tools": TOOLS, "store": False, "instructions": "Be brief."}

    thought, called = ask(client, items, **options).output
    written = next(iter(store.responses.values()))["output"]
    items += [
        thought.to_dict(),
        {**written[1], "arguments": called.arguments},
        {"type": "function_call_output", "call_id": called.call_id, "output": f"cc {OTHER_EMAIL}"},
    ]
    answer = ask(client, items, **options)

    first, second = (received.json for received in provider.received)
    assert (thought.summary[0].text, json.loads(called.arguments)) == (
        f"Write to {EMAIL}",
        {"to": EMAIL},
    )
    assert second["input"][:3] == [*first["input"], *written]
    assert second["instructions"] == first["instructions"] == f"Be brief.\n\n{COUNTER.note}"
    assert answer.output_text == f"{EMAIL} {OTHER_EMAIL}"


def test_structured_output_is_parsed(serve, provider, store):
    class Contact(pydantic.BaseModel):
        email: str = pydantic.Field(pattern=r"^\S+@\S+$")

    store.model = lambda context: [message(json.dumps({"email": tokens_in(context)[0]}))]
    parsed = serve().client().responses.parse(model="m", input=EMAIL, text_format=Contact)

    assert parsed.output_parsed == Contact(email=EMAIL)
    assert "anyOf" in provider.last.json["text"]["format"]["schema"]["properties"]["email"]
    assert "anyOf" not in parsed.text.format.schema_["properties"]["email"]


def test_echoed_fields_come_back_as_they_were_sent(serve, provider, store):
    sent = {
        "instructions": f"The card on file is {CARD}.",
        "metadata": {"customer": EMAIL, "long": f"{EMAIL} " + "x" * 480},
        "tools": [{**TOOLS[0], "description": f"Mails as {OTHER_EMAIL}"}],
        "user": EMAIL,
    }
    proxy = serve({"types": {"card": {"display": "partial"}}})

    copies = [e["response"] for e in streamed(proxy, "Hello", **sent) if "response" in e]
    copies.append(proxy.post({"input": "Hello", **sent}, PATH).json())
    stored = proxy.client().responses.retrieve(copies[0]["id"]).to_dict()

    assert [{name: copy[name] for name in sent} for copy in copies] == [sent] * 4
    assert {name: stored[name] for name in sent} == {
        **sent,
        "instructions": "The card on file is **** 5676.",
    }
    assert not any(EMAIL in received.text for received in provider.received)


def test_an_echo_that_masking_left_alone_is_not_read_as_the_models_text(serve, store):
    tools = [{**TOOLS[0], "description": "Takes the likes of {{person:p_009:0123456789ab}}"}]
    store.model = lambda _: [message("Hello")]

    got = serve().post({"input": EMAIL, "tools": tools}, PATH)

    assert got.json()["tools"] == tools
    assert "x-coatcheck-unresolved" not in got.headers


def test_the_note_leaves_a_stored_prompt_its_instructions(serve, provider, store):
    client = serve().client()
    answer = ask(client, "Hello", prompt={"id": "pmpt_1", "variables": {"to": EMAIL}})

    assert "instructions" not in provider.last.json
    assert [each["content"] for each in provider.last.json["input"]] == [COUNTER.note, "Hello"]
    assert [each.content for each in client.responses.input_items.list(answer.id)] == ["Hello"]


def test_a_legend_follows_its_message_in_a_first_turn_and_in_its_replay(serve, provider, store):
    client, text = serve({"tokens": {"hints": ["gender"]}}).client(), f"Write to Mrs {NAME}."
    ask(client, text)
    ask(client, [{"role": "user", "content": text}, {"role": "user", "content": "Now."}])

    first, second = (received.json["input"] for received in provider.received)
    assert first[1]["content"].endswith("gender=female")
    assert second[:2] == first


def built_in_calls(token):
    return {
        "custom": item("custom_tool_call", call_id="c", name="run", input=f"use {token}"),
        "shell": item("shell_call", call_id="c", action={"commands": ["ls", f"echo {token}"]}),
        "local_shell": item("local_shell_call", call_id="c", action={"command": [f"echo {token}"]}),
        "apply_patch": item("apply_patch_call", call_id="c", operation={"diff": f"+A={token}"}),
        "computer": item("computer_call", call_id="c", actions=[{"type": "type", "text": token}]),
        "tool_search": item("tool_search_call", execution="client", arguments={"q": token}),
    }


@pytest.mark.parametrize("tool", built_in_calls(""))
def test_client_run_calls_go_through_the_tool_boundary(serve, store, stream, tool):
    store.model = lambda context: [built_in_calls(tokens_in(context)[0])[tool]]
    proxy = serve("coding")

    contact = proxy.post({"input": EMAIL, "stream": stream}, PATH).text
    secret = proxy.post({"input": f"DB_PASSWORD={PASSWORD}", "stream": stream}, PATH).text

    assert EMAIL in contact
    assert "{{" not in contact
    assert (PASSWORD in secret) == (tool == "apply_patch")
    assert ("tool_not_authorized" in secret) == (tool != "apply_patch")


def test_a_shell_command_is_quoted_alike_in_every_copy(serve, store):
    store.model = lambda context: [built_in_calls(tokens_in(context)[0])["shell"]]
    found = streamed(serve("coding"), f"My name is {NAME}.")

    command = found[-1]["response"]["output"][0]["action"]["commands"][1]
    copies = [e.get("delta") or e["command"] for e in found if e.get("command_index") == 1]
    assert command == f"echo '{NAME}'"
    assert copies == ["", command, command]
    assert found[2]["item"]["action"]["commands"] == []


def test_hosted_tools_keep_their_tokens(serve, provider, store, stream):
    def hosted(context):
        (token,) = tokens_in(context)
        container = {"type": "container_reference", "container_id": "cntr_1"}
        return [
            item("web_search_call", action={"type": "search", "query": token}),
            item("mcp_call", name="mail", server_label="s", arguments=json.dumps({"to": token})),
            item("code_interpreter_call", code=f"print('{token}')"),
            item("shell_call", call_id="c", action={"commands": [token]}, environment=container),
            item("hologram_call", text=token),
        ]

    store.model = hosted
    got = serve().post({"input": CARD, "stream": stream}, PATH)

    (whole,) = store.responses.values()
    if stream:
        written = responses.events({**whole, "instructions": None})
        assert responses.parse(got.text) == written
    else:
        assert got.json()["output"] == whole["output"]


def test_one_refused_call_withholds_them_all(serve, store, stream):
    def model(context):
        email, card = tokens_in(context)
        return [message("Sending."), call("mail", {"to": email}), call("post", {"text": card})]

    store.model = model
    proxy, text = serve(), f"{EMAIL} {CARD}"

    with pytest.raises(openai.APIError, match="may not receive a value of type card") as raised:
        ask(proxy.client(), text, stream=stream)
    sent = proxy.post({"input": text, "stream": stream}, PATH).text

    assert raised.value.code == "tool_not_authorized"
    assert not [word for word in ("function_call", "completed\n", EMAIL, CARD) if word in sent]
    assert ("Sending." in sent) == stream
    assert not proxy.records("restore")


def test_a_forced_function_is_structured_output(serve, store, stream):
    store.model = lambda context: [call("mail", {"card": tokens_in(context)[0]})]
    forced = {"type": "function", "name": "mail"}

    answer = ask(serve().client(), CARD, stream=stream, tools=TOOLS, tool_choice=forced)

    assert json.loads(answer.output[0].arguments) == {"card": CARD}


def test_calls_over_the_limit_end_the_stream(serve, store):
    store.model = lambda _: [call("mail", {"text": "x" * 3000})]
    found = streamed(serve(limits={"held_tool_call": 2048}))

    assert "limits.held_tool_call" in found[-1]["error"]["message"]


def test_an_unknown_token_is_flagged(serve, store, stream):
    store.model = lambda _: [message("Ask {{person:p_009:0123456789ab}}")]
    got = serve().post({"input": EMAIL, "stream": stream}, PATH)

    flag = got.text if stream else f"Unresolved: {got.headers['x-coatcheck-unresolved']}"
    assert "Unresolved: person:p_009" in flag


def test_counting_tokens_masks_the_prompt_as_creating_does(serve, provider, store):
    client = serve().client()
    count = client.responses.input_tokens.count(model="m", input=TEXT)
    ask(client, TEXT)

    assert count.input_tokens == 7
    assert provider.received[0].json == provider.received[1].json


def test_observe_mode_changes_nothing_and_audits_what_it_would_do(serve, provider, store, stream):
    store.model = lambda _: [call("post", {"text": CARD})]
    proxy = serve({"mode": "observe"})

    answer = ask(proxy.client(), TEXT, stream=stream)
    stored = proxy.client().responses.retrieve(answer.id)

    assert provider.received[0].json["input"] == TEXT
    assert CARD in answer.output[0].arguments
    assert stored.output[0].arguments == answer.output[0].arguments
    assert [record["code"] for record in proxy.records("denial")] == ["tool_not_authorized"]
    assert not proxy.state.vault.get_link("response", answer.id)


def test_a_websocket_upgrade_gets_the_status_that_makes_clients_fall_back(serve, provider):
    upgrade = {
        "connection": "Upgrade",
        "upgrade": "websocket",
        "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
        "sec-websocket-version": "13",
    }
    got = serve().http.get(PATH, headers=upgrade)

    assert (got.status_code, got.json()["error"]["code"]) == (426, "upgrade_refused")
    assert not provider.received


def test_a_failed_response_shows_its_text_and_no_call(serve, provider, stream):
    def fail(received):
        token = received.token("card")
        whole = responses.response([message(token), call("mail", {"body": token})])
        whole["status"] = "failed"
        return responses.frames(responses.events(whole)) if stream else whole

    provider.answer, proxy = fail, serve()
    got = streamed(proxy)[-1]["response"] if stream else proxy.post({"input": TEXT}, PATH).json()

    assert [each["content"][0]["text"] for each in got["output"]] == [CARD]

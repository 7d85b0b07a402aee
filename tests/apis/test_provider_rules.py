"""What providers document, and a masked request or a restored reply must keep to."""

import json
import re

import anthropic as anthropic_sdk
import openai
import pytest

from proxy.apis.anthropic import Messages
from proxy.apis.bedrock.converse import Converse
from proxy.apis.gemini import Generate
from proxy.apis.openai.chat import Chat
from proxy.apis.openai.responses import Responses, StoredItems
from proxy.apis.openai.responses.reply import Origin
from tests.support import anthropic, bedrock, chat, gemini, responses
from tests.support.boundary import Turn
from tests.support.exempt import mask
from tests.support.provider import sse
from tests.support.proxies import EMAIL
from tests.support.streams import rewritten

TURN = Turn(EMAIL)
MAIL = TURN.token(EMAIL)
KEY = "Bearer " + "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def streamed(api, events):
    out = rewritten(api, TURN.new_restorer(), "text/event-stream", events)
    return [json.loads(data) for data in re.findall(rb"(?m)^data: (\{.*)$", out)]


@pytest.mark.parametrize(
    ("api", "key", "turn"),
    [
        (Chat, "messages", chat.user),
        (Responses, "input", chat.user),
        (Messages, "messages", chat.user),
        (Generate, "contents", gemini.user),
        (Converse, "messages", bedrock.user),
    ],
)
def test_the_note_can_go_in_the_first_user_turn(api, key, turn):
    body, masked = mask(api(), {key: [turn("Hello"), turn(EMAIL)]}, tokens={"note_in": "user"})

    first, second = map(json.dumps, body[key])
    assert body.keys() == {key}
    assert masked.note in first and "Hello" in first and masked.note not in second


def test_a_listing_of_stored_items_does_not_show_that_note():
    body, masked = mask(Responses(), {"input": [chat.user(EMAIL)]}, tokens={"note_in": "user"})
    listing = {"data": body["input"]}

    StoredItems(Origin(masked.note)).restore(listing, TURN.new_restorer())

    assert listing["data"][0]["content"] == EMAIL


def test_the_note_does_not_first_appear_before_signed_thinking():
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}
    turns = [chat.user("Hello"), {"role": "assistant", "content": [thought]}, chat.user(EMAIL)]

    body, masked = mask(Messages(), {"messages": turns})
    longer, _ = mask(Messages(), {"messages": [*turns, turns[1], chat.user("More")]})

    assert body == {"messages": [*turns[:2], longer["messages"][2]]}
    assert masked.note in json.dumps(body["messages"][2])
    assert "system" in mask(Messages(), {"messages": [turns[2], turns[1], turns[0]]})[0]


@pytest.mark.parametrize("format_name", ["date", "email"])
def test_widening_stays_within_anthropics_sixteen_unions(format_name):
    fields = {f"f{n}": {"type": "string", "format": format_name} for n in range(17)}
    fields["note"] = {"type": ["string", "null"]}
    tool = {
        "name": "book",
        "strict": True,
        "input_schema": {"type": "object", "properties": fields},
    }

    without, _ = mask(Messages(), {"tools": [tool], "messages": [chat.user("Hello")]})
    body, _ = mask(Messages(), {"tools": [tool], "messages": [chat.user(EMAIL)]})

    assert body["tools"] == without["tools"]
    assert json.dumps(body["tools"]).count("anyOf") == (0 if format_name == "date" else 15)
    last = body["tools"][0]["input_schema"]["properties"]["f16"]
    assert "format" not in last and format_name in last["description"]
    if format_name == "date":
        fits = [bool(re.search(last["pattern"], text)) for text in (MAIL, "2024-02-28", "soon")]
        assert fits == [True, True, False]


@pytest.mark.parametrize("spelt", [dict, json.dumps])
def test_vllms_schema_takes_tokens(spelt):
    schema = spelt({"type": "string", "format": "email"})
    request = {"structured_outputs": {"json": schema}, "messages": [chat.user(EMAIL)]}

    body, masked = mask(Chat(), request)

    assert "anyOf" in body["structured_outputs"]["json"] and masked.json_output


def test_credentials_for_the_provider_go_as_they_are():
    search = {"authentication": {"type": "api_key", "key": KEY}, "role_information": EMAIL}
    tool = {"type": "mcp", "headers": {"Authorization": KEY}}

    azure, _ = mask(Chat(), {"data_sources": [{"parameters": search}], "other": KEY})
    remote, _ = mask(Responses(), {"tools": [tool]})

    assert azure["data_sources"][0]["parameters"]["authentication"] == search["authentication"]
    assert azure["other"] != KEY and EMAIL not in json.dumps(azure)
    assert remote["tools"] == [tool]


@pytest.mark.parametrize("api", [Chat, Responses, Messages])
@pytest.mark.parametrize("name", ["session_id", "cache_salt"])
def test_a_servers_identifier_becomes_a_hash_that_no_other_shares(api, name):
    one, again, other = (mask(api(), {name: v})[0][name] for v in (EMAIL, EMAIL, f"x{EMAIL}"))

    assert one == again != other and re.fullmatch(r"id_\w+", one)


def test_a_reply_that_is_too_large_is_paid_for_once(serve, provider):
    proxy = serve(limits={"body_size": "1KB"})
    provider.answer = lambda received: chat.reply(received, "x" * 2000)

    with pytest.raises(openai.InternalServerError, match="body_size"):
        chat.ask(proxy.client().with_options(max_retries=2), "Hi")
    assert len(provider.received) == 1


def test_a_cited_files_name_is_restored_in_every_copy():
    citation = {"type": "file_citation", "file_id": "f", "filename": f"{MAIL}.pdf", "index": 1}
    whole = responses.response([responses.message("See.", [citation])])

    events = streamed(Responses(), [sse(event, event["type"]) for event in responses.events(whole)])
    Responses().restore(whole, TURN.new_restorer())

    for text in (json.dumps(events), json.dumps(whole)):
        assert MAIL not in text and f"{EMAIL}.pdf" in text


def test_thinking_that_is_nested_in_a_part_is_restored():
    def content(text):
        return [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]

    said, whole = f"To {MAIL} or {{{{", {"choices": [{"message": {"content": content(MAIL)}}]}
    chunks = [chat.chunk({"content": content(piece)}) for piece in chat.pieces(said)]

    events = streamed(Chat(), [*chunks, chat.chunk({}, "stop")])
    Chat().restore(whole, TURN.new_restorer())

    parts = [part for event in events for part in event["choices"][0]["delta"].get("content", ())]
    assert "".join(part["thinking"][0]["text"] for part in parts) == f"To {EMAIL} or {{{{"
    assert whole["choices"][0]["message"]["content"] == content(EMAIL)


def test_anthropics_replayed_flag_survives_on_held_text_and_calls():
    blocks = [anthropic.text("Ends in {{"), anthropic.tool_use("mail", {"to": MAIL})]
    flagged = [
        e.replace(b'delta", "index', b'delta", "replayed": true, "index')
        for e in anthropic.events(blocks)
    ]

    deltas = [e for e in streamed(Messages(), flagged) if e["type"] == "content_block_delta"]

    assert all(delta["replayed"] for delta in deltas) and EMAIL in json.dumps(deltas[-1])


def test_anthropics_plain_text_error_reaches_the_client(serve, provider):
    provider.answer = lambda _: [anthropic.events([])[0], sse("Overloaded, sorry", "error")]

    with pytest.raises(anthropic_sdk.APIStatusError, match="Overloaded, sorry"):
        anthropic.ask(serve(), "Hi", stream=True)

"""Chat streams as providers really send them, read back by the SDK's own accumulator."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai._models import construct_type
from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat import ChatCompletionChunk

from proxy.apis.framing.base import Event
from proxy.apis.framing.sse import ServerSentEvents
from proxy.apis.openai.chat import Chat
from proxy.errors import RefusalError
from tests.support import chat
from tests.support.boundary import Turn
from tests.support.chat import DONE, chunk, usage_chunk
from tests.support.provider import sse
from tests.support.proxies import CARD, EMAIL
from tests.support.splits import split_anywhere

DOCK = 'Dock "B"\nC:\\keys'
TURN = Turn([f"{EMAIL} {CARD}", json.dumps({"notes": DOCK})], fields={"notes": "text"})
MAIL, CARD_TOKEN, DOCK_TOKEN = (entry.token for entry in TURN.entries)


def rewritten(chunks, body=None, limit=10**6):
    stream, parser = Chat().stream(body or {}, TURN.new_restorer(), limit), ServerSentEvents(10**6)
    out = b"".join(stream.feed(event) for data in chunks for event in parser.feed(data))
    return out if stream.ended else out + stream.finish()


def parsed(out):
    return [
        json.loads(event.data)
        for event in ServerSentEvents(10**6).feed(out)
        if event != Event(b"[DONE]")
    ]


def accumulated(chunks):
    state = ChatCompletionStreamState()
    for data in parsed(rewritten(chunks)):
        if data["object"] == "chat.completion.chunk":
            state.handle_chunk(construct_type(type_=ChatCompletionChunk, value=data))
    return state.current_completion_snapshot


def fragment(arguments, name=None, **more):
    return {"tool_calls": [{**more, "function": {"name": name, "arguments": arguments}}]}


def calls_of(completion):
    return [
        (call.id, call.function.name, json.loads(call.function.arguments))
        for call in completion.choices[0].message.tool_calls
    ]


TEXT = f"né 🦊 {MAIL}, {{{MAIL[2:-2].upper()}}} https://x.example/{MAIL} or {MAIL[:-9]}"
ARGUMENTS = [f'{{"v":"{DOCK_TOKEN}","n":1.50}}', json.dumps({"to": MAIL})]


@given(st.data())
def test_any_split_by_character_and_by_byte_gives_the_unstreamed_reply(data):
    calls = [chat.call("f", text, f"call_{n}") for n, text in enumerate(ARGUMENTS)]
    whole = {"content": TEXT, "reasoning": TEXT, "refusal": TEXT}
    chunks = [chunk({"role": "assistant"})]
    chunks += [chunk(fragment("", "f", index=n, id=f"call_{n}", type="function")) for n in (0, 1)]
    channels = [[{name: p} for p in data.draw(split_anywhere(TEXT))] for name in whole]
    channels += [
        [fragment(p, index=n) for p in data.draw(split_anywhere(ARGUMENTS[n]))] for n in (0, 1)
    ]
    turns = [n for n, deltas in enumerate(channels) for _ in deltas]
    chunks += [chunk(channels[n].pop(0)) for n in data.draw(st.permutations(turns))]
    wire = b"".join([*chunks, chunk({}, "tool_calls"), usage_chunk(), DONE])

    completion = accumulated(data.draw(split_anywhere(wire)))

    Chat().restore(
        {"choices": [{"message": (whole := {**whole, "tool_calls": calls})}]}, TURN.new_restorer()
    )
    message = completion.choices[0].message
    assert message.content == message.reasoning == message.refusal == whole["content"]
    assert whole["content"] == f"né 🦊 {EMAIL}, {EMAIL} https://x.example/{MAIL} or {EMAIL}"
    assert [call.function.arguments for call in message.tool_calls] == [
        f'{{"v":{json.dumps(DOCK)},"n":1.50}}',
        json.dumps({"to": EMAIL}),
    ]
    assert (message.role, completion.usage.total_tokens) == ("assistant", 5)


def test_a_chunk_that_needs_no_change_keeps_its_bytes():
    data = b'data: {"choices": [ {"index":0,"delta":{"content":"n\\u00e9 "},"x":1.50} ]}\n\n'

    assert rewritten([data, DONE]) == data + DONE


def test_choices_and_fields_do_not_share_a_buffer():
    extra = {"reasoning_details": [{"text": MAIL, "format": "plain"}]}
    chunks = [
        chunk({"content": piece, **extra}, index=index, provider="Northwind")
        for piece in chat.pieces(f"Ask {MAIL} first")
        for index in (0, 1)
    ]

    out = parsed(rewritten([*chunks, DONE]))

    deltas = [data["choices"][0]["delta"] for data in out]
    assert {"".join(delta["content"] for delta in deltas[index::2]) for index in (0, 1)} == {
        f"Ask {EMAIL} first"
    }
    assert all(data["provider"] == "Northwind" for data in out)
    assert all(delta["reasoning_details"] == extra["reasoning_details"] for delta in deltas)


@pytest.mark.parametrize(
    "ending",
    [
        [chunk({"content": "}"}, "stop"), usage_chunk(), DONE],
        [chunk({"content": None}, "length"), usage_chunk()],
        [chunk({}, "stop", usage=chat.USAGE), DONE],
        [usage_chunk(), DONE],
    ],
    ids=["content with finish", "no DONE", "usage with finish", "no finish"],
)
def test_held_text_is_flushed_before_finish_and_usage(ending):
    chunks = [chunk({"role": "assistant", "content": f"To {MAIL[:-2]}"}), *ending]

    out = parsed(rewritten(chunks))

    finished = [
        n for n, data in enumerate(out) if data["choices"] and data["choices"][0]["finish_reason"]
    ]
    assert accumulated(chunks).choices[0].message.content == f"To {EMAIL}"
    assert out[-1]["usage"] == chat.USAGE
    assert not any(data["choices"] for data in out[(finished or [len(out)])[0] + 1 :])
    assert rewritten(chunks).count(b"[DONE]") == ending.count(DONE)


def test_azures_filter_chunks_are_relayed_and_never_copied():
    blank = {"id": "", "object": "", "created": 0, "model": ""}
    first = {**blank, "choices": [], "prompt_filter_results": []}
    last = {
        **blank,
        "choices": [{"index": 0, "finish_reason": "content_filter", "content_filter_offsets": {}}],
    }

    out = parsed(rewritten([sse(first), chunk({"content": MAIL[:-1]}), sse(last), DONE]))

    assert (out[0], out[-1]) == (first, last)
    assert (out[-2]["id"], out[-2]["choices"][0]["delta"]) == ("chatcmpl-1", {"content": EMAIL})


@pytest.mark.parametrize("index", [{}, {"index": 0}], ids=["no index", "always index 0"])
def test_whole_calls_without_their_own_index(index):
    signature = {"google": {"thought_signature": "c2ln"}}
    chunks = [
        chunk({"role": "assistant", **fragment(ARGUMENTS[1], "a", id="1", **index)}),
        chunk({"tool_calls": [{"extra_content": signature, **index}]}),
        chunk({"content": "", **fragment("{}", "b", id="2", **index)}, "stop"),
    ]

    completion = accumulated(chunks)

    assert calls_of(completion) == [("1", "a", {"to": EMAIL}), ("2", "b", {})]
    assert completion.choices[0].message.tool_calls[0].extra_content == signature
    assert completion.choices[0].finish_reason == "stop"


def test_a_finish_reason_on_every_chunk_neither_merges_calls_nor_hides_their_tool():
    first = chunk({"role": "assistant", **fragment("{}", "a", index=0, id="1")}, "tool_calls")
    second = chunk(fragment("{}", "b", index=1, id="2"), "tool_calls")

    assert calls_of(accumulated([first, second])) == [("1", "a", {}), ("2", "b", {})]
    with pytest.raises(RefusalError, match="finished tool call"):
        rewritten([first, chunk(fragment(ARGUMENTS[1], index=0), "tool_calls")])


def test_a_legacy_function_call():
    pieces = [{"function_call": {"arguments": piece}} for piece in chat.pieces(ARGUMENTS[1])]
    opening = {"role": "assistant", "function_call": {"name": "f"}}

    completion = accumulated([*map(chunk, (opening, *pieces)), chunk({}, "function_call")])

    assert json.loads(completion.choices[0].message.function_call.arguments) == {"to": EMAIL}


def test_no_part_of_a_call_leaves_before_it_is_judged():
    stream = Chat().stream({}, TURN.new_restorer(), 10**6)
    events = ServerSentEvents(10**6).feed(
        chunk(fragment(f'{{"a": "{CARD_TOKEN}"}}', "f", index=0)) + chunk({}, "tool_calls")
    )

    assert [data["choices"][0]["delta"] for data in parsed(stream.feed(events[0]))] == [{}]
    with pytest.raises(RefusalError, match="may not receive"):
        stream.feed(events[1])


def test_citation_offsets_fit_the_restored_text():
    text = f"{MAIL} wrote this"
    note = {"url_citation": {"start_index": len(MAIL) + 1, "end_index": len(text)}}

    out = parsed(rewritten([chunk({"content": text}), chunk({"annotations": [note]}, "stop")]))

    citation = out[-1]["choices"][0]["delta"]["annotations"][0]["url_citation"]
    assert f"{EMAIL} wrote this"[citation["start_index"] : citation["end_index"]] == "wrote this"


@pytest.mark.parametrize(
    ("chunks", "body"),
    [
        ([], {}),
        ([chunk({"content": "a"})], {}),
        ([chunk({}, "stop")], {"n": 2}),
        ([sse("<html>")], {}),
    ],
)
def test_a_stream_that_is_cut_or_garbled_fails(chunks, body):
    with pytest.raises(RefusalError) as refusal:
        rewritten(chunks, body)

    assert refusal.value.code == "upstream_failed"


def test_held_calls_are_limited():
    with pytest.raises(RefusalError, match="held_tool_call"):
        rewritten([chunk(fragment("x" * 100, index=0))] * 10, limit=1000)

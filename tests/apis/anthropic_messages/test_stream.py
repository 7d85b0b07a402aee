"""Messages streams, read back by the SDK's own accumulator."""

import copy
import json

import pytest
from anthropic.lib.streaming._messages import accumulate_event
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.apis.anthropic import Messages
from proxy.apis.framing.sse import ServerSentEvents
from proxy.errors import RefusalError
from tests.support.anthropic import MESSAGE, block_events, event, events, text, tool_use, whole
from tests.support.boundary import Turn
from tests.support.proxies import CARD, EMAIL
from tests.support.splits import split_anywhere

DOCK = 'Dock "B"\nC:\\keys'
TURN = Turn([f"{EMAIL} {CARD}", json.dumps({"notes": DOCK})], fields={"notes": "text"})
MAIL, CARD_TOKEN, DOCK_TOKEN = (entry.token for entry in TURN.entries)
TEXT = f"né 🦊 {MAIL}, {{{MAIL[2:-2].upper()}}} https://x.example/{MAIL} or {MAIL[:-9]}"
BLOCKS = [
    {"type": "thinking", "thinking": TEXT, "signature": "c2ln"},
    text(TEXT),
    {"type": "server_tool_use", "id": "srv_1", "name": "web_search", "input": {"query": MAIL}},
    tool_use("note", {"v": DOCK_TOKEN}),
    text(TEXT),
    {"type": "new_kind", "said": MAIL},
    tool_use("mail", {"to": [MAIL]}, "toolu_2"),
    tool_use("wait", {}, "toolu_3"),
]


def rewritten(chunks, limit=10**6):
    """Each event that the client gets, as it comes."""
    stream, parser = Messages().stream({}, TURN.new_restorer(), limit), ServerSentEvents(10**6)
    for chunk in chunks:
        for incoming in parser.feed(chunk):
            for out in ServerSentEvents(10**6).feed(stream.feed(incoming)):
                data = json.loads(out.data)
                assert out.name.decode() == data["type"]
                yield data
    stream.finish()


def accumulated(chunks):
    message, buffers, open_block = None, {}, None
    for data in rewritten(chunks):
        if data["type"] != "ping":
            starts = data["type"] == "content_block_start"
            assert open_block == (None if starts else data.get("index")), "blocks overlap"
            open_block = None if data["type"] == "content_block_stop" else data.get("index")
            message = accumulate_event(event=data, current_snapshot=message, json_bufs=buffers)
    return [block.to_dict(warnings=False) for block in message.content]


@settings(max_examples=settings.default.max_examples // 2)
@given(st.data())
def test_any_split_by_character_and_by_byte_gives_the_unstreamed_reply(data):
    raw = b"".join(events(BLOCKS, lambda whole: data.draw(split_anywhere(whole))))
    expected = whole(copy.deepcopy(BLOCKS))
    Messages().restore(expected, TURN.new_restorer())

    content = accumulated(data.draw(split_anywhere(raw)))

    assert content == expected["content"]
    assert [content[n] for n in (0, 2, 5)] == [BLOCKS[n] for n in (0, 2, 5)]
    assert content[1]["text"].count(EMAIL) >= 2
    assert (content[3]["input"], content[6]["input"]) == ({"v": DOCK}, {"to": [EMAIL]})


def test_one_refused_call_withholds_them_all_while_text_and_pings_flow():
    blocks = [text("Hello "), tool_use("a", {"to": MAIL}), tool_use("b", {"n": CARD_TOKEN})]
    seen = []

    with pytest.raises(RefusalError, match="may not receive"):
        seen.extend(rewritten(events(blocks)))

    assert [data["delta"]["text"] for data in seen if "delta" in data] == ["Hel", "lo "]
    assert seen[-1] == {"type": "ping"}
    assert "tool_use" not in json.dumps(seen)


def test_input_that_comes_whole_in_a_start_event_is_judged_too():
    def starts(token):
        call = tool_use("mail", {"to": token})
        opening, *ending = events([])
        block = [event("content_block_start", index=0, content_block=call)]
        yield [opening, *block, event("content_block_stop", index=0), *ending]
        yield [event("message_start", message={**MESSAGE, "content": [call]}), *ending]

    for allowed, denied in zip(starts(MAIL), starts(CARD_TOKEN), strict=True):
        assert accumulated(allowed)[0]["input"] == {"to": EMAIL}
        with pytest.raises(RefusalError, match="may not receive"):
            accumulated(denied)


def test_a_call_marked_incomplete_keeps_its_tokens_and_its_index_is_reused():
    opening, *ending = events([])
    given_up = block_events(0, tool_use("pay", {"n": CARD_TOKEN}))[:-2]
    stop = event("content_block_stop", index=0, incomplete=True)
    second = block_events(0, tool_use("mail", {"to": MAIL}))

    seen = list(rewritten([opening, *given_up, stop, *second, *ending]))

    inputs = [data["delta"]["partial_json"] for data in seen if "index" in data and "delta" in data]
    assert inputs[0].startswith('{"n": "{{card:')
    assert json.loads(inputs[1]) == {"to": EMAIL}


def test_a_stream_that_stops_anywhere_early_is_an_error():
    chunks = events([text("Hi"), tool_use("a", {"b": 1})])
    for count in range(len(chunks)):
        with pytest.raises(RefusalError, match="ended before"):
            list(rewritten(chunks[:count]))


def test_the_providers_error_ends_the_stream_after_the_held_text():
    error = event("error", error={"type": "overloaded_error", "message": "busy"})

    *_, tail, last = rewritten([*events([text(MAIL[:6])])[:-3], error])

    assert (tail["delta"]["text"], last["error"]["message"]) == (MAIL[:6], "busy")


@pytest.mark.parametrize("split", [list, lambda text: [text]], ids=["by_character", "whole"])
def test_held_calls_are_bounded_by_their_own_size(split):
    def held(size):
        return list(rewritten(events([tool_use("a", {"b": "x" * size})], split), limit=1000))

    assert held(500)[-1]["type"] == "message_stop"
    with pytest.raises(RefusalError, match="held_tool_call"):
        held(1000)

import base64
import copy
import json
from types import SimpleNamespace

from botocore.eventstream import EventStreamBuffer
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.apis.bedrock.converse import Converse
from proxy.apis.bedrock.invoke import InvokeModel
from tests.support import anthropic, bedrock
from tests.support.bedrock import reasoning, tool_use
from tests.support.boundary import Turn
from tests.support.proxies import EMAIL
from tests.support.splits import split_anywhere
from tests.support.streams import rewritten

TURN = Turn(EMAIL)
MAIL = TURN.token(EMAIL)
TEXT = f"né 🦊 {MAIL}, https://x.example/{MAIL} or {MAIL[:-9]}"
BLOCKS = [reasoning(TEXT), TEXT, tool_use("mail", {"to": [MAIL]}), TEXT, tool_use("wait", {}, "t2")]


def events_of(api, chunks, limit=10**6):
    """As botocore reads them, less the pings."""
    frames = EventStreamBuffer()
    frames.add_data(rewritten(api, TURN.new_restorer(), bedrock.EVENT_STREAM, chunks, limit))
    named = ((f.headers.get(":event-type") or f.headers[":exception-type"], f) for f in frames)
    return [{name: json.loads(frame.payload)} for name, frame in named if name != "ping"]


@settings(max_examples=settings.default.max_examples // 2)
@given(st.data())
def test_any_split_by_character_and_by_byte_gives_the_unstreamed_reply(data):
    frames = bedrock.frames(*BLOCKS, split=lambda text: data.draw(split_anywhere(text)))
    whole = copy.deepcopy(bedrock.whole(*BLOCKS))
    Converse().restore(whole, TURN.new_restorer())

    blocks, _ = bedrock.gathered(events_of(Converse(), data.draw(split_anywhere(b"".join(frames)))))

    assert blocks == whole["output"]["message"]["content"]
    assert (blocks[0], blocks[2]) == (reasoning(TEXT), tool_use("mail", {"to": [EMAIL]}))


@settings(max_examples=settings.default.max_examples // 4)
@given(st.data())
def test_any_split_of_an_invoked_stream_gives_the_restored_text(data):
    request = SimpleNamespace(path="/model/m/invoke-with-response-stream")
    frames = bedrock.invoke_reply(request, anthropic.text(TEXT))

    events = events_of(InvokeModel(), data.draw(split_anywhere(b"".join(frames))))

    native = [json.loads(base64.b64decode(event["chunk"]["bytes"])) for event in events]
    said = "".join(e["delta"]["text"] for e in native if e["type"] == "content_block_delta")
    assert said == TURN.display(TEXT) and EMAIL in said


def test_calls_past_the_limit_end_the_stream():
    events = events_of(Converse(), bedrock.frames(tool_use("mail", {"x": "y" * 999})), limit=500)

    assert "held_tool_call" in events[-1]["modelStreamErrorException"]["message"]
    assert len(events) == 2

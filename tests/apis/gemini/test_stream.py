import copy
import json
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.apis.gemini import StreamGenerate
from tests.support import gemini
from tests.support.boundary import Turn
from tests.support.gemini import call, model
from tests.support.proxies import EMAIL
from tests.support.splits import split_anywhere
from tests.support.streams import rewritten

TURN = Turn(EMAIL)
MAIL = TURN.token(EMAIL)
TEXT = f'né 🦊 "}}] \\ {MAIL}, https://x.example/{MAIL} or {MAIL[:-9]}'
PARTS = [
    {"text": TEXT, "thought": True},
    {"text": TEXT},
    {"executableCode": {"code": f"print('{MAIL}')"}},
    call("mail", {"to": [MAIL]}, thoughtSignature="c2ln"),
    {"text": TEXT},
    call("wait", {}),
]


def events_of(chunks, limit=10**6):
    kind = getattr(chunks, "content_type", "text/event-stream")
    out = rewritten(StreamGenerate(), TURN.new_restorer(), kind, chunks, limit)
    if kind == "application/json":
        return json.loads(out)
    return [json.loads(line.removeprefix(b"data: ")) for line in out.split(b"\n") if line]


def parts_of(events):
    """With each run of text as one part."""
    parts = (part for event in events for part in event["candidates"][0]["content"]["parts"])
    joined = []
    for (is_text, _), run in groupby(parts, lambda part: ("text" in part, part.get("thought"))):
        run = list(run)
        joined += [{**run[0], "text": "".join(p["text"] for p in run)}] if is_text else run
    return joined


def restored(reply):
    reply = copy.deepcopy(reply)
    StreamGenerate().restore(reply, TURN.new_restorer())
    return reply


@settings(max_examples=settings.default.max_examples // 2)
@given(st.data(), st.sampled_from([gemini.as_sse, gemini.as_array]))
def test_any_split_by_character_and_by_byte_gives_the_unstreamed_reply(data, framed):
    chunks = framed(gemini.chunks(*PARTS, split=lambda text: data.draw(split_anywhere(text))))
    chunks[:] = data.draw(split_anywhere(b"".join(chunks)))

    parts = parts_of(events_of(chunks))

    assert parts == parts_of([restored(gemini.whole(*PARTS))])
    assert parts[2:4] == [PARTS[2], call("mail", {"to": [EMAIL]}, thoughtSignature="c2ln")]


def test_arguments_that_come_in_fragments_leave_as_one_whole_call():
    def fragment(path, **value):
        arguments = [{"jsonPath": path, **value}]
        return {"functionCall": {"partialArgs": arguments, "willContinue": True}}

    parts = [
        {"functionCall": {"name": "mail", "willContinue": True}, "thoughtSignature": "c2ln"},
        fragment("$.to[0]", stringValue=MAIL[:7], willContinue=True),
        fragment("$.to[0]", stringValue=MAIL[7:]),
        fragment("$.options['send at'].hour", numberValue=9),
        fragment("$.draft", boolValue=False),
        {"functionCall": {}},
    ]
    arguments = {"to": [EMAIL], "options": {"send at": {"hour": 9}}, "draft": False}

    whole = parts_of(events_of(gemini.as_sse(gemini.chunks(*parts))))

    assert whole == [call("mail", arguments, thoughtSignature="c2ln")]
    for bad in (fragment("$.to[99999999]", stringValue="x"), fragment("$.to.x", boolValue=True)):
        events = events_of(gemini.as_sse(gemini.chunks(*parts[:3], bad, parts[-1])))
        assert [event["error"]["code"] for event in events] == [502]


@pytest.mark.parametrize("streamed", [False, True])
def test_grounding_counts_bytes_of_the_restored_text(streamed):
    said = f"Né: {MAIL} écrit. Fin."
    start, end = len("Né: ".encode()), len(said.encode()) - len(" Fin.")
    segment = {"startIndex": start, "endIndex": end, "text": f"{MAIL} écrit."}
    more = {"groundingMetadata": {"groundingSupports": [{"segment": segment}]}}

    if streamed:
        events = events_of(gemini.as_sse(gemini.chunks(said, **more)))
    else:
        events = [restored(gemini.whole(said, **more))]

    moved = events[-1]["candidates"][0]["groundingMetadata"]["groundingSupports"][0]["segment"]
    cited = parts_of(events)[0]["text"].encode()[moved["startIndex"] : moved["endIndex"]]
    assert cited.decode() == moved["text"] == f"{EMAIL} écrit."


def test_an_error_gets_the_held_text_but_no_held_call():
    said = [{"candidates": [{"content": model(part)}]} for part in (MAIL[:9], call("mail", {}))]
    error = {"error": {"code": 503, "message": "busy"}}

    *before, last = events_of(gemini.as_sse([*said, error]))

    assert (parts_of(before), last) == ([{"text": MAIL[:9]}], error)


def test_a_blocked_prompt_is_a_finished_stream():
    blocked = {"promptFeedback": {"blockReason": "SAFETY"}}

    assert events_of(gemini.as_sse([blocked])) == [blocked]


def test_calls_past_the_limit_end_the_stream():
    (event,) = events_of(gemini.as_sse(gemini.chunks(call("mail", {"x": "y" * 99}))), limit=50)

    assert "held_tool_call" in event["error"]["message"]

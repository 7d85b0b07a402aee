"""The stream's rewriter, with no server."""

import copy
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai import omit
from openai._models import construct_type
from openai.lib.streaming.responses import ResponseStreamState
from openai.types.responses import ResponseStreamEvent

from proxy.apis.framing.base import Event
from proxy.apis.openai.responses import Responses
from proxy.errors import RefusalError
from tests.support import responses
from tests.support.boundary import Turn
from tests.support.proxies import CARD, EMAIL, OTHER_EMAIL
from tests.support.responses import call, events, item, message, reasoning, response
from tests.support.splits import split_anywhere

TURN = Turn(f"{EMAIL} {OTHER_EMAIL} {CARD}")
TOKEN, OTHER_TOKEN, CARD_TOKEN = map(TURN.token, (EMAIL, OTHER_EMAIL, CARD))
FRAGMENTS = (TOKEN, OTHER_TOKEN, TOKEN.upper(), TOKEN[:-2], TOKEN[:9], "e_002", "{{", "}}")
TEXTS = st.lists(
    st.sampled_from([*FRAGMENTS, " ", "\n", '"', "\\", "é😀", "https://x.example/?q=", '{"a": "']),
    max_size=8,
).map("".join)


def new_stream():
    return Responses().stream({}, TURN.new_restorer(), 1 << 20)


def feed(stream, found):
    out = (stream.feed(Event(json.dumps(event).encode(), b"name")) for event in found)
    return responses.parse(b"".join(out).decode())


def rewritten(found):
    return feed(new_stream(), found)


def restored(whole):
    whole = copy.deepcopy(whole)
    Responses().restore(whole, TURN.new_restorer())
    return whole


def types(found):
    return [event["type"].removeprefix("response.") for event in found]


def cited(text, start, end):
    link = {"type": "url_citation", "url": "https://x.example", "title": "X"}
    file = {"type": "file_citation", "file_id": "f", "filename": "f.txt", "index": end}
    return message(text, [{**link, "start_index": start, "end_index": end}, file])


def merged(found):
    """Without sequence numbers and empty deltas, with each run of deltas as one, citations last."""
    kept, citations = [], []
    for event in found:
        event = {k: v for k, v in event.items() if k not in ("sequence_number", "logprobs")}
        if "annotation" in event:
            citations.append(event)
        elif "delta" in event and kept[-1]["type"] == event["type"]:
            kept[-1]["delta"] += event["delta"]
        elif event.get("delta") != "":
            kept.append(event)
    return kept + citations


@given(st.data(), TEXTS, TEXTS)
def test_any_split_gives_every_copy_of_the_whole_reply(data, text, other):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    refusal = item("message", role="assistant", content=[{"type": "refusal", "refusal": other}])
    thought = {**reasoning(other), "content": [{"type": "reasoning_text", "text": text}]}
    calls = [
        call("mail", {"to": TOKEN, "note": 'say "hi"'}),
        item("custom_tool_call", call_id="c", name="run", input=f"to {OTHER_TOKEN}"),
        item("shell_call", call_id="s", action={"commands": ["ls", f"mail {TOKEN}"]}),
    ]
    output = data.draw(st.permutations([cited(text, start, end), refusal, thought, *calls]))
    whole = response(output)

    found = rewritten(events(whole, lambda each: data.draw(split_anywhere(each))))

    assert merged(found) == merged(events(restored(whole)))
    numbers = [event["sequence_number"] for event in found]
    assert numbers == sorted(set(numbers))
    accumulator = ResponseStreamState(input_tools=omit, text_format=omit)
    for event in found:
        accumulator.handle_event(construct_type(type_=ResponseStreamEvent, value=event))


def test_citations_fit_the_restored_text():
    text = f"Ask {TOKEN} about it"
    (said,) = restored(response([cited(text, text.index("about"), len(text))]))["output"]

    part = said["content"][0]
    link, file = part["annotations"]
    assert part["text"] == f"Ask {EMAIL} about it"
    assert part["text"][link["start_index"] : link["end_index"]] == "about it"
    assert file["index"] == len(part["text"])


def test_text_flows_at_once_and_a_call_waits_for_the_end():
    *body, ending = events(response([message("Hello you. "), call("mail", {"to": TOKEN})]))
    stream = new_stream()

    early, late = feed(stream, body), feed(stream, [ending])

    assert "".join(event.get("delta", "") for event in early) == "Hello you. "
    assert {event.get("output_index") for event in early} == {None, 0}
    assert types(late) == [
        *("output_item.added", "function_call_arguments.delta", "function_call_arguments.done"),
        *("output_item.done", "completed"),
    ]


def test_a_long_call_keeps_the_clients_timers_alive(monkeypatch):
    found = events(response([call("mail", {"to": TOKEN})]))
    stream = new_stream()
    feed(stream, found[:4])
    later = time.monotonic() + 6
    monkeypatch.setattr(time, "monotonic", lambda: later)

    assert feed(stream, found[4:8]) == [{"type": "keepalive", "sequence_number": 1}]


@pytest.mark.parametrize(
    "left_out",
    [
        ("output_item.added", "function_call_arguments.delta", "function_call_arguments.done"),
        ("output_item.done",),
        ("output_item.added", "output_item.done"),
    ],
)
def test_a_provider_that_leaves_events_out_still_has_its_calls_judged(left_out):
    def sparse(token):
        found = events(response([call("mail", {"to": token})]))
        return [e for e, kind in zip(found, types(found), strict=True) if kind not in left_out]

    sent = json.dumps(rewritten(sparse(TOKEN)))
    assert EMAIL in sent
    assert "{{" not in sent
    with pytest.raises(RefusalError, match="type card"):
        rewritten(sparse(CARD_TOKEN))


def test_an_ending_without_output_releases_the_calls_that_were_done():
    found = events(response([call("mail", {"to": TOKEN})]))
    found[-1]["response"]["output"] = []

    assert json.loads(rewritten(found)[-2]["item"]["arguments"]) == {"to": EMAIL}


def test_text_that_a_part_opens_with_joins_its_deltas():
    found = events(response([message(TOKEN)]), lambda text: [text[9:]])
    found[3]["part"]["text"] = TOKEN[:9]

    sent = rewritten(found)
    assert sent[3]["part"]["text"] + "".join(e.get("delta", "") for e in sent) == EMAIL


def test_a_failed_response_gives_its_text_but_no_call():
    whole = {**response([message(f"{TOKEN} e"), call("mail", {"to": TOKEN})]), "status": "failed"}
    found = rewritten(events(whole))

    assert "".join(event.get("delta", "") for event in found) == f"{EMAIL} e"
    assert "function_call" not in json.dumps(found)
    assert types(found)[-1] == "failed"


def test_a_providers_error_makes_the_sdk_raise_after_the_text_so_far():
    error = {"type": "error", "code": "server_error", "message": "Sorry.", "param": None}
    stream = new_stream()

    found = feed(stream, [*events(response([message(TOKEN)]))[:6], error])

    assert "".join(event.get("delta", "") for event in found) == TOKEN[:6]
    assert found[-1]["error"]["message"] == "Sorry."
    assert stream.finish() == b""


@pytest.mark.parametrize("ending", [[], [b"data: [DONE]\n\n"]])
def test_a_broken_stream_never_looks_finished(serve, provider, ending):
    found = events(response([message("Hello"), call("mail", "{}")]))[:-1]
    provider.answer = lambda _: [*responses.frames(found), *ending]

    sent = serve().post({"input": "Hi", "stream": True}, "/v1/responses").text

    *_, failed, error = responses.parse(sent)
    assert (failed["response"]["status"], error["error"]["code"]) == ("failed", "upstream_failed")
    assert "function_call" not in sent
    assert "[DONE]" not in sent


def test_unknown_events_are_relayed():
    found = events(response([message("Hello")]))
    unknown = {"type": "response.hologram.delta", "delta": TOKEN, "big": 2**70}
    found.insert(2, unknown)

    assert rewritten(found)[2] == unknown

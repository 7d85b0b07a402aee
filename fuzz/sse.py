"""The SSE parser, and the chat stream that reads its events."""

import json
import re

from fuzz.inputs import Choices, pieces
from proxy.apis.framing.base import Event
from proxy.apis.framing.sse import ServerSentEvents
from proxy.apis.openai.chat import Chat
from proxy.errors import RefusalError
from tests.support.boundary import Turn

CARD = "4111111111111111"
TURN = Turn(f"ann.lee@oakfield.example {CARD}", types={"card": {"display": "redact"}})
MAIL, CARD_TOKEN = (entry.token for entry in TURN.entries)
FRAMING = ["data:", "data: ", "event: ", "id:", ":", "\n", "\n\n", "\r\n", "\r", "\ufeff", "\u2028"]
FRAMING += ["data: {}\n\n"]
TEXTS = [
    MAIL,
    MAIL[:9],
    MAIL[9:],
    CARD_TOKEN,
    '{"a": "',
    '"}',
    "\\",
    "\ud83e",
    "https://a.example/",
]
CALL = {"name": str, "arguments": str, "input": str}
CITATION = {"url_citation": {"start_index": int, "end_index": int}}
DELTA = {
    **dict.fromkeys(("content", "refusal", "reasoning", "role"), str),
    "tool_calls": [{"index": int, "id": str, "type": str, "function": CALL, "custom": CALL}],
    "function_call": CALL,
    "audio": {"transcript": str},
    "annotations": [CITATION],
    "reasoning_details": [{"text": str}],
}
CHOICE = {"delta": DELTA, "index": int, "finish_reason": str}
CHUNK = {"choices": [CHOICE], "id": str, "usage": {"total_tokens": int}, "error": {"code": str}}
MISFITS = [None, True, -1, 1.5, 10**30, "", "x", [], [None], [[]], {}, {"x": {}}]


def check(data):
    if data[:1] < b"\x40":
        check_framing([piece.encode() for piece in pieces(data[1:], FRAMING)])
    else:
        choices = Choices(data[1:], TEXTS)
        check_chat([shaped(CHUNK, choices) for _ in range(data[0] % 6)], done=data[0] > 160)


def by_the_standard(stream):
    """Except that an event of blank data is dropped, since no client can parse it."""
    events, data, name = [], [], b""
    for line in re.split(rb"\r\n|\n|\r", stream.removeprefix(b"\xef\xbb\xbf"))[:-1]:
        if not line:
            events.append(Event(b"\n".join(data), name))
            data, name = [], b""
        elif field := re.fullmatch(rb"(data|event)(?:: ?(.*))?", line):
            if field[1] == b"data":
                data.append(field[2] or b"")
            else:
                name = field[2] or b""
    return [event for event in events if event.data.strip()]


def parsed(chunks, limit=10**6):
    parser = ServerSentEvents(limit)
    return [item for chunk in chunks for item in parser.feed(chunk)]


def encoded(item):
    framing = ServerSentEvents(0)
    return framing.encode(item) if isinstance(item, Event) else framing.encode_comment(item)


def check_framing(chunks):
    whole = b"".join(chunks)
    items = parsed([whole])
    assert items == parsed(chunks) == parsed(bytes([byte]) for byte in whole)
    assert [item for item in items if isinstance(item, Event)] == by_the_standard(whole)
    assert parsed(map(encoded, items)) == items
    try:
        assert parsed(chunks, limit=40) == items
    except RefusalError:
        assert len(whole) > 40
    else:
        assert all(len(item[0]) <= 40 for item in items)


def shaped(shape, choices):
    """Mostly a value of this shape, and now and then something else in any place."""
    if choices.below(16) == 15:
        return choices.among(MISFITS)
    if isinstance(shape, dict):
        keys = [choices.among(list(shape)) for _ in range(1 + choices.below(3))]
        return {key: shaped(shape[key], choices) for key in keys}
    if isinstance(shape, list):
        return [shaped(shape[0], choices) for _ in range((1 + choices.below(3)) % 3)]
    return choices.text() if shape is str else choices.below(3)


def check_chat(chunks, done):
    stream = Chat().stream({}, TURN.new_restorer(), 1000)
    out = b""
    try:
        for data in [*map(json.dumps, chunks), *["[DONE]"] * done]:
            out += b"" if stream.ended else stream.feed(Event(data.encode()))
        out += b"" if stream.ended else stream.finish()
    except RefusalError as refusal:
        out += stream.held_text() + stream.error(refusal)
        assert b"\ndata: [DONE]" not in b"\n" + out
    events = parsed([out])
    assert b"".join(map(encoded, events)) == out
    assert all(e.data == b"[DONE]" or isinstance(json.loads(e.data), dict) for e in events)
    assert CARD.encode() not in out

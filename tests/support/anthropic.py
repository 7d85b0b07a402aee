"""Anthropic's Messages as a provider writes them, and its SDK as a client."""

import json

import anthropic

from tests.support.chat import pieces
from tests.support.provider import sse
from tests.support.proxies import NO_TRUST

MESSAGE = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "m",
    "content": [],
    "stop_reason": None,
    "stop_sequence": None,
    "usage": {"input_tokens": 3, "output_tokens": 2},
}
_GROWING = {
    "text": ("text", "text_delta"),
    "thinking": ("thinking", "thinking_delta"),
    "tool_use": ("input", "input_json_delta"),
    "server_tool_use": ("input", "input_json_delta"),
}


def text(content, **more):
    return {"type": "text", "text": content, **more}


def tool_use(name, arguments, id="toolu_1"):
    return {"type": "tool_use", "id": id, "name": name, "input": arguments}


def event(kind, **fields):
    return sse({"type": kind, **fields}, kind)


def block_events(index, block, split=pieces):
    start, deltas = dict(block), []
    name, kind = _GROWING.get(block["type"], (None, None))
    deltas += ({"type": "citations_delta", "citation": c} for c in start.pop("citations", ()))
    if name == "input":
        start[name] = {}
        deltas += ({"type": kind, "partial_json": p} for p in split(json.dumps(block[name])))
    elif name:
        start[name] = ""
        deltas += ({"type": kind, name: piece} for piece in split(block[name]))
    if name == "thinking":
        start["signature"] = ""
        deltas.append({"type": "signature_delta", "signature": block["signature"]})
    return [
        event("content_block_start", index=index, content_block=start),
        *(event("content_block_delta", index=index, delta=delta) for delta in deltas),
        event("content_block_stop", index=index),
    ]


def events(blocks, split=pieces, **ending):
    return [
        event("message_start", message=MESSAGE),
        *(e for index, block in enumerate(blocks) for e in block_events(index, block, split)),
        event("message_delta", delta=_ending(blocks, ending), usage={"output_tokens": 2}),
        event("message_stop"),
    ]


def whole(blocks, **ending):
    return {**MESSAGE, "content": list(blocks), **_ending(blocks, ending)}


def _ending(blocks, ending):
    calls = any(block["type"] == "tool_use" for block in blocks)
    return {"stop_reason": "tool_use" if calls else "end_turn", "stop_sequence": None, **ending}


def reply(received, *blocks, **ending):
    """Whole or streamed, as the request asked."""
    return (events if received.json.get("stream") else whole)(blocks, **ending)


def echo(received):
    return reply(received, text(received.json["messages"][-1]["content"]))


def client(proxy, key="sk-test", prefix="", **options):
    options["http_client"] = anthropic.DefaultHttpxClient(verify=NO_TRUST)
    return anthropic.Anthropic(
        base_url=proxy.url + prefix, api_key=key, max_retries=0, timeout=60, **options
    )


def ask(proxy, messages, *, stream=False, key="sk-test", **options):
    """The reply, through the SDK's own accumulator if it is streamed."""
    messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    request = {"model": "m", "max_tokens": 100, "messages": messages, **options}
    with client(proxy, key) as sdk:
        if not stream:
            return sdk.messages.create(**request)
        with sdk.messages.stream(**request) as streamed:
            return streamed.get_final_message()

"""Chat Completions as a provider writes them."""

import json

from tests.support.provider import sse

HEADER = {"id": "chatcmpl-1", "created": 1, "model": "m"}
USAGE = {"prompt_tokens": 3, "completion_tokens": 2, "total_tokens": 5}
DONE = sse("[DONE]")


def user(content):
    return {"role": "user", "content": content}


def call(name, arguments, id="call_1"):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": id, "type": "function", "function": {"name": name, "arguments": text}}


def chunk(delta, finish=None, index=0, **extra):
    choice = {"index": index, "delta": delta, "finish_reason": finish}
    return sse({**HEADER, "object": "chat.completion.chunk", "choices": [choice], **extra})


def usage_chunk():
    return sse({**HEADER, "object": "chat.completion.chunk", "choices": [], "usage": USAGE})


def pieces(text, size=3):
    return [text[at : at + size] for at in range(0, len(text), size)]


def reply(received, content=None, calls=()):
    """Whole or streamed, as the request asked."""
    finish = "tool_calls" if calls else "stop"
    if not received.json.get("stream"):
        message = {"role": "assistant", "content": content}
        message |= {"tool_calls": list(calls)} if calls else {}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return {**HEADER, "object": "chat.completion", "choices": [choice], "usage": USAGE}
    deltas = [{"role": "assistant"}, *({"content": piece} for piece in pieces(content or ""))]
    for index, whole in enumerate(calls):
        function = whole["function"]
        opening = {**whole, "index": index, "function": {**function, "arguments": ""}}
        rest = (
            {"index": index, "function": {"arguments": p}} for p in pieces(function["arguments"])
        )
        deltas += ({"tool_calls": [fragment]} for fragment in (opening, *rest))
    return [*map(chunk, deltas), chunk({}, finish), usage_chunk(), DONE]


def echo(received):
    """Repeats the last message that is not a system message."""
    messages = [m for m in received.json["messages"] if m["role"] != "system"]
    return reply(received, messages[-1]["content"])


def ask(client, messages, *, stream=False, **options):
    """The reply's message, through the SDK's own accumulator if it is streamed."""
    messages = [user(messages)] if isinstance(messages, str) else messages
    if not stream:
        whole = client.chat.completions.create(model="m", messages=messages, **options)
        return whole.choices[0].message
    with client.chat.completions.stream(model="m", messages=messages, **options) as events:
        return events.get_final_completion().choices[0].message

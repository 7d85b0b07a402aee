"""The Responses API as a provider writes it, and a provider that stores what it is sent."""

import copy
import itertools
import json
from urllib.parse import parse_qs, urlsplit

from aiohttp import web

from tests.support.chat import pieces
from tests.support.provider import TOKEN, sse

USAGE = {
    "input_tokens": 3,
    "output_tokens": 2,
    "total_tokens": 5,
    "input_tokens_details": {"cached_tokens": 0},
    "output_tokens_details": {"reasoning_tokens": 0},
}
_ECHOED = ("instructions", "tools", "text", "prompt", "metadata", "user", "safety_identifier")
_ids = itertools.count(1)


def new_id(prefix):
    return f"{prefix}_{next(_ids)}"


def message(text, annotations=()):
    part = {"type": "output_text", "text": text, "annotations": list(annotations)}
    return item("message", role="assistant", content=[part])


def reasoning(summary="", encrypted=None):
    parts = [{"type": "summary_text", "text": summary}] * bool(summary)
    return item("reasoning", summary=parts, encrypted_content=encrypted or new_id("gAAAA"))


def call(name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return item("function_call", call_id=new_id("call"), name=name, arguments=text)


def item(kind, **members):
    return {"type": kind, "id": new_id("item"), "status": "completed", **members}


def response(output, request=None):
    echoed = {name: value for name, value in (request or {}).items() if name in _ECHOED}
    return {
        "id": new_id("resp"),
        "object": "response",
        "created_at": 1,
        "model": "m",
        "status": "completed",
        "output": list(output),
        "usage": USAGE,
        "instructions": None,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        **echoed,
    }


def events(whole, split=pieces):
    """The events that stream a response."""
    opening = {**whole, "status": "in_progress", "output": [], "usage": None}
    found = [{"type": f"response.{s}", "response": opening} for s in ("created", "in_progress")]
    for index, each in enumerate(whole["output"]):
        found += ({**event, "output_index": index} for event in _item_events(each, split))
    found.append({"type": f"response.{whole['status']}", "response": whole})
    return [copy.deepcopy({**event, "sequence_number": n}) for n, event in enumerate(found)]


def _item_events(whole, split):
    kind, at = whole["type"], {"item_id": whole["id"]}
    opening, middle = {**whole, "status": "in_progress"}, []

    def text(family, key, value, **place):
        middle.extend(
            {"type": f"response.{family}.delta", "delta": p, **place} for p in split(value)
        )
        middle.append({"type": f"response.{family}.done", key: value, **place})

    for name, family in (("summary", "reasoning_summary_part"), ("content", "content_part")):
        for index, part in enumerate(whole.get(name, ())):
            opening[name], place = [], {**at, f"{name}_index": index}
            key = "refusal" if part["type"] == "refusal" else "text"
            empty = {**part, key: ""} | ({"annotations": []} if "annotations" in part else {})
            middle.append({"type": f"response.{family}.added", "part": empty, **place})
            texts = "reasoning_summary_text" if name == "summary" else part["type"]
            text(texts, key, part[key], **place)
            for number, annotation in enumerate(part.get("annotations", ())):
                cited = {"annotation": annotation, "annotation_index": number, **place}
                middle.insert(-1, {"type": "response.output_text.annotation.added", **cited})
            middle.append({"type": f"response.{family}.done", "part": part, **place})
    if kind in ("function_call", "mcp_call", "custom_tool_call"):
        key = "input" if kind == "custom_tool_call" else "arguments"
        opening[key] = ""
        text(f"{kind}_{key}", key, whole[key], **at)
    elif kind == "shell_call":
        opening["action"] = {**whole["action"], "commands": []}
        for index, command in enumerate(whole["action"]["commands"]):
            place = {"command_index": index}
            middle.append({"type": "response.shell_call_command.added", "command": "", **place})
            text("shell_call_command", "command", command, **place)
    added = {"type": "response.output_item.added", "item": opening}
    return [added, *middle, {"type": "response.output_item.done", "item": whole}]


def frames(found):
    return [sse(event, event["type"]) for event in found]


def parse(stream):
    """The events in a stream's text."""
    return [json.loads(line[6:]) for line in stream.split("\n") if line.startswith("data: {")]


def reply(received, *output):
    """Whole or streamed, as the request asked."""
    whole = response(output, received.json)
    return frames(events(whole)) if received.json.get("stream") else whole


def tokens_in(value):
    return list(dict.fromkeys(TOKEN.findall(json.dumps(value))))


def recite(context):
    """A model that says every token that it can see."""
    return [message(" ".join(tokens_in(context)) or "nothing")]


def ask(client, input, *, stream=False, **options):
    """The response, through the SDK's own accumulator if it is streamed."""
    if not stream:
        return client.responses.create(model="m", input=input, **options)
    with client.responses.stream(model="m", input=input, **options) as found:
        return found.get_final_response()


class Store:
    """A provider's `answer`. `model(context)` gives the output for all that the model can see."""

    def __init__(self, model=recite):
        self.model = model
        self.responses, self.inputs, self.contexts, self.conversations = {}, {}, {}, {}
        self.items = {}  # by id, or by ciphertext

    def __call__(self, received):
        url = urlsplit(received.path)
        _, _, kind, *rest = url.path.split("/")
        body = received.json if received.raw else {}
        if kind == "conversations":
            return self._conversation(received.method, body, *rest)
        if not rest:
            return self._create(body)
        if rest == ["input_tokens"]:
            return {"object": "response.input_tokens", "input_tokens": 7}
        if rest == ["compact"]:
            compaction = item("compaction", encrypted_content=new_id("gAAAA"))
            self.items[compaction["encrypted_content"]] = self._context(body)
            output = [self._given(body)[-1], compaction]
            return {"id": new_id("resp"), "object": "response.compaction", "output": output}
        return self._stored(received.method, parse_qs(url.query), *rest)

    def _given(self, body):
        given = body.get("input", body.get("items", []))
        given = [{"role": "user", "content": given}] if isinstance(given, str) else given
        return [{"type": "message", "id": new_id("item"), **each} for each in given]

    def _context(self, body):
        earlier = self.contexts.get(body.get("previous_response_id"), [])
        if "conversation" in body:
            earlier = self.conversations[body["conversation"]]["items"]
        named = ((each.get("encrypted_content") or each["id"], each) for each in self._given(body))
        return [*earlier, *(self.items.get(name, each) for name, each in named)]

    def _create(self, body):
        context = self._context(body)
        whole = response(self.model(context), body)
        self.responses[whole["id"]], self.inputs[whole["id"]] = whole, self._given(body)
        self.contexts[whole["id"]] = [*context, *whole["output"]]
        for each in whole["output"]:
            self.items[each["id"]] = each
            if "encrypted_content" in each:
                self.items[each["encrypted_content"]] = context
        if "conversation" in body:
            self.conversations[body["conversation"]]["items"] = self.contexts[whole["id"]]
        if body.get("stream"):
            return frames(events(whole))
        return {**whole, "status": "queued", "output": []} if body.get("background") else whole

    def _stored(self, method, query, name, action=None):
        if name not in self.responses:
            return web.json_response({"error": {"message": "No such response."}}, status=404)
        if method == "DELETE":
            del self.responses[name]
            return {"id": name, "object": "response.deleted", "deleted": True}
        if action == "input_items":
            return _page(self.inputs[name])
        whole = self.responses[name]
        if query.get("stream") == ["true"]:
            return frames(events(whole)[int(query.get("starting_after", [-1])[0]) + 1 :])
        return {**whole, "status": "cancelled"} if action == "cancel" else whole

    def _conversation(self, method, body, name=None, items=None, item_id=None):
        name = name or new_id("conv")
        kept = self.conversations.setdefault(name, {"items": [], "metadata": {}})
        added = self._given(body)
        kept["items"] = [*kept["items"], *added]
        kept["metadata"] = body.get("metadata", kept["metadata"])
        if item_id and method == "GET":
            return next(each for each in kept["items"] if each["id"] == item_id)
        if items and not item_id:
            return _page(added or kept["items"])
        if method == "DELETE" and not item_id:
            return {"id": name, "object": "conversation.deleted", "deleted": True}
        return {"id": name, "object": "conversation", "created_at": 1, "metadata": kept["metadata"]}


def _page(items):
    return {"object": "list", "data": items, "has_more": False}

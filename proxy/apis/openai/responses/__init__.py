"""The Responses API, and the Conversations that it keeps its turns in."""

from proxy.apis import walk
from proxy.apis.base import Api, Restorer, Stream, first_user_turn
from proxy.apis.jsonio import JsonObject, member, objects
from proxy.apis.openai.responses.calls import refusal_message, replace_calls, restore_calls
from proxy.apis.openai.responses.reply import Origin, Reply, developer_message, is_note
from proxy.apis.openai.responses.request import CONVERSATION, REQUEST
from proxy.apis.openai.responses.stream import ResponsesStream
from proxy.apis.prompt import Prompt


class Responses(Api):
    """A list of items in, a response with more items out."""

    has_turns = True

    def __init__(self, origin: Origin | None = None, starting_after: int = -1) -> None:
        self.origin = origin or Origin()
        self._starting_after = starting_after

    def read(self, body: JsonObject) -> Prompt:
        prompt = walk.read(REQUEST, body)
        reasons = bool(body.get("reasoning")) and member(body, "reasoning", "effort") != "none"
        declared = any("tools" in item for item in objects(body.get("input")))
        prompt.agentic = bool(body.get("tools")) or declared or reasons
        prompt.json_output = member(body, "text", "format", "type") not in (None, "text")
        match body.get("tool_choice"):
            case {"type": "function" | "custom", "name": str(name)}:
                prompt.forced_tool = name
        return prompt

    def add_note(self, body: JsonObject, note: str) -> None:
        """A chain does not inherit `instructions`, so there the note stands once in every turn."""
        instructions = body.get("instructions")
        if instructions and isinstance(instructions, str):
            body["instructions"] = f"{instructions}\n\n{note}"
        elif instructions or body.get("prompt"):  # a stored prompt has instructions of its own
            body["input"] = [developer_message(note), *_items(body)]
        else:
            body["instructions"] = note

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:
        if isinstance(body.get("input"), str):
            body["input"] = f"{note}\n\n{body['input']}"
            return
        turn = first_user_turn(_items(body), start) or {}
        content = turn.get("content")
        if isinstance(content, str):
            turn["content"] = f"{note}\n\n{content}"
        elif isinstance(content, list):
            content.insert(0, {"type": "input_text", "text": note})

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:
        if not legends:
            return
        items = _items(body)
        extended: list[object] = [developer_message(legends[-1])] if -1 in legends else []
        waiting = []
        for position, item in enumerate(items):
            extended.append(item)
            if position in legends:
                waiting.append(legends[position])
            following = items[position + 1] if position + 1 < len(items) else None
            # Nothing may come between tool calls and their results.
            if waiting and not str(member(following, "type")).endswith("_output"):
                extended.append(developer_message("\n".join(waiting)))
                waiting.clear()
        body["input"] = extended

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        calls = Reply(restorer, self.origin).response(reply)
        if refusal := restore_calls(calls, restorer):
            replace_calls(reply, refusal_message(refusal, reply))

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream | None:
        return ResponsesStream(restorer, held_limit, self.origin, self._starting_after)


class Compaction(Responses):
    """Its output is the input of the next turn."""

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        restoring, items = Reply(restorer, self.origin), objects(reply.get("output"))
        restoring.echoes(reply)
        restoring.history(items)
        for item in items:
            self.origin.met_items.append(item)


class StoredItems(Api):
    """A conversation, one item, or a list of a conversation's or a response's items."""

    def __init__(self, origin: Origin | None = None) -> None:
        self.origin = origin or Origin()

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(CONVERSATION, body)

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        restoring = Reply(restorer, self.origin)
        if "data" in reply:
            items = objects(reply["data"])
            # Clients take an empty page for the last one.
            reply["data"] = [item for item in items if not is_note(item, self.origin.note)] or items
            restoring.history(reply["data"])
        elif "type" in reply:
            restoring.history([reply])
        else:
            self.origin.met_objects.append(reply)
            restoring.echoes(reply)


def _items(body: JsonObject) -> list[object]:
    given = body.get("input")
    if isinstance(given, str):
        return [{"role": "user", "content": given}]
    if given is None:
        return []
    return given if isinstance(given, list) else [given]

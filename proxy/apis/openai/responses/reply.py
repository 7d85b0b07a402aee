"""Restores the objects of a reply: a response, its items, and the request fields that it echoes."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from proxy.apis import jsonio
from proxy.apis.base import Restorer, TextChannel, remap, restore_labels
from proxy.apis.jsonio import JsonObject, member, objects
from proxy.apis.openai.responses.calls import is_call, restore_calls
from proxy.errors import RefusalError

ECHOED = (
    *("instructions", "tools", "text", "prompt", "metadata"),
    *("user", "safety_identifier", "prompt_cache_key"),
)
_UNFINISHED = ("queued", "in_progress", "failed")
_HOSTED = (
    *("web_search_call", "file_search_call", "code_interpreter_call"),
    *("mcp_call", "mcp_approval_request"),
)
_CLIENT_RESULTS = (
    *("function_call_output", "custom_tool_call_output", "apply_patch_call_output"),
    *("shell_call_output", "local_shell_call_output"),
)


Position = tuple[int, int]  # of an item in the output, and of a part in that item


def position_of(output_index: object, content_index: object) -> Position | None:
    if isinstance(output_index, int) and isinstance(content_index, int):
        return output_index, content_index
    return None


@dataclass(repr=False)
class Origin:
    """What is known of the request behind a reply, and the objects that the reply names."""

    note: str | None = None
    sent: JsonObject = field(default_factory=dict)  # the echoed fields that masking changed
    untouched: frozenset[str] = frozenset()  # and those that the provider got as they were
    # What the reply has described since its ids were last linked to their chain:
    met_objects: list[JsonObject] = field(default_factory=list)
    met_items: list[JsonObject] = field(default_factory=list)


class Reply:
    """A stream repeats each text several times; it is restored once, so all copies agree."""

    def __init__(self, restorer: Restorer, origin: Origin) -> None:
        self.origin = origin
        self._restorer = restorer
        self._texts: dict[tuple[TextChannel | None, str], tuple[str, TextChannel]] = {}
        # Clients join the parts of the answer, so a link can run from one to the next.
        self._before: dict[Position, TextChannel | None] = {}
        self._last_part: TextChannel | None = None

    def before(self, position: Position | None) -> TextChannel | None:
        """The part of the answer that this one follows."""
        return self._before.setdefault(position, self._last_part) if position else None

    def text(self, text: str, position: Position | None = None) -> tuple[str, TextChannel]:
        """Only a part of the answer has a `position`."""
        after = self.before(position)
        if (after, text) not in self._texts:
            channel = self._restorer.channel(after)
            self._texts[after, text] = channel.flush(text), channel
        restored, channel = self._texts[after, text]
        if position and position == next(reversed(self._before)):
            self._last_part = channel
        return restored, channel

    def part(self, part: JsonObject, position: Position | None = None) -> None:
        position = position if part.get("type") == "output_text" else None
        for key in ("text", "refusal"):
            if isinstance(part.get(key), str):
                part[key], channel = self.text(part[key], position)
                for annotation in objects(part.get("annotations")):
                    move_citation(annotation, channel)
                    self.source(annotation)

    def source(self, annotation: JsonObject) -> None:
        """The name of what is cited."""
        restore_labels(annotation, ("filename", "title"), self._restorer)

    def item(self, item: JsonObject, output_index: object = None) -> None:
        """The text that a person reads in it. An item of an earlier turn has no `output_index`."""
        if item.get("type", "message") not in ("message", "reasoning"):
            if item.get("type") in _HOSTED:
                self._restorer.leave(item)
            return
        if isinstance(item.get("content"), str):
            item["content"] = self.text(item["content"])[0]
        for part in objects(item.get("summary")):
            self.part(part)
        for content_index, part in enumerate(objects(item.get("content"))):
            self.part(part, position_of(output_index, content_index))

    def response(self, response: JsonObject, *, with_calls: bool = True) -> list[JsonObject]:
        """Restore all but its calls, which are returned. An unfinished response shows none."""
        self.origin.met_objects.append(response)
        self.echoes(response)
        if isinstance(response.get("output_text"), str):  # some compatible servers add it
            response["output_text"] = self.text(response["output_text"])[0]
        items = objects(response.get("output"))
        for output_index, item in enumerate(items):
            self.origin.met_items.append(item)
            self.item(item, output_index)
        calls = list(filter(is_call, items))
        if calls and (not with_calls or response.get("status") in _UNFINISHED):
            response["output"] = [item for item in items if not is_call(item)]
            return []
        return calls

    def history(self, items: list[JsonObject]) -> None:
        """Items of earlier turns. Here a refused call keeps its tokens, and spoils no listing."""
        for item in items:
            _take_out_user_note(item, self.origin.note)
            self.item(item)
            if is_call(item):
                with suppress(RefusalError):
                    restore_calls([item], self._restorer)
            elif item.get("type") in _CLIENT_RESULTS and "output" in item:
                item["output"] = self._echoed(item["output"])

    def echoes(self, holder: JsonObject) -> None:
        for name in ECHOED:
            if name in holder and name in self.origin.sent:
                holder[name] = self.origin.sent[name]
            elif holder.get(name) and name not in self.origin.untouched:
                value = self._unnoted(holder[name]) if name == "instructions" else holder[name]
                holder[name] = self._echoed(value)

    def _unnoted(self, instructions: Any) -> Any:
        note = self.origin.note
        if not note or not isinstance(instructions, str):
            return instructions
        return None if instructions == note else instructions.removesuffix(f"\n\n{note}")

    def _echoed(self, value: Any) -> Any:
        """The client's own JSON, which holds only pseudonyms and tokens that are spelt exactly."""
        if isinstance(value, str):
            own = self._restorer.identifier(value)
            return self.text(value)[0] if own == value and "_" in value else own
        if isinstance(value, dict):
            return {self._echoed(key): self._echoed(item) for key, item in value.items()}
        return list(map(self._echoed, value)) if isinstance(value, list) else value


def move_citation(annotation: JsonObject, channel: TextChannel) -> None:
    remap(annotation, channel)
    # A `file_path` has an index too, but it counts files.
    if annotation.get("type") == "file_citation" and isinstance(annotation.get("index"), int):
        annotation["index"] = channel.offset(annotation["index"])


def developer_message(text: str) -> JsonObject:
    return {"type": "message", "role": "developer", "content": text}


def is_note(item: JsonObject, note: str | None) -> bool:
    content = item.get("content")
    texts = [member(part, "text") for part in content] if isinstance(content, list) else [content]
    return item.get("role") == "developer" and texts == [note]


def _take_out_user_note(item: JsonObject, note: str | None) -> None:
    """Undoes `add_user_note`."""
    if not note or item.get("role") != "user":
        return
    content = item.get("content")
    parts = objects(content)
    if isinstance(content, str):
        item["content"] = content.removeprefix(f"{note}\n\n")
    elif parts and parts[0].get("text") == note:
        item["content"] = parts[1:]
    elif parts and isinstance(parts[0].get("text"), str):
        parts[0]["text"] = parts[0]["text"].removeprefix(f"{note}\n\n")


def echoed_fields(body: JsonObject) -> dict[str, bytes]:
    """Encoded, since masking changes the body in place."""
    return {name: jsonio.dumps(body.get(name)) for name in ECHOED}

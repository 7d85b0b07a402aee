"""Keeps a stream's events from its first call on, and writes the judged calls back into them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from proxy.apis.base import Restorer
from proxy.apis.jsonio import JsonObject, member
from proxy.apis.openai.responses.calls import (
    is_call,
    payload,
    refusal_message,
    replace_calls,
    restore_calls,
)

# By family of events: the member of `.done` with the whole text, and the text's path in the item.
_STREAMED = {
    "response.function_call_arguments": ("arguments", ("arguments",)),
    "response.custom_tool_call_input": ("input", ("input",)),
    "response.shell_call_command": ("command", ("action", "commands")),
    "response.apply_patch_call_operation_diff": ("diff", ("operation", "diff")),
}


class Outgoing(NamedTuple):
    """An event on its way to the client."""

    data: JsonObject
    name: bytes
    inserted: bool = False  # the provider did not send it, so it needs a number of its own

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


def place_of(data: JsonObject) -> str:
    """Which item an event is about."""
    index = data.get("output_index")
    return str(data.get("item_id") or member(data, "item", "id") if index is None else index)


def kind_of(data: JsonObject) -> tuple[str, str]:
    """An event's family and stage, such as `response.output_text` and `delta`."""
    family, _, stage = str(data.get("type")).rpartition(".")
    return family, stage


class HeldEvents:
    """Clients build their list of items in the order of events, so none may overtake a call."""

    def __init__(self) -> None:
        self.events: list[Outgoing] = []
        self.calls: set[str] = set()
        self._hosted: set[str] = set()  # every item that is not a call
        self._streamed: set[tuple[str, str]] = set()  # the texts of calls that have had a delta

    def is_about_call(self, data: JsonObject) -> bool:
        place = place_of(data)
        if is_call(data.get("item")):
            self.calls.add(place)
        elif "item" in data:
            self._hosted.add(place)
            return False
        elif kind_of(data)[0] in _STREAMED and place not in self._hosted:
            self.calls.add(place)
        return place in self.calls

    def add(self, event: Outgoing) -> bool:
        """Whether it was kept: a call's first delta will carry all of its text."""
        family, stage = kind_of(event.data)
        if family in _STREAMED and stage == "delta" and place_of(event.data) in self.calls:
            text = place_of(event.data), str(event.data.get("command_index"))
            if text in self._streamed:
                return False
            self._streamed.add(text)
        self.events.append(event)
        return True

    def release(
        self, response: JsonObject, final_calls: list[JsonObject], restorer: Restorer
    ) -> list[Outgoing]:
        """Judge the calls, those of the final response too. Raises RefusalError."""
        done = {place_of(data): data["item"] for data in self._items("done")}
        if refusal := restore_calls([*done.values(), *final_calls], restorer):
            message = refusal_message(refusal, response)
            replace_calls(response, message)
            return self._with_calls_replaced(message)
        by_id = {str(item.get("id") or item.get("call_id")): item for item in final_calls}
        for data in self._items("added"):
            if whole := by_id.get(str(data["item"].get("id") or data["item"].get("call_id"))):
                done.setdefault(place_of(data), whole)
        # A call that was never finished cannot be judged, so nothing of it is sent.
        events = self.take(without=self.calls - done.keys())
        streamed = {place for place, _ in self._streamed}
        for data, _, _ in events:
            if whole := done.get(place_of(data)):
                _fill(data, whole, streamed=place_of(data) in streamed)
        return events

    def take(self, without: set[str]) -> list[Outgoing]:
        events, self.events = self.events, []
        return [event for event in events if place_of(event.data) not in without]

    def _with_calls_replaced(self, message: JsonObject) -> list[Outgoing]:
        """Clients find an item by its index, so the items after a call move up."""
        removed = [int(place) for place in self.calls if place.isdecimal()]
        events = self.take(without=self.calls)
        for data, _, _ in events:
            if isinstance(data.get("output_index"), int):
                data["output_index"] -= sum(index < data["output_index"] for index in removed)
        written = _events_of(message, index=len(self._hosted))
        return events + [Outgoing(data, data["type"].encode(), inserted=True) for data in written]

    def _items(self, stage: str) -> Iterator[JsonObject]:
        for data, _, _ in self.events:
            if kind_of(data) == ("response.output_item", stage) and is_call(data.get("item")):
                yield data


def _events_of(message: JsonObject, index: int) -> list[JsonObject]:
    """The events in which a provider would stream a message of one text."""
    (part,) = message["content"]
    opening = {**message, "status": "in_progress", "content": []}
    place = {"item_id": message["id"], "output_index": index, "content_index": 0}
    return [
        {"type": "response.output_item.added", "output_index": index, "item": opening},
        {"type": "response.content_part.added", **place, "part": {**part, "text": ""}},
        {"type": "response.output_text.delta", **place, "delta": part["text"], "logprobs": []},
        {"type": "response.output_text.done", **place, "text": part["text"], "logprobs": []},
        {"type": "response.content_part.done", **place, "part": part},
        {"type": "response.output_item.done", "output_index": index, "item": message},
    ]


def _fill(data: JsonObject, whole: JsonObject, *, streamed: bool) -> None:
    family, stage = kind_of(data)
    if family in _STREAMED:
        key, path = _STREAMED[family]
        text = member(whole, *path)
        if isinstance(text, list):
            at = data.get("command_index")
            text = text[at] if isinstance(at, int) and 0 <= at < len(text) else ""
        data["delta" if stage == "delta" else key] = "" if stage == "added" else text or ""
    elif stage == "added" and is_call(data.get("item")):
        for name in payload(data["item"]):
            data["item"][name] = _unfilled(whole.get(name)) if streamed else whole.get(name)


def _unfilled(given: Any) -> Any:
    """A call's member as it stands before the deltas that clients append to it."""
    if not isinstance(given, dict):
        return ""
    return given | {key: type(given[key])() for key in ("commands", "diff") if key in given}

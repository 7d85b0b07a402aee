"""Rewrites a Messages stream. An event that needs no change is relayed as its original bytes.

Clients need blocks in order, so from the first tool call on, everything waits for the message's
end. Then the calls are judged together, and the events go out as they came.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from proxy.apis import jsonio
from proxy.apis.anthropic import reply
from proxy.apis.anthropic.citations import Shifts
from proxy.apis.base import Call, Restorer, Stream, TextChannel, cut_off
from proxy.apis.envelopes import error_body
from proxy.apis.framing.sse import Event
from proxy.apis.jsonio import JsonObject, member, objects
from proxy.errors import RefusalError


def _encoded(data: JsonObject) -> bytes:
    return Event(jsonio.dumps(data), data["type"].encode()).encode()


def _delta(index: int, delta: JsonObject) -> bytes:
    return _encoded({"type": "content_block_delta", "index": index, "delta": delta})


def _index(data: JsonObject) -> int:
    index = data.get("index")
    return index if isinstance(index, int) else 0


_PING = _encoded({"type": "ping"})


@dataclass(slots=True, repr=False)
class _HeldCall:
    start: JsonObject
    fragments: list[str] = field(default_factory=list)
    delta: JsonObject = field(default_factory=lambda: {"type": "input_json_delta"})
    incomplete: bool = False  # the provider says that it must not be run, so it keeps its tokens

    def calls(self) -> list[Call]:
        """Input may come whole in the block's start, as well as in fragments."""
        block = self.start["content_block"]
        self.delta["partial_json"] = "".join(self.fragments)
        places = () if self.incomplete else ((block, "input"), (self.delta, "partial_json"))
        name = str(block.get("name"))
        return [Call(name, holder, key) for holder, key in places if holder.get(key)]

    def encode(self) -> bytes:
        return _encoded(self.start) + _delta(_index(self.start), self.delta)


class MessageStream(Stream):
    def __init__(self, restorer: Restorer, held_limit: int, documents: Sequence[Shifts]) -> None:
        super().__init__(restorer, held_limit)
        self._documents = documents
        self._channels: dict[int, TextChannel] = defaultdict(restorer.channel)
        self._waiting: list[_HeldCall | Event] = []
        self._open_calls: dict[int, _HeldCall] = {}

    def feed(self, event: Event) -> bytes:
        data = jsonio.parse_reply(event.data)
        kind = data.get("type")
        if kind == "error" or event.name == b"error":
            self.ended = True
            return self.held_text() + event.encode()
        if kind == "message_stop" or member(data, "delta", "stop_reason"):
            rest = self._release() + self.held_text()
            self.ended = kind == "message_stop"
            return rest + self._rewrite(event, data)
        starts_call = (
            kind == "content_block_start" and member(data, "content_block", "type") == "tool_use"
        )
        if kind == "ping" or not (starts_call or self._waiting):
            return self._rewrite(event, data)
        # Fragments are kept without their events, so a call weighs the same however it is cut.
        fragment = member(data, "delta", "partial_json")
        is_fragment = isinstance(fragment, str) and _index(data) in self._open_calls
        self.hold(len(fragment if is_fragment else event.data))
        if starts_call:
            call = self._open_calls[_index(data)] = _HeldCall(data)
            self._waiting.append(call)
        elif not is_fragment:
            self._wait(event, data)
        elif fragment:
            self._open_calls[_index(data)].fragments.append(fragment)
        return _PING  # keeps the client's read timer alive

    def finish(self) -> bytes:
        if not self.ended:
            raise cut_off()
        return b""

    def held_text(self) -> bytes:
        return b"".join(self._flush(index) for index in list(self._channels))

    def error(self, refusal: RefusalError) -> bytes:
        return _encoded(error_body(refusal, "anthropic"))

    def _wait(self, event: Event, data: JsonObject) -> None:
        call = self._open_calls.get(_index(data))
        if call and data.get("type") == "content_block_stop":
            call.incomplete = data.get("incomplete") is True
            del self._open_calls[_index(data)]
        self._waiting.append(event)

    def _release(self) -> bytes:
        waiting, self._waiting, self._open_calls = self._waiting, [], {}
        held = [item for item in waiting if isinstance(item, _HeldCall)]
        self.restorer.calls([call for item in held for call in item.calls()])
        return b"".join(
            item.encode()
            if isinstance(item, _HeldCall)
            else self._rewrite(item, jsonio.parse_reply(item.data))
            for item in waiting
        )

    def _rewrite(self, event: Event, data: JsonObject) -> bytes:
        match data:
            case {
                "type": "content_block_delta",
                "delta": {"type": "text_delta", "text": str(text)},
            }:
                restored = data["delta"]["text"] = self._channels[_index(data)].feed(text)
                if restored == text:
                    return event.encode()
            case {"type": "content_block_delta", "delta": {"citation": dict(citation)}}:
                reply.restore_citation(citation, self.restorer, self._documents)
            case {"type": "content_block_start", "content_block": {"type": "text"} as block}:
                self._start_text(_index(data), block)
            case {"type": "content_block_stop"}:
                return self._flush(_index(data)) + event.encode()
            case {"type": "message_start", "message": dict(message)} if message.get("content"):
                reply.restore_message(message, self.restorer, self._documents)
            case {"type": "message_delta", "delta": dict(ending)}:
                reply.restore_ending(ending, self.restorer)
            case _:
                return event.encode()
        return _encoded(data)

    def _start_text(self, index: int, block: JsonObject) -> None:
        if isinstance(block.get("text"), str):
            block["text"] = self._channels[index].feed(block["text"])
        for citation in objects(block.get("citations")):
            reply.restore_citation(citation, self.restorer, self._documents)

    def _flush(self, index: int) -> bytes:
        channel = self._channels.pop(index, None)
        tail = channel.flush() if channel else ""
        return _delta(index, {"type": "text_delta", "text": tail}) if tail else b""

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
from proxy.apis.anthropic.errors import error_body
from proxy.apis.anthropic.parts import text_block
from proxy.apis.base import Answer, Call, Restorer, Stream, TextChannel, cut_off, judge_calls
from proxy.apis.blocks import without_blocks
from proxy.apis.framing.base import Event
from proxy.apis.jsonio import JsonObject, member, objects
from proxy.errors import RefusalError


def _delta(index: int, delta: JsonObject, *, replayed: bool = False) -> JsonObject:
    flag = {"replayed": True} if replayed else {}
    return {"type": "content_block_delta", "index": index, "delta": delta, **flag}


def _index(data: JsonObject) -> int:
    index = data.get("index")
    return index if isinstance(index, int) else 0


@dataclass(slots=True, repr=False)
class _HeldCall:
    """A `tool_use` block whose input is still arriving, or waits to be judged."""

    start: JsonObject
    fragments: list[str] = field(default_factory=list)
    delta: JsonObject = field(default_factory=lambda: {"type": "input_json_delta"})
    incomplete: bool = False  # the provider says that it must not be run, so it keeps its tokens
    replayed: bool = False  # a resumed stream says that the client has seen its last fragment

    def calls(self) -> list[Call]:
        """Input may come whole in the block's start, as well as in fragments."""
        block = self.start["content_block"]
        self.delta["partial_json"] = "".join(self.fragments)
        places = () if self.incomplete else ((block, "input"), (self.delta, "partial_json"))
        name = str(block.get("name"))
        return [Call(name, holder, key) for holder, key in places if holder.get(key)]

    def events(self) -> list[JsonObject]:
        return [self.start, _delta(_index(self.start), self.delta, replayed=self.replayed)]


class MessageStream(Stream):
    """Text goes out as it is restored, until a tool call begins."""

    def __init__(self, restorer: Restorer, held_limit: int, documents: Sequence[Shifts]) -> None:
        super().__init__(restorer, held_limit)
        self._documents = documents
        self._channels: dict[int, TextChannel] = defaultdict(Answer(restorer).channel)
        self._replayed: set[int] = set()  # the blocks whose last delta had that flag
        self._waiting: list[_HeldCall | Event] = []
        self._open_calls: dict[int, _HeldCall] = {}
        self._hosted_inputs: dict[int, list[str]] = defaultdict(list)
        self._blocks_sent = 0

    def feed(self, event: Event) -> bytes:
        data = {} if event.name == b"error" else jsonio.parse_reply(event.data)
        kind = data.get("type")
        if event.name == b"error" or kind == "error":  # the first may be plain text
            self.ended = True
            return self.held_text() + self.framing.encode(event)
        if kind == "message_stop" or member(data, "delta", "stop_reason"):
            return self._end(event, data)
        starts_call = (
            kind == "content_block_start" and member(data, "content_block", "type") == "tool_use"
        )
        if kind == "ping" or not (starts_call or self._waiting):
            return self._rewrite(event, data)
        self._hold_event(event, data, starts_call=starts_call)
        return self.framing.idle or self._typed({"type": "ping"})  # for the client's read timer

    def finish(self) -> bytes:
        if not self.ended:
            raise cut_off()
        return b""

    def held_text(self) -> bytes:
        return b"".join(self._flush(index) for index in list(self._channels))

    def error(self, refusal: RefusalError) -> bytes:
        return self._typed(error_body(refusal))

    def _typed(self, data: JsonObject) -> bytes:
        return self.encode(data, data["type"].encode())

    def _hold_event(self, event: Event, data: JsonObject, *, starts_call: bool) -> None:
        call, fragment = self._open_calls.get(_index(data)), member(data, "delta", "partial_json")
        if call and isinstance(fragment, str):
            # Fragments are kept without their events, so a call weighs the same however it is cut.
            self.hold(len(fragment))
            call.replayed = data.get("replayed") is True
            if fragment:
                call.fragments.append(fragment)
            return
        self.hold(len(event.data))
        if starts_call:
            call = self._open_calls[_index(data)] = _HeldCall(data)
            self._waiting.append(call)
            return
        if call and data.get("type") == "content_block_stop":
            call.incomplete = data.get("incomplete") is True
            del self._open_calls[_index(data)]
        self._waiting.append(event)

    def _end(self, event: Event, data: JsonObject) -> bytes:
        """Judge the calls, and send all that waited before the event that ends the message."""
        waiting, self._waiting, self._open_calls = self._waiting, [], {}
        held = [item for item in waiting if isinstance(item, _HeldCall)]
        if refusal := judge_calls(self.restorer, [call for item in held for call in item.calls()]):
            rest = self._without_calls(waiting) + self.held_text() + self._say(refusal)
            if member(data, "delta", "stop_reason"):
                data["delta"]["stop_reason"] = "end_turn"
        else:
            rest = b"".join(map(self._released, waiting)) + self.held_text()
        if data.get("type") != "message_stop":
            return rest + self._rewrite(event, data)
        self.ended = True
        self.flag_unresolved(data)
        return rest + self._typed(data)

    def _released(self, item: _HeldCall | Event) -> bytes:
        if isinstance(item, _HeldCall):
            return b"".join(map(self._typed, item.events()))
        return self._rewrite(item, jsonio.parse_reply(item.data))

    def _without_calls(self, waiting: list[_HeldCall | Event]) -> bytes:
        calls = {_index(item.start) for item in waiting if isinstance(item, _HeldCall)}
        others = without_blocks(waiting, calls, "index")
        return b"".join(self._rewrite(event, data) for event, data in others)

    def _say(self, text: str) -> bytes:
        index = self._blocks_sent
        events = (
            {"type": "content_block_start", "index": index, "content_block": text_block("")},
            _delta(index, {"type": "text_delta", "text": text}),
            {"type": "content_block_stop", "index": index},
        )
        return b"".join(map(self._typed, events))

    def _rewrite(self, event: Event, data: JsonObject) -> bytes:
        match data:
            case {"type": "content_block_delta", "delta": {"type": "text_delta", "text": str()}}:
                if not self._restore_delta(data):
                    return self.framing.encode(event)
            case {"type": "content_block_delta", "delta": {"citation": dict(citation)}}:
                reply.restore_citation(citation, self.restorer, self._documents)
            case {"type": "content_block_delta", "delta": {"partial_json": str(fragment)}}:
                self._hosted_inputs[_index(data)].append(fragment)
            case {"type": "content_block_start", "content_block": dict(block)}:
                self._start_block(_index(data), block)
            case {"type": "content_block_stop"}:
                if fragments := self._hosted_inputs.pop(_index(data), None):
                    self.restorer.leave("".join(fragments))
                return self._flush(_index(data)) + self.framing.encode(event)
            case {"type": "message_start", "message": dict(message)} if message.get("content"):
                reply.restore_message(message, self.restorer, self._documents)
            case {"type": "message_delta", "delta": dict(ending)}:
                reply.restore_ending(ending, self.restorer)
            case _:
                return self.framing.encode(event)
        return self._typed(data)

    def _restore_delta(self, data: JsonObject) -> bool:
        """Says whether the text changed."""
        index, text = _index(data), data["delta"]["text"]
        if data.get("replayed"):
            self._replayed.add(index)
        else:
            self._replayed.discard(index)
        restored = data["delta"]["text"] = self._channels[index].feed(text)
        return bool(restored != text)

    def _start_block(self, index: int, block: JsonObject) -> None:
        self._blocks_sent = index + 1
        if reply.is_hosted(block):
            self.restorer.leave(block)
        if block.get("type") != "text":
            return
        if isinstance(block.get("text"), str):
            block["text"] = self._channels[index].feed(block["text"])
        for citation in objects(block.get("citations")):
            reply.restore_citation(citation, self.restorer, self._documents)

    def _flush(self, index: int) -> bytes:
        channel = self._channels.pop(index, None)
        tail = channel.flush() if channel else ""
        if not tail:
            return b""
        delta = {"type": "text_delta", "text": tail}
        return self._typed(_delta(index, delta, replayed=index in self._replayed))

"""Rewrites a Converse stream. From the first tool call on, everything waits for `messageStop`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from proxy.apis import jsonio
from proxy.apis.anthropic.citations import Shifts
from proxy.apis.base import Answer, Call, Restorer, Stream, TextChannel, cut_off, judge_calls
from proxy.apis.bedrock import reply
from proxy.apis.bedrock.errors import error_event
from proxy.apis.blocks import without_blocks
from proxy.apis.framing.base import Event
from proxy.apis.framing.eventstream import FAILURE, EventStream
from proxy.apis.jsonio import JsonObject, member
from proxy.errors import RefusalError

_START, _DELTA, _STOP = b"contentBlockStart", b"contentBlockDelta", b"contentBlockStop"


def _index(data: JsonObject) -> int:
    index = data.get("contentBlockIndex")
    return index if isinstance(index, int) else 0


@dataclass(slots=True, repr=False)
class _HeldCall:
    """A `toolUse` block whose input is still arriving, or waits to be judged."""

    start: Event
    index: int
    name: str
    fragments: list[str] = field(default_factory=list)
    use: JsonObject = field(default_factory=dict)  # the one delta that carries all of its input

    def calls(self) -> list[Call]:
        self.use["input"] = "".join(self.fragments)
        return [Call(self.name, self.use, "input")] if self.use["input"] else []


class ConverseStream(Stream):
    """Text goes out as it is restored, until a tool call begins."""

    framings = (EventStream,)

    def __init__(self, restorer: Restorer, held_limit: int, documents: Sequence[Shifts]) -> None:
        super().__init__(restorer, held_limit)
        self._documents = documents
        self._channels: dict[int, TextChannel] = defaultdict(Answer(restorer).channel)
        self._waiting: list[_HeldCall | Event] = []
        self._calls: dict[int, _HeldCall] = {}
        self._hosted_inputs: dict[int, list[str]] = defaultdict(list)
        self._blocks_sent = 0
        self._has_stopped = False  # only `metadata` may follow

    def feed(self, event: Event) -> bytes:
        if event.name == FAILURE:
            self.ended = True
            return self.held_text() + self.framing.encode(event)
        data = jsonio.parse_reply(event.data)
        if event.name == b"messageStop":
            return self._end(data)
        starts_call = event.name == _START and reply.is_client_call(data.get("start"))
        if not (starts_call or self._waiting):
            return self._rewrite(event, data)
        self._hold_event(event, data, starts_call=starts_call)
        return self.framing.idle

    def finish(self) -> bytes:
        if not self._has_stopped or self._waiting:
            raise cut_off()
        return self.held_text()

    def held_text(self) -> bytes:
        return b"".join(self._flush(index) for index in list(self._channels))

    def error(self, refusal: RefusalError) -> bytes:
        return self.framing.encode(error_event(refusal))

    def _hold_event(self, event: Event, data: JsonObject, *, starts_call: bool) -> None:
        index, fragment = _index(data), member(data, "delta", "toolUse", "input")
        if index in self._calls and isinstance(fragment, str):
            self.hold(len(fragment))
            self._calls[index].fragments.append(fragment)
            return
        self.hold(len(event.data))
        if starts_call:
            self._calls[index] = _HeldCall(event, index, str(data["start"]["toolUse"].get("name")))
        self._waiting.append(self._calls[index] if starts_call else event)

    def _end(self, ending: JsonObject) -> bytes:
        """Judge the calls, and send all that waited before the event that ends the message."""
        waiting, self._waiting, self._calls = self._waiting, [], {}
        held = [item for item in waiting if isinstance(item, _HeldCall)]
        if refusal := judge_calls(self.restorer, [call for item in held for call in item.calls()]):
            rest = self._without_calls(waiting) + self.held_text() + self._say(refusal)
            ending["stopReason"] = "end_turn"
        else:
            rest = b"".join(map(self._released, waiting)) + self.held_text()
        self._has_stopped = True
        reply.restore_ending(ending, self.restorer)
        self.flag_unresolved(ending)
        return rest + self.encode(ending, b"messageStop")

    def _released(self, item: _HeldCall | Event) -> bytes:
        if isinstance(item, Event):
            return self._rewrite(item, jsonio.parse_reply(item.data))
        delta = self._delta(item.index, {"toolUse": item.use}) if item.fragments else b""
        return self.framing.encode(item.start) + delta

    def _without_calls(self, waiting: list[_HeldCall | Event]) -> bytes:
        calls = {item.index for item in waiting if isinstance(item, _HeldCall)}
        others = without_blocks(waiting, calls, "contentBlockIndex")
        return b"".join(self._rewrite(event, data) for event, data in others)

    def _say(self, text: str) -> bytes:
        index = self._blocks_sent
        return self._delta(index, {"text": text}) + self.encode({"contentBlockIndex": index}, _STOP)

    def _rewrite(self, event: Event, data: JsonObject) -> bytes:
        index = _index(data)
        if "contentBlockIndex" in data:
            self._blocks_sent = max(self._blocks_sent, index + 1)
        match data.get("delta"):
            case {"text": str(text)}:
                data["delta"]["text"] = self._channels[index].feed(text)
            case {"citation": dict(citation)}:
                reply.restore_citation(citation, self.restorer, self._documents)
            case {"toolUse": {"input": str(fragment)}}:
                self._hosted_inputs[index].append(fragment)
            case {"toolResult": result}:
                self.restorer.leave(result)
            case _:
                if event.name == _STOP and index in self._hosted_inputs:
                    self.restorer.leave("".join(self._hosted_inputs.pop(index)))
                tail = self._flush(index) if event.name == _STOP else b""
                return tail + self.framing.encode(event)
        return self.framing.encode(event._replace(data=jsonio.dumps(data)))

    def _flush(self, index: int) -> bytes:
        channel = self._channels.pop(index, None)
        tail = channel.flush() if channel else ""
        return self._delta(index, {"text": tail}) if tail else b""

    def _delta(self, index: int, delta: JsonObject) -> bytes:
        return self.encode({"contentBlockIndex": index, "delta": delta}, _DELTA)

"""Rewrites a stream of choices. A chunk that needs no change is relayed as its original bytes."""

from abc import abstractmethod
from collections import defaultdict

from proxy.apis import jsonio
from proxy.apis.base import Restorer, Stream, TextChannel, cut_off, judge_calls, remap
from proxy.apis.framing.base import Event
from proxy.apis.jsonio import JsonObject, objects
from proxy.apis.openai.chat import reply
from proxy.apis.openai.chat.held import HeldCalls
from proxy.apis.openai.errors import error_body
from proxy.errors import RefusalError

_HEADER_FIELDS = ("id", "object", "created", "model", "system_fingerprint", "service_tier")


class _Choice:
    """What is held back of one choice."""

    def __init__(self, restorer: Restorer) -> None:
        self.channels: dict[str, TextChannel] = defaultdict(restorer.channel)
        self.unknown: dict[str, TextChannel] = defaultdict(restorer.scanning_channel)
        self.held = HeldCalls()
        self.has_content = False
        self.is_refused = False  # a text took the place of its calls

    def flush(self) -> JsonObject:
        """A delta with the text that was held back."""
        flushed = {name: channel.flush() for name, channel in self.channels.items()}
        delta: JsonObject = {name: tail for name, tail in flushed.items() if tail}
        if "transcript" in delta:
            delta["audio"] = {"transcript": delta.pop("transcript")}
        if "thinking" in delta:
            parts = [{"type": "thinking", "thinking": [_text_part(delta.pop("thinking"))]}]
            answer = [_text_part(delta["content"])] if "content" in delta else []
            delta["content"] = parts + answer
        return delta | {key: tail for key, held in self.unknown.items() if (tail := held.flush())}


def _text_part(text: str) -> JsonObject:
    return {"type": "text", "text": text}


class ChunkStream(Stream):
    """What chat and legacy Completions share: choices that finish, then usage, then `[DONE]`."""

    def __init__(self, restorer: Restorer, held_limit: int, expected_choices: object) -> None:
        super().__init__(restorer, held_limit)
        self._expected = expected_choices if isinstance(expected_choices, int) else 1
        self._finished: dict[int, bool] = {}  # by choice
        self._header: JsonObject = {}
        self._usage = b""

    def feed(self, event: Event) -> bytes:
        if event.data.strip() == b"[DONE]":
            rest = self._rest()
            self.ended = True
            return rest + self.framing.encode(event)
        chunk = {} if event.name == b"error" else jsonio.parse_reply(event.data)
        if event.name == b"error" or chunk.get("error"):  # the first may be plain text
            self.ended = True
            return self.held_text() + self.framing.encode(event)
        choices = objects(chunk.get("choices"))
        if not choices and chunk.get("usage") and not self._all_finished():
            # Whatever follows a usage chunk makes the SDK forget it, and a flush may yet follow.
            earlier, self._usage = self._usage, self.framing.encode(event)
            return earlier
        for choice in choices:
            index = index_of(choice)
            self._finished[index] = self._finished.get(index) or bool(choice.get("finish_reason"))
        earlier, self._usage = self._usage, b""
        return earlier + self._rewrite(event, chunk, choices)

    def finish(self) -> bytes:
        if not self._all_finished() or len(self._finished) < self._expected:
            raise cut_off()
        return self._rest()

    def error(self, refusal: RefusalError) -> bytes:
        return self.encode(error_body(refusal))

    def _all_finished(self) -> bool:
        return all(self._finished.values())

    @abstractmethod
    def _rewrite(self, event: Event, chunk: JsonObject, choices: list[JsonObject]) -> bytes: ...

    def _rest(self) -> bytes:
        return self.held_text() + self._usage

    def _event(self, choices: list[JsonObject]) -> bytes:
        if not choices:
            return b""
        return self.encode({**self._header, "choices": choices})


class ChatStream(ChunkStream):
    """Text goes out as it is restored. A choice's tool calls wait for its end."""

    def __init__(self, restorer: Restorer, held_limit: int, expected_choices: object) -> None:
        super().__init__(restorer, held_limit, expected_choices)
        self._choices: dict[int, _Choice] = {}

    def _rewrite(self, event: Event, chunk: JsonObject, choices: list[JsonObject]) -> bytes:
        changed = False
        tails, endings = b"", []
        for choice in choices:
            index = index_of(choice)
            if index not in self._choices:
                self._choices[index] = _Choice(self.restorer)
            state = self._choices[index]
            delta = choice.get("delta")
            finishing = bool(choice.get("finish_reason"))
            if isinstance(delta, dict):
                # Chunks without a delta, such as Azure's filter results, have no real header.
                if not self._header.get("id"):
                    self._header = header_of(chunk, "chat.completion.chunk")
                changed |= self._restore(delta, state, len(event.data), finishing)
            if finishing:
                tail = self._chunk(index, state.flush()) + self._judged_calls(index, state)
                if tail:
                    tails += tail
                    endings.append(choice)
                if state.is_refused:
                    choice["finish_reason"] = "stop"
        if tails:
            return self._around(tails, chunk, endings)
        return self.encode(chunk, event.name) if changed else self.framing.encode(event)

    def _restore(self, delta: JsonObject, state: _Choice, size: int, last: bool) -> bool:
        changed = state.held.take_from(delta)
        if changed:
            self.hold(size)
        for name, holder, key in reply.texts(delta):
            channel, text = state.channels[name], holder[key]
            if text and name == "content":
                state.has_content = True
            holder[key] = channel.flush(text) if last and holder is delta else channel.feed(text)
            changed |= holder[key] != text
        for key in reply.unknown_texts(delta) if self.restorer.scans_text else ():
            delta[key] = state.unknown[key].feed(delta[key])
            changed = True
        if "annotations" in delta or "context" in delta:
            for citation in reply.citations(delta):
                remap(citation, state.channels["content"])
            reply.restore_sources(delta, self.restorer)
            changed = True
        return changed

    def _around(self, tails: bytes, chunk: JsonObject, endings: list[JsonObject]) -> bytes:
        """Send what was held after the chunk's own deltas, but before its finish and usage."""
        choices = objects(chunk["choices"])
        ended = {id(choice) for choice in endings}
        lead = [
            {**choice, "finish_reason": None} if id(choice) in ended else choice
            for choice in choices
            if id(choice) not in ended or choice.get("delta")
        ]
        for choice in endings:
            if choice.get("delta"):
                choice.update(delta={}, logprobs=None)
        before = self._event(lead)
        return before + tails + self.encode({**chunk, "choices": endings})

    def _judged_calls(self, index: int, state: _Choice) -> bytes:
        whole = state.held.release()
        if refusal := judge_calls(self.restorer, reply.calls(whole)):
            state.is_refused = True
            gap = "\n\n" if state.has_content else ""
            return self._chunk(index, {"content": gap + refusal})
        deltas = [{"tool_calls": [call]} for call in whole.pop("tool_calls", ())]
        return b"".join(self._chunk(index, delta) for delta in (*deltas, whole))

    def held_text(self) -> bytes:
        return b"".join(self._chunk(index, state.flush()) for index, state in self._choices.items())

    def _rest(self) -> bytes:
        calls = b"".join(self._judged_calls(index, state) for index, state in self._choices.items())
        return self.held_text() + calls + self._usage

    def _chunk(self, index: int, delta: JsonObject) -> bytes:
        return self._event(
            [{"index": index, "delta": delta, "finish_reason": None}] if delta else []
        )


def index_of(choice: JsonObject) -> int:
    index = choice.get("index")
    return index if isinstance(index, int) else 0


def header_of(chunk: JsonObject, kind: str) -> JsonObject:
    header = {name: chunk[name] for name in _HEADER_FIELDS if name in chunk}
    return {**header, "object": kind}

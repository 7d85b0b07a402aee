"""Rewrites a Gemini stream, in which each event is a reply that holds only the new parts.

From a candidate's first function call on, its parts wait for its `finishReason`. An event with
nothing left to say is not sent, since the SDK's chat forgets a turn that had an empty one.
"""

from collections import defaultdict

from proxy.apis import jsonio
from proxy.apis.base import Answer, Restorer, Stream, TextChannel, cut_off
from proxy.apis.framing.base import Event, Framing
from proxy.apis.framing.jsonarray import JsonArray
from proxy.apis.framing.sse import ServerSentEvents
from proxy.apis.gemini import reply
from proxy.apis.gemini.calls import PartialCall
from proxy.apis.gemini.errors import error_body
from proxy.apis.jsonio import JsonObject, member, objects
from proxy.errors import RefusalError

_ROUTINE_MEMBERS = {"content", "index", "safetyRatings"}  # of a candidate, in any of its events


class _DataOnlyEvents(ServerSentEvents):
    """Google's SDK raises on a comment."""

    has_comments = False
    idle = b"\n"


class _Candidate:
    """What is held back of one candidate."""

    def __init__(self, restorer: Restorer) -> None:
        self.is_finished = False
        self.answer: list[str] = []  # as the model wrote it, for moving offsets
        self.waiting: list[JsonObject] = []
        self._restorer = restorer
        self._answer_blocks = Answer(restorer)
        self._channel: TextChannel | None = None
        self._is_thought = False
        self._partial: PartialCall | None = None

    @property
    def is_holding(self) -> bool:
        return bool(self.waiting or self._partial)

    def take(self, part: JsonObject) -> list[JsonObject]:
        """The parts that may be sent now."""
        continues = reply.is_text(part) and bool(part.get("thought")) == self._is_thought
        ready = [] if continues else self.flush()
        if reply.is_call(part):
            self._hold_call(part)
            return ready
        reply.leave_hosted(part, self._restorer)
        parts = self._restored_text(part) if reply.is_text(part) else [part]
        if self.is_holding:
            self.waiting += parts
            return ready
        return ready + parts

    def flush(self) -> list[JsonObject]:
        """End the run of text. Returns the part with its tail, unless that must wait too."""
        tail = self._channel.flush() if self._channel else ""
        self._channel = None
        if not tail:
            return []
        part = {"text": tail, "thought": True} if self._is_thought else {"text": tail}
        if self.is_holding:
            self.waiting.append(part)
            return []
        return [part]

    def finish(self, candidate: JsonObject) -> list[JsonObject]:
        """All that was held. A call that never got its last fragment is not among it."""
        self.is_finished = True
        ready = self.flush()
        waiting, self.waiting, self._partial = self.waiting, [], None
        return ready + reply.with_calls_judged(waiting, candidate, self._restorer)

    def _restored_text(self, part: JsonObject) -> list[JsonObject]:
        text = part["text"]
        self._is_thought = bool(part.get("thought"))
        if not self._is_thought:
            self.answer.append(text)
        source = self._restorer if self._is_thought else self._answer_blocks
        self._channel = self._channel or source.channel()
        part["text"] = self._channel.feed(text)
        is_emptied = text and not part["text"] and part.keys() <= {"text", "thought"}
        return [] if is_emptied else [part]

    def _hold_call(self, part: JsonObject) -> None:
        call = part["functionCall"]
        if not (self._partial or call.get("willContinue") or call.get("partialArgs")):
            self.waiting.append(part)
            return
        self._partial = self._partial or PartialCall()
        self._partial.add(part)
        if not call.get("willContinue"):
            self.waiting.append(self._partial.whole())
            self._partial = None


class GeminiStream(Stream):
    """For `alt=sse`."""

    framings: tuple[type[Framing], ...] = (_DataOnlyEvents,)

    def __init__(self, restorer: Restorer, held_limit: int, expected_candidates: object) -> None:
        super().__init__(restorer, held_limit)
        self._expected = expected_candidates if isinstance(expected_candidates, int) else 1
        self._candidates: dict[int, _Candidate] = defaultdict(lambda: _Candidate(restorer))
        self._is_blocked = False  # the provider refused the prompt, so no candidate will come

    def feed(self, event: Event) -> bytes:
        chunk = jsonio.parse_reply(event.data)
        if chunk.get("error"):
            self.ended = True
            return self.held_text() + self.framing.encode(event)
        self._is_blocked |= bool(member(chunk, "promptFeedback", "blockReason"))
        candidates = objects(chunk.get("candidates"))
        if not candidates:
            return self.framing.encode(event)
        chunk["candidates"] = [c for c in candidates if self._rewrite(c, len(event.data))]
        if not chunk["candidates"]:
            return self.framing.idle
        if any(candidate.get("finishReason") for candidate in candidates):
            self.flag_unresolved(chunk)
        return self.encode(chunk)

    def finish(self) -> bytes:
        finished = sum(state.is_finished for state in self._candidates.values())
        if finished < max(self._expected, len(self._candidates), 1) and not self._is_blocked:
            raise cut_off()
        return b""

    def held_text(self) -> bytes:
        tails = {index: state.flush() for index, state in self._candidates.items()}
        candidates = [
            {"content": {"role": "model", "parts": parts}, "index": index}
            for index, parts in tails.items()
            if parts
        ]
        return self.encode({"candidates": candidates}) if candidates else b""

    def error(self, refusal: RefusalError) -> bytes:
        return self.encode(error_body(refusal))

    def _rewrite(self, candidate: JsonObject, size: int) -> bool:
        """Restore one event's share of a candidate, and say whether any of it is left to send."""
        index = candidate.get("index")
        state = self._candidates[index if isinstance(index, int) else 0]
        given = reply.parts_of(candidate)
        parts = [ready for part in given for ready in state.take(part)]
        if state.is_holding:
            self.hold(size)
        if candidate.get("finishReason") or state.is_finished:
            parts += state.finish(candidate)
        is_routine = candidate.keys() <= _ROUTINE_MEMBERS
        if not is_routine:
            reply.restore_sources(candidate, self.restorer, "".join(state.answer))
        if given and not parts and is_routine:
            return False
        if given or parts:
            content = candidate.get("content")
            content = content if isinstance(content, dict) else {"role": "model"}
            candidate["content"] = {**content, "parts": parts or [{"text": ""}]}
        return True


class GeminiArrayStream(GeminiStream):
    """For `streamGenerateContent`, whose JSON reply is a stream too."""

    framings = (_DataOnlyEvents, JsonArray)

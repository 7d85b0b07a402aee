"""Rewrites a Responses stream.

Events keep their sequence numbers, moved up by one for each event put in before them. The same
stream always gets the same numbers, so it is resumed by rewriting it again from its start.
"""

import time
from collections import defaultdict

from proxy.apis import jsonio
from proxy.apis.base import Restorer, Stream, cut_off
from proxy.apis.framing.base import Event
from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.errors import error_body
from proxy.apis.openai.responses.held import HeldEvents, Outgoing, kind_of, place_of
from proxy.apis.openai.responses.reply import Origin, Position, Reply, position_of
from proxy.apis.openai.responses.running import RunningText
from proxy.errors import RefusalError

# By family of events: the member of `.done` that repeats the whole text.
_TEXTS = {
    "response.output_text": "text",
    "response.refusal": "refusal",
    "response.reasoning_text": "text",
    "response.reasoning_summary_text": "text",
    "response.audio.transcript": "transcript",
}
_PARTS = ("response.content_part", "response.reasoning_summary_part")
_ENDINGS = ("completed", "incomplete", "failed", "cancelled", "done")
_KEEP_ALIVE_SECONDS = 5.0


class ResponsesStream(Stream):
    """Text goes out as it is restored. From the first call on, events wait for the end."""

    def __init__(
        self, restorer: Restorer, held_limit: int, origin: Origin, starting_after: int = -1
    ) -> None:
        super().__init__(restorer, held_limit)
        self._reply = Reply(restorer, origin)
        self._held = HeldEvents()
        self._texts: dict[str, dict[tuple[str, str], RunningText]] = defaultdict(dict)  # by item
        self._opened: set[str] = set()  # the items that the client has heard of
        self._response: JsonObject = {}
        self._starting_after = starting_after
        self._number, self._inserted = -1, 0
        self._spoke_at = time.monotonic()
        self._errored = False

    def feed(self, event: Event) -> bytes:
        if event.data.strip() == b"[DONE]":
            self.ended = True
            return self.finish() + self.framing.encode(event)
        data = _parsed(event)
        outgoing = Outgoing(data, event.name)
        family, stage = kind_of(data)
        if data.get("type") == "error" or data.get("error"):
            return self._relay_error(outgoing)
        if family == "response" and stage in _ENDINGS:
            return self._end(outgoing, failed=stage == "failed" or self._errored)
        if self._held.is_about_call(data):
            if stage == "done" and "item" in data:
                self._reply.origin.met_items.append(data["item"])
            kept = self._held.add(outgoing)
            self.hold(len(event.data) if kept else len(str(data.get("delta"))))
            return self._keep_alive()
        events = self._restored(outgoing, family, stage)
        if not self._held.calls:
            return self._encode(events)
        self._held.events += events
        self.hold(len(event.data))
        return self._keep_alive()

    def finish(self) -> bytes:
        if not self._errored:
            raise cut_off()
        return b""

    def held_text(self) -> bytes:
        self._held.events += self._flush_all()
        unopened = {place_of(event.data) for event in self._held.events} - self._opened
        return self._encode(self._held.take(without=unopened | self._held.calls))

    def error(self, refusal: RefusalError) -> bytes:
        """Codex reads `response.failed`; the SDKs raise only on a nested `error`."""
        flat = {"code": refusal.code, "message": refusal.message}
        events: list[JsonObject] = [{"type": "error", **flat, "param": None, **error_body(refusal)}]
        if self._response:
            failed = {**self._response, "status": "failed", "error": flat, "output": []}
            events.insert(0, {"type": "response.failed", "response": failed})
        self._number, self._starting_after = max(self._number, self._starting_after), -1
        return self._encode(
            [Outgoing(data, data["type"].encode(), inserted=True) for data in events]
        )

    def _restored(self, event: Outgoing, family: str, stage: str) -> list[Outgoing]:
        data = event.data
        if family in _TEXTS and stage == "delta" and isinstance(data.get("delta"), str):
            text = self._text(family, event)
            data["delta"] = text.feed(data["delta"])
            return [event, *text.settled_citations()]
        if family == "response.output_text.annotation" and isinstance(data.get("annotation"), dict):
            self._reply.source(data["annotation"])
            return self._text("response.output_text", event).cite(event)
        before = self._flush_ending(data, family) if stage == "done" else []
        if family in _TEXTS and isinstance(data.get(key := _TEXTS[family]), str):
            data[key] = self._reply.text(data[key], _position(data, family))[0]
        elif family in _PARTS and isinstance(data.get("part"), dict):
            if stage == "added":
                self._open_part(event)
            else:
                self._reply.part(data["part"], _position(data))
        elif family == "response.output_item" and isinstance(data.get("item"), dict):
            if stage == "done":
                self._reply.origin.met_items.append(data["item"])
            self._reply.item(data["item"], data.get("output_index"))
        elif family == "response" and isinstance(data.get("response"), dict):
            self._response = data["response"]
            self._reply.response(self._response, with_calls=False)
        return [*before, event]

    def _open_part(self, event: Outgoing) -> None:
        """Clients append the deltas to whatever text a part opens with."""
        part = event.data["part"]
        kind = "reasoning_summary_text" if "summary_index" in event.data else part.get("type")
        key = _TEXTS.get(family := f"response.{kind}", "text")
        if part.get(key) and isinstance(part[key], str):
            part[key] = self._text(family, event).feed(part[key])

    def _text(self, family: str, event: Outgoing) -> RunningText:
        texts, key = self._texts[place_of(event.data)], (family, _part_of(event.data))
        if key not in texts:
            after = self._reply.before(_position(event.data, family))
            texts[key] = RunningText(family, event, self.restorer.channel(after))
        return texts[key]

    def _flush_ending(self, data: JsonObject, family: str) -> list[Outgoing]:
        """What is held back of the text, part or item that this event ends."""
        texts = self._texts[place_of(data)]
        if family == "response.output_item":
            return self._flush(list(texts.values()))
        families = _TEXTS if family in _PARTS else (family,)
        keys = ((name, _part_of(data)) for name in families)
        return self._flush([texts[key] for key in keys if key in texts])

    def _flush_all(self) -> list[Outgoing]:
        return self._flush([text for texts in self._texts.values() for text in texts.values()])

    def _flush(self, texts: list[RunningText]) -> list[Outgoing]:
        return [event for text in texts for event in text.flush()]

    def _end(self, event: Outgoing, *, failed: bool) -> bytes:
        response = event.data.get("response")
        if not isinstance(response, dict):
            response = {}
        calls = self._reply.response(response, with_calls=not failed)
        if failed:
            out = self.held_text()
        else:
            self._held.events += self._flush_all()
            out = self._encode(self._held.release(response, calls, self.restorer))
        self.ended = True
        return out + self._encode([event])

    def _relay_error(self, event: Outgoing) -> bytes:
        """The provider may follow it with `response.failed`."""
        data, self._errored = event.data, True
        if not data.get("error"):
            data["error"] = {name: data.get(name) for name in ("message", "code", "param")}
        return self.held_text() + self._encode([event])

    def _keep_alive(self) -> bytes:
        """Some clients' timers ignore comments, so this is the provider's own idle event."""
        if not self._response or time.monotonic() - self._spoke_at < _KEEP_ALIVE_SECONDS:
            return b""
        self._spoke_at = time.monotonic()
        data = {"type": "keepalive", "sequence_number": max(self._number, self._starting_after)}
        return self.encode(data, b"keepalive")

    def _encode(self, events: list[Outgoing]) -> bytes:
        encoded = []
        for data, name, inserted in events:
            self._opened.add(place_of(data))
            if inserted:
                self._inserted += 1
                data["sequence_number"] = self._number = self._number + 1
            elif isinstance(number := data.get("sequence_number"), int):
                data["sequence_number"] = self._number = number + self._inserted
            else:
                self._number += 1
            if self._number > self._starting_after:
                encoded.append(self.encode(data, name))
        return b"".join(encoded)


def _parsed(event: Event) -> JsonObject:
    if event.name == b"error" and not event.data.lstrip().startswith(b"{"):
        return {"type": "error", "message": event.data.decode(errors="replace")}
    return jsonio.parse_reply(event.data)


def _position(data: JsonObject, family: str = "response.output_text") -> Position | None:
    """Where in the answer an event's text stands. None for reasoning or a refusal."""
    position = position_of(data.get("output_index"), data.get("content_index"))
    return position if family == "response.output_text" else None


def _part_of(data: JsonObject) -> str:
    return f"{data.get('content_index')} {data.get('summary_index')}"

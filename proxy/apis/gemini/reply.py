"""Where a candidate holds the model's text and function calls.

Code that the provider runs, its results and its search queries keep their tokens.
"""

from proxy.apis.base import (
    Answer,
    Call,
    Restorer,
    TextChannel,
    judge_calls,
    restore_labels,
    restore_text,
)
from proxy.apis.jsonio import JsonObject, member, objects

_HOSTED = ("executableCode", "codeExecutionResult", "toolCall", "toolResponse")


def parts_of(candidate: JsonObject) -> list[JsonObject]:
    return objects(member(candidate, "content", "parts"))


def is_call(part: JsonObject) -> bool:
    return isinstance(part.get("functionCall"), dict)


def is_text(part: JsonObject) -> bool:
    return isinstance(part.get("text"), str)


def is_answer(part: JsonObject) -> bool:
    return is_text(part) and not part.get("thought")


def leave_hosted(part: JsonObject, restorer: Restorer) -> None:
    for name in _HOSTED:
        if name in part:
            restorer.leave(part[name])


def with_calls_judged(
    parts: list[JsonObject], candidate: JsonObject, restorer: Restorer
) -> list[JsonObject]:
    """These parts of the candidate, with their calls restored or replaced by a refusal."""
    called = [part["functionCall"] for part in parts if is_call(part)]
    calls = [Call(str(call.get("name")), call, "args") for call in called if call.get("args")]
    refusal = judge_calls(restorer, calls)
    if refusal is None:
        return parts
    candidate["finishReason"] = "STOP"
    return [*(part for part in parts if not is_call(part)), {"text": refusal}]


def restore_candidate(candidate: JsonObject, restorer: Restorer) -> None:
    parts = parts_of(candidate)
    by_part = [part["text"] if is_text(part) else "" for part in parts]
    written = "".join(part["text"] for part in parts if is_answer(part))
    restore_sources(candidate, restorer, written, by_part)
    answer = Answer(restorer)
    for part in parts:
        restore_text(part, "text", answer if is_answer(part) else restorer)
        leave_hosted(part, restorer)
    if any(map(is_call, parts)):
        candidate["content"]["parts"] = with_calls_judged(parts, candidate, restorer)


def restore_sources(
    candidate: JsonObject, restorer: Restorer, answer: str, by_part: list[str] | None = None
) -> None:
    """What stands beside a candidate's parts. `answer` is its text as the model wrote it.

    A whole reply's grounding points into one of the texts `by_part`; a stream's, into the answer.
    """
    restore_labels(candidate, ("finishMessage",), restorer)
    offsets = _Offsets(restorer, final=by_part is not None or "finishReason" in candidate)
    grounding = candidate.get("groundingMetadata")
    for support in objects(member(grounding, "groundingSupports")):
        segment = support.get("segment")
        index = member(segment, "partIndex") or 0
        is_in_part = by_part and isinstance(index, int) and 0 <= index < len(by_part)
        offsets.move(segment, by_part[index] if by_part and is_in_part else answer)
        restore_labels(segment, ("text",), restorer)
    for chunk in objects(member(grounding, "groundingChunks")):
        restore_labels(chunk.get("retrievedContext"), ("title", "text"), restorer)
    for name in ("citations", "citationSources"):  # Vertex's name, and the Gemini API's
        for citation in objects(member(candidate, "citationMetadata", name)):
            offsets.move(citation, answer)


class _Offsets:
    """Moves ranges, which count bytes of the model's text, to the restored text."""

    def __init__(self, restorer: Restorer, *, final: bool) -> None:
        self._restorer = restorer
        self._final = final  # or the text may end in half a token
        self._restored: dict[str, tuple[str, TextChannel]] = {}

    def move(self, span: object, written: str) -> None:
        if not isinstance(span, dict):
            return
        if written not in self._restored:
            channel = self._restorer.channel()
            restored = channel.flush(written) if self._final else channel.feed(written)
            self._restored[written] = restored, channel
        restored, channel = self._restored[written]
        for name in ("startIndex", "endIndex"):
            if restored != written and isinstance(span.get(name), int):
                characters = len(_utf8(written)[: span[name]].decode(errors="ignore"))
                span[name] = len(_utf8(restored[: channel.offset(characters)]))


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")

"""Gemini's APIs, as Google AI and Vertex AI serve them."""

from collections.abc import Mapping

from proxy.apis import walk
from proxy.apis.base import Api, Restorer, Stream
from proxy.apis.gemini import request
from proxy.apis.gemini.reply import restore_candidate
from proxy.apis.gemini.spelling import as_list, key_in, member
from proxy.apis.gemini.stream import GeminiArrayStream, GeminiStream
from proxy.apis.jsonio import JsonObject, objects
from proxy.apis.media import kind_of
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

_BINDING_MODES = ("ANY", "VALIDATED")  # in which a call must fit its function's schema
_FUNCTION_SCHEMAS = ("parameters", "parametersJsonSchema", "parameters_json_schema")


class Generate(Api):
    """Turns of parts in, candidates out."""

    has_turns = True
    most_unions = 0  # Vertex allows no other keyword beside an `anyOf`
    _stream_type = GeminiStream

    def read(self, body: JsonObject) -> Prompt:
        return _described(_read(request.GENERATE, body), body)

    def add_note(self, body: JsonObject, note: str) -> None:
        if member(body, "cachedContent"):  # which rules out a system instruction
            return self.add_user_note(body, note)
        key = key_in(body, "systemInstruction")
        if not isinstance(body.get(key), dict):
            body[key] = {"parts": [{"text": body[key]}] if body.get(key) else []}
        return _append(body[key], note)

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:
        for turn in objects(as_list(body.get("contents"))[max(start, 0) :]):
            parts = as_list(turn.get("parts"))
            is_result = any(member(part, "functionResponse") for part in parts)
            if turn.get("role") != "model" and not is_result:
                turn["parts"] = [{"text": note}, *parts]
                return

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:
        turns = body.get("contents")
        for position, legend in legends.items():
            if position < 0:
                self.add_note(body, legend)
            elif isinstance(turns, list) and isinstance(turns[position], dict):
                _append(turns[position], legend)

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        for candidate in objects(reply.get("candidates")):
            restore_candidate(candidate, restorer)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream | None:
        expected = member(body, "generationConfig", "candidateCount")
        return self._stream_type(restorer, held_limit, expected)


class StreamGenerate(Generate):
    """The same, streamed even where the reply's type is plain JSON."""

    _stream_type = GeminiArrayStream


class CountTokens(Generate):
    """It counts the request as it would be sent, note included."""

    has_model_text = False
    _is_vertex = False

    def at_path(self, params: Mapping[str, str]) -> None:
        self._is_vertex = "location" in params

    def read(self, body: JsonObject) -> Prompt:
        counted = _counted(body)
        rule = request.GENERATE if counted is body else request.COUNT_WRAPPED
        return _described(_read(rule, body), counted)

    def add_note(self, body: JsonObject, note: str) -> None:
        counted = _counted(body)
        if counted is body and not self._is_vertex:  # Google AI takes only `contents` there
            return self.add_user_note(body, note)
        return super().add_note(counted, note)

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:
        super().add_user_note(_counted(body), note, start)

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:
        super().add_legends(_counted(body), legends)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> None:
        return None


class Embed(Api):
    """One content, or a batch of requests that each hold one."""

    has_model_text = False
    is_embedding = True

    def read(self, body: JsonObject) -> Prompt:
        return _read(request.EMBED_BATCH if "requests" in body else request.EMBED, body)


class Predict(Embed):
    """Vertex's route for embeddings, which other models share with bodies of their own."""

    def read(self, body: JsonObject) -> Prompt:
        for instance in as_list(body.get("instances")):
            if not any(member(instance, name) for name in ("content", "text", "image", "video")):
                problem = "`:predict` is scanned only for embeddings, whose instances have"
                raise RefusalError("not_inspectable", f"{problem} `content`, so it was not sent.")
        return _read(request.PREDICT, body)


def _read(rule: walk.Rule, body: JsonObject) -> Prompt:
    prompt = walk.read(rule, body)
    for medium in prompt.media:
        if medium.kind == "file":  # one field holds every kind, and its MIME type says which
            medium.kind = kind_of(medium.media_type)
    return prompt


def _described(prompt: Prompt, body: JsonObject) -> Prompt:
    """Add what the request says about its reply."""
    generation = member(body, "generationConfig")
    calling = member(body, "toolConfig", "functionCallingConfig")
    mode = str(member(calling, "mode")).upper()
    prompt.agentic = bool(body.get("tools") or member(generation, "thinkingConfig"))
    formats = [member(each, "text") for each in as_list(member(generation, "responseFormat"))]
    types = [member(generation, "responseMimeType"), *(member(f, "mimeType") for f in formats)]
    prompt.json_output = any("json" in str(each).lower() for each in types)
    allowed = as_list(member(calling, "allowedFunctionNames"))
    if mode == "ANY" and len(allowed) == 1 and isinstance(allowed[0], str):
        prompt.forced_tool = allowed[0]
    if mode not in _BINDING_MODES:
        prompt.schemas = [place for place in prompt.schemas if place[1] not in _FUNCTION_SCHEMAS]
    return prompt


def _counted(body: JsonObject) -> JsonObject:
    """The request whose tokens are counted, which may be wrapped."""
    wrapped = member(body, "generateContentRequest")
    return wrapped if isinstance(wrapped, dict) else body


def _append(content: JsonObject, text: str) -> None:
    content["parts"] = [*as_list(content.get("parts")), {"text": text}]

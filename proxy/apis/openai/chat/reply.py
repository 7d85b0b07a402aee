"""Where a chat message, or a streamed delta of one, holds the model's text and tool calls."""

import re
from collections.abc import Iterator

from proxy.apis.base import Answer, Call, Restorer, judge_calls, remap, restore_labels, restore_text
from proxy.apis.jsonio import JsonObject, member, objects

# `reasoning_details` is left tokenised: its text may be signed by a later chunk.
_TEXT_FIELDS = ("reasoning", "reasoning_content", "content", "refusal")
_PROTOCOL_FIELD = re.compile(r"^(?:role|name|type|channel|id)$|_id$|signature|encrypted|opaque")


def texts(message: JsonObject) -> Iterator[tuple[str, JsonObject, str]]:
    """Each text's channel, and the object and key that hold it."""
    for name in _TEXT_FIELDS:
        value = message.get(name)
        if isinstance(value, str):
            yield name, message, name
        elif value:
            yield from _texts_of_parts(name, value)
    if isinstance(member(message, "audio", "transcript"), str):
        yield "transcript", message["audio"], "transcript"


def _texts_of_parts(channel: str, parts: object) -> Iterator[tuple[str, JsonObject, str]]:
    for part in objects(parts):
        if isinstance(part.get("text"), str):
            yield channel, part, "text"
        if not part.get("signature"):  # Mistral nests its reasoning in a part
            yield from _texts_of_parts("thinking", part.get("thinking"))


def unknown_texts(message: JsonObject) -> list[str]:
    """The keys of a compatible server's own text fields. Only `scan_replies` reads them."""
    return [
        key
        for key, value in message.items()
        if isinstance(value, str) and key not in _TEXT_FIELDS and not _PROTOCOL_FIELD.search(key)
    ]


def calls(message: JsonObject) -> list[Call]:
    tool_calls = objects(message.get("tool_calls"))
    functions = objects([message.get("function_call"), *(c.get("function") for c in tool_calls)])
    customs = objects([call.get("custom") for call in tool_calls])
    return [
        *(Call(str(f.get("name")), f, "arguments") for f in functions if f.get("arguments")),
        *(Call(str(c.get("name")), c, "input", free_text=True) for c in customs if c.get("input")),
    ]


def citations(message: JsonObject) -> list[JsonObject]:
    return objects([note.get("url_citation") for note in objects(message.get("annotations"))])


def restore_sources(message: JsonObject, restorer: Restorer) -> None:
    """The titles and names of what a message cites, which Azure lists under `context`."""
    cited = [*citations(message), *objects(member(message, "context", "citations"))]
    cited += objects([note.get("file") for note in objects(message.get("annotations"))])
    for source in cited:
        restore_labels(source, ("title", "name", "filename", "filepath"), restorer)


def restore_choice(choice: JsonObject, restorer: Restorer) -> None:
    message = choice["message"]
    answer = Answer(restorer)
    for name, holder, key in texts(message):
        channel = restore_text(holder, key, answer if name == "content" else restorer)
        if name == "content" and holder is message:
            for citation in citations(message):
                remap(citation, channel)
    for key in unknown_texts(message) if restorer.scans_text else ():
        message[key] = restorer.scanning_channel().flush(message[key])
    restore_sources(message, restorer)
    if refusal := judge_calls(restorer, calls(message)):
        _say_instead_of_calls(message, refusal)
        choice["finish_reason"] = "stop"


def _say_instead_of_calls(message: JsonObject, text: str) -> None:
    message.pop("tool_calls", None)
    message.pop("function_call", None)
    content = message.get("content")
    if isinstance(content, list):
        content.append({"type": "text", "text": text})
    else:
        message["content"] = f"{content}\n\n{text}" if content else text

"""Where a chat message, or a streamed delta of one, holds the model's text and tool calls."""

from collections.abc import Iterator

from proxy.apis.base import Call, Restorer, remap, restore_text
from proxy.apis.jsonio import JsonObject, member, objects

# `reasoning_details` is left tokenised: its text may be signed by a later chunk.
_TEXT_FIELDS = ("reasoning", "reasoning_content", "content", "refusal")


def texts(message: JsonObject) -> Iterator[tuple[str, JsonObject, str]]:
    """Each text's channel, and the object and key that hold it."""
    for name in _TEXT_FIELDS:
        value = message.get(name)
        if isinstance(value, str):
            yield name, message, name
        elif value:
            parts = (part for part in objects(value) if isinstance(part.get("text"), str))
            yield from ((name, part, "text") for part in parts)
    if isinstance(member(message, "audio", "transcript"), str):
        yield "transcript", message["audio"], "transcript"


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


def restore_message(message: JsonObject, restorer: Restorer) -> None:
    for name, holder, key in texts(message):
        channel = restore_text(holder, key, restorer)
        if name == "content" and holder is message:
            for citation in citations(message):
                remap(citation, channel)
    restorer.calls(calls(message))

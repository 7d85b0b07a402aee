"""Where a Converse reply holds the model's text and tool calls.

Reasoning keeps its tokens, since it is signed. So do the calls and results of tools that the
provider runs, and a guardrail's trace, which quotes what the guardrail saw.
"""

from collections.abc import Sequence

from proxy.apis.anthropic.citations import Shifts, move
from proxy.apis.base import Answer, Call, Restorer, judge_calls, restore_labels, restore_text
from proxy.apis.jsonio import JsonObject, member, objects


def is_client_call(block: object) -> bool:
    """For a block, or for the `start` of one in a stream."""
    use = member(block, "toolUse")
    return isinstance(use, dict) and use.get("type") != "server_tool_use"


def document_name(name: str) -> str:
    """A keyed hash as a document's name, which may hold no underscore."""
    return name.replace("_", "-")


def restore_citation(citation: JsonObject, restorer: Restorer, documents: Sequence[Shifts]) -> None:
    title = citation.get("title")
    if isinstance(title, str):
        pseudonym = title.replace("-", "_")
        if restorer.identifier(pseudonym) != pseudonym:
            citation["title"] = pseudonym
    restore_labels(citation, ("title", "source"), restorer)
    for quoted in objects(citation.get("sourceContent")):
        restore_text(quoted, "text", restorer)
    for location in objects([member(citation, "location", "documentChar")]):
        move(location, documents, to_client=True)


def restore_ending(ending: JsonObject, restorer: Restorer) -> None:
    restore_labels(ending.get("additionalModelResponseFields"), ("stop_sequence",), restorer)


def restore_reply(reply: JsonObject, restorer: Restorer, documents: Sequence[Shifts]) -> None:
    blocks = objects(member(reply, "output", "message", "content"))
    answer = Answer(restorer)
    for block in blocks:
        for text in (block, *objects(member(block, "citationsContent", "content"))):
            if "text" in text:
                restore_text(text, "text", answer)
        for citation in objects(member(block, "citationsContent", "citations")):
            restore_citation(citation, restorer, documents)
        if not is_client_call(block):
            restorer.leave([block.get("toolUse"), block.get("toolResult")])
    restore_ending(reply, restorer)
    uses = [block["toolUse"] for block in blocks if is_client_call(block)]
    calls = [Call(str(use.get("name")), use, "input") for use in uses if use.get("input")]
    if refusal := judge_calls(restorer, calls):
        others = [block for block in blocks if not is_client_call(block)]
        reply["output"]["message"]["content"] = [*others, {"text": refusal}]
        reply["stopReason"] = "end_turn"

"""Where a message holds the model's text and tool calls.

Thinking and compaction keep their tokens, since they are signed. So do the calls and results of
tools that the provider runs, which never had the values.
"""

from collections.abc import Sequence

from proxy.apis.anthropic.citations import Shifts, move
from proxy.apis.anthropic.parts import text_block
from proxy.apis.base import Answer, Call, Restorer, judge_calls, restore_labels, restore_text
from proxy.apis.jsonio import JsonObject, objects

_CITATION_TEXTS = ("cited_text", "document_title", "title", "source", "url")


def is_hosted(block: JsonObject) -> bool:
    """Whether it is a call or a result of a tool that the provider runs."""
    return str(block.get("type")).endswith(("_tool_use", "_tool_result"))


def restore_citation(citation: JsonObject, restorer: Restorer, documents: Sequence[Shifts]) -> None:
    restore_labels(citation, _CITATION_TEXTS, restorer)
    move(citation, documents, to_client=True)


def restore_ending(ending: JsonObject, restorer: Restorer) -> None:
    restore_text(ending, "stop_sequence", restorer)
    restore_text(ending.get("stop_details"), "explanation", restorer)


def restore_message(message: JsonObject, restorer: Restorer, documents: Sequence[Shifts]) -> None:
    answer = Answer(restorer)
    calls = []
    for block in (*objects(message.get("content")), *objects(message.get("incomplete_content"))):
        if block.get("type") in ("text", "incomplete_text"):
            restore_text(block, "text", answer)
            for citation in objects(block.get("citations")):
                restore_citation(citation, restorer, documents)
        elif block.get("type") == "tool_use" and block.get("input"):
            calls.append(Call(str(block.get("name")), block, "input"))
        elif is_hosted(block):
            restorer.leave(block)
    if refusal := judge_calls(restorer, calls):
        others = [b for b in objects(message.get("content")) if b.get("type") != "tool_use"]
        message.update(content=[*others, text_block(refusal)], stop_reason="end_turn")
    restore_ending(message, restorer)

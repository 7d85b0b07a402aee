"""Anthropic's Messages, and the counting of their tokens."""

from proxy.apis.anthropic.citations import CitedPrompt, Shifts
from proxy.apis.anthropic.parts import text_block
from proxy.apis.anthropic.reply import restore_message
from proxy.apis.anthropic.request import REQUEST
from proxy.apis.anthropic.stream import MessageStream
from proxy.apis.base import Api, Restorer, Stream, first_user_turn
from proxy.apis.jsonio import JsonObject, member
from proxy.apis.prompt import Prompt


class Messages(Api):
    """Serves one request, since a reply's citations point into that request's documents."""

    has_turns = True
    signs_its_prefix = True
    most_unions = 16

    def __init__(self) -> None:
        self.documents: list[Shifts] = []

    def read(self, body: JsonObject) -> Prompt:
        prompt = CitedPrompt(body)
        REQUEST(prompt, [body], 0)
        self.documents = prompt.documents
        thinks = member(body, "thinking", "type") not in (None, "disabled")
        prompt.agentic = bool(thinks or body.get("tools") or body.get("mcp_servers"))
        prompt.json_output = bool(
            member(body, "output_config", "format") or body.get("output_format")
        )
        prompt.forced_tool = member(body, "tool_choice", "name")
        return prompt

    def add_note(self, body: JsonObject, note: str) -> None:
        _append(body, "system", note)

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:
        if turn := first_user_turn(body.get("messages"), start):
            _append_to_turn(turn, note)

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:
        messages = body.get("messages")
        for position, legend in legends.items():
            if position < 0:
                _append(body, "system", legend)
            elif isinstance(messages, list) and isinstance(messages[position], dict):
                _append_to_turn(messages[position], legend)

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        restore_message(reply, restorer, self.documents)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream:
        return MessageStream(restorer, held_limit, self.documents)


def _append_to_turn(turn: JsonObject, text: str) -> None:
    # Clients turn a string into a block to mark it for caching, and back again.
    if isinstance(turn.get("content"), str):
        turn["content"] = [text_block(turn["content"])]
    _append(turn, "content", text)


def _append(holder: JsonObject, key: str, text: str) -> None:
    """After all of the client's own, so that a prefix marked with `cache_control` is unchanged."""
    own = holder.get(key)
    if isinstance(own, list):
        own.append(text_block(text))
    elif not own:
        holder[key] = text
    elif isinstance(own, str):
        holder[key] = f"{own}\n\n{text}"

"""Converse: Bedrock's own format, the same for every model."""

from proxy.apis.anthropic.citations import CitedPrompt, Shifts
from proxy.apis.base import Api, Restorer, Stream, first_user_turn
from proxy.apis.bedrock.reply import document_name, restore_reply
from proxy.apis.bedrock.request import CONVERSE
from proxy.apis.bedrock.stream import ConverseStream
from proxy.apis.jsonio import JsonObject, member
from proxy.apis.prompt import Prompt, Slot


class _ConversePrompt(CitedPrompt):
    def write(self, changes: list[tuple[Slot, str]]) -> None:
        super().write(
            [(slot, document_name(text) if _is_name(slot) else text) for slot, text in changes]
        )


def _is_name(slot: Slot) -> bool:
    return not slot.takes_tokens and slot.key == "name" and "source" in slot.holder


class Converse(Api):
    """Messages of blocks in, one message out."""

    has_turns = True
    signs_its_prefix = True
    most_unions = 16  # Claude's limit

    def __init__(self) -> None:
        self._documents: list[Shifts] = []

    def read(self, body: JsonObject) -> Prompt:
        prompt = _ConversePrompt(body)
        CONVERSE(prompt, [body], 0)
        self._documents = prompt.documents
        thinking = member(body, "additionalModelRequestFields", "thinking", "type")
        prompt.agentic = bool(body.get("toolConfig")) or thinking not in (None, "disabled")
        prompt.json_output = bool(member(body, "outputConfig", "textFormat"))
        prompt.forced_tool = member(body, "toolConfig", "toolChoice", "tool", "name")
        return prompt

    def add_note(self, body: JsonObject, note: str) -> None:
        if body.get("promptVariables"):  # a managed prompt rules out `system`
            self.add_user_note(body, note)
        else:
            _append(body, "system", note)

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:
        if turn := first_user_turn(body.get("messages"), start):
            _append(turn, "content", note)

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:
        messages = body.get("messages")
        for position, legend in legends.items():
            if position < 0:
                self.add_note(body, legend)
            elif isinstance(messages, list) and isinstance(messages[position], dict):
                _append(messages[position], "content", legend)

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        restore_reply(reply, restorer, self._documents)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream:
        return ConverseStream(restorer, held_limit, self._documents)


def _append(holder: JsonObject, key: str, text: str) -> None:
    """After all of the client's own, so that a prefix that ends in a `cachePoint` is unchanged."""
    own = holder.get(key) or []
    if isinstance(own, list):
        holder[key] = [*own, {"text": text}]

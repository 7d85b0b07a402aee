"""Chat Completions."""

from proxy.apis import walk
from proxy.apis.base import Api, Restorer, Stream, first_user_turn
from proxy.apis.jsonio import JsonObject, member, objects
from proxy.apis.openai.chat.reply import restore_choice
from proxy.apis.openai.chat.request import REQUEST, asks_for_json
from proxy.apis.openai.chat.stream import ChatStream
from proxy.apis.prompt import Prompt

_AGENTIC_FIELDS = ("tools", "functions", "reasoning_effort", "reasoning", "thinking")


class Chat(Api):
    """A list of messages in, a list of choices out."""

    has_turns = True

    def read(self, body: JsonObject) -> Prompt:
        prompt = walk.read(REQUEST, body)
        prompt.agentic = any(body.get(name) not in (None, [], "none") for name in _AGENTIC_FIELDS)
        prompt.json_output = asks_for_json(body)
        prompt.forced_tool = (
            member(body, "tool_choice", "function", "name")
            or member(body, "tool_choice", "custom", "name")
            or member(body, "function_call", "name")
        )
        return prompt

    def add_note(self, body: JsonObject, note: str) -> None:
        messages = body.get("messages")
        if not isinstance(messages, list) or not messages:
            return
        first = messages[0]
        # Many chat templates allow only one system message, so the note joins the client's.
        content = member(first, "role") in ("system", "developer") and first.get("content")
        if isinstance(content, str):
            first["content"] = f"{content}\n\n{note}"
        elif isinstance(content, list):
            content.append({"type": "text", "text": note})
        else:
            messages.insert(0, {"role": "system", "content": note})

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:
        turn = first_user_turn(body.get("messages"), start) or {}
        content = turn.get("content")
        if isinstance(content, str):
            turn["content"] = f"{note}\n\n{content}"
        elif isinstance(content, list):
            content.insert(0, {"type": "text", "text": note})

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:
        messages = body.get("messages")
        if not isinstance(messages, list):
            return
        extended, waiting = [], []
        for position, message in enumerate(messages):
            extended.append(message)
            if position in legends:
                waiting.append(legends[position])
            following = messages[position + 1] if position + 1 < len(messages) else None
            # Nothing may come between a tool call and its results.
            if waiting and member(following, "role") not in ("tool", "function"):
                extended.append({"role": "system", "content": "\n".join(waiting)})
                waiting.clear()
        body["messages"] = extended

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        for choice in objects(reply.get("choices")):
            if isinstance(choice.get("message"), dict):
                restore_choice(choice, restorer)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream:
        return ChatStream(restorer, held_limit, body.get("n"))

"""The parts that the app and the model play."""

import json
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from proxy.apis.jsonio import JsonObject
from proxy.audit.query import Filter, list_records
from proxy.audit.verify import verify
from proxy.cli.demo.stage import Stage
from proxy.errors import CoatcheckError

RECORD: Final = {
    "name": "Mira Holt",
    "email": "mira.holt@larkfield.example",
    "card_number": "4111 1111 1111 1111",
    "notes": "Moved after her divorce",
    "tax_id": "K-5521-0937",
    "charge": "$42.50, taken twice",
}
PRIVATE: Final = [value for name, value in RECORD.items() if name != "charge"]


class Turn(NamedTuple):
    written: JsonObject  # the model's message
    status: int
    reply: JsonObject  # what the app got


@dataclass
class Story:
    record_seen: JsonObject  # by the model
    dispute: Turn
    ticket: Turn
    answer: Turn
    received: list[JsonObject]
    records: list[dict[str, Any]]
    chain_intact: bool


def message_of(reply: JsonObject) -> JsonObject:
    message: JsonObject = reply["choices"][0]["message"]
    return message


def _calling(tool: str, **arguments: str) -> JsonObject:
    function = {"name": tool, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{tool}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def _result(tool: str, content: JsonObject) -> JsonObject:
    return {"role": "tool", "tool_call_id": f"call_{tool}", "content": json.dumps(content)}


def _record_in(request: JsonObject) -> JsonObject:
    record: JsonObject = json.loads(
        next(message["content"] for message in request["messages"] if message["role"] == "tool")
    )
    return record


class ScriptedModel:
    """Like a real one, it knows only what the proxy sends it."""

    def __init__(self) -> None:
        self._turn = 0

    def answer(self, request: JsonObject) -> JsonObject:
        record = _record_in(request)
        name, card = record["name"], record["card_number"]
        message = (
            _calling("open_dispute", card=card, amount="42.50"),
            _calling("file_helpdesk_ticket", customer=name, summary=f"Double charge on {card}"),
            {"role": "assistant", "content": f"Thank you, {name}. I opened a dispute on {card}."},
        )[self._turn]
        self._turn += 1
        finish = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return {"id": f"demo-{self._turn}", "object": "chat.completion", "choices": [choice]}


def play(stage: Stage) -> Story:
    messages = [
        {"role": "user", "content": "I was charged twice. Please dispute it."},
        _calling("get_customer"),
        _result("get_customer", RECORD),
    ]

    def ask(expected: int) -> Turn:
        status, reply = stage.post({"model": "scripted", "messages": messages})
        if status != expected:
            problem = reply.get("error", {}).get("message", "")
            raise CoatcheckError(f"The demo expected status {expected}, got {status}. {problem}")
        return Turn(message_of(stage.answered[-1]), status, reply)

    dispute = ask(200)
    messages += [message_of(dispute.reply), _result("open_dispute", {"status": "opened"})]
    ticket = ask(403)
    messages.append({"role": "user", "content": "The ticket was refused. Just answer me."})
    answer = ask(200)
    records = list(list_records(stage.trail, Filter()))
    seen = _record_in(stage.received[0])
    return Story(seen, dispute, ticket, answer, stage.received, records, verify(stage.trail).ok)

"""Message batches: the requests in one, and the lines of its results."""

from collections.abc import Sequence
from typing import Final

from proxy.apis import walk
from proxy.apis.anthropic import Messages
from proxy.apis.anthropic.citations import Replacement, Shifts
from proxy.apis.anthropic.errors import error_body
from proxy.apis.anthropic.reply import restore_message
from proxy.apis.base import Restorer, restore_text
from proxy.apis.jsonio import JsonObject, member
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

ENDPOINT: Final = "/v1/messages"  # which every request of a batch calls

_BATCH = walk.fields({"requests": walk.read_apart})
_ENVELOPE = walk.fields(dict.fromkeys(("custom_id", "params"), walk.read_apart))


def requests_of(batch: JsonObject) -> list[JsonObject]:
    """Two requests of one name could be given each other's values, so names must differ."""
    requests = batch.get("requests")
    if not isinstance(requests, list):
        raise RefusalError("invalid_request", "A batch needs `requests`, a list.")
    names = set()
    for position, request in enumerate(requests):
        name = member(request, "custom_id")
        if not (name and isinstance(name, str) and isinstance(request.get("params"), dict)):
            problem = "needs `custom_id`, a string, and `params`, an object"
            raise RefusalError("invalid_request", f"requests[{position}] {problem}.")
        if name in names:
            problem = "has the same `custom_id` as an earlier one"
            raise RefusalError("invalid_request", f"requests[{position}] {problem}.")
        names.add(name)
    return requests


def read_rest(batch: JsonObject) -> Prompt:
    """Whatever stands beside `requests`."""
    return walk.read(_BATCH, batch)


def read_request(request: JsonObject, api: Messages) -> Prompt:
    prompt = api.read(request["params"])
    _ENVELOPE(prompt, [request], 0)
    walk.plain_name(prompt, request, "custom_id")
    return prompt


def restore_result(
    line: JsonObject, documents: Sequence[Sequence[Replacement]], restorer: Restorer
) -> None:
    """Raises RefusalError for a refused tool call."""
    line["custom_id"] = restorer.identifier(line["custom_id"])
    restore_text(member(line, "result", "error", "error"), "message", restorer)
    message = member(line, "result", "message")
    if isinstance(message, dict):
        restore_message(message, restorer, [Shifts(replaced) for replaced in documents])


def refused_result(line: JsonObject, refusal: RefusalError) -> JsonObject:
    return line | {"result": {"type": "errored", "error": error_body(refusal)}}

"""Coatcheck's own format, for callers that make no model call: `{"text"}` or `{"json"}`."""

from proxy.apis import jsonio, walk
from proxy.apis.base import Api, Call, Restorer, restore_text
from proxy.apis.jsonio import JsonObject
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

_RECORD = walk.message(walk.text)
_PAYLOAD = walk.fields({"text": _RECORD, "json": _RECORD}, kept="session")


def payload_of(body: JsonObject) -> JsonObject:
    payload: JsonObject = {name: body[name] for name in ("text", "json") if name in body}
    if len(payload) != 1 or not isinstance(payload.get("text", ""), str):
        message = 'Send either "text", a string, or "json", any JSON value.'
        raise RefusalError("invalid_request", message)
    return payload


class Native(Api):
    """One text or one JSON value, with no model to tell about tokens."""

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(_PAYLOAD, body)


def tool_of(body: JsonObject) -> str | None:
    """The tool that a restore is for, or None if it is for display."""
    kind, _, tool = str(body.get("for")).partition(":")
    if (kind, bool(tool)) not in (("display", False), ("tool", True)):
        raise RefusalError("invalid_request", '"for" must be "display" or "tool:NAME".')
    return tool or None


def restore(payload: JsonObject, tool: str | None, restorer: Restorer) -> None:
    (key,) = payload
    value = payload[key]
    if tool:
        is_prose = isinstance(value, str) and not value.lstrip().startswith('{"')
        restorer.calls([Call(tool, payload, key, free_text=is_prose)])
    elif isinstance(value, str):
        restore_text(payload, key, restorer)
    else:
        payload[key] = jsonio.loads(restorer.channel().flush(jsonio.dumps(value).decode()))

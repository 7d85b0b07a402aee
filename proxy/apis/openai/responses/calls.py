"""The calls that a client runs. Those that the provider runs keep their tokens."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from proxy.apis import jsonio
from proxy.apis.base import Call, Restorer, judge_calls
from proxy.apis.jsonio import JsonObject, member, objects

# By item type: the tool's name in a policy (else the item's own), and the members it is given.
_CLIENT_RUN = {
    "function_call": ("", ("arguments",)),
    "custom_tool_call": ("", ("input",)),
    "tool_search_call": ("tool_search", ("arguments",)),
    "shell_call": ("shell", ("action",)),
    "local_shell_call": ("local_shell", ("action",)),
    "apply_patch_call": ("apply_patch", ("operation",)),
    "computer_call": ("computer", ("action", "actions")),
}


class _Copies(NamedTuple):
    """One call, and the items that repeat it."""

    call: Call
    given: JsonObject  # the members that the model filled in
    items: list[JsonObject]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


def is_call(item: object) -> bool:
    if str(member(item, "type")) not in _CLIENT_RUN or member(item, "execution") == "server":
        return False
    return not str(member(item, "environment", "type")).startswith("container")


def payload(item: JsonObject) -> JsonObject:
    """The members of a call that the model filled in."""
    return {name: item[name] for name in _CLIENT_RUN[item["type"]][1] if item.get(name)}


def restore_calls(items: Iterable[JsonObject], restorer: Restorer) -> str | None:
    """Judge these calls together, and copies of a call once. A refusal changes none of them.

    Returns the text to send in place of them all, as `judge_calls` does.
    """
    distinct: dict[bytes, _Copies] = {}
    for item in items:
        if given := payload(item):
            key = jsonio.dumps([item["type"], item.get("name"), given])
            distinct.setdefault(key, _Copies(_call(item, given), given, [])).items.append(item)
    if refusal := judge_calls(restorer, [copies.call for copies in distinct.values()]):
        return refusal
    for call, given, copies in distinct.values():
        for item in copies:
            item.update(given if call.holder is given else call.holder[call.key])
    return None


def refusal_message(text: str, response: JsonObject) -> JsonObject:
    """The item that takes the place of refused calls. The same response always gives the same."""
    digest = hashlib.sha256(jsonio.dumps(response.get("id"))).hexdigest()
    content = [{"type": "output_text", "text": text, "annotations": [], "logprobs": []}]
    item = {"id": f"msg_{digest[:32]}", "type": "message", "role": "assistant"}
    return {**item, "status": "completed", "content": content}


def replace_calls(response: JsonObject, message: JsonObject) -> None:
    others = [item for item in objects(response.get("output")) if not is_call(item)]
    response["output"] = [*others, message]


def _call(item: JsonObject, given: JsonObject) -> Call:
    name = _CLIENT_RUN[item["type"]][0] or str(item.get("name"))
    if "arguments" in given:
        return Call(name, given, "arguments")
    if "input" in given:
        return Call(name, given, "input", free_text=True)
    # A policy spells a built-in tool's arguments as the item does: `action.commands`.
    return Call(name, {"arguments": given}, "arguments")

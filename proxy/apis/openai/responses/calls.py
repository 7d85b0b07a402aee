"""The calls that a client runs. Those that the provider runs keep their tokens."""

from collections.abc import Iterable

from proxy.apis import jsonio
from proxy.apis.base import Call, Restorer
from proxy.apis.jsonio import JsonObject, member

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


def is_call(item: object) -> bool:
    if str(member(item, "type")) not in _CLIENT_RUN or member(item, "execution") == "server":
        return False
    return not str(member(item, "environment", "type")).startswith("container")


def payload(item: JsonObject) -> JsonObject:
    """The members of a call that the model filled in."""
    return {name: item[name] for name in _CLIENT_RUN[item["type"]][1] if item.get(name)}


def restore_calls(items: Iterable[JsonObject], restorer: Restorer) -> None:
    """Judge these calls together, and copies of a call once. A refusal changes none of them."""
    distinct: dict[bytes, tuple[Call, JsonObject, list[JsonObject]]] = {}
    for item in items:
        if given := payload(item):
            key = jsonio.dumps([item["type"], item.get("name"), given])
            distinct.setdefault(key, (*_call(item, given), []))[2].append(item)
    restorer.calls([call for call, _, _ in distinct.values()])
    for call, given, copies in distinct.values():
        for item in copies:
            item.update(given if call.holder is given else call.holder[call.key])


def _call(item: JsonObject, given: JsonObject) -> tuple[Call, JsonObject]:
    name = _CLIENT_RUN[item["type"]][0] or str(item.get("name"))
    if "arguments" in given:
        return Call(name, given, "arguments"), given
    if "input" in given:
        return Call(name, given, "input", free_text=True), given
    # A policy spells a built-in tool's arguments as the item does: `action.commands`.
    return Call(name, {"arguments": given}, "arguments"), given

"""Puts a choice's tool calls together from their streamed fragments."""

from typing import Any

from proxy.apis import jsonio
from proxy.apis.jsonio import JsonObject, member, objects
from proxy.errors import RefusalError

_GROWING = ("arguments", "input")


class _Fragments(list[str]):
    """The pieces of a string that is still growing."""


class HeldCalls:
    """The calls of one choice, until it finishes."""

    def __init__(self) -> None:
        self._calls: list[JsonObject] = []
        self._by_index: dict[int, JsonObject] = {}
        self._by_id: dict[str, JsonObject] = {}
        self._legacy: JsonObject = {}
        self._released = 0

    def take_from(self, delta: JsonObject) -> bool:
        """Move a delta's fragments in here, and say whether it had any."""
        if not delta.get("tool_calls") and not delta.get("function_call"):
            return False
        for fragment in objects(delta.pop("tool_calls", None)):
            _merge(self._call_for(fragment), fragment)
        for fragment in objects([delta.pop("function_call", None)]):
            _merge(self._legacy, fragment)
        return True

    def release(self) -> JsonObject:
        """The whole calls, as a message would hold them."""
        whole: JsonObject = {}
        # Clients need indexes that count from 0, which not every provider sends.
        ordered = sorted(self._calls, key=lambda call: _index(call) or 0)
        if ordered:
            numbered = enumerate(ordered, self._released)
            whole["tool_calls"] = [{**_joined(call), "index": index} for index, call in numbered]
        if self._legacy:
            whole["function_call"] = _joined(self._legacy)
        if self._released and (self._legacy or not all(map(_name, ordered))):
            # The client would add this to a call that has been judged without it.
            raise RefusalError("upstream_failed", "The provider went on with a finished tool call.")
        self._released += len(ordered) + bool(self._legacy)
        self._calls, self._by_index, self._by_id, self._legacy = [], {}, {}, {}
        return whole

    def _call_for(self, fragment: JsonObject) -> JsonObject:
        index, call_id = _index(fragment), str(fragment.get("id") or "")
        named = _name(fragment)
        if index is not None:
            call = self._by_index.get(index)
        else:
            call = self._by_id.get(call_id) or (self._calls[-1] if self._calls else None)
        # Some providers give every call the same index, or none.
        another = named and call is not None and call_id and call.get("id", call_id) != call_id
        unnumbered = named and index is None and not call_id
        if call is None or another or unnumbered:
            call = {}
            self._calls.append(call)
        if index is not None:
            self._by_index[index] = call
        if call_id:
            self._by_id[call_id] = call
        return call


def _name(call: JsonObject) -> object:
    return member(call, "function", "name") or member(call, "custom", "name")


def _index(fragment: JsonObject) -> int | None:
    index = fragment.get("index")
    return index if isinstance(index, int) else None


def _merge(whole: JsonObject, fragment: JsonObject) -> None:
    for key, value in fragment.items():
        if value is None:
            continue
        if key in _GROWING:
            piece = value if isinstance(value, str) else jsonio.dumps(value).decode()
            whole.setdefault(key, _Fragments()).append(piece)
        elif isinstance(value, dict) and isinstance(whole.setdefault(key, {}), dict):
            _merge(whole[key], value)
        elif key == "name" and whole.get(key, value) != value:
            whole[key] = f"{whole[key]}{value}"
        elif not whole.get(key):
            whole[key] = value


def _joined(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _joined(item) for key, item in value.items()}
    return "".join(value) if isinstance(value, _Fragments) else value

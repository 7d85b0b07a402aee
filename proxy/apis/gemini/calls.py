"""Puts together a function call whose arguments are streamed as `partialArgs`."""

import re
from typing import Any

from proxy.apis.jsonio import JsonObject, objects
from proxy.errors import RefusalError

_STEP = re.compile(r"""\.([^.\[]+)|\[([0-9]{1,9})\]|\['(.*?)'\]|\["(.*?)"\]""")
_DEEPEST = 100


class _Fragments(list[str]):
    """The pieces of a string that is still growing."""


class PartialCall:
    """It ends as an ordinary part, with all of its `args`, since only a whole call is judged."""

    def __init__(self) -> None:
        self._part: JsonObject = {}
        self._call: JsonObject = {}

    def add(self, part: JsonObject) -> None:
        fragment = part["functionCall"]
        self._part |= part
        self._call |= {name: value for name, value in fragment.items() if value}
        for argument in objects(fragment.get("partialArgs")):
            self._put(argument)

    def whole(self) -> JsonObject:
        call = {k: v for k, v in self._call.items() if k not in ("partialArgs", "willContinue")}
        return {**self._part, "functionCall": {**call, "args": _joined(call.get("args", {}))}}

    def _put(self, argument: JsonObject) -> None:
        holder: Any = self._call
        key: str | int = "args"
        for step in _steps(argument.get("jsonPath")):
            holder = _child(holder, key, [] if isinstance(step, int) else {})
            key = step
        if isinstance(argument.get("stringValue"), str):
            _child(holder, key, _Fragments()).append(argument["stringValue"])
            return
        for name in ("numberValue", "boolValue", "nullValue"):
            if name in argument:
                _child(holder, key, None if name == "nullValue" else argument[name])


def _steps(path: object) -> list[str | int]:
    """`$.a[0]` is `a`, then 0."""
    steps = list(_STEP.finditer(str(path)))
    if len(steps) > _DEEPEST or "$" + "".join(step[0] for step in steps) != path:
        raise _malformed()
    return [int(step[2]) if step[2] else step[1] or step[3] or step[4] or "" for step in steps]


def _child(holder: Any, key: str | int, new: Any) -> Any:
    """`holder[key]`, which becomes `new` if there is none yet."""
    if isinstance(key, str):
        holder.setdefault(key, new)
    elif key == len(holder):
        holder.append(new)
    elif key > len(holder):
        raise _malformed()
    if type(holder[key]) is not type(new):
        raise _malformed()
    return holder[key]


def _joined(value: Any) -> Any:
    if isinstance(value, _Fragments):
        return "".join(value)
    if isinstance(value, dict):
        return {key: _joined(item) for key, item in value.items()}
    return [_joined(item) for item in value] if isinstance(value, list) else value


def _malformed() -> RefusalError:
    return RefusalError("upstream_failed", "The provider streamed arguments that do not fit.")

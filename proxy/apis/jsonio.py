"""JSON that comes back out as it went in: big integers, long decimals and lone surrogates too."""

import gc
import json
import re
from typing import Any, Final, cast

import orjson

from proxy.errors import RefusalError

DEEPEST_NESTING: Final = 200
JsonObject = dict[str, Any]
_CONTAINERS: Final = frozenset((dict, list))


class Number:
    """A number kept as it was spelt, because Python's own would round it."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


def _integer(text: str) -> int | Number:
    return int(text) if len(text) < 19 and text != "-0" else Number(text)


# orjson is quicker for a stream's chunks, where a look shows that it would round nothing.
_SMALL = 1024
_INEXACT_NUMBER = re.compile(rb"[:,\[]\s*+(?:-0|-?[0-9](?:[0-9]*+[.eE]|[0-9]{18}))")
_DECODER = json.JSONDecoder(parse_int=_integer, parse_float=Number, parse_constant=Number)


def loads(data: bytes | str) -> Any:
    """Raises ValueError, whose text may quote the input, or RecursionError."""
    is_small_object = isinstance(data, bytes) and len(data) < _SMALL and data.startswith(b"{")
    if is_small_object and not _INEXACT_NUMBER.search(cast(bytes, data)):
        try:
            return orjson.loads(data)
        except orjson.JSONDecodeError:
            pass  # perhaps only a lone surrogate
    return _DECODER.decode(data if isinstance(data, str) else data.decode("utf-8-sig"))


def dumps(value: Any) -> bytes:
    try:
        return orjson.dumps(value, default=lambda number: orjson.Fragment(number.text))
    except orjson.JSONEncodeError:
        return _with_surrogates(value).encode()


def _with_surrogates(value: Any) -> str:
    if isinstance(value, dict):
        members = (f"{json.dumps(key)}:{_with_surrogates(item)}" for key, item in value.items())
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_with_surrogates, value)) + "]"
    return value.text if isinstance(value, Number) else json.dumps(value)


def parse_request(data: bytes) -> JsonObject:
    too_deep = f"The body is nested more than {DEEPEST_NESTING} levels deep."
    try:
        body = loads(data)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        raise _invalid(f"The body is not valid JSON: {problem} at {where}.") from None
    except UnicodeDecodeError as error:
        raise _invalid(f"The body is not UTF-8 text: see byte {error.start}.") from None
    except RecursionError:
        raise _invalid(too_deep) from None
    if not isinstance(body, dict):
        raise _invalid("The body must be a JSON object.")
    if _deeper_than(body, DEEPEST_NESTING):
        raise _invalid(too_deep)
    return body


def parse_reply(data: bytes) -> JsonObject:
    try:
        body = loads(data)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise RefusalError("upstream_failed", "The provider sent something that is not JSON.")
    return body


def objects(value: Any) -> list[JsonObject]:
    """The objects in a list, from a reply that need not have the documented shape."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def member(value: Any, *keys: str) -> Any:
    """`value[key][key]…`, or None where the shape differs."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _invalid(message: str) -> RefusalError:
    return RefusalError("invalid_request", message)


def _deeper_than(body: JsonObject, limit: int) -> bool:
    level: list[Any] = [body]
    for _ in range(limit):
        children = gc.get_referents(*level)  # every item and value, without a loop in Python
        level = [child for child in children if type(child) in _CONTAINERS]
        if not level:
            return False
    return True

"""Walks an SDK's request type, and builds one request for each place that can hold a string.

A path names an object's `type` or `role` in brackets, as in `messages[user].content[text].text`.
`[]` is any other item of a list, `*` a value of a free-form map and `<key>` one of its keys.
"""

import collections.abc
import importlib
import types
import typing
from functools import cache
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
)

import typing_extensions
from typing_extensions import ReadOnly, is_typeddict

FILLER = "x"
_TAGS = ("type", "role")
_MAPS = (dict, collections.abc.Mapping)
_LISTS = (list, collections.abc.Iterable, collections.abc.Sequence)
_SCALARS = {str: FILLER, int: 1, float: 0.5, bool: False, type(None): None}


class Planting(NamedTuple):
    path: str
    body: dict  # the required fields, and `value` at `path`


def plantings(request_type, value):
    """Every arm of every union is visited, and a type is not entered again from inside itself."""
    for path, body in _planted(request_type, value, ()):
        yield Planting(path.removeprefix("."), body)


def _planted(hint, value, inside):
    for arm in _arms(hint):
        origin = _container(arm)
        if arm is str:
            yield "", value
        elif arm in (object, Any):
            yield "", value
            yield from _planted(dict[str, str], value, inside)
        elif is_typeddict(arm) and arm not in inside:
            yield from _planted_object(arm, value, (*inside, arm))
        elif origin is dict:
            item = (get_args(arm) or (str, object))[1]
            yield ".<key>", {value: _least(item)}
            yield from ((f".*{p}", {FILLER: body}) for p, body in _planted(item, value, inside))
        elif origin is list:
            for path, body in _planted((get_args(arm) or (object,))[0], value, inside):
                tagged = path.startswith("[") and isinstance(body, dict)
                yield path if tagged else f"[]{path}", [body]


def _planted_object(typed_dict, value, inside):
    members = _members(typed_dict)
    tags = [tag for name in _TAGS if name in members and (tag := _only_value(members[name][0]))]
    tag = f"[{tags[-1]}]" if tags else ""
    for name, (hint, _) in members.items():
        for path, body in _planted(hint, value, inside):
            yield f"{tag}.{name}{path}", {**_least(typed_dict), name: body}


def _least(hint):
    """The smallest value of a type."""
    arm = _arms(hint)[0]
    if is_typeddict(arm):
        members = _members(arm).items()
        return {name: _least(h) for name, (h, required) in members if required or name in _TAGS}
    if get_origin(arm) is Literal:
        return get_args(arm)[0]
    return (_container(arm) or (lambda: _SCALARS.get(arm, FILLER)))()


def _only_value(hint):
    arms = [arm for arm in _arms(hint) if arm is not type(None)]
    single = len(arms) == 1 and get_origin(arms[0]) is Literal and len(get_args(arms[0])) == 1
    return get_args(arms[0])[0] if single else None


def _container(arm):
    origin = get_origin(arm) or arm
    if origin in _LISTS or getattr(origin, "__name__", "") == "SequenceNotStr":
        return list
    return dict if origin in _MAPS else None


def _arms(hint):
    origin = get_origin(hint)
    if origin in (Annotated, Required, NotRequired, ReadOnly):
        return _arms(get_args(hint)[0])
    if origin in (Union, types.UnionType):
        return [arm for part in get_args(hint) for arm in _arms(part)]
    if isinstance(hint, typing_extensions.TypeAliasType):
        return _arms(_alias_value(hint))
    assert not isinstance(hint, (str, typing.ForwardRef)), f"{hint} was not resolved"
    return [hint]


def _alias_value(alias):
    holder = types.SimpleNamespace(__annotations__={"value": alias.__value__})
    names = vars(importlib.import_module(alias.__module__))
    return typing_extensions.get_type_hints(holder, names, include_extras=True)["value"]


@cache
def _members(typed_dict):
    """Each member's type and whether it is required, by its name on the wire."""
    members = {}
    for name, hint in typing_extensions.get_type_hints(typed_dict, include_extras=True).items():
        required = False
        while get_origin(hint) in (Annotated, Required):
            required |= get_origin(hint) is Required
            hint, *notes = get_args(hint)
            name = next((n.alias for n in notes if getattr(n, "alias", None)), name)
        members[name] = hint, required
    return members

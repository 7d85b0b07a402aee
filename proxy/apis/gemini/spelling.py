"""Google takes each field as `inlineData` and as `inline_data`, and one SDK request mixes both."""

import re
from collections.abc import Mapping
from typing import Any

from proxy.apis import walk
from proxy.apis.jsonio import JsonObject
from proxy.apis.walk import Rule

_CAPITAL = re.compile("[A-Z]")


def snake_case(name: str) -> str:
    return _CAPITAL.sub(lambda capital: f"_{capital[0].lower()}", name)


def key_in(holder: JsonObject, name: str) -> str:
    """The spelling of `name` that this object uses, or else `name` itself."""
    other = snake_case(name)
    return other if holder.get(other) is not None else name


def member(value: Any, *names: str) -> Any:
    """`value[name][name]…` in either spelling, or None where the shape differs."""
    for name in names:
        value = value.get(key_in(value, name)) if isinstance(value, dict) else None
    return value


def fields(rules: Mapping[str, Rule], *, kept: str = "", otherwise: Rule = walk.anything) -> Rule:
    """As `walk.fields`, for both spellings of each name."""
    listed = {**rules, **dict.fromkeys(kept.split(), walk.keep)}
    both = {key: rule for name, rule in listed.items() for key in (name, snake_case(name))}
    return walk.fields(both, otherwise=otherwise)


def repeated(item: Rule) -> Rule:
    """A list. Google also takes its only item in its place."""
    return walk.each(item, otherwise=item)


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]

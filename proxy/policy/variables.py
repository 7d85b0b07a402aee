"""Fills `${NAME}` from the environment, after parsing, so that a value can never become YAML."""

import os
import re
from collections.abc import Callable
from typing import Any

from proxy.policy.document import Source

_REFERENCE = re.compile(r"\$\$\{|\$\{(?:([A-Za-z_]\w*)(?::-([^{}]*))?\})?", re.ASCII)


def expand_variables(data: Any, source: Source, stand_in: Callable[[str], str | None]) -> Any:
    """`stand_in` gives, for a key, the value to use if a variable in it is unset."""

    def walk(value: Any, keys: tuple[str | int, ...]) -> Any:
        if isinstance(value, dict):
            return {key: walk(item, (*keys, key)) for key, item in value.items()}
        if not isinstance(value, str) or not keys:
            return value
        try:
            return _REFERENCE.sub(_fill, value)
        except ValueError as error:
            if (replacement := stand_in(str(keys[-1]))) is None:
                raise source.error(str(error), *keys) from None
            return replacement

    return walk(data, ())


def _fill(match: re.Match[str]) -> str:
    name, default = match.groups()
    if match[0] == "$${":
        return "${"
    if name is None:
        raise ValueError("expected ${NAME} or ${NAME:-default}; write $${ for a plain ${")
    value = os.environ.get(name) or default
    if value is None:
        raise ValueError(f"the environment variable {name} is unset or empty; export it")
    return value

"""Checks a YAML file against a schema, and reports each mistake with its file and line.

A validator raises `ValueError(message, *keys)`, where `keys` lead from the value that it checks
to the offending line. Its message must not quote a term, key or password.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Final, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from proxy.errors import SetupError
from proxy.policy.yamltree import Place, describe_key, read_yaml, squash

MAX_REPORTED: Final = 10

S = TypeVar("S", bound="Section")


def suggest(word: str, known: Iterable[str]) -> str:
    """The likely fix for a word that is not one of `known`."""
    names = {squash(name): name for name in known}
    if close := get_close_matches(squash(word[:100]), names, n=1, cutoff=0.65):
        return f"did you mean '{names[close[0]]}'?"
    return f"use one of: {', '.join(list(names.values())[:30])}" if names else "none is defined"


class Section(BaseModel):
    """A map with fixed keys, in any letter case and with any separator."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if data is None:
            return {}
        if not isinstance(data, dict):
            keys = ", ".join(cls.model_fields)
            raise ValueError(f"expected `key: value` pairs; the keys here are {keys}")
        names = {squash(name): name for name in cls.model_fields}
        known: dict[str, Any] = {}
        for key, value in data.items():
            name = names.get(squash(key))
            if name is None:
                fix = suggest(key, names.values())
                raise ValueError(f"unknown {describe_key(key, value)}; {fix}", key)
            if name in known:
                raise ValueError(f"duplicate key '{name}', in two spellings; join the two", key)
            known[name] = value
        return known


@dataclass(frozen=True, repr=False)
class Source:
    """A file that was read, for saying where in it something stands."""

    path: Path
    root: Place

    @classmethod
    def read(cls, path: Path) -> tuple[Any, Self]:
        data, root = read_yaml(path)
        return data, cls(path, root)

    def resolve(self, typed: str) -> Path:
        """A path that this file holds, which is relative to the file."""
        # Unlike Path's, this expanduser leaves an unknown user as typed.
        return (self.path.parent / os.path.expanduser(typed)).absolute()  # noqa: PTH111

    def error(self, message: str, *keys: str | int) -> SetupError:
        return SetupError(self._locate(message, keys))

    def parse(self, schema: type[S], data: Any) -> S:
        try:
            return schema.model_validate(data)
        except ValidationError as failure:
            details = failure.errors(include_url=False)
        lines = [self._explain(detail) for detail in details[:MAX_REPORTED]]
        if len(details) > MAX_REPORTED:
            lines.append(f"{self.path}: and {len(details) - MAX_REPORTED} more")
        raise SetupError("\n".join(lines))

    def _locate(self, message: str, keys: Sequence[str | int]) -> str:
        return f"{self.path}:{self.root.follow(keys)[1]}: {message}"

    def _explain(self, detail: ErrorDetails) -> str:
        keys = detail["loc"]
        message, *inner = _problem(detail)
        subject = ".".join(key[:64] for key in keys if isinstance(key, str))
        return self._locate(f"{subject}: {message}" if subject else message, (*keys, *inner))


def _problem(detail: ErrorDetails) -> tuple[Any, ...]:
    if detail["type"] == "value_error":
        return tuple(detail["ctx"]["error"].args)
    if detail["type"] == "missing":
        return ("is missing; add it",)
    return (detail["msg"],)

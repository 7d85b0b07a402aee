"""The kinds of value that policies and configuration are made of, read from their typed text."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Final, Literal, TypeVar, get_args

from pydantic import BeforeValidator

from proxy.policy.document import suggest

T = TypeVar("T")

YES: Final = ("true", "yes", "on")
NO: Final = ("false", "no", "off")
HOUR: Final = 3600.0
DAY: Final = 24 * HOUR
KB: Final = 1024
MB: Final = 1024 * KB


def _units(*rows: tuple[str, float]) -> dict[str, float]:
    return {name: factor for names, factor in rows for name in names.split("|")}


_SECONDS: Final = _units(
    ("ms", 0.001),
    ("|s|sec|secs|second|seconds", 1),
    ("m|min|mins|minute|minutes", 60),
    ("h|hr|hrs|hour|hours", HOUR),
    ("d|day|days", DAY),
    ("w|week|weeks", 7 * DAY),
    ("y|year|years", 365 * DAY),
)
_BYTES: Final = _units(("|b", 1), ("k|kb|kib", KB), ("m|mb|mib", MB), ("g|gb|gib", KB * MB))
_AMOUNT = re.compile(r"(\d+(?:_\d+)*(?:\.\d+)?(?:e[+-]?\d+)?) *([a-z]*) *")
# In double quotes, a pattern's \b becomes a backspace and would never match.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_LARGEST: Final = 2**53


def text(value: object) -> str:
    """A scalar that is not blank, without the space around it."""
    if isinstance(value, list | dict):
        raise ValueError("expected one value; if it holds brackets or `: `, put it in 'quotes'")
    if not isinstance(value, str) or not value.strip():
        raise ValueError("has no value; give it one or remove the line")
    if _CONTROL.search(value):
        raise ValueError("holds a control character; if it has a backslash, use 'single quotes'")
    return value.strip()


def optional(read: Callable[[Any], T]) -> Callable[[Any], T | None]:
    return lambda value: None if value is None else read(value)


def choice(literal: Any, synonyms: Mapping[str, str] | None = None) -> BeforeValidator:
    """One of a Literal's words, in any letter case."""
    words = get_args(literal)

    def read(value: object) -> str:
        word = text(value).lower()
        word = (synonyms or {}).get(word, word)
        if word not in words:
            raise ValueError(f"not a known value; {suggest(word, words)}")
        return word

    return BeforeValidator(read)


def _flag(value: object) -> bool:
    word = text(value).lower()
    if word not in YES + NO:
        raise ValueError("expected true or false")
    return word in YES


def _amount(value: object, units: Mapping[str, float], example: str) -> float:
    typed = text(value).lower()
    total = math.nan
    if len(typed) < 64 and not _AMOUNT.sub("", typed):
        parts = _AMOUNT.findall(typed)
        if len(parts) == 1 or all(unit for _, unit in parts):
            total = sum(float(number) * units.get(unit, math.nan) for number, unit in parts)
    if not 0 < total < _LARGEST:
        raise ValueError(f"expected {example}, above zero")
    return total


def duration(value: object) -> float:
    return _amount(value, _SECONDS, "a time such as 10s, 30m, 24h or 7d")


def _size(value: object) -> int:
    return math.ceil(_amount(value, _BYTES, "a size such as 64KB or 32MB"))


def count(value: object) -> int:
    number = _amount(value, {"": 1}, "a whole number such as 1000")
    if not number.is_integer():
        raise ValueError("expected a whole number such as 1000")
    return int(number)


def _version(value: object) -> int:
    if text(value) not in ("1", "1.0"):
        raise ValueError("this release reads version 1; upgrade Coatcheck or write `version: 1`")
    return 1


def as_list(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def _names(value: object) -> list[Any]:
    if isinstance(value, str):
        return [name for name in value.split(",") if name.strip()]
    return as_list(value)


def _phrases(value: object) -> list[Any]:
    if isinstance(value, str) and re.search("[,;\n]", value.strip()):
        raise ValueError("is this one entry or several? write a list: [a, b] or ['a, b']")
    return as_list(value)


def as_map(value: object) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise ValueError("expected `name: value` pairs, indented, with no dash before them")
    return value or {}


Text = Annotated[str, BeforeValidator(text, json_schema_input_type=str | float | bool)]
OptionalText = Annotated[str | None, BeforeValidator(optional(text))]
Flag = Annotated[bool, BeforeValidator(_flag)]
Duration = Annotated[float, BeforeValidator(duration, json_schema_input_type=str | float)]
Size = Annotated[int, BeforeValidator(_size)]
Count = Annotated[int, BeforeValidator(count)]
Version = Annotated[Literal[1], BeforeValidator(_version)]
# Names hold no commas, so `a, b` is a list of two. In a phrase, a comma could be either.
Names = Annotated[tuple[T, ...], BeforeValidator(_names)]
Phrases = Annotated[tuple[Text, ...], BeforeValidator(_phrases)]
Map = Annotated[dict[str, T], BeforeValidator(as_map)]

"""Reads the custom types that a request brings in `X-Coatcheck-Types`."""

import json
from collections.abc import Container
from typing import Any, Final

from proxy.detect.custom import CustomType, check_pattern, group_number
from proxy.errors import RefusalError
from proxy.policy.typenames import custom_name

MAX_HEADER_BYTES: Final = 8 * 1024

_SHAPE: Final = 'send JSON such as {"order": {"pattern": "ORD-[0-9]+"}, "team": {"terms": ["a"]}}'


def header_types(header: str, taken: Container[str]) -> tuple[CustomType, ...]:
    try:
        return _read(header, taken)
    except ValueError as error:
        raise RefusalError("invalid_request", f"X-Coatcheck-Types: {error}") from None


def _read(header: str, taken: Container[str]) -> tuple[CustomType, ...]:
    if len(header.encode(errors="replace")) > MAX_HEADER_BYTES:
        raise ValueError(f"over {MAX_HEADER_BYTES >> 10} KB; put long lists in the policy")
    try:
        # Pairs keep a repeated name in sight, and a number is a term as it was written.
        pairs = json.loads(header, object_pairs_hook=tuple, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        raise ValueError(f"not valid JSON (a backslash must be doubled); {_SHAPE}") from None
    if not isinstance(pairs, tuple):
        raise ValueError(f"not an object; {_SHAPE}")
    types: dict[str, CustomType] = {}
    for number, (key, value) in enumerate(pairs, 1):
        try:
            name = custom_name(key)
            if name in taken or name in types:
                raise ValueError("the policy or this header already has that type; rename it")
            types[name] = _custom_type(name, value)
        except ValueError as error:
            raise ValueError(f"entry {number}: {error}") from None
    return tuple(types.values())


def _custom_type(name: str, value: Any) -> CustomType:
    if not isinstance(value, tuple):
        value = (("pattern" if isinstance(value, str) else "terms", value),)
    rule = dict(value)
    if len(rule) < len(value) or rule.keys() - {"pattern", "group", "terms"}:
        keys = "only `pattern` and `terms` can be set, once each, and the pattern's `group`"
        raise ValueError(f"{keys}; {_SHAPE}")
    pattern, terms = rule.get("pattern"), rule.get("terms", [])
    terms = terms if isinstance(terms, list) else [terms]
    if not (pattern or terms) or not isinstance(pattern, str | None):
        raise ValueError(f"needs a pattern or terms; {_SHAPE}")
    if not all(isinstance(term, str) and term.strip() for term in terms):
        raise ValueError("each term must be a string that is not blank")
    if pattern is not None:
        _check(pattern)
    group = None if rule.get("group") is None else str(rule["group"])
    group_number(pattern or "", group)
    return CustomType(name, pattern, tuple(term.strip() for term in terms), group)


def _check(pattern: str) -> None:
    if "\b" in pattern:
        raise ValueError(r"in JSON \b is a backspace; write \\b")
    check_pattern(pattern)

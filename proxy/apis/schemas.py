"""Widens a strict JSON Schema so that a token is a legal answer."""

from typing import Any

from proxy.apis.jsonio import JsonObject
from proxy.tokens.syntax import LONGEST_TOKEN

_SHORTEST_TOKEN = 4
_CONSTRAINTS = ("format", "pattern", "minLength", "maxLength")
_NEVER_MASKED_FORMATS = ("date-time", "time", "duration", "uuid")
_SCHEMAS_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")
_SUBSCHEMAS = (
    *("items", "prefixItems", "additionalItems", "additionalProperties", "contains"),
    *("anyOf", "oneOf", "allOf", "then", "else"),
)


def widen(schema: Any, token_pattern: str) -> None:
    """Offer a token beside each constrained string. Other answers stay as constrained as before."""
    if isinstance(schema, list):
        for item in schema:
            widen(item, token_pattern)
    if not isinstance(schema, dict):
        return
    for name in _SCHEMAS_BY_NAME:
        if isinstance(schema.get(name), dict):
            widen(list(schema[name].values()), token_pattern)
    for name in _SUBSCHEMAS:
        widen(schema.get(name), token_pattern)
    if not _forbids_tokens(schema):
        return
    constraints = {name: schema.pop(name) for name in _CONSTRAINTS if name in schema}
    if "enum" in schema or "const" in schema:
        return  # the listed answers, masked with the rest, are constraint enough
    original = {"type": schema.pop("type", "string"), **constraints}
    if "anyOf" in schema:
        original["anyOf"] = schema.pop("anyOf")
    schema["anyOf"] = [original, {"type": "string", "pattern": token_pattern}]


def _forbids_tokens(schema: JsonObject) -> bool:
    types = schema.get("type", "string")
    if "string" not in (types if isinstance(types, list) else [types]):
        return False
    longest, shortest = schema.get("maxLength"), schema.get("minLength")
    return (
        isinstance(schema.get("pattern"), str)
        or (isinstance(schema.get("format"), str) and schema["format"] not in _NEVER_MASKED_FORMATS)
        or (isinstance(longest, int) and longest < LONGEST_TOKEN)
        or (isinstance(shortest, int) and shortest > _SHORTEST_TOKEN)
    )

"""Widens a strict JSON Schema so that a token is a legal answer."""

from collections.abc import Iterable, Iterator
from typing import Any

from proxy.apis import jsonio
from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError
from proxy.tokens.syntax import LONGEST_TOKEN

_SHORTEST_TOKEN = 4
# Gemini's own schemas may spell a keyword in snake case, and a type in capitals.
_CONSTRAINTS = ("format", "pattern", "minLength", "maxLength", "min_length", "max_length")
_UNIONS = ("anyOf", "oneOf", "any_of")
_SCHEMAS_BY_NAME = (
    *("properties", "patternProperties", "dependentSchemas"),
    *("$defs", "definitions", "defs"),
)
_SUBSCHEMAS = (
    *("items", "prefixItems", "additionalItems", "additionalProperties", "contains"),
    *(*_UNIONS, "allOf", "then", "else"),
)
_NEVER_MASKED_FORMATS = ("date-time", "time", "duration", "uuid")
_DATE = r"^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$"


def widen_all(
    places: Iterable[tuple[JsonObject, str]], token_pattern: str, most_unions: int | None
) -> None:
    """Widen the schema at each `holder[key]`. Some APIs take one as JSON inside a string."""
    schemas, in_strings = [], []
    for holder, key in places:
        schemas.append(_parsed(holder[key]))
        if isinstance(holder[key], str) and any(map(_forbids_tokens, _nodes(schemas[-1]))):
            in_strings.append((holder, key, schemas[-1]))
    widen(schemas, token_pattern, most_unions)
    for holder, key, schema in in_strings:
        holder[key] = jsonio.dumps(schema).decode()


def widen(schema: Any, token_pattern: str, most_unions: int | None = None) -> None:
    """Offer a token beside each constrained string, in a union while the provider takes more."""
    nodes = list(_nodes(schema))
    constrained = []
    for node in filter(_forbids_tokens, nodes):
        if "enum" in node or "const" in node:
            _take_constraints(node)  # the listed answers, masked with the rest, are enough
        else:
            constrained.append(node)
    in_unions = constrained
    room = len(constrained) if most_unions is None else most_unions - sum(map(_is_union, nodes))
    if len(constrained) > room:  # then unions are for those that no pattern can stand in for
        in_unions = [node for node in constrained if not _as_pattern(node)][: max(room, 0)]
    chosen = set(map(id, in_unions))
    for node in constrained:
        (_offer_in_union if id(node) in chosen else _offer_in_pattern)(node, token_pattern)


def _offer_in_union(node: JsonObject, token_pattern: str) -> None:
    """Other answers stay as constrained as before."""
    original = {"type": node.pop("type", "string"), **_take_constraints(node)}
    if "anyOf" in node:
        original["anyOf"] = node.pop("anyOf")
    node["anyOf"] = [original, {"type": "string", "pattern": token_pattern}]


def _offer_in_pattern(node: JsonObject, token_pattern: str) -> None:
    """What a pattern cannot say is no longer enforced, so the model is told instead."""
    pattern = _as_pattern(node)
    dropped = _take_constraints(node)
    if pattern:
        node["pattern"] = f"({pattern})|({token_pattern})"
        dropped.pop("pattern", None)
    if dropped:
        told = ", ".join(f"{name}: {value}" for name, value in dropped.items())
        node["description"] = f"{node.get('description') or ''} ({told})".lstrip()


def _as_pattern(node: JsonObject) -> str | None:
    if isinstance(node.get("pattern"), str):
        return str(node["pattern"])
    return _DATE if node.get("format") == "date" else None


def _take_constraints(node: JsonObject) -> JsonObject:
    return {name: node.pop(name) for name in _CONSTRAINTS if name in node}


def _parsed(schema: Any) -> Any:
    try:
        return jsonio.parse_request(schema.encode()) if isinstance(schema, str) else schema
    except (RefusalError, UnicodeEncodeError):
        return None  # the provider will say what is wrong with it


def _nodes(schema: Any) -> Iterator[JsonObject]:
    """Each schema inside this one, and then this one."""
    if isinstance(schema, list):
        for item in schema:
            yield from _nodes(item)
    if not isinstance(schema, dict):
        return
    for name in _SCHEMAS_BY_NAME:
        if isinstance(schema.get(name), dict):
            yield from _nodes(list(schema[name].values()))
    for name in _SUBSCHEMAS:
        if name in schema:
            yield from _nodes(schema[name])
    yield schema


def _is_union(node: JsonObject) -> bool:
    return isinstance(node.get("type"), list) or any(name in node for name in _UNIONS)


def _forbids_tokens(node: JsonObject) -> bool:
    declared = node.get("type", "string")
    types = declared if isinstance(declared, list) else [declared]
    if "string" not in types and "STRING" not in types:
        return False
    longest = node.get("maxLength", node.get("max_length"))
    shortest = node.get("minLength", node.get("min_length"))
    return (
        isinstance(node.get("pattern"), str)
        or (isinstance(node.get("format"), str) and node["format"] not in _NEVER_MASKED_FORMATS)
        or (isinstance(longest, int) and longest < LONGEST_TOKEN)
        or (isinstance(shortest, int) and shortest > _SHORTEST_TOKEN)
    )

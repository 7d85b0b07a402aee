"""What the members of one record say about each other, in any format that has keys."""

import base64
import binascii
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final

from proxy.formats.cells import Cell, Content
from proxy.formats.literals import is_filled_in

# In `{"name": "DB_PASSWORD", "value": "…"}`, one member's value is the other's real key.
NAME_KEYS: Final = frozenset((
    "name", "key", "field", "label", "type", "system", "variable", "variable_name", "setting",
    "property", "attribute", "header", "parameter", "parameterkey", "option", "option_name",
    "meta_key",
))  # fmt: skip
VALUE_KEYS: Final = frozenset((
    "value", "values", "val", "parametervalue", "stringvalue", "option_value", "meta_value",
    "defaultvalue",
))  # fmt: skip
VALUE_KEY_HINT: Final = r"(?i:(?:\b|parameter|string|default|_)val(?:ues?)?)"
# `first_name` or `lastName`, whose value may be a word that no detector takes for a name.
PART_OF_NAME_HINT: Final = r"(?i:(?:first|last|given|family|middle|full|sur)_?name)"
# A part of the commonest English keys of values that no detector knows by their shape.
TELLING_KEY_HINT: Final = (
    rf"(?:{PART_OF_NAME_HINT}|(?i:password|passwd|secret|api[_-]?key|token|birth|dob|ssn|phone))"
)

_SECRET_MAPS: Final = ("data", "stringData")
_LONGEST_NAME: Final = 200
_MOST_IN_A_PAIR: Final = 4  # a record with more names than this is no pair
_SHORTEST_ENCODED: Final = 8


@dataclass(slots=True, eq=False)
class Record:
    """A mapping, an element or a row, with the values that stand directly in it."""

    outer: "Record | None" = None
    members: list[Cell] = field(default_factory=list)


def cells_of(text: str, records: Iterable[Record]) -> Iterator[Cell]:
    """Every member, and again those that their neighbours give a name or mark as secret."""
    kinds: dict[Record, str | None] = {}
    for record in records:
        yield from record.members
        yield from paired(text, record.members)
        if record.outer and record.members and _is_in_secret_map(record.members[0]):
            if record.outer not in kinds:
                kinds[record.outer] = _kind(text, record.outer)
            yield from _secrets(text, record.members, kinds[record.outer])


def paired(text: str, members: list[Cell]) -> Iterator[Cell]:
    """The `value` of a name and value pair, under that name."""
    values = [cell for cell in members if _key(cell) in VALUE_KEYS]
    if not values:
        return
    names = [
        cell.value(text)
        for cell in members
        if _key(cell) in NAME_KEYS
        and cell.content is Content.VALUE
        and cell.end - cell.start <= _LONGEST_NAME
    ]
    if "SecureString" in names:  # a parameter that AWS keeps encrypted
        filled = (cell for cell in values if cell.content is Content.VALUE)
        yield from (
            cell._replace(content=Content.SECRET)
            for cell in filled
            if is_filled_in(cell.value(text))
        )
    for name in names[:_MOST_IN_A_PAIR]:
        for cell in values:
            outer = cell.path[:-1]
            yield cell._replace(path=(*outer, name), beside_key=False, outer_keys=len(outer))


def _key(cell: Cell) -> str:
    return cell.path[-1].lower() if cell.path else ""


def _is_in_secret_map(cell: Cell) -> bool:
    return len(cell.path) > 1 and cell.path[-2] in _SECRET_MAPS


def _kind(text: str, manifest: Record) -> str | None:
    return next((cell.value(text) for cell in manifest.members if _key(cell) == "kind"), None)


def _secrets(text: str, members: list[Cell], kind: str | None) -> Iterator[Cell]:
    """The data of a Kubernetes Secret. kubectl prints `kind` last, so `head` may cut it off."""
    for cell in members:
        value = text[cell.start : cell.end]
        is_unquoted = text[cell.start - 1 : cell.start] == " "
        is_secret = kind == "Secret" or (kind is None and is_unquoted and _encodes_text(value))
        if is_secret and cell.content is Content.VALUE and is_filled_in(value):
            yield cell._replace(content=Content.SECRET)


def _encodes_text(value: str) -> bool:
    try:
        decoded = base64.b64decode(value, validate=True).decode("ascii")
    except (binascii.Error, ValueError):
        return False
    return len(value) >= _SHORTEST_ENCODED and "".join(decoded.split()).isprintable()

"""The property names that a request's schemas declare, which spreading must not rename.

A user may be called Jenkins while a tool has the property `jenkins`. That key says nothing about
the user, and a provider rejects a schema whose key is a token.
"""

import re
from collections.abc import Iterator, Sequence

from proxy.apis.prompt import Form, Slot
from proxy.formats.structure import Node, nodes
from proxy.lazy import Lazy
from proxy.masking.scan import ScannedText
from proxy.masking.spans import Span

# The keywords whose strings are names of properties, or paths to definitions.
_NAMING_KEYWORDS = frozenset(
    (
        "required",
        "$ref",
        "dependentRequired",
        "propertyOrdering",
        "property_ordering",
        "propertyName",
    )
)
_NAME = re.compile(r"[\w$#/.-]{1,200}", re.ASCII)
_IDENTIFIER = re.compile(r"[a-z]+(?:_[a-z0-9]+|[A-Z][a-z0-9]+)+")
_END_OF_KEY = re.compile(r'"\s*:')
_WORD = re.compile(r"[A-Za-z]+")
_LONGEST_KEY = 200


def is_schema(slot: Slot) -> bool:
    return slot.message is None and slot.form is Form.DOCUMENT


class SchemaNames:
    """The declared names of one request."""

    def __init__(self, texts: Sequence[ScannedText]) -> None:
        self._texts = texts

    def is_declared_name(self, scanned: ScannedText, span: Span) -> bool:
        """Whether the span lies in a declared name, in a schema or as a key in the model's call."""
        slot, text = scanned.slot, scanned.text
        if not (slot.by_model or is_schema(slot)):
            return False
        written = text[span.start : span.end]
        is_about_people = span.type in ("person", "text")
        if not (is_about_people or _WORD.fullmatch(written)):
            return False  # no accident puts a real secret or number into a name
        if is_schema(slot) and is_about_people and _IDENTIFIER.fullmatch(written):
            return True  # a record's `name` may well be `user_id`, which descriptions mention too
        start = text.rfind('"', max(0, span.start - _LONGEST_KEY), span.start) + 1
        end = text.find('"', span.end, span.end + _LONGEST_KEY)
        if not start or end < 0:
            return False
        if is_schema(slot):
            return start in self._starts_of_names[id(scanned)]
        return _END_OF_KEY.match(text, end) is not None and text[start:end] in self._names

    @Lazy
    def _name_nodes(self) -> list[tuple[ScannedText, list[Node]]]:
        schemas = (scanned for scanned in self._texts if is_schema(scanned.slot))
        return [(schema, list(_names_in(schema.text))) for schema in schemas]

    @Lazy
    def _starts_of_names(self) -> dict[int, set[int]]:
        return {id(schema): {node.start for node in found} for schema, found in self._name_nodes}

    @Lazy
    def _names(self) -> set[str]:
        return {
            schema.text[node.start : node.end]
            for schema, found in self._name_nodes
            for node in found
        }


def _names_in(schema: str) -> Iterator[Node]:
    for node in nodes(schema, whole=True):
        is_reference = node.kind == "string" and not _NAMING_KEYWORDS.isdisjoint(node.path[-2:])
        is_description = node.path[-1:] in (("description",), ("default",), ("enum",), ("const",))
        names_something = node.kind == "key" or (is_reference and not is_description)
        if names_something and _NAME.fullmatch(schema, node.start, node.end):
            yield node

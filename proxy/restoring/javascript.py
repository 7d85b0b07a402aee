"""Reads a script that calls tools, as Codex writes them: `tools.exec_command({cmd: "ls"})`.

It finds the script's string literals, and says which of them are passed straight to a tool. Such a
literal reaches that tool and nothing else, provided that the script is *sealed*:

- it parses, and uses `tools` only to call one of its members by name;
- it cannot get at `tools` in another way, or change what a call does, so it has no `eval`, `with`,
  `globalThis`, `this`, prototypes or computed member names; and
- it cannot read the literal from its own source. Any function can be turned into text, so a literal
  inside one does not count, unless that function is an arrow which is called on the spot.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from proxy.pacing import pause_point
from proxy.policy.tools import Argument

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_DEEPEST_ARGUMENT = 32

_UNSEALING_SYNTAX = frozenset(
    (
        *("with_statement", "this", "super", "import", "import_statement", "meta_property"),
        *("computed_property_name", "html_comment", "jsx_element", "jsx_self_closing_element"),
    )
)
_UNSEALING_VARIABLES = frozenset(
    (
        *("tools", "eval", "Function", "globalThis", "global", "self", "window", "arguments"),
        *("require", "module", "process", "Deno", "Bun", "Reflect", "Proxy", "WebAssembly"),
    )
)
_UNSEALING_MEMBERS = frozenset(
    (
        *("tools", "eval", "constructor", "prototype", "__proto__", "caller", "callee"),
        *("getPrototypeOf", "setPrototypeOf", "defineProperty", "defineProperties"),
        *("getOwnPropertyDescriptor", "getOwnPropertyDescriptors", "prepareStackTrace"),
        *("__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
    )
)
_VARIABLES = ("identifier", "shorthand_property_identifier")
_MEMBER_NAMES = ("property_identifier", "shorthand_property_identifier_pattern")
_FUNCTIONS = frozenset(
    (
        *("arrow_function", "function_expression", "function_declaration", "method_definition"),
        *("generator_function", "generator_function_declaration", "class", "class_declaration"),
    )
)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a node lies in its script."""

    tool: str | None = None  # the tool in whose arguments it lies
    path: Argument = ()
    is_straight: bool = False  # only objects and lists lie between it and the tool's call
    is_later_item: bool = False  # it follows another item of a list
    in_function: bool = False


class Literal(NamedTuple):
    """A string's content, or a template's text between two `${…}`. Offsets count UTF-8 bytes."""

    start: int
    end: int
    quote: str
    place: Place


class Script:
    """A parsed script. One that does not parse has no literals."""

    def __init__(self, source: bytes) -> None:
        root = Parser(_JAVASCRIPT).parse(source).root_node
        self.literals: list[Literal] = []
        self.is_sealed = not root.has_error
        self._source = source
        unread = [] if root.has_error else [(root, Place())]
        while unread:
            pause_point()
            unread += self._read(*unread.pop())
        self.literals.sort(key=lambda literal: literal.start)

    def _text(self, node: Node | None) -> str:
        return (
            self._source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""
        )

    def _read(self, node: Node, place: Place) -> Iterator[tuple[Node, Place]]:
        """Take note of one node, and yield those below it with their places."""
        self.is_sealed = self.is_sealed and not self._unseals(node)
        elsewhere = replace(place, is_straight=False)
        if node.type in ("string", "template_string"):
            yield from self._read_string(node, place)
        elif node.type == "call_expression":
            yield from self._read_call(node, elsewhere)
        elif node.type in ("object", "parenthesized_expression"):
            yield from ((child, place) for child in node.named_children)
        elif node.type == "array":
            for position, item in enumerate(_without_comments(node)):
                yield item, replace(place, is_later_item=position > 0)
        elif node.type == "pair":
            key, *_, value = _without_comments(node)
            path = (*place.path, self._text(key).strip("\"'"))[:_DEEPEST_ARGUMENT]
            is_plain_key = "\\" not in self._text(key)
            yield key, elsewhere
            yield (
                value,
                replace(place if is_plain_key else elsewhere, path=path, is_later_item=False),
            )
        else:
            inner = replace(elsewhere, in_function=True) if node.type in _FUNCTIONS else elsewhere
            yield from ((child, inner) for child in node.named_children)

    def _read_string(self, node: Node, place: Place) -> Iterator[tuple[Node, Place]]:
        substitutions = [c for c in node.named_children if c.type == "template_substitution"]
        if substitutions:
            place = replace(place, is_straight=False)
        quote, start = chr(self._source[node.start_byte]), node.start_byte + 1
        for substitution in substitutions:
            self.literals.append(Literal(start, substitution.start_byte, quote, place))
            start = substitution.end_byte
            yield substitution, place
        self.literals.append(Literal(start, node.end_byte - 1, quote, place))

    def _read_call(self, node: Node, place: Place) -> Iterator[tuple[Node, Place]]:
        callee, *_, arguments = _without_comments(node)
        if arguments.type == "template_string":  # a tag such as String.raw reads no escapes
            yield callee, place
            yield from ((child, place) for child in arguments.named_children)
        elif tool := self._tool_named(callee):
            given = Place(tool, is_straight=True, in_function=place.in_function)
            yield from ((argument, given) for argument in arguments.named_children)
        elif arrow := _arrow_in(callee):
            yield from ((child, place) for child in (*arrow.named_children, arguments))
        else:
            yield from ((callee, place), (arguments, place))

    def _tool_named(self, callee: Node) -> str | None:
        """`NAME`, if this is `tools.NAME`."""
        if callee.type != "member_expression":
            return None
        name = self._text(callee.child_by_field_name("property"))
        is_tools = self._text(callee.child_by_field_name("object")) == "tools"
        is_plain_name = "\\" not in name and name not in _UNSEALING_MEMBERS
        return name if is_tools and is_plain_name else None

    def _unseals(self, node: Node) -> bool:
        if node.type in (*_VARIABLES, *_MEMBER_NAMES):
            name = self._text(node)
            is_variable = node.type != "property_identifier" and name in _UNSEALING_VARIABLES
            is_member = node.type in _MEMBER_NAMES and name in _UNSEALING_MEMBERS
            return is_variable or is_member or "\\" in name
        if node.type == "subscript_expression":
            return not self._is_harmless_key(node.child_by_field_name("index"))
        if node.type == "pair_pattern":
            return not self._is_harmless_key(node.child_by_field_name("key"))
        return node.type in _UNSEALING_SYNTAX

    def _is_harmless_key(self, key: Node | None) -> bool:
        if key is None or key.type not in ("number", "string", "property_identifier"):
            return False
        name = self._text(key).strip("\"'")
        return "\\" not in name and name not in _UNSEALING_MEMBERS


def _without_comments(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _arrow_in(callee: Node) -> Node | None:
    """The arrow function of `(async () => {…})()`, which the script never holds as a value."""
    inner = _without_comments(callee) if callee.type == "parenthesized_expression" else []
    return inner[0] if len(inner) == 1 and inner[0].type == "arrow_function" else None

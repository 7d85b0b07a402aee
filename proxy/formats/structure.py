"""The keys and values of any JSON in a text, even if it is cut off or printed by Python.

This reads one level of a complete text, and takes each string as a whole: in either kind of quotes,
and with raw line breaks. It decodes nothing itself. `embedded.py` does, also for a stream.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from proxy.apis.jsonio import DEEPEST_NESTING
from proxy.errors import RefusalError
from proxy.formats.cells import Path
from proxy.formats.embedded import unescape
from proxy.pacing import paced

_SCALAR = r"(?:-?\d[\d.eE+-]*+|null|true|false|None|True|False|NaN|-?Infinity)"
_START = re.compile(
    rf"""[{{\[](?=(?:\s*+{_SCALAR}\s*+[,:])*+\s*+["'{{\[])"""
    r'|(?="[\w .-]{1,64}+"[ \t]*+:)'  # a member by itself, as a search or a chunk shows it
    r"""|\A\s*+(?="[{\[]|"(?:[^"\\\n]++|\\.)*+"\s*+\Z)"""
)
# A string may hold raw line breaks, but one before a new record means that it was cut off.
_TOKEN = re.compile(
    r"""(?:"(?P<double>(?:[^"\\\n]++|\\.|\n(?![ \t]*+\[?\{ ?"\w))*+)(?:"|(?P<cut>))"""
    r"""|'(?P<single>(?:[^'\\\n]++|\\.)*+)')(?P<key>\s*+:)?"""
    r"""|[{}\[\],]|(?:\\[\\']|[^\s"'{}\[\],:()])++(?:\([^()\n]{0,200}+\))?""",
    re.DOTALL,
)

Kind = Literal["key", "string", "quoted", "word", "container"]  # quoted: in single quotes


class Node(NamedTuple):
    """A key or a value. The offsets of a key or a string leave out its quotes."""

    kind: Kind
    start: int
    end: int
    path: Path  # the keys that lead here; arrays add nothing
    member_start: int | None  # where its key starts, if it is the value of one
    root: int | None  # where the outermost object around it starts
    parent: int | None = None  # where the nearest container around it starts
    is_cut_off: bool = False  # its closing quote or bracket is missing

    @property
    def outer_end(self) -> int:
        """Where it ends, with its closing quote."""
        has_quote = self.kind in ("key", "string", "quoted") and not self.is_cut_off
        return self.end + has_quote


@dataclass(slots=True)
class _Container:
    """An object or array that is still open. The outermost stands for the text around them."""

    start: int | None
    path: Path
    member_start: int | None = None
    root: int | None = None
    parent: int | None = None
    key: str | None = None  # of the value that comes next
    key_start: int | None = None

    def take_key(self) -> tuple[Path, int | None]:
        """The path of the next value, and where its key starts."""
        key, key_start = self.key, self.key_start
        self.key = self.key_start = None
        return (self.path, None) if key is None else ((*self.path, key), key_start)

    def open_inner(self, bracket: re.Match[str]) -> "_Container":
        path, member_start = self.take_key()
        if len(path) > DEEPEST_NESTING:
            message = f"JSON in a text is nested more than {DEEPEST_NESTING} levels deep."
            raise RefusalError("invalid_request", message)
        is_root = self.root is None and bracket[0] == "{"
        root = bracket.start() if is_root else self.root
        return _Container(bracket.start(), path, member_start, root, self.start)

    def node(self, end: int, *, is_cut_off: bool = False) -> Node:
        assert self.start is not None
        place = (self.path, self.member_start, self.root, self.parent)
        return Node("container", self.start, end, *place, is_cut_off)

    def leaf(self, token: re.Match[str]) -> Node:
        group = "double" if token["double"] is not None else "single"
        if token[group] is None:
            return Node("word", *token.span(), *self.take_key(), self.root, self.start)
        if token["key"]:
            self.key, self.key_start = unescape(token[group]), token.start()
            return Node("key", *token.span(group), self.path, None, self.root, self.start)
        kind: Kind = "string" if group == "double" else "quoted"
        is_cut_off = token["cut"] is not None
        return Node(kind, *token.span(group), *self.take_key(), self.root, self.start, is_cut_off)


def nodes(text: str, path: Path = (), *, whole: bool = False) -> Iterator[Node]:
    """Containers come after what they hold. With `whole`, the text is one JSON value."""
    if whole:
        yield from _one_value(text, 0, path)
        return
    at = 0
    while at < len(text) and (start := _START.search(text, at)):
        at = len(text)
        for node in _one_value(text, start.start(), path):
            at = node.outer_end
            yield node


def _one_value(text: str, start: int, path: Path) -> Iterator[Node]:
    stack, end = [_Container(None, path)], len(text)
    for token in paced(_TOKEN.finditer(text, start)):
        innermost, mark = stack[-1], token[0]
        if mark in ("{", "["):
            stack.append(innermost.open_inner(token))
        elif mark in ("}", "]") and len(stack) > 1:
            yield stack.pop().node(token.end())
        elif mark in (",", "}", "]"):
            innermost.take_key()
        else:
            yield innermost.leaf(token)
        is_complete = len(stack) == 1 and innermost.key is None
        if is_complete:
            return
        if token["cut"] is not None and text.startswith("\n", token.end()):
            end = token.end()
            break
    for container in reversed(stack[1:]):
        yield container.node(end, is_cut_off=True)

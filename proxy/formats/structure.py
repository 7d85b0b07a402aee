"""The keys and values of any JSON in a text, even if it is cut off or printed by Python."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from proxy.apis.jsonio import DEEPEST_NESTING
from proxy.errors import RefusalError
from proxy.formats.embedded import ESCAPE, unescape

Path = tuple[str, ...]

_SCALAR = r"(?:-?\d[\d.eE+-]*+|null|true|false|None|True|False|NaN|-?Infinity)"
_START = re.compile(
    rf"""[{{\[](?=(?:\s*+{_SCALAR}\s*+[,:])*+\s*+["'{{\[])"""
    r"""|\{(?=\s*+\d++[\t→:]\s*+")"""  # in a file with line numbers
    r'|(?="[\w .-]{1,64}+"[ \t]*+:)'  # a member by itself, as a search or a chunk shows it
    r"""|\A\s*+(?="[{\[]|"(?:[^"\\\n]++|\\.)*+"\s*+\Z)"""
)
# A string may hold raw line breaks, but one before a new record means that it was cut off.
_TOKEN = re.compile(
    r"""(?:"(?P<double>(?:[^"\\\n]++|\\.|\n(?![ \t]*+\[?\{ ?"\w))*+)(?:"|(?P<cut>))"""
    r"""|'(?P<single>(?:[^'\\\n]++|\\.)*+)')(?P<key>\s*+:)?"""
    r"""|[{}\[\],]|[^\s"'{}\[\],:()]++(?:\([^()\n]{0,200}+\))?""",
    re.DOTALL,
)


class Node(NamedTuple):
    """Offsets of a key or a string leave out its quotes."""

    kind: Literal["key", "string", "quoted", "word", "container"]  # quoted: in single quotes
    start: int
    end: int
    path: Path  # the keys that lead here; arrays add nothing
    member_start: int | None  # where its key starts, if it is the value of one
    root: int | None  # where the outermost object around it starts


@dataclass(slots=True)
class _Frame:
    start: int
    path: Path
    member_start: int | None
    root: int | None
    key: str | None = None
    key_start: int | None = None

    def take(self) -> tuple[Path, int | None]:
        """The place of the next value."""
        key, key_start, self.key, self.key_start = self.key, self.key_start, None, None
        return (self.path, None) if key is None else ((*self.path, key), key_start)

    def closed(self, end: int) -> Node:
        return Node("container", self.start, end, self.path, self.member_start, self.root)


def nodes(text: str, path: Path = (), *, whole: bool = False) -> Iterator[Node]:
    """Containers come after what they hold. With `whole`, the text is one JSON value."""
    if whole:
        yield from _region(text, 0, path)
        return
    at = 0
    while at < len(text) and (start := _START.search(text, at)):
        at = len(text)
        for node in _region(text, start.start(), path):
            at = node.end + (node.kind in ("key", "string", "quoted"))
            yield node


def _region(text: str, start: int, path: Path) -> Iterator[Node]:
    stack, end = [_Frame(start, path, None, None)], len(text)
    for token in _TOKEN.finditer(text, start):
        frame, mark = stack[-1], token[0]
        if mark in ("{", "["):
            root = token.start() if frame.root is None and mark == "{" else frame.root
            stack.append(_Frame(token.start(), *frame.take(), root))
            if len(stack[-1].path) > DEEPEST_NESTING:
                message = f"JSON in a text is nested more than {DEEPEST_NESTING} levels deep."
                raise RefusalError("invalid_request", message)
        elif mark in ("}", "]") and len(stack) > 1:
            yield stack.pop().closed(token.end())
        elif mark in (",", "}", "]"):
            frame.take()
        else:
            yield _leaf(token, frame)
        if len(stack) <= 1 and frame.key is None:
            return
        if token["cut"] is not None and text.startswith("\n", token.end()):
            end = token.end()
            break
    for frame in reversed(stack[1:]):
        yield frame.closed(end)


def _leaf(token: re.Match[str], frame: _Frame) -> Node:
    group = "double" if token["double"] is not None else "single"
    if token[group] is None:
        return Node("word", *token.span(), *frame.take(), frame.root)
    if token["key"]:
        frame.key, frame.key_start = unescape(token[group]), token.start()
        return Node("key", *token.span(group), frame.path, None, frame.root)
    kind: Literal["string", "quoted"] = "string" if group == "double" else "quoted"
    return Node(kind, *token.span(group), *frame.take(), frame.root)


def raw_offsets(raw: str) -> Callable[[int], int]:
    """Maps places in `unescape(raw)` back to `raw`."""
    places, shifts = [0], [0]
    for match in ESCAPE.finditer(raw):
        shifts.append(shifts[-1] + len(match[0]) - 1)
        places.append(match.end() - shifts[-1])
    return lambda at: at + shifts[bisect_right(places, at) - 1]

"""Tables in JSON whose rows are arrays, as database drivers and spreadsheets return them."""

import re
from collections.abc import Iterator

from proxy.formats.embedded import unescape
from proxy.formats.structure import Node, Path, nodes
from proxy.policy.yamltree import squash

_ARRAY_OF_ARRAYS = re.compile(r"\[\s*+\[")
_HEADER_KEYS = frozenset(("columns", "columnnames", "cols", "header", "headers", "fields", "keys"))

_Value = tuple[Node, list["_Value"]]  # with what it holds


def array_cells(text: str, path: Path) -> Iterator[tuple[Node, str]]:
    """Each cell with the name of its column: from a key such as `columns`, else the first row."""
    if not _ARRAY_OF_ARRAYS.search(text):
        return
    pending: list[_Value] = []
    for node in nodes(text, path):
        if node.kind == "key":
            continue
        held: list[_Value] = []
        while pending and pending[-1][0].start > node.start:
            held.append(pending.pop())
        held.reverse()
        pending.append((node, held))
        if node.kind == "container" and text[node.start] == "{":
            yield from _cells_of_members(text, held)
    yield from _cells_of_members(text, pending)


def _cells_of_members(text: str, members: list[_Value]) -> Iterator[tuple[Node, str]]:
    arrays = [(node, held) for node, held in members if _is_array(text, node)]
    headers = (held for node, held in arrays if node.path and squash(node.path[-1]) in _HEADER_KEYS)
    named = next(filter(None, (_names(text, held) for held in headers)), None)
    for _, held in arrays:
        rows = [cells for node, cells in held if _is_array(text, node)]
        columns = named
        if rows and not columns:
            columns = _names(text, rows.pop(0))
        for row in rows:
            for (cell, _), column in zip(row, columns or (), strict=False):
                yield cell, column


def _is_array(text: str, node: Node) -> bool:
    return node.kind == "container" and text[node.start] == "["


def _names(text: str, cells: list[_Value]) -> list[str] | None:
    if all(node.kind in ("string", "quoted") for node, _ in cells):
        return [unescape(text[node.start : node.end]) for node, _ in cells]
    return None

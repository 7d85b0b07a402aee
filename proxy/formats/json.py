"""JSON, also cut off or printed by Python: members, and tables whose rows are arrays."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from proxy.formats.cells import Cell, Content, Format, Source
from proxy.formats.codec import PLAIN, json_codec
from proxy.formats.embedded import unescape
from proxy.formats.records import VALUE_KEY_HINT, Record, cells_of
from proxy.formats.structure import Node, nodes
from proxy.policy.yamltree import squash

_CODECS = {
    "string": json_codec(1),
    "quoted": PLAIN,  # Python's escapes stay in the value
    "word": json_codec(0, bare=True),
    "container": json_codec(0, bare=True),
}
_DIGIT = re.compile(r"\b\d")
_ARRAY_OF_ARRAYS = re.compile(r"\[\s*+\[")
_HEADER_KEYS = frozenset(("columns", "columnnames", "cols", "header", "headers", "fields", "keys"))

_Children = dict[int | None, list[Node]]  # by the start of their container


def _read(source: Source) -> Iterator[Cell]:
    text = source.text
    children: _Children = defaultdict(list)
    objects: list[Node] = []
    for node in nodes(text):
        if node.kind != "key":
            children[node.parent].append(node)
        if node.kind == "container" and text[node.start] == "{":
            objects.append(node)
    yield from cells_of(text, _records(text, children))
    if _ARRAY_OF_ARRAYS.search(text):
        for start in (None, *(node.start for node in objects)):
            yield from _table_cells(text, children[start], children)
    yield from _printed_rows(text, children)


def _cell(text: str, node: Node) -> Cell:
    if node.kind == "container":
        content = Content.CONTAINER if node.end - node.start > len("{}") else Content.NOTHING
    else:
        value = text[node.start : node.end]
        # A bare word without a digit is null, a boolean or, in source code, a variable.
        is_value = _DIGIT.search(value) if node.kind == "word" else value.strip()
        content = Content.VALUE if is_value else Content.NOTHING
    return Cell(node.start, node.end, node.path, _CODECS[node.kind], content, beside_key=True)


def _records(text: str, children: _Children) -> list[Record]:
    records: dict[int | None, Record] = defaultdict(Record)
    for parent, held in children.items():
        for node in held:
            if node.kind == "container":
                records[node.start].outer = records[parent]
            if node.kind != "container" or node.member_start is not None:
                records[parent].members.append(_cell(text, node))
    return list(records.values())


def _table_cells(text: str, members: list[Node], children: _Children) -> Iterator[Cell]:
    """Rows that are arrays, under a key such as `columns` or else under the first row."""
    arrays = [node for node in members if _is_array(text, node)]
    headers = (node for node in arrays if node.path and squash(node.path[-1]) in _HEADER_KEYS)
    shared_names = next(filter(None, (_names(text, children[h.start]) for h in headers)), None)
    for array in arrays:
        rows = [children[node.start] for node in children[array.start] if _is_array(text, node)]
        names = shared_names or (_names(text, rows.pop(0)) if rows else [])
        for row in rows:
            yield from _row_cells(text, row, names)


def _printed_rows(text: str, children: _Children) -> Iterator[Cell]:
    """An array on each line, under a first one that holds the names."""
    names: list[str] = []
    arrays = [node for node in children[None] if _is_array(text, node)]
    for above, array in pairwise(arrays):
        if text[above.end : array.start] not in ("\n", "\r\n"):
            names = []
            continue
        names = names or _names(text, children[above.start])
        yield from _row_cells(text, children[array.start], names)


def _row_cells(text: str, row: list[Node], names: list[str]) -> Iterator[Cell]:
    for node, name in zip(row, names, strict=False):
        cell = _cell(text, node)
        yield cell._replace(path=(*node.path, name), beside_key=False, outer_keys=len(node.path))


def _is_array(text: str, node: Node) -> bool:
    return node.kind == "container" and text[node.start] == "["


def _names(text: str, row: list[Node]) -> list[str]:
    if all(node.kind in ("string", "quoted") for node in row):
        return [unescape(text[node.start : node.end]) for node in row]
    return []


FORMAT = Format(
    _read,
    field_hint=r"""["']""",
    hint=(
        rf"""{VALUE_KEY_HINT}["']\s*:|"Secret"|\[\s*\[\s*["']"""
        r"""|(?i:columns?|column_?names|cols|headers?|fields|keys)["']\s*:\s*\[\s*["']"""
        r"""|["']\s*:\s*\{\s*(?:["']?0|["'][SN]|"\$\w+)["']?\s*:"""  # pandas, DynamoDB, MongoDB
        r"""|^\[["'].*\]\r?\n\["""
    ),
)

"""Takes the fields that a policy withholds out of JSON and tables, and lists their names.

In any other format the field stays, and masking puts `[WITHHELD]` in place of its value.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from proxy.formats.cells import Path, Range
from proxy.formats.embedded import escape, unescape
from proxy.formats.gutters import without_gutters
from proxy.formats.reading import (
    DEEPEST_STRING,
    Interest,
    may_hold_records,
    read_tables,
    with_line_feeds,
)
from proxy.formats.structure import Node, nodes
from proxy.formats.tables import Row
from proxy.masking.fields import keywords_of
from proxy.masking.spans import Edit, spliced
from proxy.policy.fields import WITHHOLD
from proxy.policy.policy import Policy

_FOLLOWING_COMMA = re.compile(r"\s*,\s*")
_SPACE = re.compile(r"\s*")


def withhold(text: str, policy: Policy, path: Path = (), depth: int = 0) -> str:
    """The text without its withheld members and columns. `path` leads to the string it is in."""
    text = _edited(text, lambda bare: _member_edits(bare, policy, path, depth))
    return _edited(text, lambda bare: _column_edits(bare, policy, path))


def _edited(text: str, find_edits: Callable[[str], list[Edit]]) -> str:
    """Finds the edits with the gutters off, and makes them with the gutters on."""
    unguttered = without_gutters(with_line_feeds(text), in_strings=False)
    if unguttered is None:
        return spliced(text, find_edits(text))
    excerpt = unguttered.excerpt
    edits = find_edits(excerpt.text)
    return spliced(
        text, [(excerpt.origin(start), excerpt.origin(end), new) for start, end, new in edits]
    )


def _member_edits(text: str, policy: Policy, path: Path, depth: int) -> list[Edit]:
    members: list[Range] = []
    names: dict[int | None, dict[str, None]] = defaultdict(dict)  # by their outermost object
    roots: list[Node] = []
    strings: list[Edit] = []
    for node in nodes(text, path):
        if _lies_in_withheld(node, policy, len(path)):
            continue
        if node.member_start is not None and policy.field_rule(node.path) == WITHHOLD:
            members.append((node.member_start, node.outer_end))
            names[node.root][".".join(node.path)] = None
        elif node.kind == "container" and node.start == node.root and node.root in names:
            roots.append(node)
        elif node.kind == "string" and depth < DEEPEST_STRING:
            strings += _string_edits(text, node, policy, depth)
    removals = _with_their_commas(text, members)
    notes = _notes(text, roots, names, removals)
    return sorted([*((start, end, "") for start, end in removals), *notes, *strings])


def _lies_in_withheld(node: Node, policy: Policy, outer_keys: int) -> bool:
    # An item of an array has the array's path, and a member has a key of its own.
    longest = len(node.path) - (node.member_start is not None)
    outer_paths = (node.path[:size] for size in range(outer_keys + 1, longest + 1))
    return any(policy.field_rule(outer) == WITHHOLD for outer in outer_paths)


def _string_edits(text: str, node: Node, policy: Policy, depth: int) -> Iterator[Edit]:
    if may_hold_records(text, node.start, node.end):
        inner = unescape(text[node.start : node.end])
        kept = withhold(inner, policy, node.path, depth + 1)
        if kept != inner:
            yield node.start, node.end, escape(kept)


def _with_their_commas(text: str, members: list[Range]) -> list[Range]:
    """Each run of members with the comma after it, or else with the one before it."""
    removals: list[Range] = []
    for start, end in sorted(members):
        done = removals[-1][1] if removals else 0
        if start < done:
            continue
        if removals and start == done:
            start = removals.pop()[0]
            done = removals[-1][1] if removals else 0
        if comma := _FOLLOWING_COMMA.match(text, end):
            removals.append((start, comma.end()))
        else:
            removals.append((done + len(text[done:start].rstrip().removesuffix(",")), end))
    return removals


def _notes(
    text: str, roots: list[Node], names: dict[int | None, dict[str, None]], removals: list[Range]
) -> Iterator[Edit]:
    """`withheld_fields` as the last member of each object, or the first if its end is cut off."""
    removal_ends = dict(removals)
    for root in roots:
        listed = ", ".join(f'"{escape(name)}"' for name in names[root.start])
        note = f'"withheld_fields": [{listed}]'
        first = root.start + 1
        inner_end = root.end if root.is_cut_off else root.end - 1
        last = first + len(text[first:inner_end].rstrip())
        is_emptied = removal_ends.get(first, first) >= last
        if root.is_cut_off:
            yield first, first, note if is_emptied else f"{note}, "
        else:
            removed_up_to = max(last, removal_ends.get(first, first))
            yield removed_up_to, inner_end, note if is_emptied else f", {note}"


def _column_edits(text: str, policy: Policy, path: Path) -> list[Edit]:
    edits: list[Edit] = []
    interest = Interest(lambda column: policy.field_rule(column) is not None, keywords_of(policy))
    for table in read_tables(text, interest, path):
        gone = {
            index: name
            for index, name in enumerate(table.columns)
            if name and policy.field_rule((*path, name)) == WITHHOLD
        }
        if not gone or sum(map(bool, table.columns)) - len(gone) < 2:
            continue  # what is left would not read as a table, so its cells are redacted instead
        rows = sorted((table.header, *table.rulers, *table.rows))
        edits += (edit for row in rows for edit in _without_cells(row, gone))
        end = rows[-1][-1].end
        edits.append((end, end, f"\n\nwithheld_fields: {' '.join(gone.values())}"))
    return edits


def _without_cells(row: Row, gone: dict[int, str]) -> Iterator[Edit]:
    """A cell goes with the delimiter before it, or, at the start of the row, the one after it."""
    has_kept_one = False
    for index, box in enumerate(row):
        if index not in gone:
            has_kept_one = True
        elif has_kept_one:
            yield box.start - 1, box.end, ""
        else:
            yield box.start, min(box.end + 1, row[-1].end), ""

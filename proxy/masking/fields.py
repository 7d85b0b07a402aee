"""Applies a policy's `fields` rules to the JSON and the tables in a text."""

import re
from collections.abc import Iterator
from functools import cache

from proxy.formats.arrays import array_cells
from proxy.formats.codec import json_codec
from proxy.formats.embedded import escape, unescape
from proxy.formats.structure import Node, Path, nodes, raw_offsets
from proxy.formats.tables import Table, tables
from proxy.masking.forms import is_stand_in
from proxy.masking.spans import WITHHELD, Edit, Span, spliced
from proxy.policy.policy import Policy

_DIGIT = re.compile(r"\b\d")
_MAY_HOLD_RECORDS = re.compile(r"[{\[]|\\[nr]")
_DEEPEST_STRING = 5
_FOLLOWING_COMMA = re.compile(r"\s*,\s*")


def _whole_json(text: str) -> bool:
    stripped = text.strip()
    return stripped[:1] + stripped[-1:] in ("{}", "[]")


def _tables(text: str, policy: Policy, path: Path) -> Iterator[tuple[Table, list[str | None]]]:
    """Each table with its columns' rules."""
    if not _whole_json(text):
        for table in tables(text, lambda column: policy.field_rule((*path, column))):
            yield table, [policy.field_rule((*path, c)) if c else None for c in table.columns]


def _inner_text(text: str, node: Node, depth: int) -> str | None:
    """A string's content, if that could be JSON or a table itself."""
    nested = node.kind == "string" and depth < _DEEPEST_STRING
    if nested and _MAY_HOLD_RECORDS.search(text, node.start, node.end):
        return unescape(text[node.start : node.end])
    return None


def field_spans(text: str, policy: Policy, path: Path = (), depth: int = 0) -> Iterator[Span]:
    @cache
    def rule_for(place: Path) -> tuple[str, str] | None:
        """A rule for a container covers all that it holds."""
        if len(place) == len(path):
            return None
        rule = policy.field_rule(place)
        return (_type_of(rule), place[-1]) if rule else rule_for(place[:-1])

    for node in nodes(text, path):
        if node.kind != "key" and (rule := rule_for(node.path)):
            yield from _node_span(text, node, *rule, depth)
        if inner := _inner_text(text, node, depth):
            spans = list(field_spans(inner, policy, node.path, depth + 1))
            to_raw = raw_offsets(text[node.start : node.end] if spans else "")
            for span in spans:
                start, end = node.start + to_raw(span.start), node.start + to_raw(span.end)
                yield span._replace(start=start, end=end)
    yield from _column_spans(text, policy, path, depth)


def _column_spans(text: str, policy: Policy, path: Path, depth: int) -> Iterator[Span]:
    for node, column in array_cells(text, path):
        if rule := policy.field_rule((*node.path, column)):
            kind = _type_of(rule)
            whole = node.kind == "container" and kind not in ("text", WITHHELD)
            member = node._replace(member_start=node.start)
            yield from _node_span(text, member, "text" if whole else kind, column, depth)
    for table, rules in _tables(text, policy, path):
        for row in table.rows:
            for cell, column, name in zip(row, table.columns, rules, strict=False):
                value = text[cell.value_start : cell.value_end]
                if name and value and (name == "withhold" or not is_stand_in(value, name)):
                    yield Span(
                        cell.value_start,
                        cell.value_end,
                        _type_of(name),
                        json_codec(depth),
                        field=column,
                    )


def _type_of(rule: str) -> str:
    return WITHHELD if rule == "withhold" else rule


def _node_span(text: str, node: Node, type_name: str, key: str, depth: int) -> Iterator[Span]:
    if node.kind == "container":
        wanted = type_name in ("text", WITHHELD) and node.member_start is not None
        empty = node.end - node.start <= 2
    else:
        value = text[node.start : node.end]
        # A bare word without a digit is null, a boolean or, in source code, a variable.
        no_value = node.kind == "word" and not _DIGIT.search(value)
        wanted, empty = True, no_value or not value.strip() or is_stand_in(value, type_name)
    if wanted and (not empty or type_name == WITHHELD):
        bare = node.kind in ("word", "container")
        yield Span(
            node.start,
            node.end,
            type_name,
            json_codec(depth + (node.kind == "string"), bare=bare),
            key,
        )


def withhold(text: str, policy: Policy, path: Path = (), depth: int = 0) -> str:
    """The text without its withheld members and columns, which `withheld_fields` then lists."""
    edits: list[tuple[int, int, str | None]] = []  # None removes a member
    names: dict[int | None, dict[str, None]] = {}
    for node in nodes(text, path):
        if node.member_start is not None and policy.field_rule(node.path) == "withhold":
            end = node.end + (node.kind in ("string", "quoted"))
            edits.append((node.member_start, end, None))
            outer = (policy.field_rule(node.path[:n]) for n in range(1, len(node.path)))
            if "withhold" not in outer:
                names.setdefault(node.root, {})[".".join(node.path)] = None
        elif node.kind == "container" and node.start == node.root and node.root in names:
            listed = ", ".join(f'"{escape(name)}"' for name in names.pop(node.root))
            at = node.end - text.endswith("}", 0, node.end)
            edits.append((at, at, f', "withheld_fields": [{listed}]'))
        elif inner := _inner_text(text, node, depth):
            kept = withhold(inner, policy, node.path, depth + 1)
            edits += [(node.start, node.end, escape(kept))] if kept != inner else []
    return _without_columns(_edited(text, edits), policy, path)


def _edited(text: str, edits: list[tuple[int, int, str | None]]) -> str:
    out: list[str] = []
    at = 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start < at:
            continue  # inside a member that is already gone
        if start > at or not out:
            out.append(text[at:start])
        at = end
        if replacement is None:
            if comma := _FOLLOWING_COMMA.match(text, end):
                at = comma.end()
            else:
                out[-1] = out[-1].rstrip().removesuffix(",")
        elif start == end:
            while not out[-1].strip():
                out.pop()
            out[-1] = out[-1].rstrip()
            out.append(replacement.removeprefix(", " * out[-1].endswith("{")))
        else:
            out.append(replacement)
    return "".join(out) + text[at:]


def _without_columns(text: str, policy: Policy, path: Path) -> str:
    edits: list[Edit] = []
    for table, rules in _tables(text, policy, path):
        gone = [index for index, rule in enumerate(rules) if rule == "withhold"]
        if not gone or sum(map(bool, table.columns)) - len(gone) < 2:
            continue  # what is left would not read as a table, so its cells are redacted instead
        delimiter = text[table.header[0].end]
        for row in sorted((table.header, *table.rulers, *table.rows)):
            kept = (text[c.start : c.end] for index, c in enumerate(row) if index not in gone)
            edits.append((row[0].start, row[-1].end, delimiter.join(kept)))
        end = edits[-1][1]
        edits.append((end, end, "\n\nwithheld_fields: " + " ".join(table.columns[i] for i in gone)))
    return spliced(text, edits)

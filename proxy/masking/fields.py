"""Applies a policy's `fields` rules to the cells of a text."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from proxy.formats.cells import Cell, Content, Path
from proxy.masking.forms import is_stand_in
from proxy.masking.spans import WITHHELD, Span
from proxy.pacing import paced
from proxy.policy.fields import WITHHOLD
from proxy.policy.policy import Policy


class _Rule(NamedTuple):
    type: str
    key: str  # the one that it matched


def field_spans(text: str, cells: Iterable[Cell], policy: Policy) -> Iterator[Span]:
    @cache
    def rule_for(path: Path, outer_keys: int) -> _Rule | None:
        """A rule for a container covers all that it holds."""
        if len(path) <= outer_keys:
            return None
        if action := policy.field_rule(path):
            return _Rule(WITHHELD if action == WITHHOLD else action, path[-1])
        return rule_for(path[:-1], outer_keys)

    for cell in paced(cells):
        rule = rule_for(cell.path, cell.outer_keys)
        if rule and (type_name := _type_to_mask(text, cell, rule.type)):
            yield Span(cell.start, cell.end, type_name, cell.codec, rule.key)


def _type_to_mask(text: str, cell: Cell, rule_type: str) -> str | None:
    if rule_type == WITHHELD:
        return WITHHELD
    if cell.content is Content.NOTHING:
        return None
    if cell.content is Content.CONTAINER:
        # Under a key, its values are cells of their own. In a column, they are not.
        return "text" if rule_type == "text" or not cell.beside_key else None
    return None if is_stand_in(text[cell.start : cell.end], rule_type) else rule_type

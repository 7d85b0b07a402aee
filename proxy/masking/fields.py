"""Applies a policy's `fields` rules to the cells of a text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from proxy.formats.cells import Cell, Content, Path
from proxy.formats.hints import Keywords
from proxy.masking.forms import is_stand_in
from proxy.masking.spans import WITHHELD, Span
from proxy.pacing import paced
from proxy.policy.fields import WITHHOLD
from proxy.policy.policy import Policy

# In "MRN: 00482913, takes metformin" and "Name: Ann Lee, wants a refund", a sentence goes on.
_AFTER_A_NUMBER = re.compile(
    r"[^\s,;]*\d[\w-]*+(?: \d[\w-]*+)*+(?=[,;.]? [^\W\d_]{2}| [(|-]|  |[,.]$)"
)
_AFTER_WORDS = re.compile(r"[,;.] (?:[a-z]|[\w ]{1,30}+:)| [(|] ?| - |  ")
_FREE_TEXT = ("text", "address", "secret", WITHHELD)
_LONGEST_NUMBER = 100


class _Rule(NamedTuple):
    type: str
    key: str  # the one that it matched


def keywords_of(policy: Policy) -> Keywords:
    """The words of a policy's field rules. A line without any starts no reader for them."""
    return _keywords(policy.field_words)


_keywords = lru_cache(maxsize=64)(Keywords)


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
            yield Span(
                cell.start, _value_end(text, cell, type_name), type_name, cell.codec, rule.key
            )


def _value_end(text: str, cell: Cell, type_name: str) -> int:
    """An unquoted value runs to the end of its line, but a name or a number may end sooner."""
    is_unquoted = cell.beside_key and not cell.codec.bare and text[cell.start - 1] in " \t"
    if not is_unquoted or type_name in _FREE_TEXT:
        return cell.end
    number = _AFTER_A_NUMBER.match(text, cell.start, min(cell.end, cell.start + _LONGEST_NUMBER))
    if number and type_name != "dob":
        return number.end()
    rest = _AFTER_WORDS.search(text, cell.start, cell.end)
    return rest.start() if rest else cell.end


def _type_to_mask(text: str, cell: Cell, rule_type: str) -> str | None:
    if rule_type == WITHHELD:
        return WITHHELD
    if cell.content is Content.NOTHING:
        return None
    if cell.content is Content.CONTAINER:
        # Under a key, its values are cells of their own. In a column, they are not.
        return "text" if rule_type == "text" or not cell.beside_key else None
    return None if is_stand_in(text[cell.start : cell.end], rule_type) else rule_type

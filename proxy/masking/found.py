"""Merges overlapping spans into the values that tokens stand for."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from proxy.detect.finding import ANY_TOOL_TYPES, GUARDED_TYPES
from proxy.masking.spans import WITHHELD, Span
from proxy.pacing import paced
from proxy.policy.policy import Policy

_SPAN = attrgetter("span")


class FoundValue(NamedTuple):
    """A value at one place, decoded, with every type that was found in it."""

    span: Span  # its type is the one that the token names
    value: str
    types: frozenset[str]

    def __repr__(self) -> str:
        return f"<FoundValue {self.span}>"


@lru_cache(maxsize=1024)
def _only(type_name: str) -> frozenset[str]:
    return frozenset((type_name,))


def value_at(span: Span, text: str) -> FoundValue:
    return FoundValue(span, span.value(text), _only(span.type))


def model_action(policy: Policy, types: frozenset[str]) -> str:
    action = policy.model_action(types)
    return "redact" if WITHHELD in types and action != "block" else action


def is_hidden(policy: Policy, found: FoundValue) -> bool:
    if model_action(policy, found.types) == "allow":
        return False
    return not policy.allows_value(found.value, found.types)


def merged(values: Iterable[FoundValue], text: str) -> Iterator[FoundValue]:
    """One value for each run of overlapping ones, in order."""
    group: list[FoundValue] = []
    end = 0
    for found in paced(sorted(values, key=_SPAN)):
        if group and found.span.start >= end:
            yield _united(group, end, text)
            group = []
        end = max(end, found.span.end) if group else found.span.end
        group.append(found)
    if group:
        yield _united(group, end, text)


def _rank(found: FoundValue) -> tuple[object, ...]:
    """Of overlapping values, the highest gives the token its type."""
    span = found.span
    return (
        span.end - span.start,
        bool(span.field),
        span.type not in ANY_TOOL_TYPES,
        span.type in GUARDED_TYPES,
        span.type != "person",
    )


def _united(group: list[FoundValue], end: int, text: str) -> FoundValue:
    if len(group) == 1:
        return group[0]
    head = max(group, key=_rank)
    types = head.types
    for span, _, more in group:
        inside = head.span.start <= span.start and span.end <= head.span.end
        if not (inside and explains(head.span, more)):
            types |= more
    start = group[0].span.start
    if (start, end) == (head.span.start, head.span.end):
        return FoundValue(head.span, head.value, types)
    codec = head.span.codec.shared_with(member.span.codec for member in group)
    span = head.span._replace(start=start, end=end, codec=codec)
    return FoundValue(span, span.value(text), types)


def explains(outer: Span, inner_types: frozenset[str]) -> bool:
    """A name inside an email, an address or a term is part of that, and no value of its own."""
    return inner_types == {"person"} and outer.type != "text"

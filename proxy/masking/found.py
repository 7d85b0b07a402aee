"""Merges overlapping spans into the values that tokens stand for."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from proxy.detect.finding import ANY_TOOL_TYPES, GUARDED_TYPES
from proxy.masking.spans import WITHHELD, Span
from proxy.policy.policy import Policy

_SPAN = attrgetter("span")


class FoundValue(NamedTuple):
    span: Span  # its type is the one that the token names
    value: str
    types: frozenset[str]

    def __repr__(self) -> str:
        return f"<FoundValue {self.span}>"


@lru_cache(maxsize=1024)
def _only(type_name: str) -> frozenset[str]:
    return frozenset((type_name,))


def mention_of(span: Span, text: str) -> FoundValue:
    return FoundValue(span, span.value(text), _only(span.type))


def model_action(policy: Policy, types: frozenset[str]) -> str:
    action = policy.model_action(types)
    return "redact" if WITHHELD in types and action != "block" else action


def is_hidden(policy: Policy, mention: FoundValue) -> bool:
    if model_action(policy, mention.types) == "allow":
        return False
    return not policy.allows_value(mention.value, mention.types)


def merged(mentions: Iterable[FoundValue], text: str) -> Iterator[FoundValue]:
    """One mention for each run of overlapping ones, in order."""
    group: list[FoundValue] = []
    end = 0
    for mention in sorted(mentions, key=_SPAN):
        if group and mention.span.start >= end:
            yield _united(group, end, text)
            group = []
        end = max(end, mention.span.end) if group else mention.span.end
        group.append(mention)
    if group:
        yield _united(group, end, text)


def _rank(mention: FoundValue) -> tuple[object, ...]:
    span = mention.span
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

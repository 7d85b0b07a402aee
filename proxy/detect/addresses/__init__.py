"""Postal addresses: a street, with the flat, town and postcode that follow it, as one finding."""

from collections.abc import Iterator

from proxy.detect.addresses import iberian, parts, respelled, streets
from proxy.detect.addresses.streets import LABELS
from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import ScriptRule

__all__ = ["LABELS", "RULES"]


def _find_east_asian(source: NormalizedText) -> Iterator[Finding]:
    from proxy.detect.addresses import east_asian  # its patterns take a while to compile

    return east_asian.find(source)


_EAST_ASIAN = ScriptRule(frozenset(["han", "hangul"]), _find_east_asian)
RULES = (*streets.RULES, *iberian.RULES, *parts.RULES, _EAST_ASIAN, *respelled.RULES)

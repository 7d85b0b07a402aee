"""Postal addresses: a street, with the flat, town and postcode that follow it, as one finding."""

from proxy.detect.addresses import east_asian, iberian, parts, respelled, streets
from proxy.detect.addresses.streets import LABELS

__all__ = ["LABELS", "RULES"]

RULES = (*streets.RULES, *iberian.RULES, *parts.RULES, *east_asian.RULES, *respelled.RULES)

"""Postal addresses: a street, with the flat, town and postcode that follow it, as one finding."""

from proxy.detect.addresses.streets import LABELS, RULES

__all__ = ["LABELS", "RULES"]

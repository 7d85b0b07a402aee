"""The types that only a policy for health records turns on: dates, ages, places and facilities."""

from proxy.detect.clinical import dates, facilities, places

__all__ = ["LABELS", "RULES"]

LABELS = places.LABELS
RULES = (*facilities.RULES, *dates.RULES, *places.RULES)

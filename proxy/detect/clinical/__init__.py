"""The types that only a policy for health records turns on: dates, ages, places and facilities."""

from proxy.detect.clinical import dates, facilities, places
from proxy.detect.clinical.places import towns_among

__all__ = ["LABELS", "RULES", "towns_among"]

LABELS = places.LABELS
RULES = (*facilities.RULES, *dates.RULES, *places.RULES)

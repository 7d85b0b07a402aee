"""Phone numbers: international, national for the given regions, or any after a label."""

from collections.abc import Sequence

from proxy.detect.phones import international, labelled, national
from proxy.detect.phones.labelled import LABELS
from proxy.detect.phones.national import local_number
from proxy.detect.rule import Rule

__all__ = ["LABELS", "local_number", "rules"]


def rules(regions: Sequence[str]) -> list[Rule]:
    return [international.RULE, labelled.RULE, *national.rules(regions)]

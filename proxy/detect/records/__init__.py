"""A second look at texts that are plainly about somebody's affairs.

In most text, a word such as `hettie54` or a date in 1961 is harmless, so the rules ask for a label.
But in a letter or a call that has already given away a person and some of their details, the odds
turn: what is shaped like a value most likely is one, whatever stands before it.
"""

from collections.abc import Sequence

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.records.ids import ids_near_people
from proxy.detect.records.stretches import personal_records


def further_values(source: NormalizedText, findings: Sequence[Finding]) -> list[Finding]:
    """The values that the people and details among `findings` make likely."""
    records = personal_records(source, findings)
    further = list(ids_near_people(source, findings, records))
    if records:
        from proxy.detect.records.shapes import values_by_shape  # needs the lists of names

        further += values_by_shape(source, [*findings, *further], records)
    return further

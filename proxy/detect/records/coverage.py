"""Which characters of a text belong to a finding already."""

from collections.abc import Iterable

from proxy.detect.finding import Finding


class Coverage:
    """It grows with each finding that is added."""

    def __init__(self, size: int, findings: Iterable[Finding]) -> None:
        self._taken = bytearray(size)
        for finding in findings:
            self.add(finding)

    def add(self, finding: Finding) -> None:
        self._taken[finding.start : finding.end] = b"\1" * (finding.end - finding.start)

    def touches(self, start: int, end: int) -> bool:
        return self._taken.find(1, start, end) >= 0

"""Gives each character at most one built-in type."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from proxy.detect.finding import Finding, WeakFinding
from proxy.pacing import paced

_FREE = re.compile(b"\0+")
_FIRST_TO_LAST_LETTER = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


def settle(text: str, findings: Sequence[Finding]) -> list[Finding]:
    """Sorted findings that do not overlap. The earlier in `findings` wins a shared stretch.

    Findings of one type join, and a loser keeps whatever the winner leaves uncovered.
    """
    ordered = sorted(findings)
    if all(left.end <= right.start for left, right in paced(pairwise(ordered))):
        return ordered
    taken = bytearray(len(text))
    kept: list[Finding] = []
    for finding in paced(_joined(findings)):
        start, end, _ = finding
        kept.extend([finding] if taken.find(1, start, end) < 0 else _rest(text, taken, finding))
        taken[start:end] = b"\1" * (end - start)
    return sorted(kept)


def give_way(text: str, findings: list[Finding], others: Sequence[Finding]) -> list[Finding]:
    """`findings`, with the weak ones cut down to what `others` leave uncovered."""
    if not any(map(is_weak, findings)):
        return findings
    taken = bytearray(len(text))
    for start, end, _ in others:
        taken[start:end] = b"\1" * (end - start)
    kept: list[Finding] = []
    for finding in findings:
        loses = is_weak(finding) and taken.find(1, finding.start, finding.end) >= 0
        kept.extend(_rest(text, taken, finding) if loses else [finding])
    return kept


def is_weak(finding: Finding) -> bool:
    return isinstance(finding, WeakFinding)


def _joined(findings: Sequence[Finding]) -> list[Finding]:
    groups: list[tuple[int, Finding]] = []
    for rank, finding in sorted(enumerate(findings), key=lambda item: (item[1].type, item[1])):
        if groups and groups[-1][1].type == finding.type and finding.start < groups[-1][1].end:
            best, last = groups[-1]
            winner = last if best < rank else finding
            joined = winner._replace(start=last.start, end=max(last.end, finding.end))
            groups[-1] = min(best, rank), joined
        else:
            groups.append((rank, finding))
    return [finding for _, finding in sorted(groups)]


def _rest(text: str, taken: bytearray, finding: Finding) -> Iterator[Finding]:
    for free in _FREE.finditer(taken, finding.start, finding.end):
        if rest := _FIRST_TO_LAST_LETTER.search(text, *free.span()):
            yield finding._replace(start=rest.start(), end=rest.end())

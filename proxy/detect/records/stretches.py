"""Finds the *personal records* of a text: the stretches about a person and their details."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Final

from proxy.detect.context import word_pattern
from proxy.detect.dialogue import SPEAKER
from proxy.detect.finding import Finding
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText

Stretch = tuple[int, int]

RECORD_WORDS: Final = [
    word
    for listed in ("records", "banking", "bank_account", "document", "member_id", "customer_id")
    for word in words(f"labels.{listed}")
]

# Source code and logs are full of emails and IP addresses, so those show nothing.
_NO_DETAIL: Final = ("person", "public_figure", "email", "ip")
_REACH: Final = 700
_FEWEST_DETAILS: Final = 2  # a signature has one, its phone number
_SUBJECT: Final = word_pattern([*RECORD_WORDS, *words("accounts.help_desk")])
# A question and its answer, or one speaker's next turn.
_DIALOGUE: Final = re.compile(
    rf"^{SPEAKER}[^\n]{{0,400}}?\?\s{{1,8}}{SPEAKER}|^(\w[\w ]{{1,20}}: ).*+\n\w.*+\n\1",
    re.MULTILINE,
)


def personal_records(source: NormalizedText, findings: Sequence[Finding]) -> list[Stretch]:
    """In order. Each has a person, some details, and talk of accounts or papers, or a dialogue."""
    details = _starts(each for each in findings if each.type not in _NO_DETAIL)
    if len(details) < _FEWEST_DETAILS:
        return []
    people = sorted(each.start for each in findings if each.type == "person")
    stretches: list[Stretch] = []
    for detail in details:
        start, end = max(0, detail - _REACH), detail + _REACH
        if _count(people, start, end) and _count(details, start, end) >= _FEWEST_DETAILS:
            goes_on = stretches and start <= stretches[-1][1]
            stretches.append((stretches.pop()[0] if goes_on else start, end))
    text = source.lower
    return [
        stretch
        for stretch in stretches
        if _SUBJECT.search(text, *stretch) or _DIALOGUE.search(text, *stretch)
    ]


def _starts(findings: Iterable[Finding]) -> list[int]:
    """Several rules may have found one value, which counts once."""
    starts, covered_to = [], 0
    for start, end, _ in sorted(findings):
        if start >= covered_to:
            starts.append(start)
        covered_to = max(covered_to, end)
    return starts


def _count(places: list[int], start: int, end: int) -> int:
    return bisect_left(places, end) - bisect_left(places, start)

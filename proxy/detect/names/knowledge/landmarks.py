"""Addresses that are general knowledge, such as 10 Downing Street."""

import re
from functools import cache
from itertools import pairwise
from typing import Final

from proxy.detect import languages
from proxy.detect.finding import Finding
from proxy.detect.names.knowledge.context import Context
from proxy.detect.names.knowledge.evidence import PersonalDetails
from proxy.detect.names.knowledge.lists import key_words, read_entries
from proxy.detect.names.words import DATA

_SHORT_FORMS: Final = {"street": "st", "avenue": "ave", "road": "rd", "boulevard": "blvd"}
_UNITS: Final = frozenset(languages.words("addresses.units"))
_SOMEBODY_LIVES_THERE: Final = re.compile(
    rf"\b{languages.any_of(languages.words('names.own_address'))}\b[^.?!]*\Z", re.IGNORECASE
)
_REACH: Final = 60
_CONTEXT_REACH: Final = 300
_LEAST_WORLDLINESS: Final = -1.2
# Few people add a postcode to a question, and many add one to their address.
_LEAST_WITH_POSTCODE: Final = 2.0


def _words(address: str) -> tuple[str, ...]:
    return tuple(_SHORT_FORMS.get(word, word) for word in key_words(address))


@cache
def _landmarks() -> frozenset[tuple[str, ...]]:
    return frozenset(map(_words, read_entries(DATA / "landmarks.txt")))


def _is_landmark(text: str, finding: Finding) -> bool:
    start, end, _ = finding
    words = _words(text[start:end])
    if _landmarks().isdisjoint(words[:count] for count in range(2, 8)):
        return False
    if any(word in _UNITS and number[0].isdigit() for word, number in pairwise(words[2:])):
        return False
    if _SOMEBODY_LIVES_THERE.search(text, max(start - _REACH, 0), start):
        return False
    before, after = text[max(start - _CONTEXT_REACH, 0) : start], text[end : end + _CONTEXT_REACH]
    has_postcode = sum(not word.isalpha() for word in words) > 1
    least = _LEAST_WITH_POSTCODE if has_postcode else _LEAST_WORLDLINESS
    return Context(f"{before} {after}").worldliness(len(before), len(before) + 1) > least


def without_landmarks(text: str, findings: list[Finding]) -> list[Finding]:
    """The findings, less the famous addresses that have nobody's details beside them."""
    landmarks = {f for f in findings if f.type == "address" and _is_landmark(text, f)}
    if not landmarks:
        return findings
    details = PersonalDetails(finding for finding in findings if finding not in landmarks)
    return [f for f in findings if f not in landmarks or details.are_near(f.start, f.end)]

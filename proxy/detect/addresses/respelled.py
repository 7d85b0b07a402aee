"""Streets in an unusual spelling: with `+` for spaces, or with the house number in words."""

import re
from collections.abc import Iterator
from functools import cache

from proxy.detect.addresses import streets
from proxy.detect.addresses.words import STREET, STREET_IF_CAPITALISED, UNIT
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Labels
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import Gate, Rule, RuleSet
from proxy.detect.spoken import NUMBER_WORD

_FORM_TEXT = r"[\w+,.#'=-]"
_FORM_TEXT_BEFORE = re.compile(rf"{_FORM_TEXT}{{0,80}}\Z")
_FORM_TEXT_AFTER = re.compile(rf"{_FORM_TEXT}{{0,200}}")
_SPOKEN_HOUSE = rf"(?i:{NUMBER_WORD}(?:[ -](?:and )?{NUMBER_WORD}){{0,5}}),? "
_SPOKEN_UNIT = re.compile(rf"(?i:,? {UNIT}(?: number)?(?:[ -]{NUMBER_WORD}\b){{1,4}})(?: [A-H]\b)?")


@cache
def _street_rules() -> RuleSet:
    return RuleSet([*Labels(streets.LABELS).rules(), *streets.RULES])


def _addresses_in(respelled: str, offset: int) -> Iterator[Finding]:
    source = NormalizedText(respelled)
    for found in _street_rules().find(source):
        start, end = source.original_span(found.start, found.end)
        yield WeakFinding(offset + start, offset + end, "address")


def _read_form_value(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    before = _FORM_TEXT_BEFORE.search(source.ascii, max(0, start - 80), start)
    after = _FORM_TEXT_AFTER.match(source.ascii, start)
    assert before and after  # both may be empty
    respelled = source.text[before.start() : after.end()].replace("+", " ")
    yield from _addresses_in(respelled, before.start())


def _read_spoken_house(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    house = re.compile(_SPOKEN_HOUSE).match(source.ascii, start)
    # "One Wall Street firm" and "two Downing Street aides" count people, and number no house.
    if not house or re.match(
        r" (?!in |and |apartment|flat|unit|that|is |my |it's |its |but |now |please)[a-z]",
        source.ascii[end : end + 12],
    ):
        return
    offset = house.end() - len("1 ")
    for found in _addresses_in("1 " + source.text[house.end() : end + 120], offset):
        if found.start == offset:
            unit = _SPOKEN_UNIT.match(source.ascii, found.end)
            yield found._replace(start=start, end=unit.end() if unit else found.end)


RULES = (
    Rule(
        r"\d[A-Za-z]?,?\+[A-Za-z]{1,20}\.?\+[A-Za-z\d]|[A-Za-z]{4}\.?\+\d{1,4}[a-z]?(?:,|\+[\dA-Z]|&)",
        _read_form_value,
        Gate(r"[\w.,]\+\w"),
    ),
    Rule(
        rf"\b{_SPOKEN_HOUSE}"
        rf"(?:(?:[A-Z][a-z]+ ){{1,3}}(?i:{STREET}|{STREET_IF_CAPITALISED})"
        r"|(?:[a-z]+ ){1,2}(?:street|road|avenue|boulevard|terrace|crescent))\b",
        _read_spoken_house,
    ),
)

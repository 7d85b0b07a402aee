"""Phone numbers without a country's code, which must be valid in one of some countries."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

from proxy.detect.context import follows_other_label, stands_alone
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.normalized import NormalizedText
from proxy.detect.payment import digits_of
from proxy.detect.phones.groups import (
    COUNTED,
    DECIMAL,
    GAP,
    GROUP,
    GROUPED_NUMBER,
    IN_PROSE,
    INTEGER_LIMITS,
    LISTING,
    OTHER_SHAPE,
    THOUSANDS,
    TIMESTAMP,
    is_isolated,
    phone_at,
    possible_ends,
)
from proxy.detect.phones.plans import Plan, is_valid, plan_of
from proxy.detect.rule import LONG_NUMBER, Rule

_NORTH_AMERICAN = (
    r"(?:\b1[ .-]?)?(?:\(\d{3}\)[ -]? ?\d{3}[ .-]?\d{4}|\b\d{3}(?: ?[./-] ?"
    r"| )\d{3}(?: ?[.-] ?| )\d{4}"
    r"|\b\d{3}[ -]\d{7}|\b\d{6}-\d{4})|\b1?[2-9]\d\d[2-9]\d{6}"
)
_GLUED_NUMBER = (
    r"\(\d{3}\) ?\d{3}-\d{4}|\d{3}[-.]\d{3}[-.]\d{4}|(?:\+\d\d? |0)\d{2,4} \d{3,4} ?\d{3,4}"
)
_GLUED = re.compile(rf"(?<!\d)(?:{_GLUED_NUMBER})(?![\d_]|[-.]\d|[a-z]{{1,2}}\d)")
_TOUCHING_WORDS = re.compile("[a-z]{2,3}")


def _read_north_american(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    value = text[start:end]
    found = phone_at(text, start, end)
    if not found or not stands_alone(text, start, found.end) or follows_other_label(text, start):
        return
    if value.isdigit():
        prose = IN_PROSE.search(text, max(0, start - 5), start)
        if not prose or value.startswith(INTEGER_LIMITS) or COUNTED.match(text, end):
            return
    elif "(" in value or value.count("-") > 1 or value.count(".") > 1:
        yield found
        return
    elif not is_isolated(text, start, found.end) or re.match(r" \d+\b", text[end : end + 6]):
        return
    if is_valid((plan_of("US"), plan_of("CA")), digits_of(value)[-10:]) or value.startswith("555 "):
        yield found


def _read_national(
    plans: Sequence[Plan], source: NormalizedText, start: int, end: int
) -> Iterator[Finding]:
    text = source.lower
    number = GROUPED_NUMBER.match(text, start)
    if not number or not is_isolated(text, start, start):
        return
    while found := _national(plans, text, start):
        yield found
        if not (gap := re.match(r"[ /]{1,3}(?=[(\d])", text[found.end : found.end + 4])):
            return
        start = found.end + gap.end()


def _national(plans: Sequence[Plan], text: str, start: int) -> Finding | None:
    for end, digits in possible_ends(text, start):
        value = text[start:end]
        if not 7 < len(digits) < 14 or (digits[0] == "0" and len(digits) < 9):
            continue
        if not is_valid(plans, digits) or not _is_written_as_phone(text, value, start):
            continue
        if stands_alone(text, start, end) and (found := phone_at(text, start, end)):
            # Many more figures after it make it a row of a table or a dump.
            row = re.match(r"(?: [0-9a-f]{2,8}\b){3}", text[end : end + 30])
            return None if row and not text.startswith(" 0", end) else found
    return None


def _is_written_as_phone(text: str, value: str, start: int) -> bool:
    if value.isdigit():
        if value in "01234567890123456789" or TIMESTAMP.match(value):
            return False
        is_long = value[0] == "0" and len(value) > 10
        quoted = is_long and text[start - 1 : start] in ('"', ",", "\n", "\t", "")
        return len(value) > 8 and bool(quoted or IN_PROSE.search(text, max(0, start - 5), start))
    if OTHER_SHAPE.match(value) or DECIMAL.match(value) or re.fullmatch(r"\d{5}-\d{4}", value):
        return False
    in_path = "/" in value and (value.count("/") > 2 or text[start - 1 : start] == "/")
    if in_path or LISTING.match(value):
        return False
    sizes = [len(group) for group in GROUP.findall(value)]
    return sizes[0] > 1 and sizes.count(1) < 2 and (len(sizes) < 6 or "+" in value)


def local_number(text: str, start: int, countries: Sequence[str]) -> Finding | None:
    """A number of one of these countries. Bare digits must begin with 0 or be a mobile's."""
    plans = [plan_of(country) for country in countries]
    for end, digits in possible_ends(text, start):
        value = text[start:end]
        if not 7 < len(digits) < 14 or OTHER_SHAPE.match(value) or DECIMAL.match(value):
            continue
        if THOUSANDS.fullmatch(value) or (value.isdigit() and len(value) < 9):
            continue
        is_mobile = any(plan.mobile.fullmatch(digits.removeprefix(plan.trunk)) for plan in plans)
        is_dialled = not value.isdigit() or digits[0] == "0"
        is_landline = is_dialled and len(digits) > 8 and is_valid(plans, digits)
        if (is_mobile or is_landline) and (found := phone_at(text, start, end)):
            return found
    return None


def _read_glued(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A number that has lost its spaces to a scanner: "desk415-867-2093ask"."""
    found = _GLUED.search(source.lower, max(0, start - 4), end + 4)
    if not found or follows_other_label(source.lower, found.start()):
        return
    touching = _TOUCHING_WORDS.fullmatch(source.lower, max(0, found.start() - 3), found.start())
    is_word_edge = touching or not source.lower[found.start() - 1 : found.start()].isalnum()
    is_possible = (
        "+" in found[0]
        or found[0][0] == "0"
        or is_valid((plan_of("US"), plan_of("CA")), digits_of(found[0]))
    )
    if is_word_edge and is_possible:
        yield WeakFinding(*found.span(), "phone")


def rules(regions: Sequence[str]) -> list[Rule]:
    plans = {region: plan_of(region) for region in regions}
    glued = rf"[A-Za-z]{{2}}(?:{_GLUED_NUMBER})|(?:{_GLUED_NUMBER})[A-Za-z]{{2}}"
    found = [Rule(glued, _read_glued, LONG_NUMBER)]
    others = [
        plan for region, plan in plans.items() if region not in COUNTRY_CODE_TO_REGION_CODE[1]
    ]
    if len(others) < len(plans):
        found.append(Rule(_NORTH_AMERICAN, _read_north_american, LONG_NUMBER))
    if others:
        all_dial_zero = all(plan.trunk == "0" and not plan.trunk_is_optional for plan in others)
        first = "0[1-9]" if all_dial_zero else r"\d"
        found.append(
            Rule(rf"\(?\b{first}(?:{GAP}?\d){{7,}}", partial(_read_national, others), LONG_NUMBER)
        )
    return found

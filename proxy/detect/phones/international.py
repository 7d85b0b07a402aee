"""Phone numbers that begin with a country's code."""

import re
from collections.abc import Iterator

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.payment import digits_of
from proxy.detect.phones.groups import (
    DECIMAL,
    GAP,
    GROUPED_NUMBER,
    LISTING,
    is_isolated,
    phone_at,
    possible_ends,
)
from proxy.detect.phones.plans import national_lengths
from proxy.detect.rule import LONG_NUMBER, Rule


def international_at(text: str, at: int, exit_code: int = 0) -> Finding | None:
    for end, digits in possible_ends(text, at):
        digits = digits[exit_code:]
        size = next((n for n in (1, 2, 3) if national_lengths(int(digits[:n] or 0))), 0)
        national = digits[size:]
        fits = {len(national), len(national.removeprefix("0"))} & national_lengths(
            int(digits[:size] or 0)
        )
        if fits and len(digits) > 7 and digits[0] != "0" and (found := phone_at(text, at, end)):
            return found
    return None


def _read_international(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    plus = "+" in text[start : start + 2]
    number = GROUPED_NUMBER.match(text, start)
    if not number or text[start - 1 : start].isdigit():
        return
    value = number[0].lstrip("(+ ")
    if DECIMAL.match(value) and not re.fullmatch(r"\d{1,3}\.\d{9,10}", value):
        return
    if re.search(r"(?:19|20)\d\d-[01]\d-[0-3]\d\b", value):
        return
    if plus:
        is_sum = value.isdigit() and (text[start + 1] == " " or len(value) < 10)
        if is_sum or re.search(r"[\d)\]]e?\Z|\.\w+\Z", text[max(0, start - 4) : start]):
            return
    elif value.isdigit() or LISTING.match(value) or not is_isolated(text, start, number.end()):
        return
    exit_code = 0 if plus else 3 if value.startswith("011") else 2
    found = international_at(text, start, exit_code)
    if (
        not found
        and plus
        and 9 < len(digits_of(value)) < 16
        and re.match(r"[1-9]\d{0,2}[ -]", value)
    ):
        found = phone_at(text, start, number.end())  # mistyped, but plainly meant as one
    if found:
        yield found


RULE = Rule(
    rf"(?:\(?\+ ?\(?[1-9]|\b00 ?[1-9]|\b011[ -][1-9])(?:{GAP}?\d){{7}}",
    _read_international,
    LONG_NUMBER,
)

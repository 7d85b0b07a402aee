"""A card's expiry date and security code, beside its number or after a label."""

import re
from collections.abc import Iterator
from functools import partial

from proxy.detect.context import (
    is_amount,
    is_near,
    word_pattern,
)
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import any_of, ascii_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import LONG_NUMBER, Rule
from proxy.detect.spoken import NUMBER_WORD

_MONTH = r"(?:0?[1-9]|1[0-2])"
_SPOKEN_YEAR = rf"(?:twenty )?(?:twenty|thirty)(?:[ -]{NUMBER_WORD})?"
_EXPIRY = re.compile(
    rf"(?:{_MONTH} ?[/.-] ?(?:20)?[1-4]\d|20[1-4]\d ?[/\x7f-] ?{_MONTH}(?:(?<=\x7f\d)\x7f|\b)"
    r"|(?:0[1-9]|1[0-2]) ?[2-3]\d"
    rf"|(?:oh |zero )?{NUMBER_WORD}(?:,| slash)? {_SPOKEN_YEAR}"
    rf"|{any_of(month[:3] for month in ascii_words('dates.months', 'en'))}[a-z]*\.? (?:of )?"
    rf"(?:(?:20|')?[2-4]\d|{_SPOKEN_YEAR}))"
    r"(?![\w%]|[/.:,-]\d| ?\x7f\d)"
)
_EXPIRY_PART = re.compile(rf"(?:{_MONTH}|(?:20)?[2-4]\d)(?![\w.])")
_CODE = re.compile(r"\d{3,4}(?![\w%]|[ ./:-]\d|,\d{3}\b)")
_CARD_NUMBER = r"\d{4}[ -]?\d{4,6}[ -]?\d{4,5}(?:[ -]?\d{3,4})?"
_CARD_CONTEXT = re.compile(
    f"{word_pattern([*words('labels.card'), 'cvv', 'cvc', 'debit']).pattern}|{_CARD_NUMBER}"
    "|(?:16|sixteen)[ -]digit|long number|digits on the back"
)
_BETWEEN = r"[ ,;|/\t(\"'-]{1,4}(?:(?:do|bis|to|till?|thru) )?"
_BESIDE_CARD = re.compile(
    rf"{_CARD_NUMBER}{_BETWEEN}(?:(?P<expiry>{_MONTH}[/|-](?:20)?[1-4]\d)(?![/.-]\d\d\b|\d)"
    rf"(?:\)?{_BETWEEN}(?P<code>\d{{3,4}})\b(?![.,]\d\d\b))?"
    rf"|(?P<code_first>\d{{3}}){_BETWEEN}(?P<expiry_last>{_MONTH}/(?:20)?[1-4]\d)\b)"
)


def _has_card_near(source: NormalizedText, at: int) -> bool:
    return is_near(_CARD_CONTEXT, source, at, 300)


def _expiry(needs_card: bool, source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _EXPIRY.match(source.lower, at) if beside else None
    if not found:
        return None
    # `exp = 1023` and "exp 2.30" are mathematics, and "expires May 2027" is said of anything.
    is_plain = re.fullmatch(r"\d\d ?/ ?\d\d", found[0])
    if (needs_card or not is_plain) and not _has_card_near(source, at):
        return None
    return WeakFinding(*found.span(), "card_detail")


def _expiry_part(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _EXPIRY_PART.match(source.lower, at) if beside else None
    return WeakFinding(*found.span(), "card_detail") if found else None


def _card_code(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    if source.lower.startswith(("v2 ", "c2 "), at - 1):
        at += len("2 ")  # the end of "CVV2"
    found = _CODE.match(source.lower, at)
    if not found or not _has_card_near(source, at) or is_amount(source.text, found.end()):
        return None
    is_answer = beside or source.lower.endswith((" is ", " are ", "'s ", ", "), 0, at)
    return WeakFinding(*found.span(), "card_detail") if is_answer else None


def _read_beside_card(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _BESIDE_CARD.search(source.lower, max(0, start - 20), end + 16)
    if found:
        parts = [part for part, value in found.groupdict().items() if value]
        yield from (WeakFinding(*found.span(part), "card_detail") for part in parts)


LABELS = (
    Label(words("labels.expiry"), partial(_expiry, False), needs_digit=False),
    Label(words("labels.card_expiry"), partial(_expiry, True), needs_digit=False),
    Label(words("labels.expiry_part"), _expiry_part),
    # Right after these three, payment.py has taken the code for a `secret` already.
    Label([*words("labels.card_code"), "cvv", "cvc", "security code"], _card_code),
)
_TRIGGER = rf"\d{{4}}{_BETWEEN}(?:\d{{3}}{_BETWEEN})?[01]?\d[/|-](?:20)?[1-4]\d\b"
RULES = (Rule(_TRIGGER, _read_beside_card, LONG_NUMBER),)

"""Phone numbers of any form that a label announces or follows."""

import re
from collections.abc import Iterator
from functools import partial

from proxy.detect.context import follows_other_label, stands_alone
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.identity import is_written_id
from proxy.detect.labels import Label
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.phones.groups import (
    COUNTED,
    DECIMAL,
    GAP,
    GROUPED_NUMBER,
    IN_PROSE,
    INTEGER_LIMITS,
    OTHER_SHAPE,
    THOUSANDS,
    TIMESTAMP,
    is_isolated,
    phone_at,
    possible_ends,
)
from proxy.detect.phones.international import international_at
from proxy.detect.rule import LONG_NUMBER, Rule

_KIND_OF_LINE = r"(?:office|mobile|cell|home|work|fax|direct|desk|main|tel|phone|landline)"
_WITH_PAUSES = re.compile(r"\d{3,5}, \d{3}, \d{3,4}\b(?!, \d)")
_EXTENSION = re.compile(r"(?!19|20)\d{4,5}(?![\w%]|[.,:/-]\d)")
_EXTENSION_LEAD = re.compile(
    r"(?:\(|, |\b(?:on|at|my|his|her|desk|phone) )ext[a-z]*(?:\.|:| is)? \Z"
)
_ENDS_ENTRY = re.compile(r"\)|\s*(?:[\n\f,;|/.(+\d\x7f]|\Z)| (?:or|and|line|number|phone)\b")


def _read_labelled_after(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """As in a signature: "781 1704 office"."""
    text = source.lower
    number = GROUPED_NUMBER.match(text, start)
    is_label = _ENDS_ENTRY.match(text, end)  # and no noun, as in "1 200 000 office workers"
    if not number or not is_label or THOUSANDS.fullmatch(number[0]):
        return
    if is_isolated(text, start, start) and (found := _after_label(7, source, start, True)):
        yield WeakFinding(*found)


def _is_figure(text: str, start: int, end: int, beside: bool) -> bool:
    """Whether bare digits are an amount or a time, unlike those of "call 39150128"."""
    value = text[start:end]
    if not value.isdigit():
        return False
    is_dialled = beside and IN_PROSE.search(text, max(0, start - 3), start) and value[-3:] != "000"
    return bool(
        TIMESTAMP.match(value) or (len(value) < 9 and (not is_dialled or COUNTED.match(text, end)))
    )


def _after_label(least: int, source: NormalizedText, at: int, beside: bool) -> Finding | None:
    text = source.lower
    if not beside and not stands_alone(text, at, at):
        return None
    if beside and (dictated := _WITH_PAUSES.match(text, at)):
        return WeakFinding(*dictated.span(), "phone")
    for end, digits in possible_ends(text, at):
        value = text[at:end]
        if not least <= len(digits) <= 15 + 2 * value.startswith("00") or OTHER_SHAPE.match(value):
            continue
        if not beside or least > 6:
            if (
                _is_figure(text, at, end, beside)
                or DECIMAL.match(value)
                or follows_other_label(text, at)
            ):
                return None
            if not value.isdigit() and is_written_id(value):
                return None
            if not beside and (len(digits) < 8 or value.startswith(INTEGER_LIMITS)):
                return None
        if found := phone_at(text, at, end):
            return (text[at] == "+" and international_at(text, at)) or found
    return None


def _extension(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _EXTENSION.match(source.lower, at) if beside else None
    before = source.lower[max(0, at - 16) : at]
    is_of_phone = "ext" not in before or _EXTENSION_LEAD.search(before)  # files have one too
    return WeakFinding(*found.span(), "phone") if found and is_of_phone else None


LABELS = (
    Label(words("labels.extension"), _extension),
    Label(words("labels.phone"), partial(_after_label, 6)),
    Label(words("labels.call"), partial(_after_label, 7)),
)
RULE = Rule(
    rf"(?i)\(?\b\d(?:{GAP}?\d){{6,14}}(?: | ?[-(] ?){_KIND_OF_LINE}\b",
    _read_labelled_after,
    LONG_NUMBER,
)

"""Dates of birth. Only a label tells them from ordinary dates, which stay."""

import re

from proxy.detect.finding import Finding
from proxy.detect.labels import Label
from proxy.detect.languages import any_of, ascii_words, words
from proxy.detect.normalized import NormalizedText

_MONTH_BEGINNING = any_of(month[:3] for month in ascii_words("dates.months"))
_MONTH = rf"{_MONTH_BEGINNING}[a-z]{{0,9}}\.?"
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -]?)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven"
    r"|twelf|[a-z]{3,5}teen|twentie|thirtie)th)"
)
_DAY = rf"(?:[0-3]?\d(?:st|nd|rd|th|er|o|\.)?|{_ORDINAL})"
_YEAR = r"(?:(?:19|20)\d\d|'?\d\d(?![:\d]))"
_GAP = r"(?:,? (?:of |del? |the )?|[,./-]|)"
_FULL_DATE = re.compile(
    rf"(?:(?:19"
    rf"|20)\d\d ?[-/. \x7f] ?[01]?\d ?[-/. \x7f] ?[0-3]?\d(?:(?<=\x7f\d)\x7f|(?<=\x7f\d\d)\x7f)?"
    rf"|[0-3]?\d ?[-/. ] ?[0-3]?\d ?[-/. ] ?{_YEAR}"
    rf"|{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}|{_MONTH}{_GAP}{_DAY}(?:,? |[,./-]){_YEAR}"
    rf"|(?:19|20)\d\d{_GAP}{_MONTH}{_GAP}{_DAY})(?!\d)"
)
_SHORT_DATE = re.compile(
    rf"(?:(?:19|20)\d\d[01]\d[0-3]\d|[0-3]\d[0-3]\d(?:19|20)?\d\d|{_MONTH}{_GAP}(?:19|20)\d\d"
    rf"|{_DAY}{_GAP}{_MONTH}(?<!\.)|{_MONTH}{_GAP}{_DAY}(?<!\.)"
    rf"|[0-3]?\d/[0-3]?\d)(?!\w|,? 1\d{{3}}|/)"
)
_LEAD_IN = re.compile(r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?(?:the |in |im |den )?")
_CONSTRUCTED = re.compile(r"(?:new )?[a-z.]{0,20}(?:date|time|\.of)\((\d{4}, ?\d\d?, ?\d\d?)\b")
# German and Dutch put the verb last: "am 2. März 1984 in Ulm geboren".
_BEFORE_VERB = re.compile(
    rf"\b(?:am|op) ({_FULL_DATE.pattern})(?: (?:in|te) [a-z -]{{2,30}})? geboren"
)
_MONTH_BEFORE = re.compile(rf"\b{_MONTH}{_GAP}\Z")
_OTHER_EVENT = re.compile(
    r"\b(?:died|party|since|until|created|updated|joined|moved|rate|and)\b[^\d]*\Z"
)


def _after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    text = source.lower
    if beside:
        if call := _CONSTRUCTED.match(text, at):
            return Finding(*call.span(1), "dob")
        lead_in = _LEAD_IN.match(text, at)
        at = lead_in.end() if lead_in else at
        found = _FULL_DATE.match(text, at) or _SHORT_DATE.match(text, at)
    elif _OTHER_EVENT.search(text, max(0, at - 24), at):
        return None
    else:
        month = _MONTH_BEFORE.search(text, max(0, at - 16), at)
        found = (month and _FULL_DATE.match(text, month.start())) or _FULL_DATE.match(text, at)
    return Finding(*found.span(), "dob") if found else None


def _before_verb(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = list(_BEFORE_VERB.finditer(source.lower, max(0, at - 80), at)) if beside else None
    return Finding(*found[-1].span(1), "dob") if found else None


LABELS = (Label(words("labels.birth_date"), _after_label), Label(["geboren"], _before_verb))

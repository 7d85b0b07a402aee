"""Dates of birth. Only a label or a name tells them from ordinary dates, which stay."""

import re
from collections.abc import Iterable, Iterator

from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import any_of, ascii_words, latin_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, Rule, ScriptRule
from proxy.detect.scripts import SCRIPTS, is_latin
from proxy.detect.spoken import NUMBER_WORD

_MONTH_BEGINNING = any_of(month[:3] for month in ascii_words("dates.months"))
_MONTH = rf"{_MONTH_BEGINNING}[a-z]{{0,9}}\.?"
SPOKEN_DAY = (
    r"(?:(?:twenty|thirty)[ -]?)?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven"
    r"|twelf|[a-z]{3,5}teen|twentie|thirtie)th)"
)
_SPOKEN_FIGURE = rf"(?:oh |zero |twenty[ -]|thirty[ -])?{NUMBER_WORD}"
_DAY = rf"(?:[0-3]?\d(?:st|nd|rd|th|er|o|\.)?|(?:the )?{SPOKEN_DAY})"
_SPOKEN_YEAR = (
    rf"(?:nineteen|twenty|two thousand(?: and)?)(?:[ -]{NUMBER_WORD}\b){{1,2}}|two thousand"
    r"|oh [a-z]{3,5}"
    rf"|(?:for|fif|six|seven|eigh|nine)ty(?:[ -]{NUMBER_WORD}\b)?"
)
_YEAR = rf"(?:(?:19|20)\d\d|'?\d\d(?![:\d])|{_SPOKEN_YEAR})"
_GAP = r"(?:,? (?:of |del? |the )?|[,./-]|)"
_NUMERAL = "[0-9〇零一二三四五六七八九十]"
_ERA = "明治|大正|昭和|平成|令和|民國|民国|西暦"
_NATIVE_MONTH = any_of(month for month in words("dates.months") if not is_latin(month))
# Over `NormalizedText.text`: East Asian dates, with or without an era, and the Islamic calendar.
NATIVE_DATE = (
    rf"(?:(?:{_ERA}) ?|\b[TSHR])?(?:{_NUMERAL}{{1,4}}|元) ?[年년] ?(?:음력 |양력 |农历)?"
    rf"(?:{_NUMERAL}{{1,2}}|[正腊臘冬]) ?[月월]"
    rf"(?: ?{_NUMERAL}{{1,3}} ?[日일号號]|[初廿十]{_NUMERAL})?"
    rf"|(?:(?:{_ERA}) ?|\b[TSHR])\d{{1,3}}[./-]\d\d?[./-]\d\d?|\d\d? ?[月월] ?\d\d? ?[日일号號]"
    rf"|\d\d?(?:-?го)? (?:من )?{_NATIVE_MONTH},?(?: (?:عام |سنة )?(?:1[349]|20)\d\d| \d\d(?= г))?"
    r"|[4-9]\d[./-][01]\d[./-][0-3]\d|1[34]\d\d[/-]\d\d?[/-]\d\d?|\d\d?[/-]\d\d?[/-]1[34]\d\d"
)
_NATIVE_DATE = re.compile(rf"(?:{NATIVE_DATE})(?!\d)")
_YEAR_FIRST = re.compile(r"\d\d(?:0[1-9]|1[0-2])[0-3]\d(?![\d-])")  # as Korea writes it
_LONG_AGO = re.compile(r"\d{3}[年년]|1[0-8]\d\d ?[年년]|明治")
_BORN_AFTER = any_of(word for word in words("labels.born_after") if not is_latin(word))
_NATIVE_BORN_AFTER = re.compile(
    rf"(?<=[\d日일号號一二三四五六七八九十]) ?{_BORN_AFTER}(?![产產效活成命意物态산활각])"
)
_FULL_DATE = re.compile(
    rf"(?:(?:19"
    rf"|20)\d\d ?[-/. \x7f] ?[01]?\d ?[-/. \x7f] ?[0-3]?\d(?:(?<=\x7f\d)\x7f|(?<=\x7f\d\d)\x7f)?"
    rf"|[0-3]?\d ?[-/. ] ?[0-3]?\d ?[-/. ] ?{_YEAR}"
    rf"|{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}|{_MONTH}{_GAP}{_DAY}(?:,? |[,./-]){_YEAR}"
    rf"|(?=nineteen|two)(?:{_SPOKEN_YEAR}),? {_MONTH}{_GAP}{_DAY}"
    rf"|(?:{_SPOKEN_FIGURE}(?:,| slash)? ){{2}}(?:{_SPOKEN_YEAR})"
    rf"|{_SPOKEN_FIGURE} {_MONTH},? (?:{_SPOKEN_YEAR})"
    rf"|{SPOKEN_DAY} of the {SPOKEN_DAY},? {_YEAR}"
    rf"|(?:19|20)\d\d{_GAP}{_MONTH}{_GAP}{_DAY})(?!\d)"
)
FULL_DATE = _FULL_DATE.pattern
_SHORT_DATE = re.compile(
    rf"(?:(?:19|20)\d\d[01]\d[0-3]\d|[0-3]\d[0-3]\d(?:19|20)?\d\d|{_MONTH}{_GAP}(?:19|20)\d\d"
    rf"|{_DAY}{_GAP}{_MONTH}(?<!\.)|{_MONTH}{_GAP}{_DAY}(?<!\.)"
    rf"|[0-3]?\d/[0-3]?\d)(?!\w|,? 1\d{{3}}|/)"
)
_LEAD_IN = re.compile(r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?(?:the |in |im |den )?")
_CONSTRUCTED = re.compile(
    r"(?:new )?[a-z.]{0,20}(?:date|time|\.of|\.new)\((\d{4}, ?\d\d?, ?\d\d?)\b"
)
# German and Dutch put the verb last: "am 2. März 1984 in Ulm geboren".
_BEFORE_VERB = re.compile(
    rf"\b(?:am|op) ({_FULL_DATE.pattern})(?: (?:in|te) [a-z -]{{2,30}})? geboren"
)
_FULL_DATE_BEFORE = re.compile(rf"\b{_FULL_DATE.pattern}\Z")
_NATIVE_DATE_BEFORE = re.compile(rf"(?<!\d)(?:{NATIVE_DATE})\Z")
_MONTH_BEFORE = re.compile(rf"\b{_MONTH}{_GAP}\Z")
_AFTER_NAME = re.compile(r"(?:, (?:[a-z]{1,12}, )?| ?\()(?=\d\d?[./-]\d|\d{4}[./-])")
_BIRTH_YEAR = re.compile(r"\b19[2-9]\d\b")
_OTHER_EVENT = re.compile(
    r"\b(?:died|party|since|until|created|updated|joined|moved|rate|and)\b(?:(?!birth|born|dob)\D)*\Z"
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


def _native_date(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """The date may have begun before `at`, with the name of an era."""
    for found in _NATIVE_DATE.finditer(source.text, max(0, at - 4), at + 32) if beside else ():
        if found.start() <= at < found.end() and not _LONG_AGO.match(found[0]):
            return WeakFinding(*found.span(), "dob")
    compact = _YEAR_FIRST.match(source.text, at) if beside else None
    return WeakFinding(*compact.span(), "dob") if compact else None


def _date_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    plain = _after_label(source, at, beside)
    native = _native_date(source, at, beside) if source.scripts else None
    is_longer = native and (not plain or native.start < plain.start or native.end > plain.end)
    return native if is_longer else plain


def _date_ending_at(source: NormalizedText, end: int) -> Iterator[Finding]:
    start = max(0, end - 32)
    found = _NATIVE_DATE_BEFORE.search(source.text, start, end)
    found = found or _FULL_DATE_BEFORE.search(source.lower, start, end)
    if found and re.search(r"\d{4}|[年년./]", found[0]) and not _LONG_AGO.match(found[0]):
        yield WeakFinding(*found.span(), "dob")


def _find_before_native_label(source: NormalizedText) -> Iterator[Finding]:
    """As in "1988年4月12日生まれ" and "15.03.1984 г.р."."""
    for label in _NATIVE_BORN_AFTER.finditer(source.text):
        yield from _date_ending_at(source, label.start())


def _read_before_label(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    return _date_ending_at(source, start + 1)


def _read_abbreviated(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """As in "Harold Stroud, b. 2 Aug 1941"."""
    if found := _FULL_DATE.match(source.lower, end - 1):
        yield WeakFinding(*found.span(), "dob")


def after_names(source: NormalizedText, names: Iterable[Finding]) -> Iterator[Finding]:
    """A date of long ago that is set right after a name: "Mai Xiong (04/12/1968)"."""
    for name in names:
        lead = _AFTER_NAME.match(source.lower, name.end) if name.type == "person" else None
        found = _FULL_DATE.match(source.lower, lead.end()) if lead else None
        if found and _BIRTH_YEAR.search(found[0]):
            yield WeakFinding(*found.span(), "dob")


def _before_verb(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = list(_BEFORE_VERB.finditer(source.lower, max(0, at - 80), at)) if beside else None
    return Finding(*found[-1].span(1), "dob") if found else None


LABELS = (
    Label(words("labels.birth_date"), _date_after_label, needs_digit=False),
    Label(["geboren"], _before_verb, needs_digit=False),
)
RULES = (
    ScriptRule(SCRIPTS, _find_before_native_label),
    Rule(rf"\d {any_of(latin_words('labels.born_after'))}\b", _read_before_label, DIGIT),
    Rule(r"(?:, |\()b\. \w", _read_abbreviated, DIGIT),
)

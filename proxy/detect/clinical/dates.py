"""Dates that name more than a year, and ages over 89."""

import re
from collections.abc import Iterator

from proxy.detect.birth_dates import NATIVE_DATE, SPOKEN_DAY
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, ascii_words, latin_words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, Rule, ScriptRule
from proxy.detect.scripts import SCRIPTS

_YEAR = r"(?:19|20)\d\d"
_SHORT_MONTHS = [month[:3] for month in ascii_words("dates.months", "en", "es", "de")]
_MONTH = any_of([*latin_words("dates.months"), *_SHORT_MONTHS, "sept", "setiembre"])
_DAY = rf"(?:(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th|er|o|\.(?= ))?|{SPOKEN_DAY})"
_LINK = r"(?: (?:of|de|del|del ano|de ano) |,? |[-/]|)"
_NO_UNIT = (
    r"(?! ?(?:mg|ml|mcg|g|kg|cc|mm|cm|ui|iu|units?|dias?"
    r"|days?|weeks?|months?|years?|times)\b|%)"
)
_WITH_MONTH_NAME = re.compile(
    rf"\b(?:(?P<day_first>{_DAY}(?:(?: ?- ?| (?:to|and|al|y) ){_DAY})?){_LINK})?"
    rf"(?P<month>{_MONTH})(?![a-z])"
    rf"(?:\.?(?: the | |-)(?P<day>{_DAY}(?:-{_DAY})?)(?!\w|[.,:]\d\d?\b){_NO_UNIT})?"
    rf"(?:\.?{_LINK}(?P<year>{_YEAR}|(?<=[-/])\d\d|'\d\d|(?<= )[03-9]\d)(?!\d){_NO_UNIT})?"
)
_ALSO_WORDS = frozenset(
    ["may", "march", "august", "mar", "ago", "set", "mart", "marco", "mars", "dec", "sep"]
)
_BEFORE_LONE_MONTH = re.compile(
    r"\b(?:in|since|until|last|next|this|early|late|mid|during|from|by|of"
    r"|en|desde|hasta|mes de|im|seit)[ -]\Z"
)

_IN_FIGURES = re.compile(
    rf"{_YEAR}([-/.])[01]?\d\1[0-3]?\d(?:t[\d:.]+z?)?"
    rf"|(?P<first>[0-3]?\d) ?(?:(?P<mark>[-/.]) ?(?P<second>[0-3]?\d) ?"
    rf"(?:(?P=mark)\d\d(?!\d)|[-/.]+ ?{_YEAR})"
    rf"|[/-]{_YEAR})|{_YEAR}-(?:0[1-9]|1[0-2])"
)
_WITHOUT_YEAR = re.compile(r"(?P<first>[0-3]?\d)/(?P<second>[0-3]?\d)")
_BEFORE_DATE = re.compile(
    r"(?:\b(?:on|since|until|from|through|by|dated?|admitted|discharged|seen|done|placed|started|"
    r"stopped|scheduled|due|dos|lmp|appt|visit|f/u|labs?|ct|mri"
    r"|cxr|echo|el|dia|to|and):? \(?|\n|\A)\Z"
)
_SCORE_AFTER = re.compile(
    r" ?(?:pain|strength|murmur|systolic|tabs?|tablets?|cups?|ns|of |ppd"
    r"|packs?|power|bottles|cultures|dose|to \d+/10)"
)
_SCORE_BEFORE = re.compile(
    r"(?:pain|score|strength|grade|acuity|gcs|apgars?|rated?|power)\b[^.\n]*\Z"
)
_GOES_ON = re.compile(r"\w|[/.,]\d|%| ?(?:mg|mcg|ml|mmhg|ui)\b")
_YEAR_ALONE = re.compile(rf"{_YEAR}(?:(?: y | a |-){_YEAR})?(?!\w|[.,/]\d){_NO_UNIT}")

_OVER_89 = r"(?:9\d|1[01]\d|ninety(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?)"
_AFTER_AGE = any_of(latin_words("clinical.after_age")).replace(" ", "[ -]")
_AGE = re.compile(
    rf"(?:{any_of(latin_words('clinical.before_age'))}|[s ]?he(?: is|'s))\W{{1,4}}({_OVER_89})\b"
    rf"(?![.,/]\d|%| ?(?:days?|weeks?|months?|dias|meses|kg|lbs?|percent)\b)"
    rf"|({_OVER_89})(?:[ -]?{_AFTER_AGE}|(?:st|nd|rd|th) birthday|(?P<sex> ?[fm]))\b"
)
_AFTER_PATIENT = re.compile(r",? (?:with|w/|p/w|present|who|h/o|hx|pmh|s/p|admitted|from|here)")
_TEMPERATURE = re.compile(r"(?:temp\w*|\bt|tmax|fever|febrile)\b[^.\n]*\Z")
_NATIVE_DATE = re.compile(rf"(?<!\d)(?:{NATIVE_DATE})")


def _read_month_name(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    around = _WITH_MONTH_NAME.finditer(text, max(0, start - 32), end + 40)
    found = next((date for date in around if date.start("month") >= start), None)
    if not found or found.start("month") >= end:
        return
    is_capitalised = source.ascii[found.start("month")].isupper()
    is_doubtful = found["month"] in _ALSO_WORDS or len(found["month"]) < 4
    has_day = found["day_first"] or found["day"]
    if has_day and found["year"]:
        is_date = True
    elif has_day or found["year"]:
        is_date = is_capitalised or not is_doubtful
    else:
        is_named = found["month"] in ("may", "march", "august") and is_capitalised
        follows_cue = _BEFORE_LONE_MONTH.search(text, max(0, start - 10), found.start())
        is_date = bool(follows_cue) and (is_named or not is_doubtful)
    if is_date:
        yield WeakFinding(*found.span(), "date")


def _is_day_and_month(found: re.Match[str]) -> bool:
    numbers = sorted(int(number) for number in (found["first"], found["second"]) if number)
    return not numbers or (0 < numbers[0] <= 12 and numbers[-1] <= 31)


def _read_figures(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    if re.search(r"\d[.,/]\Z", text[max(0, start - 2) : start]):
        return
    found = _IN_FIGURES.match(text, start) or _without_year(text, start)
    if not found or not _is_day_and_month(found) or _GOES_ON.match(text, found.end()):
        return
    if not re.fullmatch(r"1/2000|\d\.\d\.\d\d", found[0]):  # a dilution, or a version
        yield WeakFinding(*found.span(), "date")


def _without_year(text: str, start: int) -> re.Match[str] | None:
    """ "Seen on 3/14", but not "pain 7/10" or "1/2 tablet"."""
    found = _WITHOUT_YEAR.match(text, start)
    if not found or _SCORE_AFTER.match(text, found.end()):
        return None
    is_score = found["second"] in ("5", "6", "10", "15") and _SCORE_BEFORE.search(
        text, max(0, start - 40), start
    )
    is_padded = len(found[0]) == 5 and found[0].startswith("0")
    follows_cue = _BEFORE_DATE.search(text, max(0, start - 14), start)
    return found if not is_score and (is_padded or follows_cue) else None


def _read_year(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    if found := _YEAR_ALONE.match(source.lower, end - 4):
        is_phrase = source.lower.startswith("ano", start)  # "el año 2004"
        yield WeakFinding(start if is_phrase else found.start(), found.end(), "date")


def _find_native(source: NormalizedText) -> Iterator[Finding]:
    return (WeakFinding(*found.span(), "date") for found in _NATIVE_DATE.finditer(source.text))


def _read_age(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    around = _AGE.finditer(text, max(0, start - 16), end + 24)
    found = next((age for age in around if start in (age.start(1), age.start(2))), None)
    if not found or re.search(r"\d[.,]?\Z", text[max(0, start - 2) : start]):
        return
    # "92F with a fall" is a patient, and "temp 99F" a temperature.
    is_patient = _AFTER_PATIENT.match(text, found.end())
    if found["sex"] and (not is_patient or _TEMPERATURE.search(text, max(0, start - 20), start)):
        return
    yield WeakFinding(*found.span(1 if found[1] else 2), "age")


RULES = (
    Rule(rf"(?i)(?:\b|\d){_MONTH}(?:\b|\d)", _read_month_name),
    Rule(r"\b\d+ ?[-/.] ?\d", _read_figures, DIGIT),
    Rule(rf"(?i)\b{any_of(latin_words('dates.before_year'))} {_YEAR}\b", _read_year, DIGIT),
    ScriptRule(SCRIPTS, _find_native),
    Rule(r"(?i)\b(?:9\d|1[01]\d|ninety)", _read_age),
)

"""What counts as a value inside a personal record, with no label or only a faint one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Final, NamedTuple

from proxy.detect import birth_dates, devices, spoken
from proxy.detect.addresses.words import STREET, STREET_IF_CAPITALISED
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, ascii_words
from proxy.detect.names.spelled import SPELLED_OUT
from proxy.detect.normalized import NormalizedText
from proxy.detect.records import judges
from proxy.detect.records.coverage import Coverage
from proxy.detect.records.ids import follows_thing
from proxy.detect.records.stretches import Stretch
from proxy.detect.rule import compile_trigger
from proxy.detect.usernames.judge import is_in_code
from proxy.pacing import paced


class _Shape(NamedTuple):
    pattern: str  # over `NormalizedText.ascii`; the value is its group, if it has one
    type_of: judges.Judge
    only_after: tuple[str, int] | None = None  # a type of finding, within so many characters
    hint: str | None = None  # for a slow pattern: an RE2 pattern, near which alone it is tried


_LONGEST_VALUE: Final = 120
_BEFORE_HINT: Final = 40
_NUMBERS_NO_THING: Final = ("person", "dob", "address", "ip")  # even after "order" or "invoice"
# A word of the running text, unlike a part of a path, a URL, a setting or quoted data.
_BEFORE: Final = r"(?<![^\s(|*])"
_AFTER: Final = r"(?=[.,;:!?)]{0,2}(?:[\s|]|\Z))"


def _alone(pattern: str) -> str:
    return f"{_BEFORE}(?:{pattern}){_AFTER}"


_DATE: Final = rf"(?i)(?<![\w./-]){birth_dates.FULL_DATE}(?![\w/:-]|\.\d)"
_FEAST_DAY: Final = r"\b(?:[A-Z][a-z']{1,12}+ ){1,2}(?:Day|Eve),? \d{4}\b"
_YEAR: Final = r"(?i)\b(?:19\d\d|20[01]\d|202[01]|[3-9]\d|(?:for|fif|six|seven|eigh|nine)ty)\b"
_SPOKEN: Final = rf"(?i)\b{spoken.NUMBER_WORD}\W+(?:\w\W+)*{spoken.NUMBER_WORD}\b"
_OCTET: Final = rf"(?:\d{{1,3}}|{spoken.NUMBER_WORD}(?:[ -]{spoken.NUMBER_WORD}){{0,3}})"
_PHONE: Final = r"\(\d{2,4}\) ?\d{3,5}[ -]\d{4}|(?<!\d )x\d{4,5}"  # or an extension
_DOTTED_ID: Final = r"(?=[\dA-Z.]{0,24}\d{5})[A-Z]{0,3}\d{3,12}(?:\.\d{1,8}){2,3}"
_LAST_DIGITS: Final = r"\b(?:end(?:ing|s)(?: in| with)?|last (?:four|4|digits)(?: digits)?:?) "
# An authenticator's. Unlike words in capitals, it mixes letters and digits.
_SETUP_KEY: Final = r"(?=.{0,17}(?:[A-Z][2-7]|[2-7][A-Z]))[A-Z2-7]{4}(?: [A-Z2-7]{4}){3,7}"
_THREE_PART_PLATE: Final = r"[A-Z]{1,2}-\d{3}-[A-Z]{1,2}|\d-[A-Z]{3}-\d\d"
# A British driving licence, and a Hong Kong identity card.
_PAPERS: Final = r"[A-Z]{2}[A-Z9]{3}\d{6}[A-Z9]{2}\d[A-Z\d]{2}|[A-Z]{1,2}\d{6}\([\dA]\)"
_SERIAL: Final = (
    r"(?=[A-Z\d]{7,20}\b)(?=(?:[A-Z]*+\d){3})[A-Z]*+\d++[A-Z][A-Z\d]*+|[A-Z]{1,4}\d{4,6}"
    r"|(?=\w{6,16}\b)(?=\w*[g-z])[a-z]{1,2}\d++[A-Za-z]{2}[A-Za-z\d]*+"
)
_NUMBERED_ROAD: Final = (
    r"[NSEW]?\d{1,5} (?i:(?:county|state) (?:road|rd|highway|hwy|route)) [A-Z\d]{1,4}"
)
_STREET_NAME: Final = r"[A-Z][a-z]{2,20}(?: [A-Z][a-z]{2,20}){0,2}"
_HOUSE_AND_STREET: Final = rf"(?!(?:19|20)\d\d )\d{{1,5}} (?:[NSEW]\.? )?{_STREET_NAME}"
_BARE_STREET: Final = rf"{_STREET_NAME} (?=[A-Z])(?i:{STREET}|{STREET_IF_CAPITALISED})"
_COINED: Final = r"(?=\S{0,30}[a-z]{3})(?=\S{0,31}\d)[A-Za-z][\w.!#$%&*@-]{4,30}[\w!#$%&*]"
_GENERATED: Final = (
    r"(?=\w{0,12}[!#$%&*])(?=\S{0,15}[a-z])(?=\S{0,15}[A-Z])(?=\S{0,15}\d)\w[\w!#$%&*@=+]{6,14}\w"
)
_LOGIN_OF_AUTHOR: Final = r"(?:\d\d:\d\d\]? \(?|note \()([a-z]{4,20})[:)]"
_TITLE_OR_RELATIVE: Final = (
    rf"\b(?:Miss|M(?:rs?|s)\.?|(?i:my|her|his|y?our) {any_of(ascii_words('names.relatives'))}) "
)
_SOMEBODY_FOLLOWS: Final = rf"\b(?:{any_of(ascii_words('names.before_a_person'))}|rang|c/o) "
_WITH_INITIALS: Final = r"(?:[A-Z]\.){1,4} (?:[a-z']{2,3} ){1,2}[A-Z][a-z]{2,20}"  # "J. de Wit"
_WORD: Final = r"[A-Z][a-z]{1,15}+"

# Where two fit the same characters, the first wins.
_SHAPES: Final = (
    _Shape(_DATE, judges.date_in_talk_of_birth, hint=_YEAR),
    _Shape(_DATE, judges.anyones_birth_date, only_after=("person", 3), hint=_YEAR),
    _Shape(_DATE, judges.adults_birth_date, only_after=("person", 24), hint=_YEAR),
    _Shape(_FEAST_DAY, judges.date_in_talk_of_birth),
    _Shape(rf"(?i)\b(?:{_OCTET} dot ){{3}}{_OCTET}\b", judges.always("ip"), hint=r" dot \w+"),
    _Shape(rf"(?i)\b{spoken.RUN}", judges.spoken_digits, hint=_SPOKEN),
    _Shape(_alone(_PHONE), judges.always("phone")),
    _Shape(_alone(_DOTTED_ID), judges.always("username")),
    _Shape(rf"(?:{_LAST_DIGITS}|[Xx]{{3}}[ -]?)(\d{{4}}){_AFTER}", judges.short_id),
    _Shape(rf"[a-z] (?:no\.|number(?: is)?|#) ?(\d{{4,6}}){_AFTER}", judges.short_id),
    _Shape(_alone(_SETUP_KEY), judges.always("secret")),
    _Shape(_alone(devices.ANY_PLATE), judges.plate),
    _Shape(_alone(_THREE_PART_PLATE), judges.always("device")),
    _Shape(_alone(_NUMBERED_ROAD), judges.always("address")),
    _Shape(_alone(_PAPERS), judges.always("national_id")),
    _Shape(_alone(_SERIAL), judges.serial),
    _Shape(rf"({_HOUSE_AND_STREET}), {_STREET_NAME},? \d{{5}}{_AFTER}", judges.street),
    _Shape(rf"\b(?:at|it's) ({_HOUSE_AND_STREET}){_AFTER}", judges.street),
    _Shape(rf"\b(?:on|at|in) ({_BARE_STREET}){_AFTER}", judges.street_of_a_home),
    _Shape(rf"[A-Z][a-z]{{2,20}}+,? (\d{{4,5}}){_AFTER}", judges.postcode, ("address", 24)),
    _Shape(_alone(_GENERATED), judges.always("secret")),
    _Shape(_alone(_COINED), judges.coined_word),
    _Shape(_alone(r"[a-z]{1,20}+\.[a-z]{1,20}+"), judges.dotted_login),
    _Shape(_LOGIN_OF_AUTHOR, judges.login),
    _Shape(SPELLED_OUT, judges.spelled_name),
    _Shape(rf"{_TITLE_OR_RELATIVE}({_WORD}){_AFTER}", judges.announced_name),
    _Shape(rf"{_SOMEBODY_FOLLOWS}({_WORD}){_AFTER}(?! [A-Z])", judges.unknown_name),
    _Shape(_alone(_WITH_INITIALS), judges.name_with_particle),
    _Shape(_alone(r"[A-Z][a-z]{2,15}+"), judges.given_name),
)
_SEARCHES: Final = {shape.pattern: re.compile(shape.pattern) for shape in _SHAPES}


def values_by_shape(
    source: NormalizedText, findings: Sequence[Finding], records: Sequence[Stretch]
) -> Iterator[Finding]:
    """Those in the records that touch none of `findings`."""
    coverage = Coverage(len(source.ascii), findings)
    by_type = {
        name: Coverage(len(source.ascii), (each for each in findings if each.type == name))
        for name in ("person", "address")
    }
    spans_of = cache(partial(_spans, source.ascii, records))  # some shapes share their pattern
    for shape in _SHAPES:
        for start, end in paced(spans_of(shape.pattern, shape.hint)):
            if coverage.touches(start, end) or not _is_in_place(shape, start, by_type):
                continue
            type_name = shape.type_of(source, start, end)
            if not type_name or is_in_code(source.ascii, start):
                continue
            if type_name in _NUMBERS_NO_THING or not follows_thing(source, start):
                finding = WeakFinding(start, end, type_name)
                coverage.add(finding)
                by_type.get(type_name, coverage).add(finding)
                yield finding


def _is_in_place(shape: _Shape, start: int, by_type: dict[str, Coverage]) -> bool:
    if shape.only_after is None:
        return True
    type_name, reach = shape.only_after
    return by_type[type_name].touches(max(0, start - reach), start)


def _spans(text: str, records: Sequence[Stretch], pattern: str, hint: str | None) -> list[Stretch]:
    """The matches that begin in the records."""
    search = _SEARCHES[pattern]
    spans: list[Stretch] = []
    for first, last in paced(_up_to_hints(text, records, hint) if hint else records):
        # A pattern takes the end of its search for that of the text, so that lies further on.
        for found in search.finditer(text, first, last + _LONGEST_VALUE):
            if found.start() >= last:
                break
            spans.append(found.span(search.groups))
    return spans


def _up_to_hints(text: str, records: Sequence[Stretch], hint: str) -> list[Stretch]:
    data, stretches = text.encode(), list[Stretch]()
    for record in records:
        for start, end in (hit.span() for hit in compile_trigger(hint).finditer(data, *record)):
            first = max(record[0], start - _BEFORE_HINT)
            goes_on = stretches and first <= stretches[-1][1] + _LONGEST_VALUE
            stretches.append((stretches.pop()[0] if goes_on else first, end))
    return stretches

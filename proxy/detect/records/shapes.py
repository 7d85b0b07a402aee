"""What counts as a value inside a personal record, with no label or only a faint one."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final, NamedTuple

from proxy.detect import birth_dates, devices, spoken
from proxy.detect.context import is_amount, word_pattern
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, ascii_words, words
from proxy.detect.names import is_common_word, is_given_name
from proxy.detect.names.lone import stands_as_given_name
from proxy.detect.names.spelled import SPELLED_OUT, could_spell_a_name
from proxy.detect.normalized import NormalizedText
from proxy.detect.records.coverage import Coverage
from proxy.detect.records.ids import follows_thing, numbers_a_thing
from proxy.detect.records.stretches import Stretch
from proxy.detect.usernames import judge
from proxy.pacing import paced

_Judge = Callable[[NormalizedText, int, int], str | None]  # a span's type, or None


class _Shape(NamedTuple):
    pattern: str  # over `NormalizedText.ascii`; the value is its group, if it has one
    type_of: _Judge
    may_follow_thing: bool = False  # "order" or "invoice" before it says nothing against it
    needs_name: bool = False  # a person's, right beside it


_LONGEST_VALUE: Final = 400
_NAME_REACH: Final = 24
# A word of the running text, unlike a part of a path, a URL, a setting or quoted data.
_BEFORE: Final = r"(?<![^\s(|*])"
_AFTER: Final = r"(?=[.,;:!?)]{0,2}(?:[\s|]|\Z))"

_OF_AN_ADULT: Final = re.compile(
    r"(?:19[1-9]\d|200\d|[^\d,][3-9]\d|(?:for|fif|six|seven|eigh|nine)ty\S*)$"
)
_OF_A_CHILD: Final = re.compile(r"20(?:1\d|2[01])$")
_BIRTH_REACH: Final = 120
_BIRTH: Final = word_pattern(words("labels.birth_date"))
_OTHER_EVENT: Final = re.compile(
    rf"\b{any_of(ascii_words('dates.not_of_birth'))}\b[^.;]{{0,24}}\Z"
    r"|[a-z]: *\Z"  # a label, which the rules have found to be no birth date's
)
_NUMBERED_THING: Final = re.compile(
    rf"(?:[a-z]+-)*{any_of(ascii_words('accounts.numbered_things'))}s?[\d._-]|[\da-f]+$|.*\.\d"
)
_LIKE_A_PASSWORD: Final = re.compile(r".*[!#$%&*@]")
_FILE_NAME: Final = re.compile(r".*\.[A-Za-z]\w{0,3}$")
_NO_STREET: Final = word_pattern([*words("dates.months"), *words("addresses.never_in_names")])


def _always(type_name: str) -> _Judge:
    return lambda _source, _start, _end: type_name


def _line_before(source: NormalizedText, start: int) -> str:
    return source.lower[max(0, start - _BIRTH_REACH) : start].rpartition("\n")[2]


def _birth_date(years: re.Pattern[str], source: NormalizedText, start: int, end: int) -> str | None:
    is_other = is_amount(source.text, end) or _OTHER_EVENT.search(_line_before(source, start))
    return "dob" if years.search(source.lower, start, end) and not is_other else None


def _date_in_talk_of_birth(source: NormalizedText, start: int, end: int) -> str | None:
    if not _BIRTH.search(_line_before(source, start)):
        return None
    return _birth_date(_OF_AN_ADULT, source, start, end) or _birth_date(
        _OF_A_CHILD, source, start, end
    )


def _spoken_digits(source: NormalizedText, start: int, end: int) -> str | None:
    is_id = spoken.is_digit_by_digit(source.ascii[start:end]) and not is_amount(source.text, end)
    return "username" if is_id else None


def _short_id(source: NormalizedText, start: int, end: int) -> str | None:
    is_year = re.fullmatch(r"(?:19|20)\d\d", source.ascii[start:end])
    return None if is_year or is_amount(source.text, end) else "username"


def _serial(source: NormalizedText, start: int, end: int) -> str | None:
    return None if numbers_a_thing(source.lower[start:end]) else "username"


def _plate(source: NormalizedText, start: int, end: int) -> str | None:
    is_plate = devices.could_be_tag(source.ascii[start:end]) and not is_amount(source.text, end)
    return "device" if is_plate and devices.is_near_vehicle(source, start) else None


def _street(source: NormalizedText, start: int, end: int) -> str | None:
    is_other = _NO_STREET.search(source.lower, start, end) or is_amount(source.text, end)
    return None if is_other else "address"


def _coined_word(source: NormalizedText, start: int, end: int) -> str | None:
    """People coin words such as `hettie54` for their logins and passwords.

    It could be a coupon or a server too, and a tool must get those. So only one with a symbol,
    which no such name has, is of the guarded type.
    """
    word = source.text[start:end]
    if judge.is_technical(word) or _NUMBERED_THING.match(word.lower()):
        return None
    if not word.isascii() or _FILE_NAME.match(word) or not judge.is_personal(word):
        return None
    return "secret" if _LIKE_A_PASSWORD.match(word) else "username"


def _dotted_login(source: NormalizedText, start: int, end: int) -> str | None:
    word = source.ascii[start:end]
    has_name = judge.is_made_from_name(word) or _is_only_a_name(word.partition(".")[0])
    return "username" if has_name and judge.looks_like_login(word) else None


def _is_only_a_name(word: str) -> bool:
    return is_given_name(word) and not is_common_word(word)


def _spelled_name(source: NormalizedText, start: int, end: int) -> str | None:
    return "person" if could_spell_a_name(source.text[start:end]) else None


def _given_name(source: NormalizedText, start: int, end: int) -> str | None:
    return "person" if stands_as_given_name(source.text, start, end) else None


def _alone(pattern: str) -> str:
    return f"{_BEFORE}(?:{pattern}){_AFTER}"


_DATE: Final = rf"(?i)(?<![\w./-]){birth_dates.FULL_DATE}(?![\w/:-]|\.\d)"
_OCTET: Final = rf"(?:\d{{1,3}}|{spoken.NUMBER_WORD}(?:[ -]{spoken.NUMBER_WORD}){{0,3}})"
_LAST_DIGITS: Final = r"\b(?:end(?:ing|s)(?: in| with)?|last (?:four|4|digits)(?: digits)?:?) "
_COINED: Final = r"(?=\S*[a-z]{3})(?=\S*\d)[A-Za-z][\w.!#$%&*@-]{4,30}[\w!#$%&*]"
_SERIAL: Final = r"(?=[A-Z\d]{7,20}\b)(?=(?:[A-Z]*\d){3})[A-Z]*\d+(?:[A-Z]+\d*)+"
_HOUSE_AND_NAME: Final = (
    r"(?!(?:19|20)\d\d )\d{1,5} (?:[NSEW]\.? )?[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,}){0,2}"
)
# Where two fit the same characters, the first wins.
_SHAPES: Final = (
    _Shape(_DATE, _date_in_talk_of_birth, may_follow_thing=True),
    _Shape(_DATE, partial(_birth_date, _OF_AN_ADULT), may_follow_thing=True, needs_name=True),
    _Shape(rf"(?i)\b(?:{_OCTET} dot ){{3}}{_OCTET}\b", _always("ip"), may_follow_thing=True),
    _Shape(rf"(?i)\b{spoken.RUN}", _spoken_digits),
    _Shape(_alone(r"\(\d{2,4}\) ?\d{3,5}[ -]\d{4}"), _always("phone")),
    _Shape(_alone(r"(?<!\d )x\d{4,5}"), _always("phone")),  # an extension
    _Shape(_alone(r"(?=[\dA-Z.]*\d{5})[A-Z]{0,3}\d{3,}(?:\.\d{1,8}){2,3}"), _always("username")),
    _Shape(rf"(?:{_LAST_DIGITS}|[Xx]{{3}}[ -]?)(\d{{4}}){_AFTER}", _short_id),
    _Shape(rf"\b[a-z]+ (?:no\.|number(?: is)?|#) ?(\d{{4,6}}){_AFTER}", _short_id),
    _Shape(_alone(devices.ANY_PLATE), _plate),
    _Shape(_alone(_SERIAL), _serial),
    _Shape(rf"\b(?:at|it's) ({_HOUSE_AND_NAME}){_AFTER}", _street, may_follow_thing=True),
    _Shape(_alone(_COINED), _coined_word),
    _Shape(_alone(r"[a-z]{1,20}+\.[a-z]{1,20}+"), _dotted_login),
    _Shape(SPELLED_OUT, _spelled_name, may_follow_thing=True),
    _Shape(_alone(r"[A-Z][a-z]{2,15}+"), _given_name, may_follow_thing=True),
)
_SEARCHES: Final = [re.compile(shape.pattern) for shape in _SHAPES]


def values_by_shape(
    source: NormalizedText, findings: Sequence[Finding], records: Sequence[Stretch]
) -> Iterator[Finding]:
    """Those in the records that touch none of `findings`."""
    coverage = Coverage(len(source.ascii), findings)
    names = Coverage(len(source.ascii), (each for each in findings if each.type == "person"))
    for shape, search in zip(_SHAPES, _SEARCHES, strict=True):
        for start, end in paced(_spans(search, source.ascii, records)):
            if shape.needs_name and not names.touches(max(0, start - _NAME_REACH), start):
                continue
            type_name = None if coverage.touches(start, end) else shape.type_of(source, start, end)
            if not type_name or judge.is_in_code(source.ascii, start):
                continue
            if shape.may_follow_thing or not follows_thing(source, start):
                finding = WeakFinding(start, end, type_name)
                coverage.add(finding)
                yield finding


def _spans(search: re.Pattern[str], text: str, records: Sequence[Stretch]) -> Iterator[Stretch]:
    for first, last in records:
        # A pattern takes the end of its search for that of the text, so that lies further on.
        for found in search.finditer(text, first, last + _LONGEST_VALUE):
            if found.start() < last:
                yield found.span(search.groups)

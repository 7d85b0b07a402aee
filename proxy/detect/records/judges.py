"""Says what a shape in a personal record is. Each function gives a span's type, or None."""

import re
from collections.abc import Callable
from typing import Final

from proxy.detect import devices, spoken
from proxy.detect.context import is_amount, word_pattern
from proxy.detect.languages import any_of, ascii_words, words
from proxy.detect.names import is_common_word, is_given_name
from proxy.detect.names.lone import stands_as_given_name
from proxy.detect.names.spelled import could_spell_a_name
from proxy.detect.names.words import HONORIFICS, PARTICLES
from proxy.detect.normalized import NormalizedText
from proxy.detect.records.ids import numbers_a_thing
from proxy.detect.usernames import judge as logins

Judge = Callable[[NormalizedText, int, int], str | None]

_YEAR_OF_AN_ADULT: Final = re.compile(
    r"(?<!\d)(?:19[1-9]\d|200\d)(?!\d)|(?:[^\d,][3-9]\d|(?:for|fif|six|seven|eigh|nine)ty\S*)$"
)
_YEAR_OF_A_CHILD: Final = re.compile(r"20(?:1\d|2[01])(?!\d)")
_REACH: Final = 120
_BIRTH: Final = word_pattern(words("labels.birth_date"))
_OTHER_EVENT: Final = re.compile(
    rf"\b{any_of(ascii_words('dates.not_of_birth'))}\b[^.;]{{0,24}}\Z"
    r"|[a-z]: *\Z"  # a label, which the rules have found to be no birth date's
)
_HOME: Final = word_pattern([*words("addresses.home_words"), *words("addresses.home_nouns")])
_NO_STREET: Final = word_pattern([*words("dates.months"), *words("addresses.never_in_names")])
_NUMBERED_THING: Final = re.compile(
    rf"(?:[a-z]+-)*{any_of(ascii_words('accounts.numbered_things'))}s?[\d._-]|[\da-f]+$|.*\.\d"
)
_FILE_NAME: Final = re.compile(r".*\.[A-Za-z]\w{0,3}$")
_ENDS_WITH_YEAR: Final = re.compile(r"[a-z](?:19|20)\d\d$")  # "FY2024"
_SYMBOL: Final = re.compile(r"[!#$%&*@]")


def always(type_name: str) -> Judge:
    return lambda _source, _start, _end: type_name


def _line_before(source: NormalizedText, start: int) -> str:
    return source.lower[max(0, start - _REACH) : start].rpartition("\n")[2]


def _birth_date(years: re.Pattern[str], source: NormalizedText, start: int, end: int) -> str | None:
    is_other = is_amount(source.text, end) or _OTHER_EVENT.search(_line_before(source, start))
    return "dob" if years.search(source.lower, start, end) and not is_other else None


def adults_birth_date(source: NormalizedText, start: int, end: int) -> str | None:
    return _birth_date(_YEAR_OF_AN_ADULT, source, start, end)


def anyones_birth_date(source: NormalizedText, start: int, end: int) -> str | None:
    childs = _birth_date(_YEAR_OF_A_CHILD, source, start, end)
    return childs or adults_birth_date(source, start, end)


def date_in_talk_of_birth(source: NormalizedText, start: int, end: int) -> str | None:
    speaks_of_birth = _BIRTH.search(_line_before(source, start))
    return anyones_birth_date(source, start, end) if speaks_of_birth else None


def spoken_digits(source: NormalizedText, start: int, end: int) -> str | None:
    is_id = spoken.is_digit_by_digit(source.ascii[start:end]) and not is_amount(source.text, end)
    return "username" if is_id else None


def short_id(source: NormalizedText, start: int, end: int) -> str | None:
    is_year = re.fullmatch(r"(?:19|20)\d\d", source.ascii[start:end])
    return None if is_year or is_amount(source.text, end) else "username"


def serial(source: NormalizedText, start: int, end: int) -> str | None:
    value = source.lower[start:end]
    is_other = numbers_a_thing(value) or _ENDS_WITH_YEAR.search(value)
    return None if is_other or _NUMBERED_THING.match(value) else "username"


def postcode(source: NormalizedText, start: int, end: int) -> str | None:
    return short_id(source, start, end) and "address"


def login(source: NormalizedText, start: int, end: int) -> str | None:
    return "username" if logins.looks_like_login(source.ascii[start:end]) else None


def plate(source: NormalizedText, start: int, end: int) -> str | None:
    is_plate = devices.could_be_tag(source.ascii[start:end]) and not is_amount(source.text, end)
    return "device" if is_plate and devices.is_near_vehicle(source, start) else None


def street(source: NormalizedText, start: int, end: int) -> str | None:
    is_other = _NO_STREET.search(source.lower, start, end) or is_amount(source.text, end)
    return None if is_other else "address"


def street_of_a_home(source: NormalizedText, start: int, end: int) -> str | None:
    """Without a house number, it could as well be where a car crashed or a branch is."""
    return street(source, start, end) if _HOME.search(_line_before(source, start)[-40:]) else None


def coined_word(source: NormalizedText, start: int, end: int) -> str | None:
    """People coin words such as `hettie54` for their logins and passwords.

    It could be a coupon or a server too, and a tool must get those. So only one with a symbol,
    which no such name has, is of the guarded type.
    """
    word = source.text[start:end]
    if logins.is_technical(word) or _NUMBERED_THING.match(word.lower()):
        return None
    if not word.isascii() or _FILE_NAME.match(word) or not logins.is_personal(word):
        return None
    return "secret" if _SYMBOL.search(word) else "username"


def dotted_login(source: NormalizedText, start: int, end: int) -> str | None:
    word = source.ascii[start:end]
    first = word.partition(".")[0]
    has_name = logins.is_made_from_name(word) or (
        is_given_name(first) and not is_common_word(first)
    )
    return "username" if has_name and logins.looks_like_login(word) else None


def spelled_name(source: NormalizedText, start: int, end: int) -> str | None:
    return "person" if could_spell_a_name(source.text[start:end]) else None


def given_name(source: NormalizedText, start: int, end: int) -> str | None:
    return "person" if stands_as_given_name(source.text, start, end) else None


def announced_name(source: NormalizedText, start: int, end: int) -> str | None:
    """After "Miss" or "my cousin", even a word such as Sunday is somebody."""
    return None if source.lower[start:end] in HONORIFICS else "person"


def unknown_name(source: NormalizedText, start: int, end: int) -> str | None:
    """After "ask" or "spoke to", a word that no dictionary has is somebody."""
    return None if is_common_word(source.text[start:end]) else announced_name(source, start, end)


def name_with_particle(source: NormalizedText, start: int, end: int) -> str | None:
    return "person" if source.lower[start:end].split()[1] in PARTICLES else None

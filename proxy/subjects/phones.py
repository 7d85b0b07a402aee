"""The ways in which a phone number may have been written, with and without its country code."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

import phonenumbers
from phonenumbers import PhoneNumber, PhoneNumberFormat

_PHONE_LIKE: Final = re.compile(r"\+?\d{7,17}")
_NOT_DIGITS: Final = re.compile(r"\D")
_GROUPING: Final = re.compile(r"[\s\-./()\u2010-\u2015]")


def phone_spellings(value: str) -> Iterator[str]:
    """As digits. There are none for a value that cannot be a phone number."""
    for number in _readings(_GROUPING.sub("", value)):
        own = phonenumbers.national_significant_number(number)
        region = phonenumbers.region_code_for_country_code(number.country_code or 0)
        trunk_prefix = phonenumbers.ndd_prefix_for_region(region, strip_non_digits=True) or ""
        at_home = phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
        yield from (own, trunk_prefix + own, _NOT_DIGITS.sub("", at_home))
        for exit_code in ("", "00", "011"):
            yield f"{exit_code}{number.country_code}{own}"
            if trunk_prefix == "0":  # as in +44 (0)20 …
                yield f"{exit_code}{number.country_code}0{own}"


def _readings(typed: str) -> list[PhoneNumber]:
    """Without a country code, it is read as a number of each country where it could be one."""
    if not _PHONE_LIKE.fullmatch(typed):
        return []
    numbers = []
    main_regions = [regions[0] for regions in phonenumbers.COUNTRY_CODE_TO_REGION_CODE.values()]
    for region in [None] if typed.startswith("+") else main_regions:
        with suppress(phonenumbers.NumberParseException):
            numbers.append(phonenumbers.parse(typed, region))
    return list(filter(phonenumbers.is_possible_number, numbers))

"""Undoes what spreadsheets and data frames do to an id or a date that they take for a number."""

import re
from datetime import date, timedelta
from decimal import Decimal

_WITH_THOUSANDS = re.compile(r"(\d{1,3}(?P<mark>[,.'’])\d{3}(?:(?P=mark)\d{3})+)(?:[.,]0+)?")
_WITH_FRACTION = re.compile(r"(\d{4,19})[.,]0+")
_WITH_EXPONENT = re.compile(r"\d(?:[.,]\d{1,18})?[eE]\+?[01]?\d")
_SERIAL_DAY = re.compile(r"([1-5]\d,?\d{3})(?:[.,]\d+)?")  # 1927 to 2064
_EPOCH_TIME = re.compile(r"-?\d{8,13}")
_FIRST_SERIAL_DAY = date(1899, 12, 30)
_SSN_DIGITS = 9


def as_typed(cell: str) -> list[str]:
    """The digits that `457,219,083`, `457219083.0` or `4.57219083E+08` may have been."""
    if number := _WITH_THOUSANDS.fullmatch(cell) or _WITH_FRACTION.fullmatch(cell):
        digits = re.sub(r"\D", "", number[1])
    elif _WITH_EXPONENT.fullmatch(cell):
        digits = str(int(Decimal(cell.replace(",", "."))))
    else:
        return []
    has_lost_zeros = _SSN_DIGITS - 2 <= len(digits) < _SSN_DIGITS
    return [digits, digits.zfill(_SSN_DIGITS)] if has_lost_zeros else [digits]


def as_date(cell: str) -> str | None:
    """The date of a serial day such as `31219`, or of seconds or milliseconds since 1970."""
    if serial := _SERIAL_DAY.fullmatch(cell):
        return str(_FIRST_SERIAL_DAY + timedelta(days=int(serial[1].replace(",", ""))))
    if _EPOCH_TIME.fullmatch(cell):
        seconds = int(cell) // 1000 if len(cell.lstrip("-")) > 10 else int(cell)
        return str(date(1970, 1, 1) + timedelta(seconds=seconds))
    return None

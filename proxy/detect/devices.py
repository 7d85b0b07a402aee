"""What identifies a machine or a vehicle: MAC addresses, serial numbers, VINs and plates."""

import re
from collections.abc import Iterator

from proxy.detect.addresses.words import US_STATE
from proxy.detect.context import is_amount, is_near, stands_alone, word_pattern
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.phones.groups import TIMESTAMP
from proxy.detect.rule import DIGIT, LONG_WORD, Gate, Rule

_PAIR = "[0-9A-Fa-f]{2}"
_MAC = (
    rf"{_PAIR}(?::{_PAIR}){{5,}}|{_PAIR}(?:-{_PAIR}){{5,}}|(?:{_PAIR}{_PAIR}\.){{2}}{_PAIR}{_PAIR}"
)
# Unset, broadcast and multicast addresses belong to no machine.
_NOBODY = re.compile(r"(?:00\W?){5}|(?:ff\W?){5}|01.?(?:00.?5e|80.?c2|00.?0c)|33.?33|(?:xx\W?){5}")
_HARDWARE_ID = re.compile(
    rf"(?:{_MAC}|{_PAIR}(?: {_PAIR}){{5}}|\d(?:[ /-]?\d){{13,19}}"
    rf"|{_PAIR}(?:-?{_PAIR}){{5}})(?![\w:]|-\w)"
)
_SERIAL = re.compile(r"(?=(?:[A-Z-]*\d){2})[A-Z\d][A-Z\d-]{4,32}[A-Z\d](?![\w(]|[.:-]\w)")
_TYPED_SERIAL = re.compile(
    r"(?=\w*[g-z])(?=\w*\d[a-z]+\d)(?=(?:[a-z]*\d){3})[a-z\d]{7,16}\b(?![(.]\w)"
)
_ASSET_TAG = re.compile(
    r"(?=(?:[A-Z /-]*\d){3})(?:[A-Z]{2,4} )?[A-Z\d]{1,12}+(?:[/-][A-Z\d]{1,12}+){0,4}"
    r"(?![\w(%]|[.,:-]\d)"
)
_MACHINE_NAME = re.compile(
    r"(?=[A-Z-]*\d|[A-Z]+-)[A-Z][A-Z\d]*+(?:-[A-Z\d]++){0,4}(?![\w(]|[.-]\w)"
)
_USUAL_TAG = re.compile(r"[A-Z]+-(?:[A-Z\d]+-)*[A-Z]*\d{3,}|[A-Z]{1,4} ?\d{5,}|0\d{4,}")
_EQUIPMENT = word_pattern(words("labels.equipment"))
_NO_TAG = re.compile(
    r"(?:USD|EUR|GBP|INR|ISO|IAS|ASC|FY|INC|REQ|RITM|KB)|(?:19|20)\d\d(?:[/-]\d\d)*$|\d+000$"
)
_YEAR_OR_CURRENCY = re.compile(
    r" (?:(?:19|20)\d\d|USD|EUR|GBP|INR|CHF|PLN|SEK|NOK|DKK|CZK|AUD|CAD|NZD|AED|ZAR|JPY|CNY)$"
)
_SERIAL_IN_CODE = re.compile(r"""(?:[_"=]|'(?!s ))[^\n]{0,8}\Z|(?i:cert)""")

_VIN = r"[A-HJ-NPR-Z0-9]{13}\d{4}"
_LABELLED_VIN = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{16,18}\b|[a-z]{2,4}\d{1,3}-\d{6,7}\b")
_VIN_VALUES = str.maketrans("ABCDEFGHJKLMNPRSTUVWXYZ", "12345678123457923456789")
_VIN_WEIGHTS = (8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2)

_STATE = re.compile(
    r"(?:\(?[A-Z]{2}\)?|[A-Z][a-z]{3,12}):? (?=\d[A-Z]{3}\d{3}|[A-Z]{3}[ -]?\d{4})"
    r"|[A-Z][a-z]{3,12} (?=[A-Z]{1,2} \d{4,5}\b)"  # an emirate
)
_PLATE = re.compile(r"[A-Z0-9]{1,10}(?:[ \x7f-][A-Z0-9]{1,5}\b(?!')){0,4}(?![\w(=]|[.,:/]\d)")
# Forms common enough to tell a plate from a register or a release's tag.
_USUAL_PLATE = (
    r"[A-Z]{2}\d\d ?[A-Z]{3}|\d[A-Z]{3}\d{3}|[A-Z]{3}[ -]?\d{3,4}|\d{3,4}[ -]?[A-Z]{3}"
    r"|[A-Z]{2}[ -]?\d{3}[ -]?[A-Z]{2}|[A-Z]{1,3}-[A-Z]{1,2}[ -]\d{1,4}"
    r"|[A-Z]{2}[ -]?\d\d[ -]?[A-Z]{1,2}[ -]?\d{4}|\d{2,3}-[A-Z]{1,2}-\d{1,6}"
)
# These could be much else, so they need a text that is about somebody's affairs.
ANY_PLATE = (
    rf"{_USUAL_PLATE}|[A-Z]{{2,3}} \d{{3,5}}[A-Z]{{1,2}}|[A-Z]{{1,2}} \d\d ?\d{{2,3}}"
    r"|\d\d-[A-Z]{2,3}-\d\d?|[A-Z]{2}-\d\d-[A-Z]{2}|\d[A-Z]{2} ?\d[A-Z]{2}"
)
_TYPED_PLATE = re.compile(rf"(?i:{_USUAL_PLATE})\b")
_VEHICLE = word_pattern([*words("labels.vehicle"), *words("labels.plate"), *words("labels.vin")])


def is_near_vehicle(source: NormalizedText, at: int) -> bool:
    return is_near(_VEHICLE, source, at, 160)


def could_be_tag(value: str) -> bool:
    """Unlike an amount, a standard, a ticket or a year."""
    return not _NO_TAG.match(value) and not _YEAR_OR_CURRENCY.search(value)


def _read_mac(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    value = text[start:end]
    is_longer = len(value) > 17  # a fingerprint or a dump
    if is_longer or _NOBODY.match(value) or re.match(r"[.-][0-9a-f]{2}", text[end : end + 3]):
        return
    has_letter = re.search("[a-f]", value) is not None
    if (has_letter or ":" in value) and not re.search(
        r"\d[:.-]\Z", text[max(0, start - 2) : start]
    ):
        yield WeakFinding(start, end, "device")


def _hardware_id(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _HARDWARE_ID.match(source.lower, at)
    if not found or _NOBODY.match(found[0]) or found[0].count(":") > 5:
        return None
    if not beside and len(found[0]) < 14 and not re.search("[a-f]", found[0]):
        return None  # twelve digits are a MAC address only right after the label
    return WeakFinding(*found.span(), "device")


def _serial(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    if not beside:
        return None
    found = _SERIAL.match(source.ascii, at) or _TYPED_SERIAL.match(source.ascii, at)
    if not found or _SERIAL_IN_CODE.search(source.ascii, max(0, at - 32), at):
        return None
    is_count_or_date = found[0].isdigit() and (len(found[0]) < 8 or TIMESTAMP.match(found[0]))
    return None if is_count_or_date else WeakFinding(*found.span(), "device")


def _asset_tag(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _ASSET_TAG.match(source.ascii, at) if beside else None
    if not found or len(found[0]) < 4 or _NO_TAG.match(found[0]):
        return None
    return None if is_amount(source.text, found.end()) else WeakFinding(*found.span(), "device")


def _likely_asset_tag(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """After "laptop" or "tag", an id may also be a model's or a release's."""
    found = _asset_tag(source, at, beside)
    if not found or not _USUAL_TAG.fullmatch(source.ascii, at, found.end):
        return None
    return found if is_near(_EQUIPMENT, source, at, 160) else None


def _machine_name(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _MACHINE_NAME.match(source.ascii, at) if beside else None
    if not found or len(found[0]) < 6 or _SERIAL_IN_CODE.search(source.ascii, max(0, at - 32), at):
        return None
    return WeakFinding(*found.span(), "device")


def _has_check_digit(vin: str) -> bool:
    values = map(int, vin.translate(_VIN_VALUES))
    total = sum(value * weight for value, weight in zip(values, _VIN_WEIGHTS, strict=True))
    return vin[8] == "0123456789X"[total % 11]


def _read_vin(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    vin = source.ascii[start:end]
    if not re.search("[G-Z].*[A-Z]|[A-Z].*[G-Z]", vin) or not stands_alone(
        source.lower, start, end
    ):
        return
    # Only North America and China require the check digit.
    if _has_check_digit(vin) or is_near_vehicle(source, start):
        yield WeakFinding(start, end, "device")


def _vin(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _LABELLED_VIN.match(source.lower, at)
    return WeakFinding(*found.span(), "device") if found else None


def _plate(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    text = source.ascii
    if state := _STATE.match(text, at):
        at = state.end()
    found = _PLATE.match(text, at) or _TYPED_PLATE.match(text, at)
    if not found or not re.search(r"\d", found[0]):
        return None
    size = sum(map(str.isalnum, found[0]))
    is_number = not re.search("[A-Za-z]", found[0])
    if not 4 <= size <= 11 or (is_number and (size < 5 or not beside)):
        return None
    return (
        WeakFinding(*found.span(), "device")
        if beside or re.fullmatch(_USUAL_PLATE, found[0])
        else None
    )


def _likely_plate(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _plate(source, at, beside)
    if not found:
        return None
    value = source.ascii[found.start : found.end]
    after_plate = "plate" in source.lower[max(0, at - 16) : at]
    if after_plate and _TYPED_PLATE.fullmatch(value):
        return found
    return found if re.search("[A-Z]", value) and is_near_vehicle(source, at) else None


def _read_bare_plate(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    if stands_alone(source.lower, start, end) and is_near_vehicle(source, start):
        state = _STATE.match(source.ascii, start)
        yield WeakFinding(state.end() if state else start, end, "device")


LABELS = (
    Label(words("labels.hardware"), _hardware_id),
    Label(words("labels.serial"), _serial),
    Label(words("labels.asset"), _asset_tag, reads_database_keys=False),
    Label(words("labels.asset_hint"), _likely_asset_tag, reads_database_keys=False),
    Label(words("labels.machine_name"), _machine_name),
    Label(words("labels.vin"), _vin),
    Label(words("labels.plate"), _plate),
    Label(words("labels.plate_hint"), _likely_plate),
)
RULES = (
    Rule(rf"\b(?:{_MAC})\b", _read_mac, Gate(r"(?:[:-]\w\w){3}|\.\w{4}\.\w{4}\b")),
    Rule(rf"\b{_VIN}\b", _read_vin, LONG_WORD),
    # Britain, California, France, Italy, Ireland and India, and other US states by their name.
    Rule(
        r"\b(?:[A-Z]{2}\d\d ?[A-Z]{3}|\d[A-Z]{3}\d{3}|[A-Z]{2}-\d{3}-[A-Z]{2}"
        r"|[012]\d[12]?(?:-[A-Z]{1,2}-| (?:[CDG]|[CDKLMORSW][EHKLNOSXY]) )\d{3,6}"
        r"|[A-Z]{2}[ -]?\d\d[ -]?[A-Z]{1,2}[ -]?\d{4}"
        rf"|[A-Z]\d{{3}} [A-Z]{{3}}|{US_STATE} [A-Z]{{3}}-?\d{{4}})\b",
        _read_bare_plate,
        DIGIT,
    ),
)

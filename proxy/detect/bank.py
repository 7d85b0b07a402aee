"""Bank accounts other than IBANs, with their routing numbers."""

import re
from collections.abc import Iterator
from functools import partial

from proxy.detect.context import (
    follows_other_label,
    is_amount,
    names_other_number,
    stands_alone,
)
from proxy.detect.dialogue import answers_about_a_thing
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.payment import digits_of
from proxy.detect.rule import AT_SIGN, DIGIT, LONG_NUMBER, Rule

# Groups of digits. One that a space sets off is left out if it begins an amount, date or time.
_ACCOUNT = re.compile(
    r"(?:\d?[A-Z]{1,6}[-/]?)?\d{1,26}+(?:[-./]\d{1,16}+| \d{2,12}+(?![,.:/]\d|%|[a-z]{2})){0,8}"
    r"(?:-?[A-Z]{1,2}\d{0,8})?(?![\w(]|-\w|,\d\d\d?\b|:\d)"
)
_NOT_AN_ACCOUNT = re.compile(
    r"(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d(?!\d)|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)\d\d(?!\d)"
    r"|\d\d?([/.])\d\d?\3\d\d$|(?:19|20)\d\d ?[-/ ] ?(?:19|20)?\d\d$|\d+\.\d\d?$"
    r"|\d{1,3}(?:\.\d{1,3}){3}$|0+$|RFC"
)
_DIGITS_IF_UNSURE = 8  # the fewest, where no sure label stands right before them
_SUM_OR_TIMESTAMP = re.compile(r"[1-9]\d{0,2}(?:[ .]?\d{3})*[ .]?000$|1[4-9]\d{8}(?:\d{3})?$")
# The accounts of cloud services are numbered too.
_SERVICE_ACCOUNT = re.compile(
    r"(?:\b(?:aws|azure|gcp|cloud|iam|service|ads?|analytics)[\W_]{1,3}account[\w\W]{0,12}"
    r"|account[_-]?id\W{0,6}|--account\W)\Z"
)
_SORT_CODE = re.compile(r"\d\d([ -])\d\d\1\d\d\b(?![ -]\d\d\b)")
_SORT_CODE_AND_NUMBER = re.compile(r"(\d\d[ -]?\d\d[ -]?\d\d)(?:,? | / |, no\.? | and )(\d{8})\b")

_BANKING = frozenset(words("labels.banking"))
_WORD = re.compile("[a-z]{3,}")
_COUNT_OR_DATE = re.compile(r"\d+ (?!thanks|this)[a-z]{3,}s\b|20[0-3]\d[01]\d[0-3]\d\b")
_BANKING_REACH = 240
_OTHER_NOUN = re.compile(
    r"\b(?:ref|id|code|trace|confirm|receipt|che(?:ck|que)\b|transaction|txn|utr|reg|vat|company)"
)
_NO_DATE_BUT_SORT_CODE = re.compile(
    r"\d\d-(?:[4-9]\d|3[2-9]|00)-\d\d|(?:[4-9]\d|00)-\d\d-(?:[4-9]\d)|\d\d-\d\d-00"
)

_UPI_PROVIDERS = (
    "ok(?:hdfcbank|icici|sbi|axis)|ybl|ibl|axl|apl|yapl|upi|paytm|pt(?:yes|sbi|hdfc|axis)|sbi|icici"
    "|hdfcbank|axisbank|kotak|pnb|barodampay|airtel|jio|fbl|idfcbank|indus|freecharge|ikwik|cnrb"
)
_UPI_AFTER_LABEL = re.compile(r"[^\n@]{3,20}?(?<![\w.-])([\w.-]{2,40}@[a-z]{2,20})\b(?!\.\w)")
_TICKET_PREFIXES = ("RITM", "TASK", "STRY", "DFCT")  # ServiceNow's numbers have an IFSC's form
_BANK_CODE = re.compile(r"[A-Z]{6}[A-Z0-9]{2}(?:[A-Z0-9]{3})?\Z")


def _account(fewest_digits: int, source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _ACCOUNT.match(source.ascii, at, at + 48)
    if not found or _NOT_AN_ACCOUNT.match(found[0]) or is_amount(source.text, found.end()):
        return None
    text = source.lower
    if text[at - 1 : at] in ("$", ".") or source.text[at - 1 : at] in ("£", "€", "¥", "₹"):
        return None
    if _SERVICE_ACCOUNT.search(text, max(0, at - 32), at):
        return None
    is_certain = beside and fewest_digits < _DIGITS_IF_UNSURE
    if not is_certain and (
        _SUM_OR_TIMESTAMP.match(found[0]) or follows_other_label(text, at, "account")
    ):
        return None
    if not beside and names_other_number(source.text[max(0, at - 24) : at].strip().split(" ")[-1]):
        return None
    if not beside and not (found[0][0].isdigit() and stands_alone(text, at, at)):
        return None
    fits = (fewest_digits if beside else _DIGITS_IF_UNSURE) <= len(digits_of(found[0])) <= 26
    return WeakFinding(at, found.end(), "bank_account") if fits else None


def _branch(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    return _account(3, source, at, beside) if beside else None


def _sort_code(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _SORT_CODE.match(source.lower, at) if beside else None
    return WeakFinding(*found.span(), "bank_account") if found else None


def _read_amid_banking(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """In a letter about money, a long number that is nothing else is an account's."""
    text = source.lower
    at = next(at for at in range(start, end) if text[at].isdigit())
    if not _follows_no_other_noun(text, at) or _COUNT_OR_DATE.match(text, at):
        return
    if not _is_amid_banking(text, at) or answers_about_a_thing(text, at):
        return
    is_sort_code = _NO_DATE_BUT_SORT_CODE.fullmatch(text, at, end)
    if found := _account(6, source, at, beside=bool(is_sort_code)):
        yield found


def _is_amid_banking(text: str, at: int) -> bool:
    around = _WORD.findall(text, max(0, at - _BANKING_REACH), at + _BANKING_REACH)
    return len(_BANKING.intersection(around)) > 1


def _follows_no_other_noun(text: str, at: int) -> bool:
    clause = re.split(r"[\n;]|\. |\d", text[max(0, at - 32) : at])[-1]
    return not _OTHER_NOUN.search(clause) and not names_other_number(clause)


def _read_sort_code(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _SORT_CODE_AND_NUMBER.match(source.ascii, start)
    if not found or not stands_alone(source.lower, start, found.end()):
        return
    if "-" in found[1] or _is_amid_banking(source.lower, start):
        yield WeakFinding(*found.span(1), "bank_account")
        yield WeakFinding(*found.span(2), "bank_account")


def _read_sort_code_after(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """As in "83447209 (20-20-46)", where a log would have a date."""
    if _BANKING.intersection(_WORD.findall(source.lower, max(0, start - 60), start)):
        yield WeakFinding(end - len("20-20-46"), end, "bank_account")


def _read_telling(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A form that only accounts have."""
    is_email = re.match(r"\.\w", source.lower[end : end + 2])
    is_ticket = source.ascii.startswith(_TICKET_PREFIXES, start)
    if not is_email and not is_ticket and stands_alone(source.lower, start, end):
        yield WeakFinding(start, end, "bank_account")


def _read_bank_code(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    code = _BANK_CODE.search(source.ascii, start, end)
    if code and code[0] not in ("TRANSFER", "PAYMENTS", "REQUIRED"):
        yield WeakFinding(*code.span(), "bank_account")


def _read_upi(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """After its label, the UPI id of any provider."""
    if found := _UPI_AFTER_LABEL.match(source.lower, start):
        yield WeakFinding(*found.span(1), "bank_account")


LABELS = (
    Label(words("labels.bank_account"), partial(_account, 6), reads_database_keys=False),
    Label(words("labels.bank_hint"), partial(_account, _DIGITS_IF_UNSURE)),
    Label(words("labels.bank_branch"), _branch),
    Label(["sort"], _sort_code),
)
RULES = (
    Rule(r"[a-z][,.:]? [#(]?(?:\d(?:[ -]?\d){7,}|\d\d-\d\d-\d\d)\b", _read_amid_banking, DIGIT),
    Rule(
        r"\b\d\d[ -]?\d\d[ -]?\d\d[ ,/]{1,3}(?:no\.? |and )?\d{8}\b", _read_sort_code, LONG_NUMBER
    ),
    Rule(r"\b\d{8}[ ,/(]{1,3}\d\d-\d\d-\d\d\b", _read_sort_code_after, LONG_NUMBER),
    Rule(rf"\b[\w.-]+@(?:{_UPI_PROVIDERS})\b", _read_telling, AT_SIGN),
    Rule(r"\b(?i:upi|vpa)(?:\b|_)", _read_upi, AT_SIGN),
    Rule(
        r"\b[A-Z]{4}00\d{5}\b"  # India's IFSC
        r"|\b\d\d-\d{4}-\d{7}-\d{2,3}\b"  # New Zealand
        r"|\b(?:40[78]|423|301)\d\d ?810 ?\d ?\d{4} ?\d{7}\b",  # Russia
        _read_telling,
        LONG_NUMBER,
    ),
    Rule(
        r"\b(?:SWIFT|Swift|BIC|swift_?code|bic)(?:/(?:BIC|SWIFT))?(?: [Cc]ode)?(?: is| as|,)?"
        r"[\"':=.*|\t ]+[A-Z]{6}[A-Z0-9]{2}(?:[A-Z0-9]{3})?\b",
        _read_bank_code,
    ),
)

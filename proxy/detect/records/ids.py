"""Ids under labels that no list has: "Folio 7710298/37", "his OLN is RT298374".

Every firm has its own word for the number that it files a person under. So in a text about
somebody's account, policy or papers, a long id is taken for theirs, unless the words before it say
that it numbers a thing.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import takewhile

from proxy.detect.context import (
    is_amount,
    is_in_dump,
    is_near,
    speaks_of_a_thing,
    stands_alone,
    word_pattern,
)
from proxy.detect.dialogue import answers_about_a_thing
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, ascii_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.phones.groups import INTEGER_LIMITS, OTHER_SHAPE, THOUSANDS
from proxy.detect.phrases import fold
from proxy.detect.records.coverage import Coverage
from proxy.detect.records.stretches import RECORD_WORDS, Stretch
from proxy.detect.usernames.judge import is_in_code

# Logs and code are full of the other types, and of numbers that are nobody's.
_SHOW_A_PERSON = frozenset(
    ["person", "phone", "address", "dob", "ssn", "national_id", "card", "iban", "bank_account"]
)
_REACH = 300
_LOOK_BACK = 2000
_LONGEST_ID = 40

_FIVE_DIGITS = re.compile(r"\d(?:[ /-]?[A-Z]{0,3}\d){4}")
_BEGINNING = re.compile(r"(?:(?:[A-Z0-9]{1,6}[/-]){0,3}[A-Z0-9]{0,12}|\b[a-z]{1,2})\Z")
_ID = re.compile(
    r"[a-z]{0,2}[A-Z0-9]++(?:[/-][A-Z0-9]++| \d{2,}+[A-Z]{0,2}+(?![a-z%]|[.,:/]\d)){0,6}+"
    r"(?![\w(@%=]|[.,:]\d|[/.-]\w)"
)
_WORD_BEFORE = re.compile(r"(?:[a-z]['.]?[a-z]|\x7f|[a-z]\))[.:,]{0,2} {0,2}[#(-]? ?(?:[a-z] )?\Z")
# A form's label, with a tab, dots, a table's bar or a line break between it and its value.
_FORM_LABEL = re.compile(
    r"^[|*\- ]{0,4}[a-z][a-z ./#'-]{1,30}(?:[*:.|\t ]{1,24}|:?[\f\r]*\n)\Z", re.MULTILINE
)
# In brackets, in a cell or on a line of its own.
_SET_APART = re.compile(r"(?:[\t\n|(]|[ |/>] |\(#)\Z")
_DIALLED = re.compile(r"(?=(?: ?\d){9,11}$)0[1-9]\d{0,3}(?: \d{3,4}){2}")
_ENDS_LINE = re.compile(r"[ |*]{0,24}(?:[\f\r\n]|\Z)")
_SAYS_NUMBER = re.compile(r"\b(?:no|nr|numbers?|numbered|id)\.?(?: is| was)?[.:# ]+(?:[a-z] )?\Z")
_ACRONYM_BEFORE = re.compile(r"\b[A-Z]{3,5}(?: is|:)? \Z")
_CLAUSE_ENDS = re.compile(r"[\n;。，、]|(?<!no)(?<!nr)(?<!ref)[.?!] |\d")
_NEXT_IN_SERIES = re.compile(r"(?<= )(?:[\w#-]*\d(?:,|,? (?:and|or|to)) )+\Z")
_LABEL_WORDS = 4

_RECORD_WORD = word_pattern(RECORD_WORDS)
_SHOPPING = word_pattern(words("labels.shopping"))  # where bare ids are of orders and products
_THING_PREFIX = any_of(ascii_words("labels.other_schemes") + ascii_words("labels.thing_prefixes"))
_NUMBERS_A_THING = re.compile(
    rf"{_THING_PREFIX}[/-]?\d|1z|[a-z]{{5}}|\d+e-?\d\d?$"
    r"|[a-z]{3,4}-\d{1,6}$|[a-z]+-20[1-3]\d-"  # a ticket, or a document that is numbered by year
)
_RANGE = re.compile(r"[1-9]\d*00 ?- ?\d+00$|(?:(?:19|20)\d\d[ /-]?)+(?:\d\d)?$")
_RECENT_TIMESTAMP = re.compile(r"1[6-8]\d{8}(?:\d{3})?|20[0-3]\d[01]\d[0-3]\d")
_COUNTS_SOMETHING = re.compile(
    r" (?!thanks|this|was|has|does|ends|belongs|plus|shows|says|remains|expires)[a-z]{2,}s\b"
)


def ids_near_people(
    source: NormalizedText, findings: Sequence[Finding], records: Sequence[Stretch]
) -> Iterator[Finding]:
    """The ids in `records`, or near a person or their details, that none of `findings` covers."""
    text = source.ascii
    at = 0
    coverage: Coverage | None = None
    anchors = sorted(each for each in findings if each.type in _SHOW_A_PERSON)
    details = [each.start for each in anchors if each.type != "person"]
    record_edges = [edge for record in records for edge in record]
    for first, last in sorted([*records, *((a.start - _REACH, a.end + _REACH) for a in anchors)]):
        at = max(at, first)
        while digits := _FIVE_DIGITS.search(text, at, last):
            coverage = coverage or Coverage(len(text), findings)
            is_taken = coverage.touches(digits.start(), digits.start() + 1)
            found = None if is_taken else _id_around(text, digits.start())
            at = max(digits.end(), found.end() if found else 0)
            if not found or coverage.touches(*found.span()):
                continue
            is_in_record = bisect(record_edges, at) % 2 == 1
            has_details = bisect(details, at - _REACH) < bisect(details, at + _REACH)
            is_placed = _is_in_words(source.lower, found) or (
                is_in_record and _SET_APART.search(text, max(0, found.start() - 3), found.start())
            )
            if is_placed and _is_personal(source, found, has_details or is_in_record):
                type_name = "phone" if _DIALLED.fullmatch(found[0]) else "username"
                yield WeakFinding(*found.span(), type_name)
        at = max(at, last - _LONGEST_ID)


def _id_around(text: str, at: int) -> re.Match[str] | None:
    beginning = _BEGINNING.search(text, max(0, at - 26), at)
    assert beginning  # it may be empty
    found = _ID.match(text, beginning.start(), at + 2 * _LONGEST_ID)
    return found if found and len(found[0]) <= _LONGEST_ID else None


def numbers_a_thing(value: str) -> bool:
    """Whether this id, in lower case, has the form of a ticket's, a parcel's or a standard's."""
    return _NUMBERS_A_THING.match(value) is not None


def _says_number(text: str, start: int) -> bool:
    return _SAYS_NUMBER.search(text, max(0, start - 16), start) is not None


def _is_in_words(text: str, found: re.Match[str]) -> bool:
    """Whether words lead up to it, as in a sentence or a form."""
    start, end = found.span()
    return _says_number(text, start) or (
        not found[0][0].islower() and _follows_words(text, start, end)
    )


def _heading_above(text: str, at: int) -> str:
    """That of the column, if this is a table's cell. Headings are the nearest row with no digit."""
    *above, before = text[max(0, at - _LOOK_BACK) : at].split("\n")
    row = before + text[at : at + _LOOK_BACK].partition("\n")[0]
    separator = next((mark for mark in "|\t;," if mark in row), None)
    for line in takewhile(str.strip, reversed(above)) if separator else ():
        if re.search("[a-z]", line) and not re.search(r"\d", line):
            cells = line.split(separator)
            fits = len(cells) == len(row.split(separator))
            return cells[len(before.split(separator)) - 1] if fits else ""
    return ""


def _is_personal(source: NormalizedText, found: re.Match[str], has_details: bool) -> bool:
    """`has_details` says that more than a name is near, such as a phone number."""
    text = source.lower
    start, end = found.span()
    lead = max(0, start - 16)
    says_number = _says_number(text, start)
    if is_figure(source, start, end) or (not says_number and _is_round(found[0])):
        return False
    if not (stands_alone(text, start, end) or text[start - 1] == "#"):
        return False
    has_details = has_details and not is_near(_SHOPPING, source, start, _REACH)
    fewest_if_unsaid = (6 if re.search("[A-Z]", found[0]) else 7) - has_details
    fewest_digits = 5 if says_number else fewest_if_unsaid
    if sum(map(str.isdigit, found[0])) < fewest_digits or numbers_a_thing(text[start:end]):
        return False
    is_in_record = says_number or has_details or _ACRONYM_BEFORE.search(source.ascii, lead, start)
    if not is_in_record and not is_near(_RECORD_WORD, source, start, _REACH):
        return False
    # An order's number is often repeated without its label.
    first_mention = source.ascii.find(found[0], max(0, start - _LOOK_BACK), end)
    if speaks_of_a_thing(_heading_above(text, start)):
        return False
    if follows_thing(source, start) or follows_thing(source, first_mention):
        return False
    return not is_in_dump(text, start, end) and not is_in_code(source.ascii, start)


def _follows_words(text: str, start: int, end: int) -> bool:
    if _WORD_BEFORE.search(text, max(0, start - 16), start):
        return True
    label = _FORM_LABEL.search(text, max(0, start - 60), start)
    # A row with more cells may begin with a person, and go on with the number of their order.
    return bool(label and (_ENDS_LINE.match(text, end) or _RECORD_WORD.search(label[0])))


def follows_thing(source: NormalizedText, at: int) -> bool:
    """Whether the words before this place announce an amount, or an order's number or such."""
    if answers_about_a_thing(source.lower, at):
        return True
    before = fold(source.text[max(0, at - 48) : at]).removesuffix("\n")
    if link := _NEXT_IN_SERIES.search(before):  # "orders 88213447 and 88213448"
        before = before[: link.start()]
    clause = _CLAUSE_ENDS.split(before)[-1]
    return speaks_of_a_thing(" ".join(clause.split()[-_LABEL_WORDS:]))


def is_figure(source: NormalizedText, start: int, end: int) -> bool:
    """Whether the number is an amount, a count, a date or a time."""
    value = source.lower[start:end]
    if OTHER_SHAPE.match(value) or _RANGE.match(value) or is_amount(source.text, end):
        return True
    if re.search(
        r"(?:[$£€¥₹₦]|\b(?:USD|EUR|GBP|INR|Rs\.?)) ?\Z", source.text[max(0, start - 5) : start]
    ):
        return True
    if not value.replace(" ", "").isdigit():
        return False
    is_constant = _RECENT_TIMESTAMP.fullmatch(value) or value.startswith(INTEGER_LIMITS)
    return bool(is_constant or _COUNTS_SOMETHING.match(source.lower, end))


def _is_round(value: str) -> bool:
    return THOUSANDS.fullmatch(value) is not None or re.fullmatch(r"\d{1,6}00", value) is not None

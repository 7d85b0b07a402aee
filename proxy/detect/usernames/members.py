"""The numbers under which an employer, insurer, school or shop knows a person.

Tools look people up by them, so they are of the type `username` and not guarded like a passport's.
"""

import re
from collections.abc import Iterator

from proxy.detect.context import names_other_number, word_pattern
from proxy.detect.finding import Finding
from proxy.detect.identity import id_after_label
from proxy.detect.labels import Label
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, Rule
from proxy.detect.usernames.judge import username

# `member_id`, `memberId` or `"member":`, as code and data write it.
_KEY_BEFORE = re.compile(r"""(?:_[A-Za-z]+|[a-z][A-Z][A-Za-z]+|[a-z] ?["'=-])[\\"'\s:=>]*\Z""")

_OF_A_THING = word_pattern([*words("labels.other_schemes"), *words("labels.of_things")])


def _is_under_key(source: NormalizedText, at: int) -> bool:
    return _KEY_BEFORE.search(source.ascii, max(0, at - 24), at) is not None


def _member_id(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """A plain number under `member_id` is a database's key, which names nobody outside it."""
    found = id_after_label(source, at, beside)
    if not found:
        return None
    has_capital = re.search("[A-Z]", source.ascii[found.start : found.end])
    return (
        username(found.start, found.end) if has_capital or not _is_under_key(source, at) else None
    )


def _customer_id(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = id_after_label(source, at, beside)
    return username(found.start, found.end) if found and not _is_under_key(source, at) else None


def _read_own_number(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """ "My library card number is …" names a scheme that no list can know."""
    scheme = source.lower[start : end - 1]
    if names_other_number(scheme) or _OF_A_THING.search(scheme):
        return
    found = id_after_label(source, end - 1, True)
    if found and found.end - found.start > 5:
        yield username(found.start, found.end)


RULES = (
    Rule(
        r"\b(?i:(?:my|your|his|her) (?:[a-z-]+ ){1,3}(?:number|no\.|id)(?: is:?|:)?) #?[A-Z\d]",
        _read_own_number,
        DIGIT,
    ),
)
LABELS = (
    Label(words("labels.member_id"), _member_id, reads_database_keys=False),
    Label(words("labels.customer_id"), _customer_id, reads_database_keys=False),
)

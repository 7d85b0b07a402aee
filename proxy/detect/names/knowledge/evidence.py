"""Signs that a name is a private person's, however famous its other bearers are."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from typing import Final

from proxy.detect import languages
from proxy.detect.finding import Finding
from proxy.detect.names.words import HONORIFICS, caseless_words

# "Sir Isaac Newton" is still the physicist.
TITLES: Final = HONORIFICS - {"sir", "dame"}
_CUES: Final = frozenset(languages.words("names.personal_before")) | TITLES
_CASELESS_CUES: Final = caseless_words("names.personal_before")
_CUES_AFTER: Final = re.compile(
    rf"[ ,(]{{0,2}}{languages.any_of(languages.words('names.personal_after'))}(?![a-z])",
    re.IGNORECASE,
)
_RELATIONS: Final = {cue.removeprefix("my ") for cue in _CUES if cue.startswith("my ")} - {
    "assistant"
} | {"intern", "tenant", "patient", "employee"}
# "… is my upstairs neighbour", "… in my Year 10 class"
_ACQUAINTED: Final = re.compile(
    rf",? (?:(?:is |was )?(?:my|our) (?:[\w-]+ ){{0,2}}{languages.any_of(_RELATIONS)}"
    rf"|(?:in|on|from) (?:my|our) (?:[\w-]+ ){{0,2}}"
    rf"{languages.any_of(languages.words('names.groups'))})\b"
)
_HEADING: Final = re.compile(r"(?:^|[.\n] ?)((?:[\w'’-]+ ){0,5}[\w'’-]+): \Z")
_HEADING_REACH: Final = 60
_AGE: Final = re.compile(r"(?:, | \()(?:aged? )?\d\d?(?:[,)]| ?(?:years?|y/?o|[MF])\b)")
# "… texted me", "… still owes us"
_DEALS_WITH_WRITER: Final = re.compile(
    r" (?:still |never |just |keeps )?(?!to |for )[a-z]+ (?:me|us)\b"
)
_TOPIC_CUES: Final = languages.words("names.topic_before")
_LAST_WORDS: Final = re.compile(r"(?:([^\W_][\w'’-]*+) )?([^\W_][\w'’-]*+)(\W{1,6}+)\Z")
_REACH: Final = 32
_MAIL_HEADERS: Final = ("from", "to", "cc", "bcc")

_KEY_BEFORE: Final = re.compile(r"""(\w++)["']? ?[:=] ?["']?\Z""")
_VALUE_ENDS: Final = re.compile(r"""["']|[.,;]? *(?:\f?\r)?(?:\f?\n|\Z)""")
# Keys whose value is something to look up or talk about.
_TOPIC_KEYS: Final = frozenset(languages.words("names.topic_keys"))
_IN_CELL: Final = re.compile(
    r"""(?<=[\t>])|(?<=\| )|(?<=\|)|(?<=[ -~][,;])(?=[ -\u052f])|(?<=[(,\[]["'])|(?<=, ')"""
)
_ENDS_CELL: Final = re.compile(r"""\f?\t| ?\||(?<=[ -\u052f])"?[,;][!-~]|</""")
_STARTS_LINE: Final = re.compile(r"(?:^|(?<=\] )|(?<=\d - )|(?<=<v ))", re.MULTILINE)
# A row whose cells are set apart by dashes: "Plot 4 - William Blake - £42".
_AFTER_ROW_LABEL: Final = re.compile(r"\d [-–—] \Z")
_DASH: Final = re.compile(r" [-–—] ")
_SPEAKS: Final = re.compile(r"(?: [(\[][^)\]\n]{1,24}[)\]])?[:>]")

_NOT_PERSONAL_DETAILS: Final = frozenset(["ip", "secret", "date", "place", "facility"])
_NEAR: Final = 200


def cue_before(text: str, start: int) -> str | None:
    """The word that marks the name at `start` as personal, such as "Mr" or "patient"."""
    before = text[max(start - _REACH, 0) : start].lower()
    if not before.isascii() and before.rstrip(" :,、").endswith(_CASELESS_CUES):
        return before
    if not (last := _LAST_WORDS.search(before)):
        return None
    first, word, gap = last.groups()
    if word in _MAIL_HEADERS:
        return word if gap.startswith(":") else None
    is_cue = word in _CUES or word.endswith("name") or f"{first} {word}" in _CUES
    starts_sentence = gap[0] in ".?!" and word not in TITLES
    return word if is_cue and not starts_sentence else None


def is_topic(text: str, start: int) -> bool:
    """The opposite sign: the name follows words such as "a book about" or "named after"."""
    return text[max(start - _REACH, 0) : start].lower().rstrip().endswith(_TOPIC_CUES)


def has_cue_after(text: str, end: int) -> bool:
    cues = _CUES_AFTER, _AGE, _DEALS_WITH_WRITER, _ACQUAINTED
    return any(cue.match(text, end) for cue in cues)


def is_acquainted(text: str, end: int) -> bool:
    """Whether the writer says, after the name that ends here, how they know its bearer."""
    return _ACQUAINTED.match(text, end) is not None


def follows_personal_heading(text: str, start: int) -> bool:
    """As in "New starters on Monday: …", where the cue is not the last word."""
    if not text.endswith(": ", 0, start):
        return False
    heading = _HEADING.search(text[max(start - _HEADING_REACH, 0) : start].lower())
    words = heading[1].split() if heading else []
    return any(word in _CUES or word.removesuffix("s") in _CUES for word in words)


def is_in_record(text: str, start: int, end: int) -> bool:
    """Whether the name is the value of a key, a cell of a table or a speaker in a transcript."""
    if _VALUE_ENDS.match(text, end) and (
        key := _KEY_BEFORE.search(text, max(start - _REACH, 0), start)
    ):
        return key[1].lower() not in _TOPIC_KEYS
    if _STARTS_LINE.match(text, start) and _SPEAKS.match(text, end):
        return True
    if _AFTER_ROW_LABEL.search(text, max(start - _REACH, 0), start) and _DASH.match(text, end):
        return True
    is_quote = text.endswith(("\n>", " >"), 0, start)
    return bool((_IN_CELL.match(text, start) and not is_quote) or _ENDS_CELL.match(text, end))


class PersonalDetails:
    """Where the rules found somebody's contact details, ids or accounts."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        spans = sorted(each[:2] for each in findings if each.type not in _NOT_PERSONAL_DETAILS)
        self._starts = [start for start, _ in spans]
        self._furthest_ends = list(accumulate((end for _, end in spans), max))

    def are_near(self, start: int, end: int) -> bool:
        before = bisect_left(self._starts, end + _NEAR)
        return before > 0 and self._furthest_ends[before - 1] > start - _NEAR

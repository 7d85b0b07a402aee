"""Where a number that is written in groups of digits can end, and what else it could be."""

import re

from proxy.detect.context import follows_other_label, stands_alone
from proxy.detect.finding import Finding

GAP = r"(?: ?[./-] ?| ?\(|\)[ .-]?|\) - |  ?)"
GROUPED_NUMBER = re.compile(
    rf"\(?(?:\+ ?\(?)?\d{{1,17}}+(?:{GAP}\d{{1,12}}+(?![:,]\d\d?\b)){{0,14}}"
)
GROUP = re.compile(r"\d+")
_EXTENSION = re.compile(r",? ?(?:x|ext\.?|extension|durchwahl|dw) ?\d{1,6}\b")
OTHER_SHAPE = re.compile(
    r"(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d(?!\d)"
    r"|[0-3]?\d([-/.])[0-3]?\d\2(?:(?:19|20)\d\d\b|\d\d(?: |$))"
    r"|(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d$|[0-2]?\d\d?(?:\.\d{1,3}){3}(?:/\d+)?$"
    r"|\d\d?\.\d\d?\.\d\d? \(|\d\d[01]\d[0-3]\d [0-2]\d[0-5]\d[0-5]\d\b"
)
# Code points, and the page and year of a citation.
LISTING = re.compile(r"(?:00\d\d[ .]\d{4}|\d{4}[ .]0\d{3})(?:[ .]\d{4})+$|\d+ \((?:19|20)\d\d$")
DECIMAL = re.compile(r"\+?\d+\.\d+$")
TIMESTAMP = re.compile(r"1[4-9]\d{8}(?:\d{3})?$|20[0-3]\d[01]\d[0-3]\d")
IN_PROSE = re.compile(r"(?:[a-z]{2}[,:]? |\x7f ?|[a-z] (?:[(<]|@ )|[a-z]{2} - )\Z")
_IN_TABLE_BEFORE = re.compile(r"\d[ \t]{1,2}\Z")
COUNTED = re.compile(r";| (?:bytes|bits|[kmg]b|[mnu]s|seconds|rows|records|times|people|dollars)\b")
THOUSANDS = re.compile(
    r"[1-9]\d{0,2}(?:[ .]\d{3})*[ .]?000|[1-9]\d?(?:[ .]\d{3})+|\d{3}(?:\.\d{3})+"
)
INTEGER_LIMITS = ("214748364", "429496729", "2654435", "3735928559")


def possible_ends(text: str, at: int) -> list[tuple[int, str]]:
    """Each place where the number at `at` could end, last first, with its digits up to there."""
    number = GROUPED_NUMBER.match(text, at)
    ends: list[tuple[int, str]] = []
    digits = ""
    for group in GROUP.finditer(text, at, number.end() if number else at):
        digits += group[0]
        if len(digits) > 17:
            break
        # Only a space, a slash or a bracket can part a number from whatever comes next.
        if not re.match(r"[-.]\d", text[group.end() : group.end() + 2]):
            ends.append((group.end(), digits))
    return ends[::-1]


def phone_at(text: str, start: int, end: int) -> Finding | None:
    if extension := _EXTENSION.match(text, end):
        end = extension.end()
    if text[end : end + 1].isalnum() or text.startswith(("_", "%"), end):
        return None
    value = text[start:end]
    if value.count("(") > value.count(")"):
        if value[0] == "(":
            start += 1
        elif text.startswith(")", end):
            end += 1
    return Finding(start, end, "phone")


def is_isolated(text: str, start: int, end: int) -> bool:
    return (
        stands_alone(text, start, end)
        and not _IN_TABLE_BEFORE.search(text, max(0, start - 3), start)
        and not follows_other_label(text, start)
    )

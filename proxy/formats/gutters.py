"""Takes off what a tool prints beside a file's lines, so that all readers see the file itself.

A *gutter* is a line number, grep's `path:12:`, the sign of a diff, the `> ` of quoted mail, a log's
prefix or a colour code. Gutters can be stacked, as when `cat -n` shows a diff.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from proxy.formats import line_numbers, strings
from proxy.formats.accounts import PGPASS_LEAD
from proxy.formats.cells import Range
from proxy.formats.excerpt import Excerpt
from proxy.formats.hints import Hints, Search, as_ascii
from proxy.formats.line_numbers import Margins, line_above

_DEEPEST_STRING = 3

_COLOUR = r"\x1b\[[0-9;]*[mK]"
_COLOUR_OR_MARK = re.compile(rf"{_COLOUR}|\A\ufeff")
_QUOTING = r"^(?: ? ? ?>+(?: >+)*(?: |\r?$)|< )"  # curl -v and plain diff use both signs
_LOG_PREFIX = (
    r"^(?:\d\d\d\d-\d\d-\d\dT[\d:]+\.\d+Z "  # kubectl logs --timestamps, and CI
    r"|[a-z][\w.-]*[-_]\d+ +\| "  # docker compose
    r"|\^?[0-9a-f]{7}[0-9a-f]* (?:\S+ +)?\([^()\n]+ \d+\) )"  # git blame
)

_HUNK_START = r"^(?:@@|\*\*\* (?:Add|Update) File: |```diff)"
_ADDED_LINES = r"^\+ *[^\d\s(].*\n\+"  # a piece of a diff, and no list of phone numbers
_HUNK = re.compile(
    r"^(?:(?P<header>@@(?: [-+\d, ]++@@)? ?)|\*\*\* (?:Add|Update) File: |```diff).*+"
    r"(?P<lines>(?:\n(?!--- .*+\n\+\+\+ )(?:\r?\n)?[-+ \\].*+)*+)"
    r"|^(?P<added>\+ *+[^\d\s(].*+(?:\n\+.*+)++)",
    re.MULTILINE,
)
_DIFF_SIGN = re.compile(r"^[-+ ]", re.MULTILINE)

_FILE_NAME = (
    r"(?:[A-Z]:)?[\w./\\@+~-]*\.(?:env[\w.-]*|[ct]sv|txt|log|sql|ya?ml|jsonl?|toml|ini|cfg|conf|xml"
    r"|properties|pem|md|html|tf|tfvars|sh|py|[jt]sx?|go|rb|php|java|cs|rs)"
)
_GREP_HINT = rf"^(?:[A-Z]:)?[\w./\\@+~-]*[A-Za-z][\w.-]*:\d+:|^{_FILE_NAME}:"
_GREP_MATCH = re.compile(
    rf"^(?!{PGPASS_LEAD})"
    r"(?=[^\s:]{0,200}?[A-Za-z])(?!\d{4}-\d\d-\d\dT)(?P<path>(?:[A-Z]:)?[\w./\\@+~-]{1,200}+):\d++:"
    rf"|^(?=\S{{1,200}}?:)(?=[\w./\\@+~:-]{{0,200}}+(?![\w./\\@+~:-])){_FILE_NAME}:",
    re.MULTILINE,
)
_GREP_CONTEXT = re.compile(r"^(?:[A-Z]:)?[\w./\\@+~-]{1,200}-\d++-", re.MULTILINE)
_CONTEXT_NUMBER = re.compile(r"-\d++-")


class Unguttered(NamedTuple):
    """A text without its gutters."""

    excerpt: Excerpt
    is_doubtful: bool  # what was taken off could be, or hold, a value: a path, a blamed author


class _Kind(NamedTuple):
    hint: str
    find: Callable[[str, Search], Margins]  # gets the text, and where in it the hint matches


def _matches_of(pattern: re.Pattern[str]) -> Callable[[str, Search], Margins]:
    def find(text: str, hints: Search) -> Margins:
        return Margins([match.span() for match in pattern.finditer(text, *hints.extent)])

    return find


def _diff_signs(text: str, _: Search) -> Margins:
    ranges: list[Range] = []
    for hunk in _HUNK.finditer(text):
        if hunk["header"] and hunk["lines"]:
            ranges.append(hunk.span("header"))  # git puts an earlier line of the file after it
        lines = hunk.span("added" if hunk["added"] else "lines")
        ranges += (sign.span() for sign in _DIFF_SIGN.finditer(text, *lines))
    return Margins(ranges)


def _grep_prefixes(text: str, _: Search) -> Margins:
    matches = list(_GREP_MATCH.finditer(text))
    paths = {match["path"] for match in matches}
    by_start = {match.start(): match.end() for match in matches}
    # A line of context starts `path-12-`, and paths hold dashes too: only a matched path tells.
    for line in _GREP_CONTEXT.finditer(text):
        for number in _CONTEXT_NUMBER.finditer(text, *line.span()):
            if text[line.start() : number.start()] in paths:
                by_start[line.start()] = number.end()
                break
    return Margins(sorted(by_start.items()), is_doubtful=True)


def _log_prefixes(text: str, _: Search) -> Margins:
    prefixes = list(re.finditer(_LOG_PREFIX, text, re.MULTILINE))
    if prefixes and "|" in prefixes[0][0] and "|" in line_above(text, prefixes[0].start()):
        return Margins([])  # the first column of a table
    return Margins([prefix.span() for prefix in prefixes], is_doubtful=True)


# Where two could come off, the first does.
_KINDS = (
    _Kind(rf"{_COLOUR}|\A\?", _matches_of(_COLOUR_OR_MARK)),
    _Kind(f"{_HUNK_START}|{_ADDED_LINES}", _diff_signs),
    _Kind(_QUOTING, _matches_of(re.compile(_QUOTING, re.MULTILINE))),
    _Kind(line_numbers.HINT, line_numbers.find),
    _Kind(_GREP_HINT, _grep_prefixes),
    _Kind(_LOG_PREFIX, _log_prefixes),
)
# How any of them can begin after an escaped line break.
_IN_A_STRING = (
    r"\\n *(?:[@>+<^\d]|L\d|Line \d|[\w./\\:-]+(?:[-_:]\d|\.\w+:)|[0-9a-f]{7})"
    r"""|\\u001[bB]|" *\d+(?:\\t|\\u2192|\?)"""
)
_HINTS = Hints([*(kind.hint for kind in _KINDS), _IN_A_STRING])


def without_gutters(text: str, *, in_strings: bool = True, depth: int = 0) -> Unguttered | None:
    """None for a text that has no gutter, which is most."""
    present = _HINTS.searches(as_ascii(text))
    if not present:
        return None
    excerpt, is_doubtful = Excerpt(text), False
    skipped = set() if in_strings else {len(_KINDS)}
    taken: set[int] = set()  # once only: under a diff's signs, a dash is the file's own
    while waiting := [index for index in present if index not in taken | skipped]:
        index = waiting[0]
        hints = present.pop(index)
        if index == len(_KINDS):
            found = _in_strings(excerpt.text, depth)
        else:
            found = _KINDS[index].find(excerpt.text, hints)
        if found.ranges:
            taken.add(index)
            excerpt, is_doubtful = excerpt.without(found.ranges), is_doubtful or found.is_doubtful
            present = _HINTS.searches(as_ascii(excerpt.text))
    return Unguttered(excerpt, is_doubtful) if taken else None


def _in_strings(text: str, depth: int) -> Margins:
    ranges: list[Range] = []
    is_doubtful = False
    for inner, found in _guttered_strings(text, depth):
        is_doubtful |= found.is_doubtful
        ranges += (
            (inner.outer_offset(start), inner.outer_offset(end))
            for start, end in found.excerpt.omitted
        )
    return Margins(ranges, is_doubtful)


def _guttered_strings(text: str, depth: int) -> Iterator[tuple[strings.InnerText, Unguttered]]:
    for inner in strings.escaped_strings(text) if depth < _DEEPEST_STRING else ():
        if found := without_gutters(inner.text, depth=depth + 1):
            yield inner, found

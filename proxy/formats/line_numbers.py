"""Tells line numbers from numbers that are data, such as a table's first column or a time."""

import re
from typing import NamedTuple

from proxy.formats.cells import Range, line_end, line_start
from proxy.formats.hints import Search
from proxy.pacing import pause_point

HINT = r"^ *(?:L|Line )?\d+(?:[\t:]| *[|?])"

_NOT_A_TIME_OR_ADDRESS = r"(?!\d\d?:\d\d[: ]|\d{4}:[0-9a-f]{0,4}:)"
_NUMBER = rf"{_NOT_A_TIME_OR_ADDRESS} *+(?:L|Line )?(?P<number>\d{{1,7}}+)"
# What follows the number. In grep's output, a dash marks a line of context.
_SIGNS = {"\t": r"\t", "→": "→", ":": "[:-]", "|": r" {0,3}+\|", "│": " {0,3}+│"}
_FIRST_LINE = re.compile(rf"^{_NUMBER}(?:(?P<sign>[\t→:-])| {{0,3}}+(?P<bar>[|│]))", re.MULTILINE)
# An empty line may have lost its sign with its trailing white space.
_GUTTERS = {
    sign: re.compile(rf"^{_NUMBER}(?:{pattern}|(?=\r?$))", re.MULTILINE)
    for sign, pattern in _SIGNS.items()
}
_RUNS = {
    sign: re.compile(rf"(?:(?:--\r?\n)?{gutter.pattern}.*+\n?)++", re.MULTILINE)
    for sign, gutter in _GUTTERS.items()
}
_RULER_OR_BLANK = re.compile(r"[\s|:+=│─━┼┬╪═-]*+")
_DELIMITERS = "\t|│"
_ANNOUNCES_ROWS = re.compile(r"\bfrom stdin\b|\bselect [\w., ]{1,500} from \w", re.IGNORECASE)
_FURTHEST_HEADER = 4  # lines above the first row


class Margins(NamedTuple):
    """The gutters of one kind in a text, in order."""

    ranges: list[Range]
    is_doubtful: bool = False


def find(text: str, hints: Search) -> Margins:
    ranges: list[Range] = []
    is_doubtful = False
    tables = _NumberedTables(text)
    at = 0
    while first := _first_line(text, at, hints):
        pause_point()
        sign = first["bar"] or first["sign"].replace("-", ":")
        run = _RUNS[sign].match(text, first.start())
        assert run  # it has its first line
        follows_gutter = bool(ranges) and at == run.start()
        at = run.end()
        if sign in _DELIMITERS and not follows_gutter and tables.has_row_at(run.start(), sign):
            continue
        gutters = list(_GUTTERS[sign].finditer(text, *run.span()))
        steps = int(gutters[-1]["number"]) - int(first["number"])
        counts_up = 0 < steps == len(gutters) - 1
        if sign == ":" or not counts_up:
            gutters = _believable(gutters, sign)
        ranges += _ranges(text, gutters, sign)
        has_dashes = sign == ":" and any(gutter[0].endswith("-") for gutter in gutters)
        is_doubtful |= bool(gutters) and (has_dashes or not (counts_up or sign == "→"))
    return Margins(ranges, is_doubtful)


def _first_line(text: str, at: int, hints: Search) -> re.Match[str] | None:
    """The next numbered line. The hint does not see grep's context, which may come before it."""
    start = hints.next_match(at)
    if start is None:
        return None
    while start > at and _FIRST_LINE.match(text, above := line_start(text, start - 1)):
        start = above
    return _FIRST_LINE.search(text, max(start, at))


class _NumberedTables:
    """Notices tables whose first column holds ids, which look just like line numbers."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._last_row = ("", 0)  # its delimiter, and how many of them

    def has_row_at(self, start: int, delimiter: str) -> bool:
        row = delimiter, self._text.count(delimiter, start, line_end(self._text, start))
        above = line_above(self._text, start)
        is_padded = delimiter == "\t" and self._text.startswith(" ", start)  # as by `cat -n`
        is_under_header = above.count(delimiter) == row[1] if is_padded else delimiter in above
        if is_under_header or row == self._last_row or _ANNOUNCES_ROWS.search(above):
            self._last_row = row
            return True
        return False


def _believable(gutters: list[re.Match[str]], sign: str) -> list[re.Match[str]]:
    """`12-` or a bare `12` is next to line 11 or 13, unlike the start of `123-45-6789`."""
    if not any(gutter[0].endswith(sign) for gutter in gutters):
        return []
    numbers = {int(gutter["number"]) for gutter in gutters}
    neighbours = {number + step for number in numbers for step in (-1, 1)}
    return [g for g in gutters if g[0].endswith(sign) or int(g["number"]) in neighbours]


def _ranges(text: str, gutters: list[re.Match[str]], sign: str) -> list[Range]:
    """A space after the sign belongs to the gutter if every line has it."""
    ranges = list(map(re.Match.span, gutters))
    if sign in ":|│" and all(text[end : end + 1] in " \r\n" for _, end in ranges):
        return [(start, end + text.startswith(" ", end)) for start, end in ranges]
    return ranges


def line_above(text: str, start: int) -> str:
    """The line that would be the header, if the one that starts here were a table's first row."""
    for _ in range(_FURTHEST_HEADER):
        if start == 0:
            break
        end, start = start - 1, line_start(text, start - 1)
        if not _RULER_OR_BLANK.fullmatch(text, start, end):
            return text[start:end]
    return ""

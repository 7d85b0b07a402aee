"""Tells line numbers from numbers that are data, such as a table's first column or a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.formats.cells import Range, line_end, line_start
from proxy.pacing import paced

HINT = r"^ *(?:L|Line )?\d+(?:[\t:]| *[|?])"

_NUMBER = re.compile(
    r"^(?!\d\d?:\d\d[: ]|\d{4}:[0-9a-f]{0,4}:)"  # a time, an IPv6 address
    r" *+(?:L|Line )?(\d{1,7}+)(?:([\t→:-])| {0,3}+([|│])|(?=\r?$))",
    re.MULTILINE,
)
_BETWEEN_GROUPS = re.compile(r"[^\n]*+\n(?:--\r?\n)?")
_RULER_OR_BLANK = re.compile(r"[\s|:+=│─━┼┬╪═-]*+")
_DELIMITERS = "\t|│"
_ANNOUNCES_ROWS = re.compile(r"\bfrom stdin\b|\bselect [\w., ]{1,500} from \w", re.IGNORECASE)
_FURTHEST_HEADER = 4  # lines above the first row


class Margins(NamedTuple):
    """The gutters of one kind in a text, in order."""

    ranges: list[Range]
    is_doubtful: bool = False


class _Line(NamedTuple):
    start: int
    end: int  # of the gutter
    number: int
    sign: str  # what follows the number; empty on an empty line


def find(text: str) -> Margins:
    ranges: list[Range] = []
    is_doubtful = False
    table = _NumberedTables(text)
    for run in _runs(text):
        signs = {line.sign for line in run} - {""}
        if signs == {"-"}:
            continue
        sign, start = max(signs), run[0].start
        follows_gutter = bool(ranges) and ranges[-1][0] == line_start(text, max(start - 1, 0))
        if sign in _DELIMITERS and not follows_gutter and table.has_row_at(start, sign):
            continue
        ranges += _ranges(text, _with_true_context(run) if "-" in signs else run, sign)
        counts_up = len(run) > 1 and run[-1].number - run[0].number == len(run) - 1
        is_doubtful |= "-" in signs or not (counts_up or sign == "→")
    return Margins(ranges, is_doubtful)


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


def _runs(text: str) -> Iterator[list[_Line]]:
    """Lines that follow each other, with rising numbers in one style."""
    run: list[_Line] = []
    style = ""
    for match in paced(_NUMBER.finditer(text)):
        line = _Line(*match.span(), int(match[1]), match[2] or match[3] or "")
        own_style = ":" if line.sign == "-" else line.sign
        if run:
            last = run[-1]
            rises = line.number > last.number if own_style else line.number == last.number + 1
            is_next = _BETWEEN_GROUPS.fullmatch(text, last.end, line.start)
            if not (rises and is_next and own_style in (style, "")):
                yield run
                run = []
        if run or own_style:
            run.append(line)
            style = own_style or style
    if run:
        yield run


def _with_true_context(run: list[_Line]) -> list[_Line]:
    """grep's `12-` is next to line 11 or 13, unlike the start of `123-45-6789`."""
    numbers = {line.number for line in run}
    return [
        line
        for line in run
        if line.sign != "-" or line.number - 1 in numbers or line.number + 1 in numbers
    ]


def _ranges(text: str, run: list[_Line], sign: str) -> list[Range]:
    """A space after the sign belongs to the gutter if every line has it."""
    is_spaced = sign in ":|│" and all(text[line.end : line.end + 1] in " \r\n" for line in run)
    if is_spaced:
        return [(line.start, line.end + text.startswith(" ", line.end)) for line in run]
    return [line[:2] for line in run]


def line_above(text: str, start: int) -> str:
    """The line that would be the header, if the one that starts here were a table's first row."""
    for _ in range(_FURTHEST_HEADER):
        if start == 0:
            break
        end, start = start - 1, line_start(text, start - 1)
        if not _RULER_OR_BLANK.fullmatch(text, start, end):
            return text[start:end]
    return ""

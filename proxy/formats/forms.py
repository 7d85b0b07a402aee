"""Forms with their labels down the left: `| Date of birth | 3 March 1984 |`, or a pandas row."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from proxy.formats.cells import Cell, Format, Range, Source, line_end, line_start, trimmed
from proxy.formats.literals import is_code, is_type_name
from proxy.formats.tables import RULER, SHORTEST_SURE_HEADING
from proxy.pacing import paced

_BOXED_CELL = re.compile(r"(?:[^|\n\\]++|\\.?)++")
_SPACED_CELL = re.compile(r"\S++(?: \S++)*+")
_DECORATION = " \t*`:"
_LABEL = re.compile(r"[^\W\d][^=;{}]{0,80}")
# Such a table says what the fields are, and holds none of their values.
_DESCRIBES_FIELDS = re.compile(
    r"\w[*`]*+(?: ?\||  |\t)[ |*]{0,200}+(?:(?:data.?)?type|description|meaning|required)\b",
    re.IGNORECASE,
)
_SAMPLE = 8  # lines that decide whether a table is a form


class _Row(NamedTuple):
    line: str
    cells: list[Range]
    end: int

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


def _cells_in(text: str, start: int, end: int) -> list[Range]:
    if text.find("|", start, end) < 0:
        return [cell.span() for cell in _SPACED_CELL.finditer(text, start, end)]
    inside = trimmed(text, start, end)
    return [trimmed(text, *cell.span()) for cell in _BOXED_CELL.finditer(text, *inside)]


def _label(source: Source, cell: Range) -> str | None:
    name = source.text[slice(*cell)].strip(_DECORATION)
    return name if _LABEL.fullmatch(name) and source.is_heading(name) else None


def is_form(source: Source, start: int) -> bool:
    """Whether the labels of the table that starts here run down its left and not along its top."""
    top, *rows = islice(_rows(source.text, start), _SAMPLE)
    if len(top.cells) < 2 or _label(source, top.cells[1]):
        return False
    labels = (_label(source, row.cells[0]) for row in rows if len(row.cells) == len(top.cells))
    return any(
        name and (len(name) >= SHORTEST_SURE_HEADING or not name.istitle()) for name in labels
    )


def _rows(text: str, at: int) -> Iterator[_Row]:
    """The first line, and those after it that have several cells."""
    is_first = True
    while is_first or at < len(text):
        end = line_end(text, at)
        row = _Row(text[at:end], _cells_in(text, at, end), end)
        if is_first or (len(row.cells) > 1 and not RULER.fullmatch(row.line)):
            yield row
        elif not RULER.fullmatch(row.line):
            return
        at, is_first = end + 1, False


def _read(source: Source) -> Iterator[Cell]:
    at = 0
    while (hint := source.next_hint(at)) is not None:
        start = line_start(source.text, hint)
        rows = list(paced(_rows(source.text, start)))
        at = rows[-1].end + 1
        top = rows[0]
        has_headings = any(_label(source, cell) for cell in top.cells)
        if _DESCRIBES_FIELDS.search(top.line) or (has_headings and not is_form(source, start)):
            continue
        for row in paced(rows):
            yield from _fields(source, row.cells, row.line)


def _fields(source: Source, row: list[Range], line: str) -> Iterator[Cell]:
    text = source.text
    is_boxed = "|" in line
    if is_boxed:  # two fields may share a line
        fields = (
            [(row[i], [row[i + 1]]) for i in range(0, len(row), 2)] if len(row) in (2, 4) else []
        )
    else:
        fields = [(row[0], row[1:])] if len(row) > 1 else []
    # An indented line may be a program's, so there the detectors' word counts.
    may_be_code = line.startswith((" ", "\t")) and not is_boxed
    for label_cell, values in fields:
        label = _label(source, label_cell)
        if not label:
            continue
        first = text[slice(*values[0])]
        if is_type_name(first.partition(" ")[0].partition("(")[0].lower()) or is_code(first):
            continue
        for start, end in values:
            if start < end:
                yield Cell(start, end, (label,), beside_key=may_be_code)


_FIELD_HINT = r"[ \t|*`]*[A-Za-z?](?:[\w?.#/()'*`:-]| [\w?(#/])*(?: *[|\t]|  ) *[^\s=#-]"
FORMAT = Format(_read, rf"^{_FIELD_HINT}.*\n(?:[ |:+=-]+\r?\n)?{_FIELD_HINT}")

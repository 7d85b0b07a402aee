"""The CSV and Markdown tables in a text that have a column of interest."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_DELIMITERS = "|\t;,"
_LINE_WITH_DELIMITER = re.compile(r"^[^\n|\t;,]{0,200}+[|\t;,].*", re.MULTILINE)
_CELL = {
    "|": re.compile(r"(?P<quoted>(?!))|(?:[^|\r\n\\]++|\\.?)*+"),
    **{
        d: re.compile(rf'[ \ufeff]*+"(?P<quoted>(?:[^"]++|"")*+)" *+(?![^{d}\r\n])|[^{d}\r\n]*+')
        for d in "\t;,"
    },
}
_LINE_END = re.compile(r"(?:[ \t]*+(?:\r\n?|\n))++")
_COLUMN_NAME = re.compile(r"[^{}\[\]=\"]{0,64}")
_RULER = re.compile(r"[\s|:+-]*-[\s|:+-]*")
_DECORATION = " \t\ufeff*`"


class Cell(NamedTuple):
    start: int
    end: int
    value_start: int  # without quotes and padding
    value_end: int


class Table(NamedTuple):
    columns: list[str]
    header: list[Cell]
    rows: list[list[Cell]]
    rulers: list[list[Cell]]  # Markdown's lines of dashes


def tables(text: str, of_interest: Callable[[str], object]) -> Iterator[Table]:
    at = 0
    while line := _LINE_WITH_DELIMITER.search(text, at):
        at = line.end()
        for delimiter in _DELIMITERS:
            if delimiter in line[0] and (table := _table(text, line, delimiter, of_interest)):
                yield table
                at = max(at, table.rows[-1][-1].end)
                break


def _table(
    text: str, line: re.Match[str], delimiter: str, of_interest: Callable[[str], object]
) -> Table | None:
    header = _row(text, line.start(), line.end(), delimiter)
    columns = [text[cell.value_start : cell.value_end].strip(_DECORATION) for cell in header]
    is_sentence = len(columns[-1].split()) > 1 and columns[-1].endswith((".", "?", "!"))
    if (is_sentence and ", " in line[0]) or not all(map(_COLUMN_NAME.fullmatch, columns)):
        return None
    # A sentence may lead into the header on the same line.
    columns[0] = columns[0].rpartition(": ")[2]
    named = [name for name in columns if name]
    if (len(named) < 2 and delimiter != "|") or not any(map(of_interest, named)):
        return None
    table = Table(columns, header, [], [])
    at = header[-1].end
    while gap := _LINE_END.match(text, at):
        row = _row(text, gap.end(), len(text), delimiter)
        at = row[-1].end
        written = text[gap.end() : at]
        fits = len(row) == len(header)
        if gap[0].count("\n") > 1 or not table.rows:
            # After an empty line, or with no row yet, a sentence with a comma is not a row.
            prose = delimiter + " " in written and delimiter + " " not in line[0]
            fits = fits or (not prose and len(row) > 1)
            if not fits or (prose and written.endswith((".", "?", "!", ":"))):
                break
        if len(row) < 2:
            break
        (table.rulers if _RULER.fullmatch(written) else table.rows).append(row)
    return table if table.rows else None


def _row(text: str, at: int, end: int, delimiter: str) -> list[Cell]:
    cells = []
    while match := _CELL[delimiter].match(text, at, end):
        if match["quoted"] is not None:
            cells.append(Cell(*match.span(), *match.span("quoted")))
        else:
            start = match.end() - len(match[0].lstrip())
            cells.append(Cell(*match.span(), start, start + len(match[0].strip())))
        if not text.startswith(delimiter, match.end(), end):
            break
        at = match.end() + 1
    return cells

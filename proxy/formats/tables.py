"""The CSV, Markdown and SQL-client tables in a text that have a column of interest."""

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
_LINE_NUMBER = re.compile(r" *\d+[\t→:]")  # as an agent's tool for reading files adds them
_CODE = re.compile(r"[{}=]|^\s*\[|\([^)]*$|^[^(]*\)")
_RULER = re.compile(r"[\s>|:+]*+-[\s|:+-]*+")
_ONE_COLUMN = re.compile(r"\ufeff?([^\r\n]{1,64}+)(?:[\r\n]++[^\r\n|\t;,:?!{]{1,80}+){2,}+\s*+")
# Heads one record that is written downwards, in Markdown or in psql's expanded display.
_RECORD_HEAD = re.compile(
    r"[ \t>]*+\|?[ *]*+(?:field|key|property|attribute|item)?[ *]*+\|[ *]*+(?:value|details?)?"
    r"[ *]*+\|?[ \t]*+\r?\n[ \t>|:]*+-[ |:-]*+(?=\r?\n)|-\[ RECORD \d++ \][-+]*+",
    re.IGNORECASE,
)
_RECORD_LINE = re.compile(
    r"\r?\n(?:[ \t>]*+\|(?=[^|\r\n]*+\|))?(?P<key>[^|\r\n]++)\|"
    r"(?P<cell>(?:[^|\r\n\\]++|\\.?|\|(?![ \t]*+\r?$))*+)\|?"
    r"[ \t]*+",
    re.MULTILINE,
)
_DECORATION = " \t\ufeff*`"
_PATIENCE = 4  # lines in a row that do not fit, before a table counts as ended

Interest = Callable[[str], object]


class Cell(NamedTuple):
    start: int
    end: int
    value_start: int  # without quotes and padding
    value_end: int


Row = list[Cell]


class Table(NamedTuple):
    columns: list[str]
    header: Row
    rows: list[Row]
    rulers: list[Row]  # lines of dashes


def tables(text: str, of_interest: Interest) -> Iterator[Table]:
    if (column := _ONE_COLUMN.fullmatch(text)) and of_interest(column[1]):
        header, *rows = ([Cell(*m.span(), *m.span())] for m in re.finditer(r"\S[^\r\n]*", text))
        yield Table([column[1]], header, rows, [])
        return
    at = 0
    while line := _LINE_WITH_DELIMITER.search(text, at):
        at = line.end()
        if "|" in line[0] and (start := _record_start(text, line.start(), of_interest)):
            name = ""
            while field := _RECORD_LINE.match(text, start):
                start = field.end()
                at = max(at, start)
                name = field["key"].strip(_DECORATION + ":") or name  # a value may run on
                if name and of_interest(name):
                    yield Table([name], [_cell(field, "key")], [[_cell(field, "cell")]], [])
            continue
        for delimiter in _DELIMITERS:
            if delimiter in line[0] and (table := _Reader(text, delimiter, of_interest).read(line)):
                yield table
                at = max(at, table.rows[-1][-1].end)
                break


def _record_start(text: str, line: int, of_interest: Interest) -> int | None:
    """Where a record's fields begin, if this line or the one before it heads one."""
    previous = text.rfind("\n", 0, max(line - 1, 0)) + 1
    for at in (line, previous):
        if (head := _RECORD_HEAD.match(text, at)) and head.end() >= line - 2:
            by_column = any(map(of_interest, re.findall("[A-Za-z]+", head[0])))
            return None if by_column and not head[0].startswith("-[") else head.end()
    return None


def _cell(match: re.Match[str], group: str | int) -> Cell:
    start = match.end(group) - len(match[group].lstrip())
    return Cell(*match.span(group), start, start + len(match[group].strip()))


class _Reader:
    def __init__(self, text: str, delimiter: str, of_interest: Interest) -> None:
        self._text = text
        self._delimiter = delimiter
        self._of_interest = of_interest
        self._numbered = False

    def read(self, line: re.Match[str]) -> Table | None:
        self._numbered = _LINE_NUMBER.match(line[0]) is not None
        header = self._row(line.start(), line.end())
        columns = self._columns(header)
        if columns is None or self._is_prose(header):
            return None
        table = Table(columns, header, [], [])
        self._read_rows(table)
        return table if table.rows else None

    def _is_prose(self, header: Row) -> bool:
        """A sentence with commas, unless what follows it reads like data."""
        gap = _LINE_END.match(self._text, header[-1].end)
        if not gap or not self._is_sentence(header, words=1):
            return False
        row = self._row(gap.end(), len(self._text))
        return len(row) != len(header) or self._is_sentence(row, words=1)

    def _columns(self, row: Row) -> list[str] | None:
        """The names, if this row can be the header of a table of interest."""
        columns = [self._text[c.value_start : c.value_end].strip(_DECORATION) for c in row]
        columns[0] = columns[0].rpartition(": ")[2]  # a sentence may lead into it
        named = [name for name in columns if name]
        enough = len(named) > 1 or (self._delimiter == "|" and len(columns) > 1)
        if enough and any(map(self._of_interest, named)) and not any(map(_CODE.search, named)):
            return columns
        return None

    def _read_rows(self, table: Table) -> None:
        """An odd row does not end a table, and counts once a fitting one has followed it."""
        width, at = len(table.header), table.header[-1].end
        tight = self._delimiter + " " not in self._written(table.header) or self._delimiter == "|"
        odd: list[Row] = []
        while len(odd) < _PATIENCE and (gap := _LINE_END.match(self._text, at)):
            row = self._row(gap.end(), len(self._text))
            at = row[-1].end
            if _RULER.fullmatch(self._written(row)):
                table.rulers.append(row)
                continue
            if self._written(row).startswith("```") or (
                gap[0].count("\n") > 1 and self._ends(table, row)
            ):
                break
            odd.append(_at_most(width, row))
            fits = len(row) == width or (len(row) > 1 and (tight or bool(table.rows)))
            if fits and not self._is_sentence(row, words=3):
                table.rows.extend(odd)
                odd.clear()

    def _ends(self, table: Table, row: Row) -> bool:
        """Whether what follows an empty line is something else. Exports do hold empty rows."""
        if self._delimiter == "|" and table.rulers:
            return True
        differs = len(row) != len(table.header) or self._is_sentence(row, words=1)
        return differs or (bool(table.rows) and self._columns(row) is not None)

    def _is_sentence(self, row: Row, words: int) -> bool:
        written = self._written(row)
        lead = self._text[row[0].start : row[0].end].split()
        ends_like_one = written.rstrip().endswith((".", "?", "!", ":"))
        return self._delimiter == "," and ", " in written and ends_like_one and len(lead) >= words

    def _written(self, row: Row) -> str:
        return self._text[row[0].start : row[-1].end]

    def _row(self, at: int, end: int) -> Row:
        if self._numbered and (number := _LINE_NUMBER.match(self._text, at)):
            at = number.end()
        cells = []
        while match := _CELL[self._delimiter].match(self._text, at, end):
            if match["quoted"] is not None:
                cells.append(Cell(*match.span(), *match.span("quoted")))
            else:
                cells.append(_cell(match, 0))
            if not self._text.startswith(self._delimiter, match.end(), end):
                break
            at = match.end() + 1
        return cells


def _at_most(width: int, row: Row) -> Row:
    """Cells too many come from an unquoted delimiter, most likely in free text at the end."""
    if len(row) <= width:
        return row
    first, last = row[width - 1], row[-1]
    return [*row[: width - 1], Cell(first.start, last.end, first.value_start, last.value_end)]

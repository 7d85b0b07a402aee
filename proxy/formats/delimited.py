"""Tables with a mark between their cells: CSV, TSV, Markdown and the boxes of SQL clients."""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Format, Source, line_end, line_start
from proxy.formats.downward import read_record
from proxy.formats.forms import is_form
from proxy.formats.tables import (
    RULER,
    SHORTEST_SURE_HEADING,
    Box,
    Row,
    Table,
    cells_of_table,
    holds_pairs,
    is_of_interest,
)
from proxy.pacing import pause_point

_DELIMITERS = "|\t;,"
_CELL = {
    "|": re.compile(r"(?P<quoted>(?!))|(?:[^|\r\n\\]++|\\.?)*+"),
    **{
        mark: re.compile(
            rf'[ \ufeff]*+"(?P<quoted>(?:[^"]++|"")*+)" *+(?![^{mark}\r\n])|[^{mark}\r\n]*+'
        )
        for mark in "\t;,"
    },
}
_LINE_BREAKS = re.compile(r"(?: *+(?:[ \t]*+\r*+\n))++")
_BOXED_LINES = re.compile(r"(?:\n(?:[^\n|]*+\||[ \t]*+\+[-=])[^\n]*+)*+")
_CODE = re.compile(r"[{}=]|^\s*\[(?!\w[\w ]*+\]$)|\([^)]*$|^[^(]*\)")
_LEAD_IN = re.compile(r".*[:?] ")  # a sentence may lead into the first heading
_DATA = re.compile(r"\d{3}|^\d+$|@")
_DECORATION = " \t\ufeff*`'\""
_PATIENCE = 4  # lines in a row that do not fit, before a table counts as ended


def tables(source: Source) -> Iterator[Table]:
    """Those that have a column of interest."""
    text, at = source.text, 0
    while (hint := source.next_hint(at)) is not None:
        pause_point()
        start, at = line_start(text, hint), line_end(text, hint)
        line = text[start:at]
        if ("|" in line or "[ RECORD " in line) and (record := read_record(source, start)):
            yield from record.tables
            at = max(at, record.end)
            continue
        readers = (_Reader(source, mark) for mark in _DELIMITERS if mark in line)
        if table := next(filter(None, (reader.read(start, at) for reader in readers)), None):
            yield table
            at = max(at, table.rows[-1][-1].end)
        elif "|" in line:
            at = _past_other_table(text, line, at)


def _past_other_table(text: str, header: str, at: int) -> int:
    """Skips the rows under a ruler: a row that says `password` there is not a header."""
    ruler_end = line_end(text, at + 1)
    first_row = text[ruler_end : line_end(text, ruler_end + 1)]
    if RULER.fullmatch(text, at, ruler_end) and first_row.count("|") == header.count("|"):
        rows = _BOXED_LINES.match(text, ruler_end)
        return rows.end() if rows else at
    return at


class _Reader:
    """Reads one table with one delimiter."""

    def __init__(self, source: Source, delimiter: str) -> None:
        self._source = source
        self._text = source.text
        self._delimiter = delimiter

    def read(self, start: int, end: int) -> Table | None:
        """The table whose header is this line."""
        header = self._row(start, end)
        columns = self._columns(header)
        if columns is None or self._is_not_the_header(header):
            return None
        if self._delimiter == "|" and not holds_pairs(columns) and is_form(self._source, start):
            return None
        table = Table(columns, header, [], [])
        self._read_rows(table)
        return table if table.rows else None

    def _columns(self, row: Row) -> list[str] | None:
        """The names, if this row can be the header of a table of interest."""
        columns = [box.value(self._text).strip(_DECORATION) for box in row]
        if lead_in := _LEAD_IN.match(columns[0]):
            columns[0] = columns[0][lead_in.end() :].strip(_DECORATION)
        named = [name for name in columns if name]
        # pandas leaves the heading of its index empty.
        is_indexed = len(columns) == 2 and not columns[0] and self._delimiter == ","
        is_wide_enough = len(named) > 1 or is_indexed or self._delimiter == "|"
        if is_wide_enough and is_of_interest(self._source, named):
            return None if any(map(_CODE.search, named)) else columns
        return None

    def _is_not_the_header(self, header: Row) -> bool:
        """Whether the line is a sentence with commas, or a title above the real header."""
        breaks = _LINE_BREAKS.match(self._text, header[-1].end)
        if not breaks:
            return False
        below = self._row(breaks.end(), len(self._text))
        is_data_below = len(below) == len(header) and not self._is_sentence(below, words=1)
        if self._is_sentence(header, words=1) and not is_data_below:
            return True
        return self._is_header(below) and self._headings_in(below) >= self._headings_in(header)

    def _headings_in(self, row: Row) -> int:
        names = (box.value(self._text).strip(_DECORATION) for box in row)
        return sum(bool(name) and self._source.is_heading(name) for name in names)

    def _is_header(self, row: Row) -> bool:
        """Whether a row below a header is rather a header itself."""
        if any(_DATA.search(box.value(self._text)) for box in row):
            return False
        return self._headings_in(row) > 1 and self._columns(row) is not None

    def _read_rows(self, table: Table) -> None:
        """An odd row does not end a table, and counts once a fitting one has followed it."""
        width, at = len(table.header), table.header[-1].end
        is_tight = f"{self._delimiter} " not in self._written(table.header)
        odd: list[Row] = []
        while len(odd) < _PATIENCE and (breaks := _LINE_BREAKS.match(self._text, at)):
            pause_point()
            row = self._row(breaks.end(), len(self._text))
            at = row[-1].end
            if RULER.fullmatch(self._written(row)):
                table.rulers.append(row)
                continue
            if self._ends(table, row, after_blank=breaks[0].count("\n") > 1):
                break
            odd.append(_at_most(width, row))
            may_be_ragged = is_tight or self._delimiter == "|" or bool(table.rows)
            fits = len(row) == width or (len(row) > 1 and may_be_ragged)
            if fits and not self._is_sentence(row, words=3):
                table.rows.extend(odd)
                odd.clear()
        if len(odd) == 1 and at == len(self._text) and self._is_cut_off(table, odd[0]):
            table.rows.extend(odd)

    def _is_cut_off(self, table: Table, row: Row) -> bool:
        """Whether the text ends within the first cell of a row."""
        return bool(table.rows) and row[0].value(self._text).replace("-", "").isdigit()

    def _ends(self, table: Table, row: Row, *, after_blank: bool) -> bool:
        """Whether this row starts something else. Exports do hold empty rows."""
        written = self._written(row)
        if written.startswith(("```", "==> ")):
            return True
        if not after_blank:
            return not _DATA.search(written) and self._is_header(row)
        if self._delimiter == "|" and table.rulers:
            return True
        if len(_at_most_empty(len(table.header), row)) != len(table.header):
            is_short_row = 1 < len(row) < len(table.header) and _DATA.search(written)
            return not is_short_row or f"{self._delimiter} " in written
        return self._is_sentence(row, words=1) or (bool(table.rows) and self._starts_table(row))

    def _starts_table(self, row: Row) -> bool:
        """Whether a row of the same width, after an empty line, is the header of another table."""
        names = [box.value(self._text).strip(_DECORATION) for box in row]
        if any(map(_DATA.search, names)) or self._columns(row) is None:
            return False
        headings = [name for name in names if name and self._source.is_heading(name)]
        return len(headings) != 1 or len(headings[0]) >= SHORTEST_SURE_HEADING

    def _is_sentence(self, row: Row, words: int) -> bool:
        """Whether the row reads as prose, with at least so many words before its first comma."""
        written = self._written(row)
        if self._delimiter != "," or ", " not in written:
            return False
        ends_like_one = written.rstrip().endswith((".", "?", "!", ":"))
        return ends_like_one and len(self._text[row[0].start : row[0].end].split()) >= words

    def _written(self, row: Row) -> str:
        return self._text[row[0].start : row[-1].end]

    def _row(self, at: int, end: int) -> Row:
        text, boxes = self._text, []
        while cell := _CELL[self._delimiter].match(text, at, end):
            if cell["quoted"] is not None:
                boxes.append(Box(*cell.span(), *cell.span("quoted")))
            else:
                boxes.append(Box.around(text, *cell.span()))
            if not text.startswith(self._delimiter, cell.end(), end):
                break
            at = cell.end() + 1
        return boxes


def _at_most_empty(width: int, row: Row) -> Row:
    """The row without trailing separators, which spreadsheets leave."""
    filled = len(row)
    while filled > width and row[filled - 1].value_start == row[filled - 1].value_end:
        filled -= 1
    return row[:filled]


def _at_most(width: int, row: Row) -> Row:
    """Cells too many come from an unquoted delimiter, most likely in free text at the end."""
    if len(row) <= width:
        return row
    first, last = row[width - 1], _at_most_empty(width, row)[-1]
    return [*row[: width - 1], Box(first.start, row[-1].end, first.value_start, last.value_end)]


def _read(source: Source) -> Iterator[Cell]:
    for table in tables(source):
        yield from cells_of_table(source.text, table)


_NAMES = r"[^\n{}=]*"
_TIGHT = r"""(?:[,;]|[\w"?.)]\t+)["'\[]?[A-Za-z_?]"""  # a delimiter as no sentence has it
_PLAIN_NAMES = r"""[\w"?#/,;\t -]*"""  # unlike an indented line of code
FORMAT = Format(
    _read,
    hint=(
        rf"^ ?(?:[^\s{{}}=]{_NAMES})?{_TIGHT}{_NAMES}\n|^\t[A-Za-z?]{_PLAIN_NAMES}\r?\n\d"
        rf"|^[ \t]{_PLAIN_NAMES}{_TIGHT}{_PLAIN_NAMES}\r?\n"
        rf"|^{_NAMES}\|{_NAMES}\n\s*(?:[+=-]|.*\|)|^\+?-\[ RECORD "
        r"""|^[\w"?][\w"?#/:' -]*(?:[,;] +[\w"?#/'(][\w"?#/'() -]*)+\r?\n.*[,;]"""
    ),
    field_hint=r"^[^\n|\t;,]*[|\t;,]",
)

"""Tables whose columns are lined up with spaces, as pandas, kubectl and SQL clients print them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise

from proxy.formats.cells import Cell, Format, Range, Source, line_end, line_start
from proxy.formats.forms import is_form
from proxy.formats.tables import RULER, Box, Row, Table, cells_of_table, holds_pairs, is_of_interest
from proxy.pacing import pause_point

_PHRASE = re.compile(r"\S++(?: \S++)*+")  # two spaces end one
_WORD = re.compile(r"\S++")
_DASHES = re.compile(r"[-=]++")
_INDEX = re.compile(r" *+\d++ ")  # pandas numbers its rows, under no heading
_CODE = re.compile(r"[=;{}]|[:,]\s*+$|\w\(")
_CODE_ROW = re.compile(r"[;{]$|^\s*+#\s")
_SPACED_ROW = re.compile(r"(?!.*[.?:]$).*\d{3}")  # has a number, and is no sentence
_TYPE_ROW = re.compile(r"(?:\s*+<\w++>)++")  # as R prints it
_SAMPLE = 8  # rows that decide whether a single space parts two headings
_MOST_COLUMNS = 500


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    while (hint := source.next_hint(at)) is not None:
        pause_point()
        start, at = line_start(text, hint), line_end(text, hint)
        if table := _table(source, start, at):
            yield from cells_of_table(text, table)
            at = max(at, table.rows[-1][-1].end)


def _lines_after(text: str, at: int) -> Iterator[tuple[int, str]]:
    """Each line with its start, up to an empty one. Under a ruler, rows may be double-spaced."""
    is_ruled = follows_empty_line = False
    while at < len(text):
        start, at = at + 1, line_end(text, at + 1)
        line = text[start:at].rstrip()
        if line.startswith("```") or (follows_empty_line and not _SPACED_ROW.match(line)):
            return
        if not line and not is_ruled:
            return
        follows_empty_line = not line
        is_ruled = is_ruled or RULER.fullmatch(line) is not None
        if line:
            yield start, line


def _table(source: Source, start: int, end: int) -> Table | None:
    text = source.text
    header = text[start:end].rstrip(" \r\\")
    names = [*_PHRASE.findall(header), *_WORD.findall(header)]
    if len(names) > _MOST_COLUMNS or _CODE.search(header) or not is_of_interest(source, names):
        return None
    sample = [line for _, line in islice(_lines_after(text, end), _SAMPLE)]
    headings = _headings(source, header, sample) if sample else []
    ends = [*(first for first, _ in headings[1:]), None]  # a name may be longer than its dashes
    columns = [header[first:last].strip() for (first, _), last in zip(headings, ends, strict=False)]
    if len(headings) < 2 or not is_of_interest(source, columns):
        return None
    if not holds_pairs(columns) and is_form(source, start):
        return None
    table = Table(columns, [], [], [])
    for line_at, line in _lines_after(text, end):
        pause_point()
        if RULER.fullmatch(line) or _TYPE_ROW.fullmatch(line):
            continue
        values = _values(line, headings)
        filled = sum(first < last for first, last in values)
        is_row = "  " in line.strip() or filled == len(headings)
        if is_row and filled > 1 and not _CODE_ROW.search(line):
            table.rows.append(_row(line_at, values))
            continue
        is_name_of_index = line_at == end + 1 and len(line.split()) == 1  # as pandas prints it
        if not is_name_of_index:
            break
    return table if table.rows else None


def _headings(source: Source, header: str, rows: list[str]) -> list[Range]:
    """Where each heading stands in its line."""
    dashes = [run.span() for run in _DASHES.finditer(rows[0])] if RULER.fullmatch(rows[0]) else []
    if len(dashes) > 1 and all(header[start - 1 : start] in " " for start, _ in dashes[1:]):
        return dashes
    words = header.split()
    is_single_spaced = len(words) == len(rows[0].split()) and "  " not in header + rows[0]
    if is_single_spaced and sum(map(source.is_heading, words)) > 1:
        return [word.span() for word in _WORD.finditer(header)]
    rows = [row for row in rows if _is_lined_up(row, header)]
    headings: list[Range] = []
    for word in _WORD.finditer(header):
        is_next_word = bool(headings) and word.start() == headings[-1][1] + 1
        if is_next_word and not _parts_columns(header, headings[-1], word.span(), rows):
            headings[-1] = (headings[-1][0], word.end())
        else:
            headings.append(word.span())
    return headings


def _is_lined_up(line: str, header: str) -> bool:
    return ("  " in line.strip() or len(line) == len(header)) and not RULER.fullmatch(line)


def _parts_columns(header: str, left: Range, right: Range, rows: list[str]) -> bool:
    """Whether the space between two words of a header runs down through the rows."""
    if "_" in header[slice(*left)] and "_" in header[slice(*right)]:
        return True
    gap = left[1]
    if not rows or any(row[gap : gap + 1].strip() for row in rows):
        return False
    are_flush_right = all(row[gap - 1 : gap].strip() and _ends_at(row, right[1]) for row in rows)
    are_flush_left = all(row[gap + 1 : gap + 2].strip() for row in rows) and any(
        row[gap - 1] == " " for row in rows
    )
    return are_flush_right or are_flush_left


def _ends_at(row: str, at: int) -> bool:
    return bool(row[at - 1 : at].strip()) and not row[at : at + 1].strip()


def _values(line: str, headings: list[Range]) -> list[Range]:
    """The place of each column's value in a line. An empty cell has an empty range."""
    index = _INDEX.match(line)
    first = index.end() if index and index.end() <= headings[0][0] else 0
    phrases = [phrase.span() for phrase in _PHRASE.finditer(line, first)]
    if len(phrases) < len(headings) == len(line[first:].split()) and "  " not in line[first:]:
        return [word.span() for word in _WORD.finditer(line, first)]
    if len(phrases) < len(headings):
        phrases = [part for phrase in phrases for part in _split(line, phrase, headings)]
    if len(phrases) == len(headings):
        return phrases  # even where a long value has pushed the others aside
    values = [(len(line), len(line))] * len(headings)
    for start, end in phrases:
        column = _nearest(headings, start, end)
        values[column] = (min(start, values[column][0]), end)
    return values


def _under(headings: list[Range], start: int, end: int) -> range:
    """The columns whose headings overlap this stretch of a line."""
    first = bisect_right(headings, start, key=lambda heading: heading[1])
    return range(first, bisect_left(headings, end, key=lambda heading: heading[0]))


def _split(line: str, phrase: Range, headings: list[Range]) -> Iterator[Range]:
    """A phrase under several headings is several values with a single space between them."""
    start, end = phrase
    for left, right in pairwise(_under(headings, start, end)):
        edges = (headings[left][1], headings[right][0] - 1)  # flush right, flush left
        gap = next((at for at in edges if start < at < end and line[at] == " "), None)
        if gap is not None:
            yield start, gap
            start = gap + 1
    yield start, end


def _nearest(headings: list[Range], start: int, end: int) -> int:
    under = _under(headings, start, end)
    candidates = under or range(max(under.start - 1, 0), min(under.start + 1, len(headings)))
    return max(candidates, key=lambda i: min(end, headings[i][1]) - max(start, headings[i][0]))


def _row(line_at: int, values: list[Range]) -> Row:
    return [Box(*(line_at + at for at in (*value, *value))) for value in values]


FORMAT = Format(
    _read,
    hint=(
        r"^ *(?:[\w?#][\w?#%/().' -]*)?[\w?#%)]  +[A-Za-z?][\w?#%/().' -]*\\?\r?\n *[^\s#]"
        r"|^ *\w+(?: +\w+)+ *\r?\n(?:\d+  | *--+ +--|.*\d\d\d\d)"  # with single spaces
    ),
)

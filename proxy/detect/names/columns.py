"""What a table's columns say of their cells, where the tagger has too little context."""

import re
from typing import Final, NamedTuple

from proxy.detect import languages
from proxy.detect.names.words import NAME_LABEL, VALUE, Span, could_be_name

_DELIMITERS: Final = ",;\t|"
_LONGEST_HEADER: Final = 2000
_ENDS_HEADING: Final = re.compile(rf'"? *[{_DELIMITERS}\r\n]')
_HEADER: Final = re.compile(r"""[\w "#./,;\t|-]+\r?""")
_CELL: Final = re.compile(rf""" *+"?({VALUE})\.?"?\s*""")
_NOT_PEOPLE: Final = frozenset(languages.words("names.other_columns"))


class Column(NamedTuple):
    heading: str
    cells: list[Span]  # those that are spelt like a name


def read_table(text: str, at: int) -> tuple[list[Column], int]:
    """The columns with a telling heading, if a heading ends at `at`, and where reading stopped."""
    if not _ENDS_HEADING.match(text, at):
        return [], at
    start = text.rfind("\n", max(at - _LONGEST_HEADER, 0), at) + 1
    end = text.find("\n", at, at + _LONGEST_HEADER)
    if end < 0 or at - start > _LONGEST_HEADER or not _HEADER.fullmatch(text, start, end):
        return [], max(end, at + _LONGEST_HEADER * (end < 0))
    header = text[start:end].lower()
    delimiter = max(_DELIMITERS, key=header.count)
    headings = [heading.strip(' "\r') for heading in header.split(delimiter)]
    columns = {
        index: Column(heading, [])
        for index, heading in enumerate(headings)
        if heading == "name" or heading in _NOT_PEOPLE or NAME_LABEL.match(heading)
    }
    if not columns or sum(map(bool, headings)) < 2:
        return [], end
    while end < len(text):
        line_end = text.find("\n", end + 1)
        cells = text[end + 1 : line_end if line_end >= 0 else len(text)].split(delimiter)
        if len(cells) != len(headings):
            break
        for index, cell in enumerate(cells):
            if index in columns and (match := _CELL.fullmatch(text, end + 1, end + 1 + len(cell))):
                columns[index].cells.append(match.span(1))
            end += 1 + len(cell)
    return list(columns.values()), end


def with_columns(text: str, spans: list[Span], columns: list[Column]) -> set[Span]:
    """The names that were found, corrected by the columns that they stand in."""
    names = set(spans)
    for heading, cells in columns:
        if heading in _NOT_PEOPLE:
            # "Florence" and "Gold"; a full name that has strayed here is still one.
            names.difference_update(cell for cell in cells if " " not in text[slice(*cell)])
        elif heading != "name" or 2 * len(names.intersection(cells)) >= len(cells):
            # A bare `name` may be of products, so it counts only if most cells are people.
            names.update(cell for cell in cells if could_be_name(text[slice(*cell)]))
    return names

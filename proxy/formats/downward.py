"""One record written downwards, with a line for each field: `ssn | 457219083`."""

import re
from typing import NamedTuple

from proxy.formats.cells import Source, line_start
from proxy.formats.tables import Box, Table

# In Markdown, or in psql's expanded display.
_HEAD = re.compile(
    r"[ \t>]*+\|?[ *]*+(?:field|key|property|attribute|item)?[ *]*+\|[ *]*+(?:value|details?)?"
    r"[ *]*+\|?[ \t]*+\r?\n[ \t>|:]*+-[ |:-]*+(?=\r?\n)|\+?-\[ RECORD \d++ \][-+]*+",
    re.IGNORECASE,
)
_FIELD = re.compile(
    r"\r?\n(?:[ \t>]*+\|(?=[^|\r\n]*+\|))?(?P<key>[^|\r\n]++)\|"
    r"(?P<cell>(?:[^|\r\n\\]++|\\.?|\|(?![ \t]*+\r?$))*+)\|?[ \t]*+",
    re.MULTILINE,
)
_WORD = re.compile("[A-Za-z]+")
_DECORATION = " \t\ufeff*`:"


class DownwardRecord(NamedTuple):
    """Each field of interest as a table with one column and one row."""

    tables: list[Table]
    end: int


def read_record(source: Source, line: int) -> DownwardRecord | None:
    """The record that this line, or the one before it, heads."""
    at = _first_field(source, line)
    if at is None:
        return None
    text, tables, name = source.text, [], ""
    while field := _FIELD.match(text, at):
        at = field.end()
        name = field["key"].strip(_DECORATION) or name  # a value may run on
        if name and source.is_heading(name):
            key, value = (Box.around(text, *field.span(group)) for group in ("key", "cell"))
            tables.append(Table([name], [key], [[value]], []))
    return DownwardRecord(tables, at)


def _first_field(source: Source, line: int) -> int | None:
    for start in (line, line_start(source.text, max(line - 1, 0))):
        head = _HEAD.match(source.text, start)
        if head and head.end() >= line - len("\r\n"):
            # A rule for `details` makes `Item | Details` an ordinary table.
            is_table = "RECORD" not in head[0] and any(
                map(source.is_heading, _WORD.findall(head[0]))
            )
            return None if is_table else head.end()
    return None

"""What the readers of tables share: a table, and its cells under their headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.formats.cells import Cell, Source, trimmed
from proxy.formats.literals import is_type_name
from proxy.formats.records import NAME_KEYS, VALUE_KEYS, paired
from proxy.pacing import paced

# A line of dashes under a header or around a box.
RULER = re.compile(r"[\s>|:+]*+[-=][\s|:+=-]*+")
# A shorter word may be a heading by chance: Nino is a person too, and tin a metal.
SHORTEST_SURE_HEADING = 5


class Box(NamedTuple):
    """The room that one cell takes in its row."""

    start: int
    end: int
    value_start: int  # without quotes and padding
    value_end: int

    @classmethod
    def around(cls, text: str, start: int, end: int) -> "Box":
        return cls(start, end, *trimmed(text, start, end))

    def value(self, text: str) -> str:
        return text[self.value_start : self.value_end]


Row = list[Box]


class Table(NamedTuple):
    """Rows under a header."""

    columns: list[str]
    header: Row
    rows: list[Row]
    rulers: list[Row]


def is_of_interest(source: Source, columns: list[str]) -> bool:
    return any(source.is_heading(name) for name in columns if name) or holds_pairs(columns)


def holds_pairs(columns: list[str]) -> bool:
    """Whether each row is a name with its value, as in a table of settings."""
    names = {name.lower() for name in columns}
    return not names.isdisjoint(VALUE_KEYS) and not names.isdisjoint(NAME_KEYS)


def cells_of_table(text: str, table: Table) -> Iterator[Cell]:
    paths = [(name,) for name in table.columns]
    has_pairs = holds_pairs(table.columns)
    for row in paced(_without_type_rows(text, table.rows)):
        cells = [
            Cell(box.value_start, box.value_end, path)
            for box, path in zip(row, paths, strict=False)
            if path[0] and box.value_start < box.value_end
        ]
        yield from cells
        if has_pairs:
            yield from paired(text, cells)


def _without_type_rows(text: str, rows: list[Row]) -> list[Row]:
    """DuckDB and Polars print each column's type under its name."""
    words = [word for box in rows[0] if (word := box.value(text))] if rows else []
    return rows[1:] if len(words) > 1 and all(map(is_type_name, words)) else rows

"""Reads a page row by row, so that field rules and labels reach the cells of its tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from proxy.attachments.layout.lines import MOST_COLUMNS, Cell, Row, Traced
from proxy.pacing import paced

_HEADING = re.compile(r"(?=.*[^\W\d_]|#$)(?!.*(?:\d\d|@|:$)).{1,40}")
# In line heights, from one row's middle to the next:
_END_OF_TABLE: Final = 5.0
_SAME_CELL: Final = 1.4


@dataclass(slots=True, repr=False)
class Grid:
    """A header, and the rows under it with a text for each of its columns."""

    header: Row
    rows: list[list[Traced]] = field(default_factory=list)
    last_middle: float | None = None  # of the last row, if that is on this page

    def on_next_page(self) -> "Grid":
        """The same columns. Their names are no longer text of the page."""
        header = [
            Cell(Traced.join("", [c.text]), c.left, c.right, c.middle, c.height, c.is_exact)
            for c in self.header
        ]
        return Grid(header)

    def distance_to(self, row: Row) -> float:
        if self.last_middle is None:
            return _END_OF_TABLE
        return (row[0].middle - self.last_middle) / max(row[0].height, 1)

    def place(self, row: Row) -> dict[int, Cell]:
        """The cells by column. One that is under no heading is left out."""
        placed: dict[int, Cell] = {}
        for cell in paced(row):
            overlaps = [min(cell.right, c.right) - max(cell.left, c.left) for c in self.header]
            # A number at the right of a wide column misses a heading at its left.
            nearest = max(range(len(overlaps)), key=overlaps.__getitem__)
            if overlaps[nearest] > 0 or len(row) == len(self.header):
                placed.setdefault(nearest, cell)
        if len(placed) < len(row) == len(self.header) and not _is_header(row):
            return dict(enumerate(row))
        return placed

    def add(self, row: Row, placed: dict[int, Cell]) -> None:
        wraps = self.rows and self.distance_to(row) < _SAME_CELL
        if wraps and 2 * len(placed) <= len(self.header):
            for column, cell in placed.items():
                above = self.rows[-1][column]
                self.rows[-1][column] = Traced.join(" " * bool(above.text), (above, cell.content))
        else:
            columns = range(len(self.header))
            self.rows.append([placed[c].content if c in placed else Traced() for c in columns])
        self.last_middle = row[0].middle

    def as_markdown(self) -> Traced:
        ruler = [Traced.join("", ["---"])] * len(self.header)
        rows = [[cell.content for cell in self.header], ruler, *self.rows]
        lines = (Traced.join(" ", ("|", Traced.join(" | ", row), "|")) for row in rows)
        return Traced.join("\n", lines)


def grids(rows: list[Row], continued: Grid | None = None) -> list[Grid]:
    """The tables among the rows. `continued` is one that the page before ended with."""
    found = [continued] if continued else []
    for row in rows:
        grid = found[-1] if found and found[-1].distance_to(row) <= _END_OF_TABLE else None
        placed = grid.place(row) if grid else {}
        if _is_header(row) and (grid is None or _starts_anew(grid, row, placed)):
            found.append(Grid(row, last_middle=row[0].middle))
        elif grid and (len(placed) > 1 or _is_within_a_column(grid, placed)):
            grid.add(row, placed)
    return [grid for grid in found if grid.rows]


def _is_header(row: Row) -> bool:
    return 1 < len(row) <= MOST_COLUMNS and all(_HEADING.fullmatch(cell.text) for cell in row)


def _starts_anew(grid: Grid, row: Row, placed: dict[int, Cell]) -> bool:
    repeats_header = [cell.text for cell in row] == [cell.text for cell in grid.header]
    return repeats_header or len(placed) < len(row)


def _is_within_a_column(grid: Grid, placed: dict[int, Cell]) -> bool:
    """Whether a lone cell belongs to the table. In the first column it may be a new heading."""
    for column, cell in placed.items():
        following = grid.header[column + 1 : column + 2]
        fits = not following or cell.right < following[0].left
        return fits and grid.distance_to([cell]) < (_END_OF_TABLE if column else _SAME_CELL)
    return False


def labelled_values(rows: list[Row], tables: list[Grid]) -> Iterator[Traced]:
    """`label: value` for each cell that has what looks like a label to its left."""
    headings = {cell for table in tables for cell in table.header}
    for row in rows:
        for label, value in pairwise(row):
            if label.text.endswith((":", "=")):
                yield Traced.join(" ", (label.content, value.content))
            elif _HEADING.fullmatch(label.text) and value not in headings:
                yield Traced.join(": ", (label.content, value.content))

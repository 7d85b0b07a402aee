"""Sorts the runs of a page into rows of cells, by where they stand."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final, Self

from proxy.attachments.content import Run
from proxy.pacing import paced

ADDED: Final = -1  # the source of a character that is not on the page, such as a line break
MOST_COLUMNS: Final = 100  # in a wider row, cells are not matched with those above them
# Gaps are in line heights.
_NO_SPACE: Final = 0.12
_SAME_CELL: Final = 0.6
_SAME_NUMBER: Final = 2.0
_GROUP_BEFORE = re.compile(r"(?:^|\s)[\dA-Z]{2}\d\d$")  # of a card number or an IBAN
_GROUP_AFTER = re.compile(r"\d{4}(?:$|\s)")


@dataclass(slots=True, repr=False)
class Traced:
    """Text that knows where it came from: for each character, its index among all the runs'."""

    text: str = ""
    sources: list[int] = field(default_factory=list)

    @classmethod
    def join(cls, separator: str, parts: Iterable["Traced | str"]) -> Self:
        texts, sources = list[str](), list[int]()
        for part in parts:
            if texts:
                sources += [ADDED] * len(separator)
            texts.append(part if isinstance(part, str) else part.text)
            sources += [ADDED] * len(part) if isinstance(part, str) else part.sources
        return cls(separator.join(texts), sources)

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.sources[part])


@dataclass(slots=True, repr=False, eq=False)
class Cell:
    """A stretch of a line with no wide gap in it, placed as if the page were level."""

    content: Traced
    left: float
    right: float
    middle: float  # from the top
    height: float
    is_exact: bool  # whether its edges are those of its characters; OCR's have a margin

    @property
    def text(self) -> str:
        return self.content.text


Row = list[Cell]


def traced(runs: Sequence[Run]) -> Iterator[tuple[Run, Traced]]:
    first = 0
    for run in paced(runs):
        yield run, Traced(run.text, list(range(first, first + len(run.text))))
        first += len(run.text)


def rows_by_direction(runs: Iterable[tuple[Run, Traced]], *, exact: bool) -> Iterator[list[Row]]:
    """The rows from top to bottom, once for each direction that text runs in."""
    directions: dict[int, list[tuple[Run, Traced]]] = defaultdict(list)
    for run, content in runs:
        directions[round(run.box.angle / (math.pi / 4)) % 8].append((run, content))
    for _, members in sorted(directions.items()):
        slant = _usual_angle([run for run, _ in members])
        cells = [_levelled(run, content, slant, exact) for run, content in members]
        yield [_merged(row) for row in _rows(cells)]


def _usual_angle(runs: list[Run]) -> float:
    """The median angle of the longer runs, which show it best."""
    longest = sorted(runs, key=lambda run: -run.box.width)[: len(runs) // 3 + 1]
    return sorted(run.box.angle for run in longest)[len(longest) // 2]


def _levelled(run: Run, content: Traced, slant: float, exact: bool) -> Cell:
    x, y = run.box.point(run.box.width / 2, run.box.height / 2)
    cos, sin = math.cos(slant), math.sin(slant)
    centre, middle = x * cos + y * sin, y * cos - x * sin
    half = run.box.width / 2
    return Cell(content, centre - half, centre + half, middle, run.box.height, exact)


def _rows(cells: list[Cell]) -> list[Row]:
    rows: list[Row] = []
    for cell in sorted(cells, key=lambda cell: cell.middle):
        head = rows[-1][0] if rows else None
        if head and cell.middle - head.middle < 0.45 * min(cell.height, head.height):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return rows


def _merged(row: Row) -> Row:
    cells: Row = []
    for cell in sorted(row, key=lambda cell: cell.left):
        separator = _separator(cells[-1], cell) if cells else None
        if separator is None:
            cells.append(cell)
        else:
            before = cells[-1]
            before.content.sources += [ADDED] * len(separator) + cell.content.sources
            before.content.text += separator + cell.text
            before.right = max(before.right, cell.right)
    return cells


def _separator(before: Cell, after: Cell) -> str | None:
    """What joins two neighbours on a line, or None if they are separate cells."""
    height = max(min(before.height, after.height), 1)
    gap, rise = (after.left - before.right) / height, (before.middle - after.middle) / height
    if before.is_exact and max(abs(gap), abs(rise)) < _NO_SPACE:  # a footnote's number rises
        return ""
    if gap < _SAME_CELL:
        return " "
    is_grouped_number = _GROUP_BEFORE.search(before.text[-5:]) and _GROUP_AFTER.match(after.text)
    return " " if is_grouped_number and gap < _SAME_NUMBER else None

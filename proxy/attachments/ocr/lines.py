"""Turns a line that OCR has read into runs whose boxes fit their ink."""

import re
from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from proxy.attachments.content import Box, Run

_INK: Final = 0.25  # of the line's contrast
_DENSE_STROKES: Final = 0.12  # of the columns of pixels in a word
_SHORTEST_STROKE: Final = 0.25  # of the rows in the middle of a line
# In heights of the line:
_PADDING: Final = 0.06
_HALF_A_CHARACTER: Final = 0.25
_COLUMN_GAP: Final = 0.95
_SKIPPED_WORD: Final = 1.4  # between the characters on either side
_WIDEST_ICON: Final = 0.75
_SPACES = re.compile(" +")


class Line(NamedTuple):
    """What the model read in a box, which is wider and taller than the text."""

    box: Box
    text: str
    centres: list[float]  # of each character, along the box
    confidence: float
    doubtful: list[tuple[float, float]]  # the first and last centre of each uncertain word
    strip: NDArray[Any]  # the box's pixels, levelled and scaled

    def __repr__(self) -> str:
        return f"<Line {self.box}>"


def runs_of(line: Line) -> Iterator[Run]:
    """The line, cut where a gap is wide enough to part two cells of a table."""
    is_ink = _ink(line)
    first_row, end_row = _text_rows(is_ink)
    top, bottom = (row / len(is_ink) * line.box.height for row in (first_row, end_row))
    padding = _PADDING * line.box.height
    box = Box(*line.box.point(0, top), line.box.width, bottom - top, line.box.angle)
    box = box.grown(0, padding)
    middle = slice(len(is_ink) // 4, -len(is_ink) // 4)  # clear of any underline or border
    inked = np.flatnonzero(is_ink[middle].any(axis=0))
    ink = (inked + 0.5) / is_ink.shape[1] * box.width  # its places along the box

    written = [index for index, character in enumerate(line.text) if character != " "]
    first, start = written[0], 0.0
    for last, following in pairwise(written):
        if following > last + 1:
            gap_start, gap_end = _widest_gap(ink, line.centres[last], line.centres[following])
            if gap_end - gap_start > _COLUMN_GAP * box.height:
                yield _run(line, box, slice(first, last + 1), _within(ink, start, gap_start))
                first, start = following, gap_end
    yield _run(line, box, slice(first, written[-1] + 1), _within(ink, start, box.width))


def illegible_parts(line: Line) -> Iterator[Box]:
    """Its doubtful words, and writing for which the model gave no characters at all."""
    box = line.box
    margin = _HALF_A_CHARACTER * box.height
    is_ink = _ink(line)
    is_inked = is_ink[len(is_ink) // 4 : -len(is_ink) // 4]  # clear of any underline or border
    is_stroke = is_inked.sum(axis=0) > _SHORTEST_STROKE * len(is_inked)  # no dash or row of dots
    places = (np.arange(len(is_stroke)) + 0.5) / len(is_stroke) * box.width
    strokes, ink = places[is_stroke], places[is_inked.any(axis=0)]
    read = [
        at
        for at, character in zip(line.centres, line.text, strict=True)
        if character != " " and not any(first <= at <= last for first, last in line.doubtful)
    ]
    for start, end in pairwise((-margin, *read, box.width + margin)):
        doubtful = [at for word in line.doubtful for at in word if start < at < end]
        if not doubtful and end - start < _SKIPPED_WORD * box.height:
            continue
        between = start + 1.5 * margin, end - 1.5 * margin  # clear of the characters that were read
        unread = _within(strokes, *between)
        is_wide = len(unread) > 0 and np.ptp(unread) > _WIDEST_ICON * box.height
        is_dense = len(unread) * box.width / len(places) > _DENSE_STROKES * (end - start)
        if doubtful or (is_wide and is_dense):
            extent = [*doubtful, *_within(ink, *between).tolist()]
            yield box.part(min(extent), max(extent)).grown(margin, 0)


def _ink(line: Line) -> NDArray[Any]:
    grey = line.strip.mean(axis=2)
    difference = np.abs(grey - np.median(grey))
    is_ink: NDArray[Any] = difference > _INK * difference.max()
    return is_ink


def _text_rows(is_ink: NDArray[Any]) -> tuple[int, int]:
    """The middle half of the rows, and those next to it up to the first without ink."""
    has_ink, count = is_ink.max(axis=1), len(is_ink)
    first, end = count // 4, count - count // 4
    while first > 0 and has_ink[first - 1]:
        first -= 1
    while end < count and has_ink[end]:
        end += 1
    return first, end


def _widest_gap(ink: NDArray[Any], start: float, end: float) -> tuple[float, float]:
    places = np.concatenate(([start], _within(ink, start, end), [end]))
    widest = int(np.diff(places).argmax())
    return float(places[widest]), float(places[widest + 1])


def _within(ink: NDArray[Any], start: float, end: float) -> NDArray[Any]:
    return np.extract((ink >= start) & (ink <= end), ink)


def _run(line: Line, box: Box, part: slice, ink: NDArray[Any]) -> Run:
    text, centres = line.text[part], line.centres[part]
    left, right = float(ink.min(initial=centres[0])) - 1, float(ink.max(initial=centres[-1])) + 1
    borders = [left, *((one + other) / 2 for one, other in pairwise(centres)), right]
    for space in _SPACES.finditer(text):
        start, end = space.span()
        borders[start], borders[end] = _widest_gap(ink, centres[start - 1], centres[end])
    offsets = array("f", (border - left for border in borders))
    unseen = frozenset(
        index
        for index, centre in enumerate(centres)
        if any(first <= centre <= last for first, last in line.doubtful)
    )
    return Run(text, box.part(left, right), offsets[:-1], offsets[1:], unseen)

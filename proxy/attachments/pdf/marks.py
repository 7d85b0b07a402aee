"""Finds the marks on a page that could be writing, though the text layer has nothing there."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from proxy.attachments.pdf.page import Bounds, Pixels

_TILE: Final = 16  # pixels
_EDGE: Final = 16  # difference in grey
_BARCODE_STRIPES: Final = 12  # along a row; down a column, the rules of a table make more
_BUSY: Final = 10  # bends in a tile
_SHORTEST_WORD: Final = 28  # pixels; a smaller mark is a bullet, a tick or a radio button
_BUSY_ROWS: Final = 4  # a dotted line has its bends in fewer


class Edges(NamedTuple):
    """What the changes of colour on a page look like."""

    bends: NDArray[np.bool_]  # the pixels that are an edge both to the right and downwards
    may_hold_barcode: bool


def edges(pixels: Pixels) -> Edges:
    """Only rows that differ from the next are looked at. Without its text, a page has few."""
    lines = pixels.reshape(len(pixels), -1)
    rows = np.flatnonzero((lines[:-1] != lines[1:]).any(axis=1))
    bends = np.zeros(pixels.shape[:2], bool)
    if len(rows) == 0:
        return Edges(bends, may_hold_barcode=False)
    here, below = _grey(pixels[rows]), _grey(pixels[rows + 1])
    across, down = _differ(here[:, :-1], here[:, 1:]), _differ(here, below)
    bends[rows, :-1] = across & down[:, :-1]
    most_stripes = max(across.sum(axis=1).max(), down.sum(axis=0).max() / 4)
    return Edges(bends, bool(most_stripes >= _BARCODE_STRIPES))


def _grey(pixels: Pixels) -> Pixels:
    return np.asarray(Image.fromarray(pixels).convert("L"))


def _differ(one: Pixels, other: Pixels) -> NDArray[np.bool_]:
    difference: Pixels = np.maximum(one, other) - np.minimum(one, other)
    return difference > _EDGE


def like_writing(bends: NDArray[np.bool_]) -> list[Bounds]:
    """Areas dense with bends. Rules and boxes have few of those."""
    if np.count_nonzero(bends) < 2 * _BUSY:
        return []
    padded = np.pad(bends, [(0, -size % _TILE) for size in bends.shape])
    by_row = padded.reshape(padded.shape[0] // _TILE, _TILE, -1, _TILE).sum(axis=3, dtype=np.uint8)
    busy = (by_row.sum(axis=1) >= _BUSY) & (np.count_nonzero(by_row, axis=1) >= _BUSY_ROWS)
    areas = []
    for group in _groups({(row, column) for row, column in np.argwhere(busy).tolist()}):
        first, last = np.min(group, axis=0) * _TILE, (np.max(group, axis=0) + 1) * _TILE
        places = np.argwhere(bends[first[0] : last[0], first[1] : last[1]]) + first
        (top, left), (bottom, right) = places.min(axis=0).tolist(), places.max(axis=0).tolist()
        if max(bottom - top, right - left) >= _SHORTEST_WORD:
            areas.append((left - _TILE, top - _TILE / 2, right + _TILE, bottom + _TILE / 2))
    return areas


def _groups(tiles: set[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Tiles that touch, or have no more than the space between two words between them."""
    groups = []
    for first in sorted(tiles):
        if first not in tiles:
            continue
        tiles.remove(first)
        groups.append(group := [first])
        for row, column in group:  # grows as it goes
            near = tiles & {(row + r, column + c) for r in (-1, 0, 1) for c in range(-2, 3)}
            tiles -= near
            group += near
    return groups

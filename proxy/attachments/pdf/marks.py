"""Finds the marks on a page that could be writing, though the text layer has nothing there."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from proxy.attachments.pdf.page import Bounds

_TILE: Final = 16  # pixels
_EDGE: Final = 16  # difference in grey
_BUSY: Final = 10  # bends in a tile
_SHORTEST_WORD: Final = 28  # pixels; a smaller mark is a bullet, a tick or a radio button
_BUSY_ROWS: Final = 4  # a dotted line has its bends in fewer


def edges(grey: NDArray[np.uint8]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Where the grey changes to the right, and where it changes downwards."""
    here, right, below = grey[:-1, :-1], grey[:-1, 1:], grey[1:, :-1]
    return (
        np.maximum(here, right) - np.minimum(here, right) > _EDGE,
        np.maximum(here, below) - np.minimum(here, below) > _EDGE,
    )


def like_writing(bends: NDArray[np.bool_]) -> list[Bounds]:
    """Areas dense with pixels that are an edge both ways. Rules and boxes have few of those."""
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

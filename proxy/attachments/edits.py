"""Joins the edits of two readings of one text."""

from collections.abc import Iterable

Edit = tuple[int, int, str]  # start, end and replacement


def widest(edits: Iterable[Edit]) -> list[Edit]:
    """In order and without overlaps, covering all that any of them covers."""
    joined: list[Edit] = []
    for start, end, text in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if not joined or start >= joined[-1][1]:
            joined.append((start, end, text))
        elif end > joined[-1][1]:
            joined.append((joined[-1][1], end, text))
    return joined

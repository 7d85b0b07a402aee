"""Numbers and names, as the commands print them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

_ROWS_MEASURED = 101


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def printable(text: str) -> str:
    """Models and clients name tools and types; none of it may steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def in_columns(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Plain lines, not a table, so that a long list streams and each row can be grepped."""
    cells = (list(map(printable, row)) for row in rows)
    first = list(islice(cells, _ROWS_MEASURED))
    widths = [max(map(len, column)) for column in zip(*first, strict=True)]
    for row in chain(first, cells):
        yield "  ".join(map(str.ljust, row, widths)).rstrip()

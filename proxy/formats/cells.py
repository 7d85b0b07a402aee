"""What every reader yields: the place of a value, and the keys that it stands under."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from proxy.formats.codec import PLAIN, Codec

Path = tuple[str, ...]
Range = tuple[int, int]


class Content(Enum):
    """What a cell holds."""

    VALUE = auto()
    CONTAINER = auto()  # a JSON object or array; the values in it are cells too
    NOTHING = auto()  # null, a boolean, an empty string or a variable
    SECRET = auto()  # the format itself says so, as a Kubernetes Secret does
    GUESS = auto()  # a value whose key only its shape suggests


class Cell(NamedTuple):
    """One value in a text, without its quotes and padding."""

    start: int
    end: int
    path: Path  # the keys that lead to it, or its column's heading; lists add nothing
    codec: Codec = PLAIN
    content: Content = Content.VALUE
    beside_key: bool = False  # as in `dob: …`, where the detectors see the label themselves
    outer_keys: int = 0  # how many of the first keys only say where it is, as a table's name does

    def value(self, text: str) -> str:
        return self.codec.decode(text[self.start : self.end])


class Source(NamedTuple):
    """A text as a reader gets it."""

    text: str
    next_hint: Callable[[int], int | None]  # where the format's hint next matches, from an offset
    is_heading: Callable[[str], bool]  # whether anyone cares for a column of this name

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


class Format(NamedTuple):
    """A reader, and the RE2 patterns that tell where it is worth starting.

    The patterns see `?` for each character outside ASCII, and `^` matches on every line. Several
    hints run as one automaton, which stays small only if they hold few counted repetitions.
    """

    read: Callable[[Source], Iterable[Cell]]
    hint: str  # where the format may hold a value that the detectors would miss; rare in code
    field_hint: str = ""  # where else it may begin, tried only on lines that name a ruled field


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def trimmed(text: str, start: int, end: int) -> Range:
    """The range without white space at its edges."""
    written = text[start:end]
    start = end - len(written.lstrip())
    return start, start + len(written.strip())

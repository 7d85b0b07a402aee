"""What reading a file gives, and what rebuilding one takes. Places are in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple

# What becomes of a picture inside a document: a note in its place, OCR, or sent unread.
PictureMode = Literal["blank", "read", "keep"]
Point = tuple[float, float]
PICTURE_MARK: Final = "\ufffc"  # stands in a document's text where a picture was


class Box(NamedTuple):
    """A rectangle, turned clockwise by `angle` radians about its top left corner."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0.0

    def point(self, along: float, down: float) -> Point:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + along * cos - down * sin, self.y + along * sin + down * cos

    def corners(self) -> list[Point]:
        width, height = self.width, self.height
        return [self.point(*at) for at in ((0, 0), (width, 0), (width, height), (0, height))]

    def part(self, start: float, end: float) -> "Box":
        return Box(*self.point(start, 0), end - start, self.height, self.angle)

    def grown(self, sideways: float, upwards: float) -> "Box":
        size = self.width + 2 * sideways, self.height + 2 * upwards
        return Box(*self.point(-sideways, -upwards), *size, self.angle)


@dataclass(frozen=True, slots=True, repr=False)
class Run:
    """Characters that stand together on one line. Each spans `starts[i]` to `ends[i]` of `box`."""

    text: str
    box: Box
    starts: Sequence[float]
    ends: Sequence[float]
    unseen: frozenset[int] = frozenset()  # characters that are masked but never passed on
    is_field: bool = False  # a form field's name and value, which is no part of any line


class Patch(NamedTuple):
    """An area to paint over, and what to write on it."""

    box: Box
    label: str = ""


@dataclass(slots=True, repr=False)
class Surface:
    """What was read from one picture, or from one page of a PDF."""

    size: tuple[int, int]
    exact: list[Run] = field(default_factory=list)  # from a text layer
    recognised: list[Run] = field(default_factory=list)  # by OCR, so it may be misread
    patches: list[Patch] = field(default_factory=list)  # painted whatever masking finds
    notes: list[Patch] = field(default_factory=list)  # written where a picture was left out


@dataclass(slots=True, repr=False)
class Document:
    """A file as text, with a `PICTURE_MARK` for each of its `pictures`."""

    text: str
    pictures: list[bytes] = field(default_factory=list)

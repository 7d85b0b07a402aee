"""Joins the words of a text layer into runs."""

import math
from array import array
from collections.abc import Iterator
from itertools import compress, count
from typing import Final, NamedTuple

from proxy.attachments.content import Box, Run
from proxy.attachments.pdf.directions import has_right_to_left, other_order
from proxy.attachments.pdf.page import Bounds
from proxy.attachments.pdf.words import Style, Word, extent

# In font sizes:
_ASCENT, _DESCENT = 0.8, 0.22
_WIDEST_SPACE: Final = 1.15
_USUAL_SPACE: Final = 0.25
_NARROWEST_SPACE: Final = 0.1


class _Characters(NamedTuple):
    """Those of one run. Their extents are measured along and across its direction."""

    text: list[str]
    extents: list[Bounds]
    unseen: list[bool]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value

    def add_space(self, before: Bounds, width: float) -> None:
        """Only if the gap is one: PDFium also puts spaces between the pieces of a word."""
        if self.text and before[0] - self.extents[-1][2] > width:
            _, top, end, bottom = self.extents[-1]
            self.text.append(" ")
            self.extents.append((end, top, before[0], bottom))
            self.unseen.append(False)

    def in_order(self, order: list[int]) -> "_Characters":
        text, extents, unseen = self
        return _Characters(
            [text[at] for at in order], [extents[at] for at in order], [unseen[at] for at in order]
        )


def runs_of(words: list[Word]) -> Iterator[Run]:
    for line in _lines(words):
        is_two_way = has_right_to_left("".join(word.text for word in line))
        if is_two_way:  # PDFium's order for such a line is neither as drawn nor as read
            line = sorted(_single_characters(line), key=_place_as_drawn)
        for phrase in _phrases(line):
            characters = _characters(phrase, by_gaps=is_two_way)
            if is_two_way:
                characters = characters.in_order(other_order("".join(characters.text)))
            yield _run(characters, phrase[0].style)


def _lines(words: list[Word]) -> Iterator[list[Word]]:
    """Words that are drawn one after another on the same baseline."""
    line: list[Word] = []
    for word in words:
        if line and not _is_level(line[-1].style, word.style):
            yield line
            line = []
        line.append(word)
    if line:
        yield line


def _is_level(one: Style, other: Style) -> bool:
    apart = abs(one.baseline - other.baseline)
    return one.angle == other.angle and apart <= 0.2 * max(one.size, other.size)


def _single_characters(line: list[Word]) -> Iterator[Word]:
    for word in line:
        for index, box in enumerate(word.boxes):
            unseen = {0} if index in word.unseen else set()
            yield Word(word.style, True, word.text[index], [box], box, unseen)


def _place_as_drawn(character: Word) -> tuple[float, bool]:
    """One glyph can stand for several characters. Its Latin ones stay beside their word."""
    return _along(character)[0], not has_right_to_left(character.text)


def _along(word: Word) -> tuple[float, float]:
    start, _, end, _ = extent(word.bounds, word.style.angle)
    return start, end


def _phrases(line: list[Word]) -> Iterator[list[Word]]:
    """The line, cut at each gap that is wider than a space and at each jump back."""
    phrase = line[:1]
    for word in line[1:]:
        size = max(phrase[-1].style.size, word.style.size)
        gap = _along(word)[0] - _along(phrase[-1])[1]
        jumps_back = gap < -size / 2 and word.bounds != phrase[-1].bounds
        if jumps_back or gap > _WIDEST_SPACE * size:
            yield phrase
            phrase = []
        phrase.append(word)
    yield phrase


def _characters(words: list[Word], *, by_gaps: bool) -> _Characters:
    characters = _Characters([], [], [])
    for word in words:
        angle, size = word.style.angle, word.style.size
        extents = [extent(box, angle) for box in word.boxes] if angle else word.boxes
        narrowest = _USUAL_SPACE if by_gaps else _NARROWEST_SPACE
        if abs(math.sin(2 * angle)) > 0.02:
            narrowest = -1  # the boxes of slanted characters overlap
        if word.after_space:
            characters.add_space(extents[0], narrowest * size)
        characters.text.extend(word.text)
        characters.extents.extend(extents)
        characters.unseen.extend(index in word.unseen for index in range(len(extents)))
    return characters


def _run(characters: _Characters, style: Style) -> Run:
    starts, tops, ends, bottoms = zip(*characters.extents, strict=True)
    left, top = min(starts), min(*tops, style.baseline - _ASCENT * style.size) - 1
    bottom = max(*bottoms, style.baseline + _DESCENT * style.size) + 1
    corner = Box(0, 0, 0, 0, style.angle).point(left, top)
    return Run(
        "".join(characters.text),
        Box(*corner, max(ends) - left, bottom - top, style.angle),
        array("f", [start - left for start in starts]),
        array("f", [end - left for end in ends]),
        frozenset(compress(count(), characters.unseen)),
    )

"""The words of a page's text layer, and whether that layer says what the page shows."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Final

import numpy as np
import pypdfium2.raw as raw

from proxy.attachments.limits import MOST_PAGE_OBJECTS, check_limit
from proxy.attachments.pdf.page import Bounds, Page, address, fill_colour

_UNKNOWN: Final = "\ufffd"
_SPACES: Final = frozenset(map(ord, " \r\n\xa0\u2002\u2003\u2009\u202f\u3000"))
_LINE_END_HYPHEN: Final = 2  # PDFium's code for one
_SHORT_LETTERS: Final = frozenset("acemnorsuvwxz")
_TALL_LETTERS: Final = frozenset("bdhklABCDEFGHIKLMNOPRSTUVWXYZ")
_OF_A_VALUE = re.compile(r"[\d@]")


@dataclass(slots=True, repr=False)
class Style:
    """What the characters of one text object share."""

    owner: bytes  # the object's address
    font: bytes
    colour: tuple[int, ...]
    mode: int  # filled, outlined, invisible and so on
    angle: float
    size: float  # in pixels
    baseline: float  # its distance from the page's corner, across the direction of writing


@dataclass(slots=True, repr=False)
class Word:
    """Characters of one text object with no space between them."""

    style: Style
    after_space: bool
    text: str = ""
    boxes: list[Bounds] = field(default_factory=list)
    bounds: Bounds = (0, 0, 0, 0)
    unseen: set[int] = field(default_factory=set)


def read_words(page: Page) -> list[Word]:
    """In the order that the file draws them."""
    layer = page.pdfium.get_textpage()
    count = layer.count_chars()
    check_limit(count, MOST_PAGE_OBJECTS, "characters on one page")
    words: list[Word] = []
    sides = left, right, bottom, top = [ctypes.c_double() for _ in range(4)]
    into_sides = [ctypes.byref(side) for side in sides]
    boxes: list[float] = []
    styles: dict[bytes, Style] = {}
    meanings: dict[tuple[bytes, int], str] = {}  # by font and code
    handle, after_space = layer.raw, True
    for index in range(count):  # thousands of turns a page, each with as few calls as will do
        code = raw.FPDFText_GetUnicode(handle, index)
        if code in _SPACES or not (owner := raw.FPDFText_GetTextObject(handle, index)):
            after_space = True
            continue
        if (style := styles.get(address(owner))) is None:
            style = styles[address(owner)] = _style(page, handle, index, owner)
        if (character := meanings.get((style.font, code))) is None:
            character = meanings[style.font, code] = _character(handle, index)
        if after_space or words[-1].style is not style or words[-1].text[-1] == "-":
            words.append(Word(style, after_space))
        words[-1].text += character
        raw.FPDFText_GetCharBox(handle, index, *into_sides)
        boxes += left.value, bottom.value, right.value, top.value
        after_space = False
    layer.close()
    if words:
        _place(words, np.array(boxes), page)
    return words


def _character(layer: Any, index: int) -> str:
    code = raw.FPDFText_GetUnicode(layer, index)
    if code == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(layer, index):
        return "-"
    if code > 0x10FFFF or raw.FPDFText_HasUnicodeMapError(layer, index):
        return _UNKNOWN
    character = chr(code)
    if character.isspace():
        return " "
    return _UNKNOWN if unicodedata.category(character) in ("Cc", "Co", "Cn") else character


def _style(page: Page, layer: Any, index: int, owner: Any) -> Style:
    own, to_pixels = raw.FS_MATRIX(), page.to_pixels
    raw.FPDFText_GetMatrix(layer, index, own)
    size = raw.FPDFText_GetFontSize(layer, index)
    across = size * (own.a * to_pixels.a + own.b * to_pixels.c)
    down = size * (own.a * to_pixels.b + own.b * to_pixels.d)
    angle = round(math.atan2(down, across), 3)
    origin = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, index, *origin)
    x, y = to_pixels.on_point(origin[0].value, origin[1].value)
    pixels = abs(size) * math.hypot(own.c, own.d) * page.scale
    font = address(raw.FPDFTextObj_GetFont(owner))
    baseline = y * math.cos(angle) - x * math.sin(angle)
    mode = raw.FPDFTextObj_GetTextRenderMode(owner)
    return Style(address(owner), font, fill_colour(owner), mode, angle, pixels, baseline)


def _place(words: list[Word], boxes: np.ndarray, page: Page) -> None:
    """Gives the words their characters' boxes, in pixels."""
    a, b, c, d, e, f = page.to_pixels.get()
    corners = boxes.reshape(-1, 2, 2) @ [(a, b), (c, d)] + (e, f)
    lows, highs = corners.min(axis=1), corners.max(axis=1)
    firsts = np.cumsum([0, *(len(word.text) for word in words[:-1])])
    bounds = np.hstack((np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)))
    each = np.hstack((lows, highs)).tolist()
    for word, first, whole in zip(words, firsts.tolist(), bounds.tolist(), strict=True):
        word.boxes, word.bounds = each[first : first + len(word.text)], whole
        _, top, _, bottom = extent(whole, word.style.angle)
        if bottom - top > 3 * word.style.size and not word.style.angle:
            word.style.size = bottom - top  # a bitmap font is often scaled inside, at "size 1"


def extent(bounds: Bounds, angle: float) -> Bounds:
    """The same bounds, measured along and across a direction of writing."""
    if not angle:
        return bounds
    left, top, right, bottom = bounds
    cos, sin = math.cos(angle), math.sin(angle)
    corners = (left, top), (right, top), (left, bottom), (right, bottom)
    along = [x * cos + y * sin for x, y in corners]
    across = [y * cos - x * sin for x, y in corners]
    return min(along), min(across), max(along), max(across)


def garbled(words: list[Word]) -> Iterator[Word]:
    """The words whose characters in the text layer are not the ones drawn."""
    by_font: dict[bytes, list[Word]] = defaultdict(list)
    for word in words:
        by_font[word.style.font].append(word)
    for members in by_font.values():
        text = "".join(word.text for word in members)
        if text.count(_UNKNOWN) > 0.3 * len(text) or _has_wrong_shapes(members):
            yield from members
        else:
            yield from filter(_lacks_too_much, members)


def _lacks_too_much(word: Word) -> bool:
    """One unknown character among letters is a ligature or a bullet."""
    unknown = word.text.count(_UNKNOWN)
    return unknown > 1 or (unknown == 1 and _OF_A_VALUE.search(word.text) is not None)


def _has_wrong_shapes(words: list[Word]) -> bool:
    """In no real font is an `a` or an `o` clearly taller than a `b` or an `H`."""
    heights: dict[str, float] = {}
    for word in words:
        if heights.keys() >= set(word.text):
            continue
        style = word.style
        for character, box in zip(word.text, word.boxes, strict=True):
            top = extent(box, style.angle)[1]
            heights.setdefault(character, (style.baseline - top) / max(style.size, 0.01))
    short = [heights[letter] for letter in _SHORT_LETTERS & heights.keys()]
    tall = [heights[letter] for letter in _TALL_LETTERS & heights.keys()]
    inverted = sum(low > 1.15 * high for low in short for high in tall)
    return inverted > max(0.05 * len(short) * len(tall), 1)

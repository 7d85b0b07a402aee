"""Reads one page of a PDF: its text layer, then by OCR whatever else on it may be writing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np
import pypdfium2.raw as raw
from PIL import Image

from proxy.attachments.content import Box, Patch, PictureMode, Run, Surface
from proxy.attachments.pdf import marks
from proxy.attachments.pdf.page import Bounds, Page, Pixels, open_page, window
from proxy.attachments.pdf.runs import runs_of
from proxy.attachments.pdf.visibility import visible
from proxy.attachments.pdf.words import Word, garbled, read_words
from proxy.attachments.pixels import barcode_patches, read_text

_SCAN_COVERS: Final = 0.4  # of its page, at least
_STAMP: Final = 100  # characters of real text that a scanned page may have, such as a page number
_SMALLEST_PICTURE: Final = 12  # pixels; a narrower one is a rule or a bullet


@dataclass(slots=True, repr=False)
class PageReading:
    """A page's content, and what of it could not be read."""

    surface: Surface
    points: tuple[float, float]  # its size on paper
    is_scanned: bool  # it is a picture of a page
    needs_ocr: bool  # most of its text is outlines or garbled, and was painted over unread


def read_page(data: bytes, number: int, pictures: PictureMode, use_ocr: bool) -> PageReading:
    with open_page(data, number) as page:
        picture_areas = _picture_areas(page)
        words = read_words(page)
        is_scanned = _is_scanned(page, picture_areas, words)
        surface = Surface(page.size)
        if pictures == "blank":
            page.blank_pictures()
            note = "[Scanned page left out]" if is_scanned else "[Picture left out]"
            surface.notes = [Patch(_box(area), note) for area in picture_areas]
        whole = page.render()
        bare = page.render_without(page.of_kind(raw.FPDF_PAGEOBJ_TEXT))
        words = visible(words, page, whole, bare)
        doubtful = {id(word): word for word in garbled(words)}
        trusted = [word for word in words if id(word) not in doubtful]
        surface.exact = [*runs_of(trusted), *_field_runs(page)]
        points = page.points

    # From here on, `whole` is what the text layer does not account for.
    for run in surface.exact:
        if not run.is_field:
            area = window(_bounds(run.box), margin=1)
            whole[area] = bare[area]
    if pictures == "keep":
        for picture in picture_areas:
            whole[window(picture, margin=1)] = 255
    unread = _other_marks(whole, surface)
    garbled_areas = [word.bounds for word in doubtful.values() if len(word.text) > 2]
    unread += garbled_areas
    if pictures == "read":
        unread += picture_areas
    has_little_else = not trusted or len(trusted) < len(doubtful)
    needs_ocr = bool(unread) and has_little_else and not use_ocr
    if unread and use_ocr:
        _recognise(whole, unread, surface)
        # Other marks may be drawings, but these are known to be words.
        unread = _missed(garbled_areas, surface.recognised)
    surface.patches += [Patch(_box(area).grown(1, 1), "[UNREADABLE]") for area in unread]
    return PageReading(surface, points, is_scanned, needs_ocr)


def _picture_areas(page: Page) -> list[Bounds]:
    width, height = page.size
    areas = []
    for picture in page.of_kind(raw.FPDF_PAGEOBJ_IMAGE):
        left, top, right, bottom = picture.bounds
        area = _box((max(left, 0), max(top, 0), min(right, width), min(bottom, height)))
        if min(area.width, area.height) >= min(_SMALLEST_PICTURE, width / 2):
            areas.append(_bounds(area))
    return areas


def _is_scanned(page: Page, pictures: list[Bounds], words: list[Word]) -> bool:
    covered = sum(box.width * box.height for box in map(_box, pictures))
    if covered < _SCAN_COVERS * page.size[0] * page.size[1]:
        return False
    whole, bare = page.render(), page.render_without(page.of_kind(raw.FPDF_PAGEOBJ_TEXT))
    written = sum(len(word.text) for word in visible(words, page, whole, bare))
    if not 0 < written <= _STAMP:
        return written == 0
    # A title over a photograph or a slide's background is not a scan.
    is_paper = np.mean(bare > 200) > 0.75
    return bool(is_paper) and len(marks.like_writing(marks.edges(bare).bends)) > 2


def _other_marks(rest: Pixels, surface: Surface) -> list[Bounds]:
    """Paints over the barcodes, and gives the areas that look like writing."""
    edges = marks.edges(rest)
    if edges.may_hold_barcode:
        surface.patches += barcode_patches(Image.fromarray(rest))
    for patch in surface.patches:
        edges.bends[window(_bounds(patch.box))] = False
    return marks.like_writing(edges.bends)


def _recognise(rest: Pixels, areas: list[Bounds], surface: Surface) -> None:
    """OCR skips plain rows and columns, so all but the lines of the areas is made plain."""
    shown = np.full_like(rest, 255)
    for area in areas:
        rows, _ = window(area, margin=8)
        shown[rows] = rest[rows]
    surface.recognised, illegible = read_text(Image.fromarray(shown))
    surface.patches += illegible


def _missed(areas: list[Bounds], runs: list[Run]) -> list[Bounds]:
    """The areas whose middle is in none of the runs."""
    read = [_bounds(run.box) for run in runs]

    def is_read(area: Bounds) -> bool:
        x, y = (area[0] + area[2]) / 2, (area[1] + area[3]) / 2
        return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in read)

    return [area for area in areas if not is_read(area)]


def _box(bounds: Bounds) -> Box:
    left, top, right, bottom = bounds
    return Box(left, top, right - left, bottom - top)


def _bounds(box: Box) -> Bounds:
    xs, ys = zip(*box.corners(), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _field_runs(page: Page) -> Iterator[Run]:
    """Any part of a field's text stands for the whole field, wherever it is drawn in it."""
    for text, rectangle in page.fields:
        box = _box(page.to_pixels.on_rect(*rectangle))
        yield Run(text, box, [0] * len(text), [box.width] * len(text), is_field=True)

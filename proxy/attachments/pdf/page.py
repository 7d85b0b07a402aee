"""One page of a PDF, opened for rendering. What is changed here is changed only in memory."""

import ctypes
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Final, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from proxy.attachments.limits import MOST_PAGE_OBJECTS, MOST_PAGES, UnreadableError, check_limit
from proxy.attachments.pdf.fields import FormField, form_fields

Pixels = NDArray[np.uint8]  # rows, columns, RGB
Bounds = tuple[float, float, float, float]  # left, top, right, bottom, in pixels

_POINTS_PER_INCH: Final = 72
_DPI, _LONG_DOCUMENT_DPI = 150, 110
_LONG_DOCUMENT: Final = 150  # pages; more would pass providers' limits on a request's size
_MOST_RENDERED_PIXELS: Final = 6_000_000
_BLANK_GREY: Final = 204
_PATTERN_GREY: Final = (191, 191, 191)  # the colour that PDFium reports for a tiled pattern


class Drawn(NamedTuple):
    """A text, shape or picture on the page."""

    handle: Any
    kind: int
    bounds: Bounds


def address(handle: Any) -> bytes:
    """Tells two of PDFium's objects apart."""
    return bytes(handle)


def fill_colour(handle: Any) -> tuple[int, ...]:
    """Red, green, blue and opacity."""
    channels = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(handle, *channels)
    return tuple(channel.value for channel in channels)


@lru_cache(maxsize=1)
def _document(data: bytes) -> pdfium.PdfDocument:
    """It stays open for the next page, which would otherwise load the same fonts again."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableError("it is encrypted" if locked else "it is damaged") from None
    document.init_forms()
    return document


def count_pages(data: bytes) -> int:
    count = len(_document(data))
    check_limit(count, MOST_PAGES, "pages")
    return count


@contextmanager
def open_page(data: bytes, number: int) -> Iterator["Page"]:
    document, is_reusable = _document(data), False
    try:
        page = Page(document, number)
        yield page
        page.pdfium.close()
        is_reusable = not page.has_changed_document
    except pdfium.PdfiumError:
        raise UnreadableError("it is damaged") from None
    finally:
        if not is_reusable:  # a page must not depend on which pages were opened before it
            _document.cache_clear()
            document.close()


class Page:
    """A page whose annotations and form fields have become part of its content."""

    def __init__(self, document: pdfium.PdfDocument, number: int) -> None:
        self._document = document
        self.pdfium = document[number]
        self.fields: list[FormField] = []
        self.has_changed_document = raw.FPDFPage_GetAnnotCount(self.pdfium) > 0
        if self.has_changed_document:
            self.fields = form_fields(document, self.pdfium)
            self._render(0.01, annotations=True)  # makes the appearances that the file lacks
            raw.FPDFPage_Flatten(self.pdfium, raw.FLAT_NORMALDISPLAY)
            self.pdfium.close()
            self.pdfium = document[number]
        self.points: tuple[float, float] = self.pdfium.get_size()
        width, height = self.points
        dpi = _LONG_DOCUMENT_DPI if len(document) > _LONG_DOCUMENT else _DPI
        largest = math.sqrt(_MOST_RENDERED_PIXELS / (width * height))
        self.scale = min(dpi / _POINTS_PER_INCH, largest)
        self.size = math.ceil(width * self.scale), math.ceil(height * self.scale)
        self.to_pixels = self._page_to_pixels()
        self.drawn = list(self._walk(None, self.to_pixels))
        check_limit(len(self.drawn), MOST_PAGE_OBJECTS, "objects on one page")

    def render(self) -> Pixels:
        return self._render(self.scale, annotations=False)

    def _render(self, scale: float, *, annotations: bool) -> Pixels:
        bitmap = self.pdfium.render(
            scale, may_draw_forms=False, draw_annots=annotations, rev_byteorder=True
        )
        pixels: Pixels = bitmap.to_numpy()
        return pixels

    def of_kind(self, kind: int) -> list[Drawn]:
        return [drawn for drawn in self.drawn if drawn.kind == kind]

    def render_without(self, left_out: Iterable[Drawn]) -> Pixels:
        handles = [drawn.handle for drawn in left_out]
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, False)
        pixels = self.render()
        for handle in handles:
            raw.FPDFPageObj_SetIsActive(handle, True)
        return pixels

    def blank_pictures(self) -> None:
        """Makes each picture plain grey. It still covers what it covered."""
        grey = pdfium.PdfBitmap.new_native(1, 1, raw.FPDFBitmap_BGR)
        grey.fill_rect((_BLANK_GREY, _BLANK_GREY, _BLANK_GREY, 255), 0, 0, 1, 1)
        pictures = self.of_kind(raw.FPDF_PAGEOBJ_IMAGE)
        self.has_changed_document |= bool(pictures)
        overlays = [self._is_see_through(picture) for picture in pictures]
        for picture, is_overlay in zip(pictures, overlays, strict=True):
            if is_overlay or not raw.FPDFImageObj_SetBitmap(None, 0, picture.handle, grey):
                raw.FPDFPageObj_SetIsActive(picture.handle, False)
        for shape in self.of_kind(raw.FPDF_PAGEOBJ_PATH):
            if (colour := fill_colour(shape.handle))[:3] == _PATTERN_GREY:
                raw.FPDFPageObj_SetFillColor(shape.handle, *colour)  # a pattern may be a picture

    def _is_see_through(self, picture: Drawn) -> bool:
        """Whether it is like a watermark or a stamp: in grey, it would hide the text below."""
        handle = raw.FPDFImageObj_GetRenderedBitmap(self._document, self.pdfium, picture.handle)
        if not handle:
            return False
        opacity = pdfium.PdfBitmap.from_raw(handle).to_numpy()[:, :, 3].mean()
        return bool(opacity < 128)

    def _page_to_pixels(self) -> pdfium.PdfMatrix:
        """Takes the page's crop box and rotation into account."""
        corners = []
        width, height = self.size
        for pixel in ((0, 0), (width, 0), (0, height)):
            x, y = ctypes.c_double(), ctypes.c_double()
            raw.FPDF_DeviceToPage(self.pdfium, 0, 0, width, height, 0, *pixel, x, y)
            corners.append((x.value, y.value, 1))
        solved = np.linalg.solve(corners, [(0, 0), (width, 0), (0, height)])
        return pdfium.PdfMatrix(*solved.flatten().tolist())

    def _walk(self, group: Any, matrix: pdfium.PdfMatrix) -> Iterator[Drawn]:
        """Everything on the page or in a group of objects, from the bottom layer to the top."""
        if group is None:
            holder, count, get = self.pdfium.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject
        else:
            holder, count, get = group, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        for index in range(count(holder)):
            handle = get(holder, index)
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                own = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(handle, own)
                yield from self._walk(handle, pdfium.PdfMatrix.from_raw(own).multiply(matrix))
            else:
                raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
                bounds = matrix.on_rect(left.value, bottom.value, right.value, top.value)
                yield Drawn(handle, kind, bounds)


def window(bounds: Iterable[float], margin: float = 0) -> tuple[slice, slice]:
    """The rows and columns of an image that lie within some bounds."""
    left, top, right, bottom = bounds
    rows = slice(max(int(top - margin), 0), max(int(bottom + margin) + 1, 0))
    return rows, slice(max(int(left - margin), 0), max(int(right + margin) + 1, 0))

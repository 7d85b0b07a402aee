"""Finds what must be masked in pixels: text, by OCR if it is installed, and barcodes."""

from functools import cache
from importlib.util import find_spec

import numpy as np
import zxingcpp
from PIL import Image

from proxy.attachments.content import Box, Patch, Run

_BAR_ROWS_ALIKE = 24  # mean difference in grey between two rows of one barcode


@cache
def has_ocr() -> bool:
    return all(find_spec(module) for module in ("rapidocr", "onnxruntime", "cv2"))


def read_text(image: Image.Image) -> tuple[list[Run], list[Patch]]:
    """The text in an RGB image, and patches for the text that is there but cannot be read."""
    from proxy.attachments.ocr.models import recognise  # takes a second and 100 MB

    runs, illegible = recognise(np.asarray(image))
    return runs, [Patch(box, "[UNREADABLE]") for box in illegible]


def barcode_patches(image: Image.Image) -> list[Patch]:
    """A patch for each QR code and barcode. What it encodes is not looked at."""
    grey = np.asarray(image.convert("L"))
    patches = []
    for code in zxingcpp.read_barcodes(grey, return_errors=True):
        at = code.position
        corners = at.top_left, at.top_right, at.bottom_right, at.bottom_left
        left, right = _extent([corner.x for corner in corners], grey.shape[1])
        top, bottom = _extent([corner.y for corner in corners], grey.shape[0])
        if not (code.valid or _is_chequered(grey[top : bottom + 1, left : right + 1])):
            continue  # text and the lines of a table can pass for a broken code
        # Of a linear code, only the rows that were scanned are reported.
        if code.rotation % 180 == 0:
            top, bottom = _along_bars(grey[:, left : right + 1], top, bottom)
        else:
            left, right = _along_bars(grey[top : bottom + 1].T, left, right)
        patches.append(Patch(Box(left, top, right - left, bottom - top).grown(3, 3), "[CODE]"))
    return patches


def _is_chequered(area: np.ndarray) -> bool:
    """Whether about half of it is dark, as in a code."""
    return bool(0.38 < np.mean(area < (int(area.min()) + int(area.max())) / 2) < 0.62)


def _extent(places: list[int], size: int) -> tuple[int, int]:
    return min(max(min(places), 0), size - 1), min(max(max(places), 0), size - 1)


def _along_bars(rows: np.ndarray, first: int, last: int) -> tuple[int, int]:
    """Widens a range of rows for as long as the same bars go on."""

    def continues(row: int, neighbour: int) -> bool:
        if not 0 <= row < len(rows) or rows[row].std() < _BAR_ROWS_ALIKE:
            return False
        return bool(np.abs(rows[row].astype(int) - rows[neighbour]).mean() < _BAR_ROWS_ALIKE)

    while continues(first - 1, first):
        first -= 1
    while continues(last + 1, last):
        last += 1
    return first, last

"""Tells which words of a text layer a reader can see, by rendering the page without them."""

from typing import Final

import numpy as np
import pypdfium2.raw as raw

from proxy.attachments.pdf.page import Page, Pixels, address, window
from proxy.attachments.pdf.words import Word

_LEGIBLE_CONTRAST: Final = 20  # of 255
_LEGIBLE_SIZE: Final = 3.0  # pixels
_NOT_DRAWN: Final = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


def visible(words: list[Word], page: Page, whole: Pixels, bare: Pixels) -> list[Word]:
    """The words that leave a mark. In those, characters too faint to read become `unseen`.

    `whole` is the rendered page, and `bare` is the page without its text.
    """
    covered = _maybe_covered(page)
    alone = whole
    if covered:
        # A label on a black box must not count as the mark of the text under the box.
        texts = page.of_kind(raw.FPDF_PAGEOBJ_TEXT)
        alone = page.render_without(text for text in texts if address(text.handle) not in covered)
    shown = []
    for word in words:
        mode, is_covered = word.style.mode, word.style.owner in covered
        area = window(word.bounds)
        inked, behind = (alone if is_covered else whole)[area], bare[area]
        if mode in _NOT_DRAWN or inked.tobytes() == behind.tobytes():
            continue
        shown.append(word)
        is_filled = mode == raw.FPDF_TEXTRENDERMODE_FILL
        if word.style.size < _LEGIBLE_SIZE or (is_filled and _blends_in(word, behind)):
            word.unseen = set(range(len(word.text)))
        elif is_covered:
            word.unseen = _covered_characters(word, alone, bare)
    return shown


def _maybe_covered(page: Page) -> set[bytes]:
    """The text objects that a later shape or picture reaches into."""
    is_text = np.array([drawn.kind == raw.FPDF_PAGEOBJ_TEXT for drawn in page.drawn], bool)
    if not is_text.any():
        return set()
    bounds = np.array([drawn.bounds for drawn in page.drawn])
    is_broad = (bounds[:, 2:] - bounds[:, :2]).min(axis=1) > 2 * _LEGIBLE_SIZE
    order = np.flatnonzero(is_text)
    left, top, right, bottom = bounds[order].T
    covered = np.zeros(len(order), bool)
    for index in np.flatnonzero(~is_text & is_broad):
        over = bounds[index]
        beside = (over[0] > right) | (over[2] < left) | (over[1] > bottom) | (over[3] < top)
        covered |= ~beside & (order < index)
    return {address(page.drawn[index].handle) for index in order[covered]}


def _blends_in(word: Word, behind: Pixels) -> bool:
    red, green, blue, opacity = word.style.colour

    def contrast(pixel: list[int]) -> float:
        return max(abs(red - pixel[0]), abs(green - pixel[1]), abs(blue - pixel[2])) * opacity / 255

    if contrast(behind[0, 0].tolist()) >= _LEGIBLE_CONTRAST:
        return False
    return contrast(np.median(behind, axis=(0, 1)).tolist()) < _LEGIBLE_CONTRAST


def _covered_characters(word: Word, inked: Pixels, bare: Pixels) -> set[int]:
    """Those whose middle leaves no mark. A box often lets the tail of a `g` stick out."""
    covered = set()
    for index, (left, top, right, bottom) in enumerate(word.boxes):
        inset = (bottom - top) / 4 if word.text[index].isalnum() else 0
        middle = window((left, top + inset, right, bottom - inset))
        if np.array_equal(inked[middle], bare[middle]):
            covered.add(index)
    return covered

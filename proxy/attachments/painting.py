"""Paints patches over an image."""

import math
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from proxy.attachments.content import Box, Patch

_PATCH_COLOUR, _LABEL_COLOUR, _NOTE_COLOUR = "#444444", "white", "black"
_SMALLEST_LABEL, _LARGE_LABEL = 9, 28  # pixels


def paint(image: Image.Image, patches: Iterable[Patch], notes: Iterable[Patch] = ()) -> None:
    """Notes are only written; nothing under them is covered."""
    for box, label in notes:
        _write(image, box, label, _NOTE_COLOUR)
    draw = ImageDraw.Draw(image)
    for box, label in patches:
        draw.polygon(box.corners(), fill=_PATCH_COLOUR)
        _write(image, box, label, _LABEL_COLOUR)


def _write(image: Image.Image, box: Box, label: str, colour: str) -> None:
    if not label or min(box.width, box.height) < _SMALLEST_LABEL:
        return
    fitting = min(0.8 * box.height, 2.2 * box.width / len(label))
    largest = max(_LARGE_LABEL, min(image.size) / 45)  # providers shrink a large picture
    stencil = _lettering(label, round(min(max(fitting, _SMALLEST_LABEL), largest)))
    if stencil.width > box.width - 2:
        stencil = stencil.resize((int(box.width) - 2, stencil.height), Image.Resampling.LANCZOS)
    stencil = stencil.rotate(-math.degrees(box.angle), Image.Resampling.BICUBIC, expand=True)
    x, y = box.point(box.width / 2, box.height / 2)
    image.paste(colour, (round(x - stencil.width / 2), round(y - stencil.height / 2)), stencil)


@lru_cache(maxsize=512)
def _lettering(label: str, size: int) -> Image.Image:
    font = ImageFont.load_default(size)
    left, top, right, bottom = map(round, font.getbbox(label))
    stencil = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(stencil).text((-left, -top), label, fill=255, font=font)
    return stencil

"""Reads a picture, and makes a new one from its pixels alone."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Final, NamedTuple

from PIL import Image, ImageOps

from proxy.attachments.content import Box, Patch, Surface
from proxy.attachments.limits import MOST_PIXELS, UnreadableError, check_limit
from proxy.attachments.painting import paint
from proxy.attachments.pixels import barcode_patches, read_text

_FORMATS: Final = ("PNG", "JPEG", "WEBP", "GIF")
# A larger picture is shrunk first, so the model sees no detail that OCR did not. A 5K screenshot
# keeps its size, since an agent clicks by its coordinates.
_LARGEST_SENT: Final = 15_000_000
_LARGEST_FILE: Final = 3_700_000  # Anthropic takes 5 MB of base64
_JPEG_QUALITIES: Final = (90, 75, 50)
_NOTE_SIZE: Final = (1024, 128)


class Crop(NamedTuple):
    """The share of a picture that a document cuts off at each side."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0


def cropped(data: bytes, crop: Crop) -> bytes:
    """A document keeps what was cut off a picture. Gives no bytes if it cannot be read."""
    if not any(crop):
        return data
    try:
        image, was_jpeg = _decode(data)
    except UnreadableError:
        return b""
    width, height = image.size
    left, right = round(crop.left * width), round((1 - crop.right) * width)
    top, bottom = round(crop.top * height), round((1 - crop.bottom) * height)
    if left >= right or top >= bottom:
        return b""
    shown = image.crop((left, top, right, bottom))
    return encode(shown, "JPEG", quality=95) if was_jpeg else encode(shown, "PNG", compress_level=1)


def read_image(data: bytes) -> Surface:
    image, _ = _decode(data)
    runs, illegible = read_text(image)
    return Surface(image.size, recognised=runs, patches=illegible + barcode_patches(image))


def rebuild_image(data: bytes, patches: Sequence[Patch]) -> tuple[bytes, str]:
    """The painted picture and its media type."""
    image, was_jpeg = _decode(data)
    paint(image, patches)
    if not was_jpeg and len(png := encode(image, "PNG")) <= _LARGEST_FILE:
        return png, "image/png"
    for quality in _JPEG_QUALITIES:
        if len(jpeg := encode(image, "JPEG", quality=quality)) <= _LARGEST_FILE:
            break
    return jpeg, "image/jpeg"


def encode(image: Image.Image, file_format: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()


def _decode(data: bytes) -> tuple[Image.Image, bool]:
    """The first frame, upright and on white, with no metadata. Also whether it was a JPEG."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of size, which is checked here
            original = Image.open(io.BytesIO(data), formats=_FORMATS)
        check_limit(original.width * original.height, MOST_PIXELS, "pixels")
        upright = ImageOps.exif_transpose(original)
    except Image.DecompressionBombError:
        raise UnreadableError(f"it has over {MOST_PIXELS:,} pixels, which is the limit") from None
    except (OSError, SyntaxError, ValueError):
        raise UnreadableError("it is damaged, or not a PNG, JPEG, WebP or GIF") from None
    if upright.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        upright = upright.point(lambda value: value / 256)
    upright = upright.convert("RGBA")
    if (scale := math.sqrt(_LARGEST_SENT / (upright.width * upright.height))) < 1:
        size = math.ceil(upright.width * scale), math.ceil(upright.height * scale)
        upright = upright.resize(size, Image.Resampling.LANCZOS)
    image = Image.new("RGB", upright.size, "white")
    image.paste(upright, mask=upright)
    return image, original.format in ("JPEG", "MPO")


def written_note(text: bytes) -> bytes:
    """A PNG that shows one line of text."""
    image = Image.new("RGB", _NOTE_SIZE, "white")
    paint(image, (), [Patch(Box(0, 0, *_NOTE_SIZE), text.decode())])
    return encode(image, "PNG")

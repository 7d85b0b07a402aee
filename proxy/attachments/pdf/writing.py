"""Writes a new PDF in which each page is one painted image under an invisible text layer."""

import math
import zlib
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Final, NamedTuple

import numpy as np
import pypdfium2.raw as raw
from PIL import Image

from proxy.attachments.content import Box, Patch, PictureMode
from proxy.attachments.images import encode
from proxy.attachments.painting import paint
from proxy.attachments.pdf.directions import has_right_to_left, other_order
from proxy.attachments.pdf.page import open_page
from proxy.pacing import pause_point

_CHARACTER_WIDTH: Final = 0.5  # font sizes; the same for every character
_BASELINE: Final = 0.78  # of a run's height, from its top
_FIRST_PAGE: Final = 7  # the number of its object, after those that all pages share
_FONT: Final = (
    "<</Type/Font/Subtype/Type0/BaseFont/Helvetica/Encoding/Identity-H"
    "/DescendantFonts[4 0 R]/ToUnicode 6 0 R>>",
    "<</Type/Font/Subtype/CIDFontType2/BaseFont/Helvetica/FontDescriptor 5 0 R/DW 500"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>",
    "<</Type/FontDescriptor/FontName/Helvetica/Flags 32/FontBBox[0 -220 500 780]/ItalicAngle 0"
    "/Ascent 780/Descent -220/CapHeight 700/StemV 80>>",
)


class PageImage(NamedTuple):
    """A page's pixels, encoded as a PDF's image object."""

    size: tuple[int, int]
    pdf_object: bytes


class NewPage(NamedTuple):
    """What a page of the new PDF is made of."""

    points: tuple[float, float]
    image: PageImage
    texts: Sequence[tuple[Box, str]]


def paint_page(
    data: bytes,
    number: int,
    pictures: PictureMode,
    patches: Sequence[Patch],
    notes: Sequence[Patch],
) -> PageImage:
    with open_page(data, number) as page:
        if pictures == "blank":
            page.blank_pictures()
        has_pictures = pictures != "blank" and bool(page.of_kind(raw.FPDF_PAGEOBJ_IMAGE))
        image = Image.fromarray(page.render())
    paint(image, patches, notes)
    return encode_page(image, lossy=has_pictures)


def encode_page(image: Image.Image, *, lossy: bool) -> PageImage:
    pixels = np.asarray(image)
    if lossy:
        content = encode(image, "JPEG", quality=80)
        form = "/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
    else:
        # Sixteen levels keep text smooth at half the size.
        sample = pixels[::2, ::2]
        is_grey = (sample[:, :, 1:] == sample[:, :, :1]).all()
        levels = (pixels[:, :, 1] if is_grey else pixels.reshape(image.height, -1)) >> 4
        levels = np.pad(levels, ((0, 0), (0, levels.shape[1] % 2)))
        content = zlib.compress((levels[:, ::2] << 4 | levels[:, 1::2]).tobytes())
        space = "DeviceGray" if is_grey else "DeviceRGB"
        form = f"/ColorSpace/{space}/BitsPerComponent 4/Filter/FlateDecode"
    header = f"/Type/XObject/Subtype/Image/Width {image.width}/Height {image.height}{form}"
    return PageImage(image.size, _stream(header, content))


def write_pdf(pages: Sequence[NewPage]) -> bytes:
    """The file has no date, id or other metadata, so the same pages give the same bytes."""
    characters = sorted(set().union(*(_spelt(text) for page in pages for _, text in page.texts)))
    codes = {character: f"{code:04x}" for code, character in enumerate(characters[:0xFFFE], 1)}
    numbers = range(_FIRST_PAGE, _FIRST_PAGE + 3 * len(pages), 3)
    kids = " ".join(f"{number} 0 R" for number in numbers)
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
        *(part.encode() for part in _FONT),
        _text_stream(_to_unicode(codes)),
    ]
    for number, page in zip(numbers, pages, strict=True):
        pause_point()
        width, height = page.points
        description = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width:.2f} {height:.2f}]"
            f"/Resources<</Font<</F 3 0 R>>/XObject<</I {number + 2} 0 R>>>>"
            f"/Contents {number + 1} 0 R>>"
        )
        objects += (description.encode(), _text_stream(_content(page, codes)))
        objects.append(page.image.pdf_object)
    return _file(objects)


def _spelt(text: str) -> str:
    """As it is drawn, with a rare character's halves joined, and a space before the next run."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if has_right_to_left(text):
        text = "".join(text[at] for at in other_order(text))
    return f"{text} "


def _content(page: NewPage, codes: dict[str, str]) -> Iterable[str]:
    width, height = page.points
    scale = width / page.image.size[0]
    yield f"q {width:.2f} 0 0 {height:.2f} 0 0 cm /I Do Q BT 3 Tr"
    for box, text in page.texts:
        spelt = [codes.get(character, "0000") for character in _spelt(text)]
        size = max(box.height * scale * 0.9, 1)
        stretch = max(100 * box.width * scale / (len(spelt) * _CHARACTER_WIDTH * size), 1)
        x, y = box.point(0, _BASELINE * box.height)
        cos, sin = math.cos(box.angle), math.sin(box.angle)
        yield (
            f"/F {size:.2f} Tf {stretch:.2f} Tz {cos:.4f} {-sin:.4f} {sin:.4f} {cos:.4f} "
            f"{x * scale:.2f} {height - y * scale:.2f} Tm <{''.join(spelt)}> Tj"
        )
    yield "ET"


def _to_unicode(codes: dict[str, str]) -> Iterable[str]:
    yield "/CIDInit /ProcSet findresource begin 12 dict begin begincmap"
    yield "/CMapName /Layer def /CMapType 2 def"
    yield "1 begincodespacerange <0000> <ffff> endcodespacerange"
    pairs = [f"<{code}> <{c.encode('utf-16-be').hex()}>" for c, code in codes.items()]
    for first in range(0, len(pairs), 100):  # the most that one section may hold
        section = pairs[first : first + 100]
        yield from (f"{len(section)} beginbfchar", *section, "endbfchar")
    yield "endcmap CMapName currentdict /CMap defineresource pop end end"


def _text_stream(lines: Iterable[str]) -> bytes:
    return _stream("/Filter/FlateDecode", zlib.compress("\n".join(lines).encode()))


def _stream(entries: str, content: bytes) -> bytes:
    return f"<<{entries}/Length {len(content)}>>\nstream\n".encode() + content + b"\nendstream"


def _file(objects: list[bytes]) -> bytes:
    parts = [b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n"]
    parts += (b"%d 0 obj\n%b\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    *offsets, table = accumulate(map(len, parts))
    parts.append(b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1))
    parts += (b"%010d 00000 n \n" % offset for offset in offsets)
    parts.append(b"trailer\n<</Size %d/Root 1 0 R>>\n" % (len(objects) + 1))
    parts.append(b"startxref\n%d\n%%%%EOF\n" % table)
    return b"".join(parts)

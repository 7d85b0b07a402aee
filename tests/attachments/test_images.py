import io
import struct
import zlib

import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from proxy.attachments.pixels import read_text
from proxy.errors import RefusalError
from tests.support.attachments import masked_file
from tests.support.boundary import policy_of
from tests.support.documents import picture, saved, seen, shows_only
from tests.support.proxies import EMAIL, NAME

MASKING = policy_of(attachments="mask")


def mask(data):
    return masked_file(MASKING, data, "").pieces


def test_a_sideways_photo_comes_out_upright_painted_and_without_metadata():
    upright, exif = picture(f"Write to {EMAIL} today"), Image.Exif()
    exif[0x0112], exif[0x013B] = 6, NAME  # orientation and artist
    original = saved(upright.rotate(90, expand=True), "JPEG", exif=exif, comment=NAME) + b"trailer"

    file, legend = mask(original)

    assert file.media_type == "image/jpeg"
    assert Image.open(io.BytesIO(file.data)).size == upright.size
    assert not any(part in file.data for part in (NAME.encode(), b"Exif", b"trailer"))
    assert shows_only(file.data, "Write", "e_001", "today")
    assert "\ne_001 = {{email:e_001:" in legend


@pytest.mark.parametrize("degrees", [90, 180])
def test_text_that_is_not_upright_is_read(degrees):
    assert "e_001 = " in mask(saved(picture(EMAIL, width=280).rotate(degrees, expand=True)))[1]


def test_later_frames_and_transparent_pixels_do_not_ride_along():
    hidden = picture(EMAIL)
    plain = Image.new("RGB", hidden.size, "white")
    transparent = hidden.convert("RGBA")
    transparent.putalpha(0)
    for data in (
        saved(plain, "GIF", save_all=True, append_images=[hidden]),
        saved(transparent, "WEBP", lossless=True, exact=True),
    ):
        [file] = mask(data)
        new = Image.open(io.BytesIO(file.data))
        assert (file.media_type, new.n_frames) == ("image/png", 1)
        assert new.getextrema() == ((255, 255),) * 3


@pytest.mark.parametrize("kind", ["QRCode", "Code128"])
def test_a_code_is_painted_over(kind):
    code = zxingcpp.create_barcode("mira.holt", getattr(zxingcpp.BarcodeFormat, kind))
    image = Image.fromarray(np.asarray(code.to_image(scale=2)))
    assert zxingcpp.read_barcodes(image)

    new = Image.open(io.BytesIO(mask(saved(image))[0].data))

    assert zxingcpp.read_barcodes(new, return_errors=True) == []
    assert new.convert("L").getextrema()[0] > 0  # no black bar is left


def test_text_too_blurred_to_read_is_painted_over():
    blurred = picture(f"Ask for {EMAIL} at the desk").filter(ImageFilter.GaussianBlur(2.6))
    assert "UNREADABLE" in seen(mask(saved(blurred))[0].data)


def test_names_in_a_script_that_ocr_lacks_are_painted_over():
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 20)
    except OSError:
        pytest.skip("needs the font DejaVu Sans")
    lines = [("Please call ", name) for name in ("سارة خليل", "נועה כהן")] + [("", "שרה")]
    image = Image.new("RGB", (380, 130), "white")
    draw = ImageDraw.Draw(image)
    for number, (before, name) in enumerate(lines):
        left, top = 10 + font.getlength(before), 10 + 40 * number
        draw.text((10, top), before, "black", font)
        draw.text((left, top), name, "red", font)
        draw.text(
            (left + font.getlength(name), top), " about the bill" * bool(before), "black", font
        )

    for patch in read_text(image)[1]:
        draw.polygon(patch.box.corners(), fill="white")

    red, green, _ = np.asarray(image).transpose(2, 0, 1)
    assert not ((red > 200) & (green < 100)).any()
    assert seen(image).count("Please") == 2


def test_a_huge_or_cut_off_image_is_refused_with_its_cause():
    small = saved(picture(EMAIL))
    header = b"IHDR" + struct.pack(">II", 12_000, 12_000) + small[24:29]
    huge = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    for data, cause in ((huge, "over 120,000,000 pixels"), (small[:300], "it is damaged")):
        with pytest.raises(RefusalError, match=cause):
            mask(data)

"""Seeded screenshots, scans and PDFs, with the place of every character."""

import io
import random
import string
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np
import reportlab
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from stdnum import iban, luhn

from bench.rig import texts

SIZES = (11, 12, 13, 14, 16, 18, 22, 28)  # pixels
LOOKS = ("light", "dark", "jpeg", "scan")
_VERA = Path(reportlab.__file__).with_name("fonts")
_FIRST = "Mira Daniel Priya Jonas Amara Lucía Kenji Fatima Owen Ingrid Jürgen Chloé Tomasz".split()  # noqa: SIM905
_LAST = "Holt Okafor Raman Weber Novak Ferraro Tanaka Haddad Lindqvist Müller Kowalski".split()  # noqa: SIM905


class Picture(NamedTuple):
    data: bytes
    name: str
    text: str
    owners: np.ndarray  # for each pixel of ink, 1 + the offset of its character in `text`


def lines(rng: random.Random) -> list[str]:
    """A support ticket, a form and a settings file, with ordinary text between."""

    def some(alphabet: str, count: int) -> str:
        return "".join(rng.choices(alphabet, k=count))

    def name() -> str:
        return f"{rng.choice(_FIRST)} {rng.choice(_LAST)}"

    card, account = "4" + some(string.digits, 14), some(string.digits, 18)
    card = " ".join(textwrap.wrap(card + luhn.calc_check_digit(card), 4))
    mailbox = f"{some(string.ascii_lowercase, 1)}.{rng.choice(_LAST[:9]).lower()}"
    key = string.ascii_letters + string.digits
    values = [
        f"Please call {name()} on +1 415 555 01{some(string.digits, 2)} today.",
        f"Customer: {name()}",
        f"Reply to {mailbox}{rng.randrange(99)}@larkfield.example when it is done.",
        f"Paid by card {card} last week.",
        f"IBAN {iban.format('DE' + iban.calc_check_digits('DE00' + account) + account)}",
        f"SSN: {rng.randint(101, 665)}-{rng.randint(10, 99)}-{rng.randint(1000, 9999)}",
        f"Date of birth: {rng.randint(1, 28)} March {rng.randint(1950, 2004)}",
        f"Ship to {rng.randint(10, 999)} Alder Street, Portland, OR 97205",
        f"Login from 83.{rng.randint(1, 250)}.{rng.randint(1, 250)}.17 failed",
        f"GITHUB_TOKEN=ghp_{some(key, 36)}",
        f"password: {some(key, 9)}-{rng.randint(10, 99)}",
    ]
    plain = [line + "." for line in textwrap.wrap(texts.prose(rng, 400), 56)[1:5]]
    return rng.sample(values + plain, len(values) + len(plain))


def fonts(size: int) -> list[ImageFont.FreeTypeFont]:
    """Two that come with packages, and DejaVu's monospace and serif if the system has them."""
    found = [ImageFont.load_default(size), ImageFont.truetype(_VERA / "Vera.ttf", size)]
    for name in ("DejaVuSansMono.ttf", "DejaVuSerif.ttf"):
        try:
            found.append(ImageFont.truetype(name, size))
        except OSError:
            continue
    return found


def picture(
    rng: random.Random, look: str, size: int, rows: list[str], canvas: tuple[int, int] | None = None
) -> Picture:
    font, pitch = rng.choice(fonts(size)), round(size * rng.uniform(1.3, 1.7))
    width = round(max(map(font.getlength, rows))) + 80
    ink = Image.new("L", canvas or (width, pitch * len(rows) + 80))
    owners = np.zeros((ink.height, ink.width), np.int32)
    offset = 1
    for number, row in enumerate(rows):
        top = 40 + number * pitch
        ImageDraw.Draw(ink).text((40, top), row, fill=255, font=font)
        for index in range(len(row)):
            left = 40 + round(font.getlength(row[:index]))
            owners[top : top + pitch, left:] = offset + index
        offset += len(row) + 1
    if look == "scan":
        degrees = rng.uniform(-2, 2)
        ink = ink.rotate(degrees, Image.Resampling.BICUBIC)
        owners = np.array(Image.fromarray(owners).rotate(degrees))
    owners[np.asarray(ink) < 96] = 0
    paper, pen = ("#1e1f24", "#c9ccd3") if look == "dark" else ("#fbfaf7", "#202124")
    image = Image.new("RGB", ink.size, paper)
    image.paste(pen, mask=ink.filter(ImageFilter.GaussianBlur(0.4)) if look == "scan" else ink)
    if look == "scan":
        noise = np.random.default_rng(rng.randrange(2**32)).normal(0, 6, (ink.height, ink.width, 1))
        image = Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    suffix = "png" if look in ("light", "dark") else "jpeg"
    image.save(file, suffix, quality=60)
    return Picture(file.getvalue(), f"sample.{suffix}", "\n".join(rows), owners)


def dense_screenshot(rng: random.Random) -> Picture:
    """A full HD screen of 13 px text."""
    rows = textwrap.wrap(texts.prose(rng, 4000), 110)[:30] + lines(rng)
    return picture(rng, "light", 13, rows, (1920, 1080))


def text_pdf(rng: random.Random, pages: int) -> bytes:
    """Full A4 pages of 10 pt prose, each with a name, an email and a phone number."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True)
    for _ in range(pages):
        text = canvas.beginText(60, 780)
        text.setFont("Helvetica", 10, 14)
        text.textLines(textwrap.wrap(texts.letter(rng, 4000), 100))
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def scanned_pdf(rng: random.Random, pages: int) -> bytes:
    """A4 pages that are each one picture, with no text layer."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True)
    for _ in range(pages):
        scan = picture(rng, "scan", 18, lines(rng), (827, 1169))
        canvas.drawImage(ImageReader(io.BytesIO(scan.data)), 0, 0, *A4)
        canvas.showPage()
    canvas.save()
    return file.getvalue()

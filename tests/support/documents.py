"""Makes files to attach, and reads what the provider got by other means than the proxy's."""

import base64
import io
import re
import zipfile
import zlib
from contextlib import suppress
from xml.sax.saxutils import escape

import pypdf
import pypdfium2
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_SPACES = f'xmlns="urn:test" xmlns:r="{_RELATIONSHIPS}"'


def pdf(*pages, size=(400, 200), **options):
    """A page is its lines, or a function that draws on a reportlab canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=size, invariant=True, **options)
    for page in pages:
        canvas.setFont("Helvetica", 11)
        if callable(page):
            page(canvas)
        else:
            for number, line in enumerate(page):
                canvas.drawString(20, size[1] - 30 - 15 * number, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def picture(*lines, size=18, width=480):
    image = Image.new("RGB", (width, 20 + round(1.6 * size) * len(lines)), "white")
    for number, line in enumerate(lines):
        place = 12, 10 + round(1.6 * size) * number
        ImageDraw.Draw(image).text(place, line, "black", ImageFont.load_default(size))
    return image


def saved(image, file_format="PNG", **options):
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def package(main, parts, links=None):
    """An Office file. `links` gives each part's relationships as (id, kind, target)."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in parts.items():
            if isinstance(content, str):
                content = re.sub(r"<\w+", rf"\g<0> {_SPACES}", content, count=1)
            archive.writestr(path, content)
        for path, own in {"": [("r0", "officeDocument", main)], **(links or {})}.items():
            folder, _, name = path.rpartition("/")
            listed = "".join(
                f'<Relationship Id="{key}" Type="{_RELATIONSHIPS}/{kind}" Target="{target}"'
                + ' TargetMode="External"' * (":" in target)
                + "/>"
                for key, kind, target in own
            )
            listing = f"<Relationships>{listed}</Relationships>"
            archive.writestr(f"{folder}/_rels/{name}.rels".lstrip("/"), listing)
    return file.getvalue()


def paragraph(*runs):
    """A run is its text, or (properties, text)."""
    pairs = (("", run) if isinstance(run, str) else run for run in runs)
    return f"<p>{''.join(f'<r><rPr>{p}</rPr><t>{escape(t)}</t></r>' for p, t in pairs)}</p>"


def docx(body, links=(), **parts):
    """`parts` are such as `comments="<comments>…"`."""
    content = {f"word/{kind}.xml": xml for kind, xml in parts.items()}
    content["word/document.xml"] = f"<document><body>{body}</body></document>"
    listed = [*links, *((kind, kind, f"{kind}.xml") for kind in parts)]
    return package("word/document.xml", content, {"word/document.xml": listed})


def data_url(data, media_type):
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def from_data_url(url):
    return base64.b64decode(url.partition(",")[2])


def text_layer(data):
    """Each page's text with its spaces evened out, by another library than the proxy's."""
    pages = pypdf.PdfReader(io.BytesIO(data), strict=True).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def unpacked(data):
    """A PDF's bytes, with those of its streams inflated."""
    streams = [data]
    for stream in re.findall(rb"stream\r?\n(.*?)endstream", data, re.DOTALL):
        with suppress(zlib.error):
            streams.append(zlib.decompressobj().decompress(stream))
    return b"".join(streams)


def rendered(data, page=0):
    with pypdfium2.PdfDocument(data) as document:
        return document[page].render(2).to_pil().copy()


def seen(image):
    """The words that OCR finds in an image or its bytes, from left to right."""
    from proxy.attachments.pixels import read_text

    image = Image.open(io.BytesIO(image)) if isinstance(image, bytes) else image
    runs = sorted(read_text(image.convert("RGB"))[0], key=lambda run: run.box.x)
    return " ".join(re.findall(r"[\w@.-]+", " ".join(run.text for run in runs)))


def shows_only(image, *words):
    """Whether OCR finds these words in it, and no part of the planted email."""
    text = seen(image)
    return all(word in text for word in words) and not re.search("mira|holt|lark|example", text)


def ids(text):
    """With each token cut down to its id."""
    return re.sub(r"\{\{[\w:]+:(\w+):[0-9a-f]{12}\}\}", r"<\1>", text)

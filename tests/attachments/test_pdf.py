import io

import numpy as np
import pypdf
import pytest
from PIL import Image
from reportlab.graphics.barcode.qr import QrCodeWidget
from reportlab.graphics.renderPDF import draw
from reportlab.graphics.shapes import Drawing
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from zxingcpp import read_barcodes

from proxy.attachments.pdf.directions import other_order
from proxy.errors import RefusalError
from tests.support.attachments import masked_file
from tests.support.boundary import policy_of
from tests.support.documents import ids, pdf, picture, rendered, seen, text_layer, unpacked
from tests.support.proxies import CARD, EMAIL, NAME

GROUPED_CARD = " ".join(CARD[at : at + 4] for at in range(0, 16, 4))


def mask(data, **policy):
    [file] = masked_file(policy_of(detect={"names": "fast"}, **policy), data, "a.pdf").pieces
    return file.data


def layer(data, **policy):
    return [ids(page) for page in text_layer(mask(data, **policy))]


@pytest.fixture
def without_ocr(monkeypatch):
    for module in ("pdfs", "pictures", "reader"):
        monkeypatch.setattr(f"proxy.relay.attachments.{module}.has_ocr", lambda: False)


def test_no_value_is_left_in_bytes_layer_or_pixels_and_all_else_is():
    def first(canvas):
        canvas.setAuthor(NAME)
        canvas.linkURL(f"mailto:{EMAIL}", (20, 150, 200, 170))
        canvas.drawString(20, 160, f"The tenant is {NAME} from today.")
        canvas.drawString(20, 140, f"Write to {EMAIL} about rent.")

    original = pdf(first, [], [f"Card {GROUPED_CARD} is on file."], pageCompression=0)
    new = mask(original)

    assert NAME.encode() in original
    assert not any(part in unpacked(new) for part in (b"Holt", b"larkfield", b"4539", b"Author"))
    assert [ids(page) for page in text_layer(new)] == [
        "The tenant is <p_001> from today. Write to <e_001> about rent.",
        "",
        "Card <cc_001> is on file.",
    ]
    shown = seen(rendered(new))
    assert not any(part in shown for part in ("Mira", "Holt", "mira", "larkfield", "example"))
    assert all(part in shown for part in ("The tenant is", "from today", "about rent", "e_001"))
    assert mask(original) == new


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["The party of the first part is called Mira", "Holt in what follows."],
            "The party of the first part is called <p_001> in what follows.",
        ),
        (
            [f"The deposit is charged to {GROUPED_CARD[:9]}", f"{GROUPED_CARD[10:]} in May."],
            "The deposit is charged to <cc_001> in May.",
        ),
        (
            ["All notices are to be sent to mira.holt@lark", "field.example in writing."],
            "All notices are to be sent to <e_001> in writing.",
        ),
        (
            [f"All notices are to be sent to {EMAIL}", "in writing."],
            "All notices are to be sent to <e_001> in writing.",
        ),
    ],
)
def test_a_value_that_wraps_is_one_token(lines, expected):
    assert layer(pdf(lines)) == [expected]


def test_a_value_that_runs_on_to_the_next_column_or_page():
    opening = ["These are the terms", f"We charge the card {GROUPED_CARD[:9]}"]
    closing = [f"{GROUPED_CARD[10:]} on the first day", "of every month."]

    def columns(canvas):
        for left, lines in ((20, opening), (220, closing)):
            for number, line in enumerate(["Column", "", *lines] if left == 20 else lines):
                canvas.drawString(left, 170 - 15 * number, line)

    first, second = layer(pdf(opening, closing))
    assert (first.split()[-1], second.split()[0]) == ("<cc_001>", "<cc_001>")
    assert "card <cc_001> on the first" in layer(pdf(columns))[0]


def test_a_line_that_is_drawn_backwards_is_read_forwards():
    drawn = f"{'השב'[::-1]} {EMAIL} {'תודה לכם שלום'[::-1]}"
    assert "".join(drawn[at] for at in other_order(drawn)) == f"תודה לכם שלום {EMAIL} השב"


def test_a_value_drawn_in_pieces_and_out_of_order():
    def page(canvas):
        canvas.drawString(20 + canvas.stringWidth(EMAIL[:12]), 100, EMAIL[12:])
        canvas.drawString(20, 160, "Contact")
        canvas.drawString(20, 100, EMAIL[:12])

    assert sorted(layer(pdf(page))[0].split()) == ["<e_001>", "Contact"]


def test_a_number_with_each_digit_in_its_own_box():
    def page(canvas):
        canvas.drawString(20, 100, "SSN:")
        for place, digit in enumerate("457219083"):
            canvas.drawString(70 + 24 * place, 100, digit)

    assert layer(pdf(page)) == ["SSN: <ssn_001>"]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_and_cropped_page_is_painted_in_the_right_place(degrees):
    writer = pypdf.PdfWriter(io.BytesIO(pdf([f"{EMAIL}"])))
    writer.pages[0].rotate(degrees).cropbox = pypdf.generic.RectangleObject((10, 50, 300, 195))
    writer.write(file := io.BytesIO())

    new = mask(file.getvalue())

    ink = rendered(new).convert("L").point(lambda grey: 255 * (grey < 200))
    assert np.asarray(ink.crop(ink.getbbox())).mean() > 200  # one solid box, and nothing beside it
    assert ids(text_layer(new)[0]) == "<e_001>"


def test_text_that_a_reader_cannot_see_does_not_ride_along():
    def page(canvas):
        canvas.drawString(20, 180, "The salary is ninety thousand a year.")
        canvas.rect(20 + canvas.stringWidth("The salary is "), 177, 77, 12, stroke=0, fill=1)
        canvas.drawString(20, 140, "underneath")
        canvas.rect(18, 135, 90, 16, stroke=0, fill=1)
        canvas.drawString(500, 140, "offstage")
        canvas.setFillColor("white")
        canvas.drawString(20, 140, "REDACTED")
        canvas.drawString(20, 100, "whitewash")
        canvas.setFillColor("black")
        invisible = canvas.beginText(20, 60)
        invisible.setTextRenderMode(3)
        invisible.textLine("ghostly")
        canvas.drawText(invisible)

    assert layer(pdf(page)) == ["The salary is a year. REDACTED"]


def test_a_forms_fields_are_read_with_their_names():
    def page(canvas):
        canvas.acroForm.textfield("tulipwood", name="password", x=20, y=150, width=150, height=20)
        canvas.acroForm.textfield("Lyon", name="city", x=200, y=50, width=150, height=20)

    new = mask(pdf(page))

    assert "password: <s_001>" in ids(text_layer(new)[0])
    assert "city: Lyon" in text_layer(new)[0]
    assert "tulip" not in text_layer(new)[0] + seen(rendered(new))


def test_field_rules_reach_a_table_on_its_second_page_too():
    def rows(*cells):
        def page(canvas):
            for number, row in enumerate(cells):
                for column, cell in enumerate(row):
                    canvas.drawString(20 + 120 * column, 170 - 18 * number, cell)

        return page

    first = rows(("Item", "Codename", "Salary"), ("bolt", "bluebird", "81000"))
    second = rows(("nut", "kestrel", "64000"), ("pin", "", "52000"))

    assert layer(pdf(first, second), fields={"codename": "text", "salary": "withhold"}) == [
        "Item Codename Salary bolt <t_001> [WITHHELD]",
        "nut <t_002> [WITHHELD] pin [WITHHELD]",
    ]


def illustrated(canvas):
    canvas.drawString(20, 180, "Figure one")
    canvas.drawImage(ImageReader(picture(EMAIL, width=300)), 20, 100, 200, 32)


def scanned(canvas):
    canvas.drawImage(
        ImageReader(picture(f"Write to {EMAIL}", "", "", "", width=400)), 0, 0, 400, 200
    )


def test_a_picture_is_blanked_unless_the_policy_sends_images():
    blanked = mask(pdf(illustrated))
    area = (44, 140, 100, 196)
    assert rendered(blanked).crop(area).convert("L").getextrema() == (204, 204)
    assert layer(pdf(illustrated), attachments="mask") == ["Figure one <e_001>"]
    allowed = mask(pdf(illustrated), attachments={"images": "allow"})
    assert rendered(allowed).crop(area).convert("L").getextrema()[0] < 100


def test_a_watermark_picture_does_not_blank_the_text_below_it():
    def page(canvas):
        canvas.drawString(20, 100, "Terms of sale")
        canvas.drawImage(ImageReader(Image.new("RGBA", (8, 8), "#f002")), 0, 0, 400, 200, "auto")

    assert layer(pdf(page)) == ["Terms of sale"]


def test_a_scan_is_refused_with_the_setting_that_would_allow_it():
    document = pdf(["Cover"], scanned)
    with pytest.raises(RefusalError, match=r"page 2, it is a scan.*images: mask"):
        mask(document)
    assert layer(document, attachments={"unreadable": "omit"}) == ["Cover", ""]
    assert layer(document, attachments="mask") == ["Cover", "Write to <e_001>"]


def outlined(canvas):
    """A shape for each dot of the letters, and no text."""
    path = canvas.beginPath()
    for row, column in np.argwhere(
        np.asarray(picture(f"Write to {EMAIL}", size=36, width=800))[:, :, 0] < 128
    ):
        path.rect(column / 2.5, 150 - row / 2.5, 0.4, 0.4)
    canvas.drawPath(path, stroke=0, fill=1)


def with_scrambled_text_layer():
    """Each character claims to be the one three places on, as with a broken font subset."""
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))

    def page(canvas):
        canvas.setFont("Vera", 12)
        canvas.drawString(20, 100, f"Write to {EMAIL}")

    writer = pypdf.PdfWriter(io.BytesIO(pdf(page)))
    pairs = "".join(f"<{code:02x}> <{code + 3:04x}>\n" for code in range(33, 124))
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        if "/ToUnicode" in font:
            font["/ToUnicode"].set_data(f"91 beginbfchar\n{pairs}endbfchar".encode())
    writer.write(file := io.BytesIO())
    return file.getvalue()


def test_outlines_and_text_with_a_garbage_layer_go_through_ocr():
    assert layer(pdf(outlined)) == ["Write to <e_001>"]
    assert layer(with_scrambled_text_layer()) == ["Write to <e_001>"]


def test_without_ocr_what_needs_it_is_refused_or_blanked(without_ocr):
    for document in (pdf(scanned), pdf(outlined), with_scrambled_text_layer()):
        with pytest.raises(RefusalError, match=r"coatcheck\[ocr\]"):
            mask(document, attachments="mask")
    assert layer(pdf(illustrated), attachments="mask") == ["Figure one"]


def test_a_drawn_qr_code_is_painted_over(without_ocr):
    def page(canvas):
        canvas.drawString(20, 180, "Scan to pay")
        drawing = Drawing(100, 100)
        drawing.add(QrCodeWidget(EMAIL))
        draw(drawing, canvas, 100, 40)

    assert [code.text for code in read_barcodes(rendered(pdf(page)))] == [EMAIL]
    assert read_barcodes(rendered(mask(pdf(page))), return_errors=True) == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([EMAIL], encrypt="secret"), "it is encrypted"),
        (pdf([EMAIL])[:200], "it is damaged"),
        (pdf(*[[]] * 2001), "over 2,000 pages"),
        (b"GIF89a", "labelled as a PDF, but its content is an image"),
        (b"", "it is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(data, cause):
    with pytest.raises(RefusalError, match=cause) as refusal:
        mask(data)
    assert refusal.value.code == "not_inspectable"

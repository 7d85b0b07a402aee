"""What an Office file holds but does not show never reaches the provider."""

import io

import pytest
import xlwt
from PIL import Image

from tests.support.attachments import masked_file
from tests.support.boundary import policy_of
from tests.support.documents import docx, ids, package, paragraph, saved
from tests.support.proxies import EMAIL


def blocks(data):
    [masked] = masked_file(policy_of(), data, "").pieces
    return ids(masked).split("\n\n")


STYLES = """<styleSheet>
<numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts>
<fonts><font/><font><color theme="0"/></font><font><color theme="0" tint="-0.5"/></font></fonts>
<fills><fill><patternFill/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FF000000"/></patternFill></fill></fills>
<cellXfs><xf/><xf fontId="1"/><xf fontId="1" fillId="1"/><xf fillId="1"/><xf numFmtId="164"/>
<xf fontId="2"/></cellXfs></styleSheet>"""
WHITE, WHITE_ON_BLACK, BLACK_ON_BLACK, BLANK_FORMAT, GREY = range(1, 6)


def cell(place, text, style=0):
    return f'<c r="{place}" s="{style}" t="str"><v>{text}</v></c>'


def workbook(sheet):
    white_run = '<r><rPr><color rgb="FFFFFFFF"/></rPr><t>unseen</t></r>'
    parts = {
        "xl/workbook.xml": '<workbook><sheets><sheet name="A" r:id="a"/></sheets></workbook>',
        "xl/worksheets/a.xml": f"<worksheet>{sheet}</worksheet>",
        "xl/styles.xml": STYLES,
        "xl/sharedStrings.xml": f"<sst><si><r><t>half</t></r>{white_run}</si></sst>",
        "xl/c.xml": '<comments><comment ref="C3"><t>On C3</t></comment></comments>',
    }
    own = [(kind, kind, f"{kind}.xml") for kind in ("styles", "sharedStrings")]
    links = {
        "xl/workbook.xml": [("a", "worksheet", "worksheets/a.xml"), *own],
        "xl/worksheets/a.xml": [("c", "comments", "../c.xml")],
    }
    return package("xl/workbook.xml", parts, links)


def test_hidden_rows_and_columns_are_left_out_with_their_comments():
    sheet = (
        '<cols><col min="3" max="3" hidden="1"/></cols><sheetData>'
        f'<row r="2">{cell("B2", "part")}{cell("C2", "margin")}{cell("D2", "owner")}</row>'
        f'<row r="3">{cell("B3", "hinge")}{cell("C3", "unseen")}{cell("D3", EMAIL)}</row>'
        f'<row r="4" hidden="true">{cell("B4", "unseen")}</row></sheetData>'
    )
    assert blocks(workbook(sheet))[1:] == [
        "| part | owner |\n| --- | --- |\n| hinge | <e_001> |",
        "[Hidden cells left out]",
    ]


def test_a_cell_is_left_out_only_if_it_blends_into_its_own_background():
    cells = (
        cell("A1", "heading", WHITE_ON_BLACK),
        cell("B1", "unseen", WHITE),
        cell("C1", "unseen", BLACK_ON_BLACK),
        cell("D1", "unseen", BLANK_FORMAT),
        cell("E1", "grey", GREY),
        cell("F1", "flagged", WHITE),
        '<c r="G1" t="s"><v>0</v></c>',
    )
    sheet = (
        f'<sheetData><row>{"".join(cells)}</row></sheetData><conditionalFormatting sqref="F:F"/>'
    )
    assert blocks(workbook(sheet))[1].startswith("| heading |  |  |  | grey | flagged | half |\n")


def test_an_xls_file_gives_its_visible_cells_masked():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet, hidden = book.add_sheet("Staff"), book.add_sheet("Layoffs")
    heading = xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour dark_blue")
    for column, text in enumerate(("ssn", "unseen", "mail")):
        sheet.write(1, column + 1, text, heading)
    for column, value in enumerate((457219083, "unseen", EMAIL)):
        sheet.write(2, column + 1, value)
    sheet.write(3, 1, "unseen")
    sheet.write(4, 1, "unseen", xlwt.easyxf("font: colour white"))
    hidden.write(0, 0, "unseen")
    sheet.col(2).hidden = sheet.row(3).hidden = hidden.visibility = 1
    book.save(file)

    assert blocks(file.getvalue()) == [
        "## Sheet: Staff",
        "| ssn | mail |\n| --- | --- |\n| <ssn_001> | <e_001> |",
        "[Hidden cells left out]",
    ]


def solid(colour):
    tag = "schemeClr" if colour.startswith("bg") else "srgbClr"
    return f'<solidFill><{tag} val="{colour}"/></solidFill>'


def shape(text="", ink="000000", fill="<noFill/>", left=0, tag="sp"):
    frame = f'<xfrm><off x="{left}" y="0"/><ext cx="10" cy="10"/></xfrm><prstGeom prst="rect"/>'
    body = f"<txBody>{paragraph((solid(ink), text))}</txBody>"
    return f"<{tag}><spPr>{frame}{fill}</spPr>{body}</{tag}>"


def presentation(shapes, master=""):
    parts = {
        "p.xml": '<presentation><sldIdLst><sldId r:id="s"/></sldIdLst><sldSz cx="100" cy="100"/>'
        "</presentation>",
        "s.xml": f"<sld><cSld><spTree>{shapes}</spTree></cSld></sld>",
        "l.xml": "<sldLayout/>",
        "m.xml": f"<sldMaster><cSld>{master}</cSld></sldMaster>",
    }
    links = {
        "p.xml": [("s", "slide", "s.xml")],
        "s.xml": [("l", "slideLayout", "l.xml")],
        "l.xml": [("m", "slideMaster", "m.xml")],
    }
    return package("p.xml", parts, links)


BLACK_BOX = shape(fill=solid("000000"))
MOVED = '<xfrm><off x="50" y="0"/><ext cx="10" cy="10"/><chOff/><chExt cx="10" cy="10"/></xfrm>'
SLIDES = {
    "white": (shape("word", "FFFFFF"), "", False),
    "the theme's background": (shape("word", "bg1"), "", False),
    "white beside a box": (BLACK_BOX + shape("word", "FFFFFF", left=20), "", False),
    "black on its own black": (shape("word", fill=solid("000000")), "", False),
    "under a box": (shape("word") + BLACK_BOX, "", False),
    "off the slide": (shape("word", left=-20), "", False),
    "white on a box": (BLACK_BOX + shape("word", "FFFFFF"), "", True),
    "white on a picture": (shape(tag="pic") + shape("word", "FFFFFF"), "", True),
    "white on the master's box": (shape("word", "FFFFFF"), f"<spTree>{BLACK_BOX}</spTree>", True),
    "white on dark": (shape("word", "FFFFFF"), f"<bg><bgPr>{solid('102030')}</bgPr></bg>", True),
    "beside a group's box": (
        f"{shape('word')}<grpSp><grpSpPr>{MOVED}</grpSpPr>{BLACK_BOX}</grpSp>",
        "",
        True,
    ),
}


@pytest.mark.parametrize(("shapes", "master", "is_seen"), SLIDES.values(), ids=SLIDES)
def test_a_slides_text_is_sent_only_if_it_can_be_seen(shapes, master, is_seen):
    assert blocks(presentation(shapes, master)) == ["## Slide 1", *["word"] * is_seen]


def test_word_leaves_out_white_text_in_cells_footers_and_styles():
    def white(text):
        return paragraph(('<color val="FEFEFE"/>', text))

    shaded = '<tcPr><shd fill="203864"/></tcPr>'
    document = docx(
        f"<tbl><tr><tc>{shaded}{white('heading')}</tc><tc>{white('unseen')}</tc></tr></tbl>"
        '<p><pPr><pStyle val="Child"/></pPr><r><t>unseen</t></r></p>',
        styles='<styles><style styleId="Parent"><rPr><vanish/></rPr></style>'
        '<style styleId="Child"><basedOn val="Parent"/></style></styles>',
        footer=f"<ftr>{white('unseen')}</ftr>",
    )
    assert blocks(document) == ["| heading |  |\n| --- | --- |"]


def test_what_was_cropped_off_a_picture_is_left_out():
    image = Image.new("RGB", (40, 10), "blue")
    image.paste("red", (30, 0, 40, 10))
    drawing = '<blipFill><blip r:embed="a"/><srcRect r="25000"/></blipFill>'
    parts = {"d.xml": f"<document><p><r>{drawing}</r></p></document>", "a.png": saved(image)}
    document = package("d.xml", parts, {"d.xml": [("a", "image", "a.png")]})

    file = masked_file(policy_of(attachments={"images": "allow"}), document, "").pieces[-1]

    assert Image.open(io.BytesIO(file.data)).getcolors() == [(300, (0, 0, 255))]

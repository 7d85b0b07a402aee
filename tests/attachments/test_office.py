import pytest

from proxy.attachments.kinds import OLE_SIGNATURE
from proxy.errors import RefusalError
from tests.support.attachments import masked_file
from tests.support.boundary import policy_of
from tests.support.documents import docx, ids, package, paragraph, picture, saved, shows_only
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL


def text(data, **policy):
    [masked] = masked_file(policy_of(detect={"names": "fast"}, **policy), data, "").pieces
    return ids(masked)


def test_a_word_file_keeps_its_structure():
    cells = (("Part", "Codename"), ("hinge", "Bluebird"))
    rows = (f"<tr>{''.join(f'<tc>{paragraph(c)}</tc>' for c in row)}</tr>" for row in cells)
    clause = '<p><pPr><numPr><ilvl val="{}"/><numId val="1"/></numPr></pPr><r><t>{}</t></r></p>'
    document = docx(
        '<p><pPr><pStyle val="Heading2"/></pPr><r><t>Lease</t></r></p>'
        + paragraph("Write to ", EMAIL[:7], ("<b/>", EMAIL[7:]), ".")
        + clause.format(0, "Rent")
        + clause.format(1, "Deposit")
        + f"<tbl>{''.join(rows)}</tbl>"
        + '<p><hyperlink r:id="l"><r><t>Agent</t><footnoteReference id="2"/></r></hyperlink></p>',
        links=[("l", "hyperlink", f"mailto:{OTHER_EMAIL}")],
        numbering='<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><lvlText val="%1."/>'
        '</lvl><lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%1(%2)"/></lvl></abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num></numbering>',
        header=f"<hdr>{paragraph('Draft')}</hdr>",
        footnotes=f'<footnotes><footnote id="2">{paragraph(f"Card {CARD}")}</footnote></footnotes>',
        comments=f'<comments><comment author="{NAME}">{paragraph("Too low")}</comment></comments>',
    )

    assert text(document, fields={"codename": "text"}).split("\n\n") == [
        "## Lease",
        "Write to <e_001>.",
        "1. Rent",
        "1(a) Deposit",
        "| Part | Codename |\n| --- | --- |\n| hinge | <t_001> |",
        "[Agent[^2]](mailto:<e_002>)",
        "## Page header",
        "Draft",
        "[^2]: Card <cc_001>",
        "## Comments",
        "Comment by <p_001>: Too low",
    ]


def test_what_word_does_not_show_is_left_out():
    hidden = ("<vanish/>", '<color val="FFFFFF"/>', '<highlight val="black"/>')
    body = paragraph("shown", *((properties, " unseen") for properties in hidden))
    body += "<p><del><r><t>struck</t></r></del><ins><r><t>added</t></r></ins></p>"
    assert text(docx(body)) == "shown\n\nadded"


def test_pictures_become_notes_or_masked_images():
    drawing = '<p><r><t>See</t><blipFill><blip r:embed="{}"/></blipFill></r></p>'
    parts = {
        "word/document.xml": f"<document>{drawing.format('a')}{drawing.format('b')}</document>",
        "word/a.emf": b"a format of Windows",
        "word/b.png": saved(picture(f"Mail {EMAIL}", width=340)),
    }
    links = {"word/document.xml": [("a", "image", "a.emf"), ("b", "image", "b.png")]}
    document = package("word/document.xml", parts, links)
    assert text(document).count("[Picture left out]") == 2

    body, mark, file, legend = masked_file(policy_of(attachments="mask"), document, "").pieces

    assert (body, mark) == ("See\n\n[Picture left out]\n\nSee\n\n[Picture 1]", "[Picture 1]")
    assert shows_only(file.data, "Mail", "e_001")
    assert ids(legend).endswith("\ne_001 = <e_001>")


def test_a_workbook_gives_its_visible_sheets():
    def sheet(*rows, more=""):
        def cell(value):
            is_number = isinstance(value, int)
            return f"<c><v>{value}</v></c>" if is_number else f'<c t="str"><v>{value}</v></c>'

        filled = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        return f"<worksheet><sheetData>{filled}</sheetData>{more}</worksheet>"

    footer = "<headerFooter><oddFooter>&amp;LInternal&amp;R&amp;P</oddFooter></headerFooter>"
    parts = {
        "xl/workbook.xml": '<workbook><sheets><sheet name="Staff" sheetId="1" r:id="a"/>'
        '<sheet name="Layoffs" sheetId="2" state="hidden" r:id="b"/></sheets></workbook>',
        "xl/worksheets/a.xml": sheet(
            ["Payroll"], ["ssn", "card", "days"], [457219083, int(CARD), 3], more=footer
        ),
        "xl/worksheets/b.xml": sheet(["unseen"]),
        "xl/c.xml": f'<comments><comment ref="A3"><t>Ask {EMAIL}</t></comment></comments>',
    }
    links = {
        "xl/workbook.xml": [(name, "worksheet", f"worksheets/{name}.xml") for name in "ab"],
        "xl/worksheets/a.xml": [("c", "comments", "../c.xml")],
    }

    assert text(package("xl/workbook.xml", parts, links)).split("\n\n") == [
        "## Sheet: Staff",
        "Payroll",
        "| ssn | card | days |\n| --- | --- | --- |\n| <ssn_001> | <cc_001> | 3 |",
        "Footer: Internal",
        "Comment on A3: Ask <e_001>",
    ]


def test_a_presentation_gives_its_shown_slides_with_their_notes():
    def slide(words, kind="body", attributes=""):
        shape = f'<sp><nvSpPr><ph type="{kind}"/></nvSpPr><txBody>{paragraph(words)}</txBody></sp>'
        return f"<sld {attributes}><cSld><spTree>{shape}</spTree></cSld></sld>"

    parts = {
        "p.xml": '<presentation><sldIdLst><sldId r:id="b"/><sldId r:id="a"/></sldIdLst>'
        "</presentation>",
        "a.xml": slide("Results", "title"),
        "b.xml": slide("unseen", attributes='show="0"'),
        "n.xml": slide(f"Thank {EMAIL}"),
    }
    links = {
        "p.xml": [("a", "slide", "a.xml"), ("b", "slide", "b.xml")],
        "a.xml": [("n", "notesSlide", "n.xml")],
    }
    expected = "## Slide 2\n\n### Results\n\n### Notes\n\nThank <e_001>"
    assert text(package("p.xml", parts, links)) == expected


def claiming_to_unpack_to(size):
    document = docx(paragraph("a"))
    at = document.index(b"PK\x01\x02") + 24
    return document[:at] + size.to_bytes(4, "little") + document[at + 4 :]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (OLE_SIGNATURE + "EncryptedPackage\0".encode("utf-16-le"), "it is encrypted"),
        (OLE_SIGNATURE + "WordDocument\0".encode("utf-16-le"), "save it as DOCX"),
        (docx(paragraph("a"))[:-30], "it is damaged"),
        (docx("<p>"), "it is damaged"),
        (claiming_to_unpack_to(2**30), "bytes when unpacked"),
        (package("d.xml", {"d.xml": b'<!DOCTYPE d [<!ENTITY a "a">]><d/>'}), "document type"),
        (package("none", {"a.txt": b"a"}), "a zip archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(data, cause):
    with pytest.raises(RefusalError, match=cause):
        text(data)

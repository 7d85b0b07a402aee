"""A Word file's text as it would be printed, then its headers, notes and comments."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple
from xml.etree.ElementTree import Element

from proxy.attachments import markdown
from proxy.attachments.office.colours import BLACK, WHITE, Colour, blends_in, from_hex, from_name
from proxy.attachments.office.drawings import embedded
from proxy.attachments.office.numbering import ListNumbers
from proxy.attachments.office.package import Part, is_on, setting

_HEADING = re.compile(r"heading ?([1-6])|title", re.IGNORECASE)
_CHARACTERS: Final = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTE_MARKS: Final = {"footnoteReference": "[^{}]", "endnoteReference": "[^e{}]"}
_NOT_PRINTED: Final = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")


def read_word(document: Part) -> str:
    reader = _Reader(document)
    texts = list(reader.blocks(document, document.root, reader.page))
    for kind, heading in (("header", "## Page header"), ("footer", "## Page footer")):
        margins = (reader.margin(part) for part in document.linked(kind))
        texts.append(markdown.section(heading, dict.fromkeys(margins)))
    for kind, mark in _NOTE_MARKS.items():
        for part in document.linked(kind.replace("Reference", "s")):
            for note in part.root:
                if text := reader.text(part, note, reader.page).strip():
                    texts.append(f"{mark.format(note.get('id'))}: {text}")
    comments = (
        markdown.comment(comment.get("author"), reader.text(part, comment, WHITE).strip())
        for part in document.linked("comments")
        for comment in part.root
    )
    return markdown.paragraphs((*texts, markdown.section("## Comments", comments)))


class _Look(NamedTuple):
    """A paragraph's styles, and the colour behind it."""

    styles: list[Element]
    paper: Colour | None


class _Reader:
    """Walks the parts of one document, with its styles and the state of its lists."""

    def __init__(self, document: Part) -> None:
        self._numbers = ListNumbers(document)
        self._styles = {
            style.get("styleId"): style
            for part in document.linked("styles")
            for style in part.root.findall("style")
        }
        background = setting(document.root, "background", "color")
        self.page: Colour | None = from_hex(background) or WHITE
        layers = (document, *document.linked("header"))
        if any(part.root.find(".//anchor[@behindDoc='1']") is not None for part in layers):
            self.page = None  # a picture or shape lies behind the text

    def margin(self, part: Part) -> str:
        """A header or footer, whose text often stands on a banner."""
        has_banner = any(part.root.find(f".//{tag}") is not None for tag in ("anchor", "pict"))
        return self.text(part, part.root, None if has_banner else self.page)

    def text(self, part: Part, element: Element, paper: Colour | None) -> str:
        """`paper` is the colour behind it, or None if that may be any."""
        return "\n".join(filter(None, self.blocks(part, element, paper)))

    def blocks(self, part: Part, element: Element, paper: Colour | None) -> Iterator[str]:
        for child in element:
            if child.tag == "p":
                yield self._paragraph(part, child, paper)
            elif child.tag == "tbl":
                yield self._table(part, child, paper)
            elif child.tag not in _NOT_PRINTED:
                yield from self.blocks(part, child, paper)

    def _table(self, part: Part, table: Element, paper: Colour | None) -> str:
        styles = self._lineage(setting(table, "tblPr/tblStyle"))
        if any(style.find(".//shd") is not None for style in styles):
            paper = None  # a style shades some rows and not others
        paper = _shaded(table.find("tblPr/shd"), paper)
        return markdown.titled_table([self._row(part, row, paper) for row in _within(table, "tr")])

    def _row(self, part: Part, row: Element, paper: Colour | None) -> list[str]:
        cells = []
        for cell in _within(row, "tc"):
            merged = min(int(setting(cell, "tcPr/gridSpan") or 1), 64)
            text = self.text(part, cell, _shaded(cell.find("tcPr/shd"), paper))
            cells += [text, *[""] * (merged - 1)]
        return cells

    def _lineage(self, style_id: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        styles: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and style not in styles:
            styles.append(style)
            style_id = setting(style, "basedOn")
        return styles

    def _paragraph(self, part: Part, paragraph: Element, paper: Colour | None) -> str:
        styles = self._lineage(setting(paragraph, "pPr/pStyle"))
        style = styles[0] if styles else None
        look = _Look(styles, _shaded(_nearest([paragraph, *styles], "pPr/shd"), paper))
        boxes: list[str] = []
        text = "".join(self._inline(part, paragraph, look, boxes))
        if text.strip():
            numbering = paragraph.find("pPr/numPr")
            if numbering is None and style is not None:
                numbering = style.find("pPr/numPr")
            text = self._numbers.next_marker(numbering) + text
            style_name = setting(style, "name") or setting(paragraph, "pPr/pStyle") or ""
            if heading := _HEADING.fullmatch(style_name):
                text = f"{'#' * int(heading[1] or 1)} {text}"
        return markdown.paragraphs((text, *boxes))

    def _inline(self, part: Part, element: Element, look: _Look, boxes: list[str]) -> Iterator[str]:
        """What is anchored in a paragraph goes to `boxes`, so that it splits no word."""
        for child in element:
            if child.tag == "t":
                yield child.text or ""
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif child.tag in _NOTE_MARKS:
                yield _NOTE_MARKS[child.tag].format(child.get("id"))
            elif child.tag == "txbxContent":
                boxes.append(self.text(part, child, None))
            elif (content := embedded(part, child)) is not None:
                boxes.append(content)
            elif child.tag not in _NOT_PRINTED and not self._is_hidden(child, look):
                text = "".join(self._inline(part, child, look, boxes))
                is_link = child.tag == "hyperlink"
                yield markdown.link(text, part.address(child.get("r_id"))) if is_link else text

    def _is_hidden(self, run: Element, look: _Look) -> bool:
        if run.tag != "r":
            return is_on(setting(run, "docPr[@hidden]", "hidden"))
        holders = [run, *self._lineage(setting(run, "rPr/rStyle")), *look.styles]
        if is_on(_value(holders, "rPr/vanish")):
            return True
        if run.find("t") is None:
            return False  # a picture has no colour of text
        ink, highlight = from_hex(_value(holders, "rPr/color")), _value(holders, "rPr/highlight")
        if highlight in (None, "none"):
            # Word turns text with no colour of its own white on dark shading.
            return blends_in(ink, _shaded(_nearest(holders, "rPr/shd"), look.paper))
        return blends_in(ink or BLACK, from_name(highlight))  # as in a home-made redaction


def _nearest(holders: list[Element], path: str) -> Element | None:
    """An element's own property, or else that of the first of its styles to have one."""
    return next((found for holder in holders for found in holder.iterfind(path)), None)


def _value(holders: list[Element], path: str) -> str | None:
    return setting(_nearest(holders, path), ".")


def _shaded(shading: Element | None, behind: Colour | None) -> Colour | None:
    if shading is None:
        return behind
    if shading.get("val", "clear") not in ("clear", "nil"):
        return None  # a pattern of two colours
    return from_hex(shading.get("fill")) or behind


def _within(element: Element, tag: str) -> Iterator[Element]:
    """The children with this tag, also those wrapped in a content control."""
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag in ("sdt", "sdtContent", "customXml"):
            yield from _within(child, tag)

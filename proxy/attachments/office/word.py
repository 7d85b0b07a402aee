"""A Word file's text as it would be printed, then its headers, notes and comments."""

import re
from collections.abc import Iterator
from typing import Final
from xml.etree.ElementTree import Element

from proxy.attachments import markdown
from proxy.attachments.office.drawings import embedded
from proxy.attachments.office.numbering import ListNumbers
from proxy.attachments.office.package import Part, is_on, setting

_HEADING = re.compile(r"heading ?([1-6])|title", re.IGNORECASE)
_CHARACTERS: Final = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTE_MARKS: Final = {"footnoteReference": "[^{}]", "endnoteReference": "[^e{}]"}
_NOT_PRINTED: Final = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")
_NO_SHADING: Final = (None, "", "auto", "FFFFFF")


def read_word(document: Part) -> str:
    reader = _Reader(document)
    texts = list(reader.blocks(document, document.root))
    for kind, heading in (("header", "## Page header"), ("footer", "## Page footer")):
        margins = (reader.text(part, part.root) for part in document.linked(kind))
        texts.append(markdown.section(heading, dict.fromkeys(margins)))
    for kind, mark in _NOTE_MARKS.items():
        for part in document.linked(kind.replace("Reference", "s")):
            for note in part.root:
                if text := reader.text(part, note).strip():
                    texts.append(f"{mark.format(note.get('id'))}: {text}")
    comments = (
        markdown.comment(comment.get("author"), reader.text(part, comment).strip())
        for part in document.linked("comments")
        for comment in part.root
    )
    return markdown.paragraphs((*texts, markdown.section("## Comments", comments)))


class _Reader:
    """Walks the parts of one document, with its styles and the state of its lists."""

    def __init__(self, document: Part) -> None:
        self._numbers = ListNumbers(document)
        self._styles = {
            style.get("styleId"): style
            for part in document.linked("styles")
            for style in part.root.findall("style")
        }
        self._page_is_white = setting(document.root, "background", "color") in _NO_SHADING

    def text(self, part: Part, element: Element) -> str:
        """For a cell, a box or a note, whose background may have any colour."""
        return "\n".join(filter(None, self.blocks(part, element, on_white=False)))

    def blocks(self, part: Part, element: Element, on_white: bool = True) -> Iterator[str]:
        for child in element:
            if child.tag == "p":
                yield self._paragraph(part, child, on_white and self._page_is_white)
            elif child.tag == "tbl":
                yield markdown.titled_table([self._row(part, row) for row in _within(child, "tr")])
            elif child.tag not in _NOT_PRINTED:
                yield from self.blocks(part, child, on_white)

    def _row(self, part: Part, row: Element) -> list[str]:
        cells = []
        for cell in _within(row, "tc"):
            merged = min(int(setting(cell, "tcPr/gridSpan") or 1), 64)
            cells += [self.text(part, cell), *[""] * (merged - 1)]
        return cells

    def _paragraph(self, part: Part, paragraph: Element, on_white: bool) -> str:
        style = self._styles.get(setting(paragraph, "pPr/pStyle"))
        shadings = (setting(holder, "pPr/shd", "fill") for holder in (paragraph, style))
        on_white = on_white and all(fill in _NO_SHADING for fill in shadings)
        boxes: list[str] = []
        text = "".join(self._inline(part, paragraph, on_white, boxes))
        if text.strip():
            numbering = paragraph.find("pPr/numPr")
            if numbering is None and style is not None:
                numbering = style.find("pPr/numPr")
            text = self._numbers.next_marker(numbering) + text
            style_name = setting(style, "name") or setting(paragraph, "pPr/pStyle") or ""
            if heading := _HEADING.fullmatch(style_name):
                text = f"{'#' * int(heading[1] or 1)} {text}"
        return markdown.paragraphs((text, *boxes))

    def _inline(
        self, part: Part, element: Element, on_white: bool, boxes: list[str]
    ) -> Iterator[str]:
        """What is anchored in a paragraph goes to `boxes`, so that it splits no word."""
        for child in element:
            if child.tag == "t":
                yield child.text or ""
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif child.tag in _NOTE_MARKS:
                yield _NOTE_MARKS[child.tag].format(child.get("id"))
            elif child.tag == "txbxContent":
                boxes.append(self.text(part, child))
            elif (content := embedded(part, child)) is not None:
                boxes.append(content)
            elif child.tag not in _NOT_PRINTED and not self._is_hidden(child, on_white):
                text = "".join(self._inline(part, child, on_white, boxes))
                is_link = child.tag == "hyperlink"
                yield markdown.link(text, part.address(child.get("r_id"))) if is_link else text

    def _is_hidden(self, run: Element, on_white: bool) -> bool:
        if run.find("rPr") is None:
            return False
        style = self._styles.get(setting(run, "rPr/rStyle"))
        if is_on(setting(run, "rPr/vanish")) or is_on(setting(style, "rPr/vanish")):
            return True
        colour = (setting(run, "rPr/color") or "auto").upper()
        highlight, shading = setting(run, "rPr/highlight"), setting(run, "rPr/shd", "fill")
        if highlight == "black":
            return colour in ("AUTO", "000000")  # a home-made redaction
        if highlight is None and shading not in _NO_SHADING:
            return colour == (shading or "").upper()
        return colour == "FFFFFF" and on_white and highlight is None


def _within(element: Element, tag: str) -> Iterator[Element]:
    """The children with this tag, also those wrapped in a content control."""
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag in ("sdt", "sdtContent", "customXml"):
            yield from _within(child, tag)

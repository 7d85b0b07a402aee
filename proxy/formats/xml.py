"""XML and HTML: the text of elements, attributes, tables, and lists of terms.

An XML parser stops at the first stray `<` or unclosed `<br>`, and needs the document's start. So
this takes tags as they come, and ignores those that are never closed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from proxy.formats.cells import Cell, Format, Path, Source, trimmed
from proxy.formats.codec import PLAIN, Codec, Escaping
from proxy.formats.literals import is_filled_in
from proxy.formats.records import NAME_KEYS, Record, cells_of, paired
from proxy.pacing import paced

_DEEPEST = 64
_ENTITIES = Codec((Escaping.ENTITY,))

_TAG = re.compile(
    r"<(?:!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)"
    r"|(?P<closes>/)?(?:[\w.-]++:)?(?P<name>[^\W\d][\w.-]*+)(?P<attributes>\s[^<>]*+|/)?(?:>|\Z))",
    re.DOTALL,
)
_CLOSING_TAG = re.compile(r"</(?:[\w.-]++:)?([\w.-]++)")
_ATTRIBUTE = re.compile(r"""(?<![\w.-])([\w.-]++)\s*+=\s*+(?:"([^"]*+)|'([^']*+))""")
_ONLY_A_TAG_FOLLOWS = re.compile(r"(?:[ \t\r]*+\n\s*+)?<")
_HTML_WITH_NAME = frozenset(
    (
        "a",
        "button",
        "form",
        "iframe",
        "input",
        "meta",
        "option",
        "param",
        "select",
        "slot",
        "textarea",
    )
)
_STYLING = frozenset(("a", "b", "div", "em", "font", "i", "p", "span", "strong", "u"))
_TERMS = frozenset(("dt", "key"))  # names the element after it, in HTML and in property lists


@dataclass(slots=True)
class _Element:
    tag: str
    path: Path
    record: Record  # its attributes, and those of its children that hold only text
    texts: list[Cell] = field(default_factory=list)
    term: str = ""  # what its last child said about the next


class _HtmlTable:
    """Gives the cells of a table the headings of their columns, or else of their rows."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._headings: list[str] = []
        self._row: list[list[Cell]] = []  # the pieces of text in each cell
        self._is_heading: list[bool] = []
        self.cells: list[Cell] = []

    def start_cell(self, tag: str) -> None:
        self._row.append([])
        self._is_heading.append(tag == "th")

    def add_text(self, piece: Cell) -> None:
        if self._row:
            self._row[-1].append(piece)

    def end_row(self) -> None:
        row, is_heading = self._row, self._is_heading
        self._row, self._is_heading = [], []
        if len(row) < 2 and not any(is_heading) and not self._headings:
            return  # a title
        if len(row) == 2 and not is_heading[1]:
            self.cells += (piece._replace(path=(self._words(row[0]),)) for piece in row[1])
        is_labelled_row = is_heading == [True, False]
        if row and (all(is_heading) or not (self._headings or is_labelled_row)):
            self._headings = [self._words(pieces) for pieces in row]
            return
        cells = [
            piece._replace(path=(heading,))
            for heading, pieces in zip(self._headings, row, strict=False)
            for piece in pieces
        ]
        self.cells += (*cells, *paired(self._text, cells))

    def _words(self, pieces: list[Cell]) -> str:
        return " ".join(piece.value(self._text) for piece in pieces).rstrip(": ")


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
        self._records = [Record()]
        self._open = [_Element("", (), self._records[0])]
        self._table = _HtmlTable(text)
        self._tables = [self._table]

    def read(self) -> Iterator[Cell]:
        at = 0
        for tag in paced(_TAG.finditer(self._text)):
            self._add_text(at, tag.start(), _ENTITIES)
            at = tag.end()
            if tag["data"] is not None:
                self._add_text(*tag.span("data"), PLAIN)
            elif tag["closes"]:
                self._close(tag["name"].lower())
            else:
                self._start(tag)
        if len(self._open) > 1:  # cut off
            self._add_text(at, len(self._text), _ENTITIES)
            self._close(self._open[1].tag)
        self._table.end_row()
        yield from cells_of(self._text, self._records)
        for table in self._tables:
            yield from table.cells

    def _cell(self, start: int, end: int, path: Path, codec: Codec) -> Cell | None:
        start, end = trimmed(self._text, start, end)
        written = self._text[start:end]
        if not is_filled_in(written):
            return None
        return Cell(start, end, path, codec if "&" in written else PLAIN, beside_key=bool(path))

    def _add_text(self, start: int, end: int, codec: Codec) -> None:
        if start < end and (piece := self._cell(start, end, (), codec)):
            self._open[-1].texts.append(piece)
            self._table.add_text(piece)

    def _start(self, tag: re.Match[str]) -> None:
        name, parent = tag["name"].lower(), self._open[-1]
        self._follow_table(name, opens=True)
        key, parent.term = parent.term or tag["name"], ""
        path = parent.path if name in _STYLING and parent.path else (*parent.path, key)
        element = _Element(name, path, Record(parent.record))
        self._records.append(element.record)
        if tag["attributes"]:
            self._add_attributes(element, *tag.span("attributes"))
        # `<name>` in a sentence is no element, unless the text is markup that was cut off.
        is_cut_off = len(self._open) > 1 and self._text.find("<", tag.end()) < 0
        starts_markup = _ONLY_A_TAG_FOLLOWS.match(self._text, tag.end()) and name != "br"
        has_content = name in self._closed or is_cut_off or starts_markup
        if has_content and not tag[0].endswith("/>") and len(self._open) < _DEEPEST:
            self._open.append(element)

    def _add_attributes(self, element: _Element, start: int, end: int) -> None:
        for attribute in _ATTRIBUTE.finditer(self._text, start, end):
            key = attribute[1].removeprefix("data-")
            if key == "name" and element.tag in _HTML_WITH_NAME:
                key = "field"  # of a form: it names no person
            value = attribute.span(attribute.lastindex or 0)
            if cell := self._cell(*value, (*element.path, key), _ENTITIES):
                # A rule for an element covers its text, and not how it is displayed.
                element.record.members.append(cell._replace(outer_keys=len(element.path)))

    def _close(self, name: str) -> None:
        self._follow_table(name, opens=False)
        if all(element.tag != name for element in self._open):
            return
        while True:
            element = self._open.pop()
            self._finish(element, self._open[-1])
            if element.tag == name:
                return

    def _finish(self, element: _Element, parent: _Element) -> None:
        if element.tag in _STYLING and parent.path:
            parent.texts += element.texts
            return
        if element.tag in _TERMS and len(element.texts) == 1:
            term = element.texts[0].value(self._text).rstrip(": ")
            parent.term = term if len(term) < 100 else ""
        is_beside = element.path[-1].lower() == element.tag
        texts = [piece._replace(path=element.path, beside_key=is_beside) for piece in element.texts]
        parent.record.members += texts
        if any(cell.path[-1].lower() in NAME_KEYS for cell in element.record.members):
            # <field name="ssn">…</field>
            as_value = (*element.path, "value")
            element.record.members += (piece._replace(path=as_value) for piece in texts)

    def _follow_table(self, name: str, *, opens: bool) -> None:
        if name in ("td", "th") and opens:
            self._table.start_cell(name)
        elif name in ("tr", "table"):
            self._table.end_row()
        if name == "table":
            self._table = _HtmlTable(self._text)
            self._tables.append(self._table)


def _read(source: Source) -> Iterator[Cell]:
    return _Reader(source.text).read()


_HINT = r"""</[A-Za-z?][\w:.?-]*>|<[A-Za-z][\w:.-]*\s+[\w:.-]+=["']|>\s*<[A-Za-z][\w:.-]*>"""
FORMAT = Format(_read, _HINT)

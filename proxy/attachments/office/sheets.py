"""A workbook's visible sheets as tables, with their headers, comments and drawings."""

import io
import re
from collections.abc import Callable, Iterator
from datetime import datetime, time
from html import unescape
from itertools import groupby
from typing import Final

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from proxy.attachments import markdown
from proxy.attachments.limits import UnreadableError
from proxy.attachments.office.colours import Theme
from proxy.attachments.office.drawings import drawn
from proxy.attachments.office.package import Part
from proxy.attachments.office.unseen_cells import Unseen, XlsLooks, XlsxLooks, place_of
from proxy.attachments.office.unseen_shapes import remove_faint_text_in_boxes

# For a sheet's name: what it does not show, and its texts other than cells.
_Details = Callable[[str], tuple[Unseen, Iterator[str]]]

_EXACT_INTEGERS: Final = 1e19  # a card number typed into a cell is one
# A sheet's XML is too large to parse a second time for these few elements.
_MARGIN_TEXT = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(Header|Footer)(?: [^<>]*)?>([^<]+)<")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|[A-Z])')


def read_sheets(data: bytes, book: Part | None) -> str:
    """`book` is the main part of an XLSX file. An XLS file has none."""
    texts = []
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        details = _xlsx_details(book) if book else _xls_details(data)
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                continue
            texts.append(f"## Sheet: {sheet.name}")
            has_cells = sheet.typ == SheetTypeEnum.WorkSheet
            if has_cells or book:
                unseen, besides_cells = details(sheet.name)
                if has_cells:
                    texts += _cells(workbook.get_sheet_by_name(sheet.name), unseen)
                texts += besides_cells
    except PasswordError:
        raise UnreadableError("it is encrypted") from None
    except CalamineError:
        raise UnreadableError("it is damaged") from None
    return markdown.paragraphs(texts)


def _xlsx_details(book: Part) -> _Details:
    looks = XlsxLooks(book)
    link_ids = {entry.get("name"): entry.get("r_id") for entry in book.root.findall("sheets/sheet")}

    def details(name: str) -> tuple[Unseen, Iterator[str]]:
        sheet = book.follow(link_ids.get(name))
        if sheet is None:
            raise UnreadableError("it is damaged")
        unseen = looks.unseen_in(sheet)
        return unseen, _besides_cells(sheet, unseen, looks.theme)

    return details


def _xls_details(data: bytes) -> _Details:
    looks = XlsLooks(data)

    def details(name: str) -> tuple[Unseen, Iterator[str]]:
        unseen = looks.unseen_in(name)
        return unseen, _comments(looks.comments_in(name), unseen)

    return details


def _cells(sheet: CalamineSheet, unseen: Unseen) -> Iterator[str]:
    grid = [[_shown(value) for value in row] for row in sheet.to_python()]
    shown = unseen.shown(grid, sheet.start or (0, 0))
    yield from _tables(shown)
    if _characters(shown) < _characters(grid):
        yield "[Hidden cells left out]"  # or the model would take a total for wrong


def _characters(grid: list[list[str]]) -> int:
    return sum(sum(map(len, row)) for row in grid)


def _shown(value: object) -> str:
    if isinstance(value, float):
        is_whole = value.is_integer() and abs(value) < _EXACT_INTEGERS
        return str(int(value)) if is_whole else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def _tables(rows: list[list[str]]) -> Iterator[str]:
    """An empty row ends a table only if another header follows. Records stay under their own."""
    tables: list[list[list[str]]] = []
    for is_filled, group in groupby(rows, key=any):
        block = list(group)
        if is_filled and (not tables or _starts_with_header(block)):
            tables.append(block)
        elif is_filled:
            tables[-1] += block
    return map(markdown.titled_table, tables)


def _starts_with_header(block: list[list[str]]) -> bool:
    """Whether it begins with words alone, and has figures further down."""

    def has_figures(row: list[str]) -> bool:
        return re.search(r"\d\d|@", " ".join(row)) is not None

    return not has_figures(block[0]) and any(map(has_figures, block))


def _besides_cells(sheet: Part, unseen: Unseen, theme: Theme) -> Iterator[str]:
    for kind, text in _MARGIN_TEXT.findall(sheet.package.read(sheet.path)):
        words = _MARGIN_CODE.sub(" ", unescape(text.decode(errors="replace"))).split()
        yield f"{kind.decode()}: {' '.join(words)}" if words else ""
    for drawing in sheet.linked("drawing"):
        remove_faint_text_in_boxes(drawing, theme)
        yield from drawn(drawing, drawing.root)
    for part in sheet.linked("comments"):
        comments = (
            (comment.get("ref", ""), "".join(piece.text or "" for piece in comment.iter("t")))
            for comment in part.root.iter("comment")
        )
        yield from _comments(comments, unseen)


def _comments(comments: Iterator[tuple[str, str]], unseen: Unseen) -> Iterator[str]:
    for reference, text in comments:
        if not unseen.hides(place_of(reference)):
            yield f"Comment on {reference}: {text}"

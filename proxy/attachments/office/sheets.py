"""A workbook's visible sheets as tables, with their headers, comments and drawings."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time
from html import unescape
from itertools import groupby
from typing import Final

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from proxy.attachments import markdown
from proxy.attachments.limits import UnreadableError
from proxy.attachments.office.drawings import drawn
from proxy.attachments.office.package import Part

_EXACT_INTEGERS: Final = 1e19  # a card number typed into a cell is one
# A sheet's XML is too large to parse a second time for these few elements.
_MARGIN_TEXT = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(Header|Footer)(?: [^<>]*)?>([^<]+)<")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F+-]{6}|\d+|[A-Z])')


def read_sheets(data: bytes, book: Part | None) -> str:
    """`book` is the main part of an XLSX file. An XLS file has none, and gives only its cells."""
    entries = book.root.findall("sheets/sheet") if book else []
    parts = {entry.get("name"): book.follow(entry.get("r_id")) for entry in entries if book}
    texts = []
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                continue
            texts.append(f"## Sheet: {sheet.name}")
            if sheet.typ == SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(sheet.name).to_python()
                texts += _tables([[_shown(value) for value in row] for row in rows])
            if part := parts.get(sheet.name):
                texts += _besides_cells(part)
    except PasswordError:
        raise UnreadableError("it is encrypted") from None
    except CalamineError:
        raise UnreadableError("it is damaged") from None
    return markdown.paragraphs(texts)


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


def _besides_cells(sheet: Part) -> Iterator[str]:
    for kind, text in _MARGIN_TEXT.findall(sheet.package.read(sheet.path)):
        words = _MARGIN_CODE.sub(" ", unescape(text.decode(errors="replace"))).split()
        yield f"{kind.decode()}: {' '.join(words)}" if words else ""
    for drawing in sheet.linked("drawing"):
        yield from drawn(drawing, drawing.root)
    for part in sheet.linked("comments"):
        for comment in part.root.iter("comment"):
            text = "".join(piece.text or "" for piece in comment.iter("t"))
            yield f"Comment on {comment.get('ref')}: {text}"

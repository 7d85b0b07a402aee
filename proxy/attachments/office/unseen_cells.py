"""Finds the cells that a spreadsheet does not show: hidden, blanked by a format, or white."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple
from xml.etree.ElementTree import Element

from proxy.attachments.office.colours import (
    BLACK,
    WHITE,
    Colour,
    Theme,
    blends_in,
    from_hex,
    with_lightness,
)
from proxy.attachments.office.package import Part, is_on, setting

Place = tuple[int, int]  # row and column, from 0

_COLUMNS: Final = 16_384
_ROWS: Final = 1_048_576
_BLANK_FORMAT: Final = ";;;"
_THEME_ORDER: Final = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)))
_USUAL_PALETTE: Final = {"0": BLACK, "1": WHITE, "8": BLACK, "9": WHITE}
_REFERENCE = re.compile(r"\$?([A-Z]{0,3})\$?(\d*)")
_MAY_HIDE = re.compile(rb"""hidden=["'][1t]|(?:width|ht)=["']0|rPr>""")


@dataclass(repr=False)
class Unseen:
    """What one sheet does not show."""

    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    cells: dict[Place, str] = field(default_factory=dict)  # with the text that is left to see

    def hides(self, place: Place) -> bool:
        return place[0] in self.rows or place[1] in self.columns

    def shown(self, grid: list[list[str]], corner: Place) -> list[list[str]]:
        """`corner` is the place of the grid's first cell."""
        return [
            [
                self.cells.get((row, column), text)
                for column, text in enumerate(texts, corner[1])
                if column not in self.columns
            ]
            for row, texts in enumerate(grid, corner[0])
            if row not in self.rows
        ]


def place_of(reference: str, missing: Place = (0, 0)) -> Place:
    """Of a reference such as `B7`. One to a whole row or column takes the rest from `missing`."""
    found = _REFERENCE.fullmatch(reference.upper())
    letters, digits = found.groups() if found else ("", "")
    column = 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(digits) - 1 if digits else missing[0], column - 1 if letters else missing[1]


class _Style(NamedTuple):
    ink: Colour | None
    paper: Colour | None
    is_blank: bool = False

    @property
    def hides(self) -> bool:
        return self.is_blank or blends_in(self.ink, self.paper)


class XlsxLooks:
    """The styles of an XLSX file, and its strings that have several colours."""

    def __init__(self, book: Part) -> None:
        self.theme = Theme(book)
        styles = next((part.root for part in book.linked("styles")), Element("styleSheet"))
        palette = enumerate(styles.findall("colors/indexedColors/rgbColor"))
        own_palette = {str(index): from_hex(entry.get("rgb")) for index, entry in palette}
        self._palette = own_palette or _USUAL_PALETTE
        self._styles = {str(index): style for index, style in enumerate(self._read(styles))}
        self._strings_in_runs = {
            str(index): string
            for part in book.linked("sharedStrings")
            if b"rPr>" in book.package.read(part.path)
            for index, string in enumerate(part.root)
            if string.find("r") is not None
        }

    def unseen_in(self, sheet: Part) -> Unseen:
        unseen = Unseen()
        styles_hide = self._strings_in_runs or any(style.hides for style in self._styles.values())
        if not (styles_hide or _MAY_HIDE.search(sheet.package.read(sheet.path))):
            return unseen  # which saves parsing a large sheet a second time
        number = -1

        def take(row: Element) -> None:
            nonlocal number
            number = int(row.get("r", number + 2)) - 1
            if _is_collapsed(row, "ht"):
                unseen.rows.add(number)
            else:
                unseen.cells.update(self._unseen_in_row(row, number))

        rest = sheet.package.xml(sheet.path, take_row=take)
        for columns in rest.iterfind("cols/col"):
            if _is_collapsed(columns, "width"):
                first, last = int(columns.get("min", 1)), int(columns.get("max", 0))
                unseen.columns.update(range(max(first - 1, 0), min(last, _COLUMNS)))
        for (top, left), (bottom, right) in set(_recoloured_areas(sheet, rest)):
            within = [
                at for at in unseen.cells if top <= at[0] <= bottom and left <= at[1] <= right
            ]
            for place in within:
                del unseen.cells[place]
        return unseen

    def _unseen_in_row(self, row: Element, number: int) -> Iterator[tuple[Place, str]]:
        column = -1
        for cell in row.iterfind("c"):
            column = place_of(cell.get("r", ""), (number, column + 1))[1]
            style = self._styles.get(cell.get("s", "0"), _Style(BLACK, WHITE))
            string = cell.find("is")
            if cell.get("t") == "s":
                string = self._strings_in_runs.get(cell.findtext("v", ""))
            runs = [] if string is None or style.is_blank else string.findall("r")
            seen = [run for run in runs if not blends_in(self._ink(run, style), style.paper)]
            is_hidden_whole = style.hides and not runs and len(cell) > 0
            if is_hidden_whole or len(seen) < len(runs):
                yield (number, column), "".join(run.findtext("t", "") for run in seen)

    def _ink(self, run: Element, style: _Style) -> Colour | None:
        font = run.find("rPr")
        return style.ink if font is None else self._font_colour(font)

    def _read(self, styles: Element) -> Iterator[_Style]:
        inks = [self._font_colour(font) for font in styles.iterfind("fonts/font")]
        papers = [self._fill_colour(fill) for fill in styles.iterfind("fills/fill")]
        formats = {f.get("numFmtId"): f.get("formatCode") for f in styles.iterfind("numFmts/*")}
        for style in styles.iterfind("cellXfs/xf"):
            font, fill = int(style.get("fontId", 0)), int(style.get("fillId", 0))
            yield _Style(
                inks[font] if font < len(inks) else BLACK,
                papers[fill] if fill < len(papers) else WHITE,
                formats.get(style.get("numFmtId")) == _BLANK_FORMAT,
            )

    def _font_colour(self, font: Element) -> Colour | None:
        given = font.find("color")
        return BLACK if given is None or is_on(given.get("auto")) else self._colour(given)

    def _fill_colour(self, fill: Element) -> Colour | None:
        pattern, given = setting(fill, "patternFill", "patternType"), fill.find("*/fgColor")
        if pattern in ("", "none"):
            return WHITE
        if pattern != "solid":
            return None
        return BLACK if given is None else self._colour(given)

    def _colour(self, given: Element) -> Colour | None:
        if "theme" in given.attrib:
            name = dict(enumerate(_THEME_ORDER)).get(int(given.attrib["theme"]), "")
            colour = self.theme.named(name)
        else:
            colour = from_hex(given.get("rgb")) or self._palette.get(given.get("indexed", ""))
        tint = float(given.get("tint", 0))
        return with_lightness(colour, 1 - abs(tint), max(tint, 0)) if colour else None


def _is_collapsed(line: Element, size: str) -> bool:
    return is_on(line.get("hidden")) or float(line.get(size, 1)) == 0


def _recoloured_areas(sheet: Part, root: Element) -> Iterator[tuple[Place, Place]]:
    """Where a table's style or a conditional format may give cells other colours than their own."""
    for rules in root.iterfind("conditionalFormatting"):
        yield from map(_corners, rules.get("sqref", "").split())
    for table in sheet.linked("table"):
        first, last = _corners(table.root.get("ref", ""))
        is_dark = "Dark" in (setting(table.root, "tableStyleInfo", "name") or "")
        yield first, last if is_dark else (first[0], last[1])


def _corners(area: str) -> tuple[Place, Place]:
    first, _, last = area.partition(":")
    return place_of(first), place_of(last or first, (_ROWS, _COLUMNS))


class XlsLooks:
    """The same for an XLS file, and its comments. python-calamine gives only values."""

    def __init__(self, data: bytes) -> None:
        import xlrd

        self._book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # which many exporters' files are said to have
            logfile=io.StringIO(),
        )
        self._hiding_styles = {
            index for index, style in enumerate(self._book.xf_list) if self._read(style).hides
        }

    def unseen_in(self, name: str) -> Unseen:
        sheet = self._book.sheet_by_name(name)
        return Unseen(
            rows={number for number, row in sheet.rowinfo_map.items() if row.hidden},
            columns={n for n, info in sheet.colinfo_map.items() if info.hidden or not info.width},
            cells={
                (row, column): ""
                for row in range(sheet.nrows)
                for column in range(sheet.row_len(row))
                if sheet.cell_xf_index(row, column) in self._hiding_styles
            },
        )

    def comments_in(self, name: str) -> Iterator[tuple[str, str]]:
        """Each one's cell, such as `B7`, and its text."""
        from xlrd import cellname

        for place, note in sorted(self._book.sheet_by_name(name).cell_note_map.items()):
            yield cellname(*place), note.text

    def _read(self, style: Any) -> _Style:
        book, fill = self._book, style.background
        ink = book.colour_map.get(book.font_list[style.font_index].colour_index) or BLACK
        by_pattern = {0: WHITE, 1: book.colour_map.get(fill.pattern_colour_index)}  # none, solid
        is_blank = book.format_map[style.format_key].format_str == _BLANK_FORMAT
        return _Style(ink, by_pattern.get(fill.fill_pattern), is_blank)

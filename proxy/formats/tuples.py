"""Rows that a program writes as tuples or lists, near one that holds the names of their columns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.formats.cells import Cell, Format, Source
from proxy.formats.literals import Literal, is_filled_in, quoted
from proxy.formats.records import TELLING_KEY_HINT
from proxy.pacing import pause_point

_STRING = r"""(?:"(?:[^"\\\n]++|\\.){0,99}+"|'(?:[^'\\\n]++|\\.){0,99}+')"""
_ITEM = rf"(?:{_STRING}|[\w.+-]++(?:\([^()\n]{{0,80}}+\))?)"
_ITEMS = re.compile(_ITEM)
_ROW = re.compile(rf"[(\[{{]\s*+{_ITEM}(?:,\s*+{_ITEM})++,?\s*+[)\]}}]")
_NAMES_IN_ONE_STRING = re.compile(r"""parametrize\(\s*+["'](?P<names>[\w, ]++)["']""")
_NAME = re.compile(r"""["'][^\W\d][\w ./#()-]{0,63}["']""")
_DATA = re.compile(r"\d\d|@|\w \w")  # another list of names has none of these
_DATE_CALL = re.compile(r"[\w.]*?[dD]ate(?:time)?\((?P<date>\d{4}, \d\d?, \d\d?)")
_WIDEST_GAP = 80  # between two rows, as for `writer.writerow(`
_LOOK_ABOVE = 4000  # pandas takes `columns=[…]` after the rows


class _Header(NamedTuple):
    names: list[str]
    start: int
    end: int


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    while (start := source.next_hint(at)) is not None:
        header = _header(text, start)
        if header is None or not any(map(source.is_heading, header.names)):
            at = header.end if header else start + 1
            continue
        if text.endswith("columns=", 0, start):
            rows = _rows_above(text, header, max(at, start - _LOOK_ABOVE))
        else:
            rows = _rows_below(text, header)
        at = header.end
        for row in rows:
            at = max(at, row.end())
            yield from _cells(text, row, header.names)


def _header(text: str, start: int) -> _Header | None:
    if marker := _NAMES_IN_ONE_STRING.match(text, start):
        return _Header(marker["names"].replace(",", " ").split(), *marker.span())
    row = _ROW.match(text, start)
    items = _ITEMS.findall(row[0]) if row else []
    if row and all(map(_NAME.fullmatch, items)):
        return _Header([item[1:-1] for item in items], *row.span())
    return None


def _fits(row: re.Match[str], header: _Header) -> bool:
    return len(_ITEMS.findall(row[0])) == len(header.names) and _DATA.search(row[0]) is not None


def _rows_below(text: str, header: _Header) -> Iterator[re.Match[str]]:
    at = header.end
    while (row := _next_row(text, at)) and _fits(row, header):
        pause_point()
        yield row
        at = row.end()


def _next_row(text: str, at: int) -> re.Match[str] | None:
    brackets = (
        at + offset for offset, mark in enumerate(text[at : at + _WIDEST_GAP]) if mark in "([{"
    )
    return next(filter(None, (_ROW.match(text, bracket) for bracket in brackets)), None)


def _rows_above(text: str, header: _Header, start: int) -> Iterator[re.Match[str]]:
    return (row for row in _ROW.finditer(text, start, header.start) if _fits(row, header))


def _cells(text: str, row: re.Match[str], names: list[str]) -> Iterator[Cell]:
    for item, name in zip(_ITEMS.finditer(text, *row.span()), names, strict=True):
        value = _value(text, item)
        if value and is_filled_in(text[value.start : value.end]):
            yield Cell(value.start, value.end, (name,), value.codec)


def _value(text: str, item: re.Match[str]) -> Literal | None:
    """A string, a number or the day in `date(1976, 3, 4)`, but no variable."""
    if call := _DATE_CALL.match(text, *item.span()):
        return Literal(*call.span("date"))
    return Literal(*item.span()) if item[0].isdigit() else quoted(text, *item.span())


_NAME_HINT = r"""["'][A-Za-z][\w ./#-]*["']"""
_TELLING_NAME_HINT = rf"""["'][\w ]*{TELLING_KEY_HINT}[\w ]*["']"""
FORMAT = Format(
    _read,
    hint=(
        rf"[(\[{{]\s*(?:(?:{_NAME_HINT},\s*)+{_TELLING_NAME_HINT}[,)\]}}]|{_TELLING_NAME_HINT},\s*{_NAME_HINT})"
        rf"""|parametrize\(\s*["'][\w, ]*{TELLING_KEY_HINT}"""
    ),
)

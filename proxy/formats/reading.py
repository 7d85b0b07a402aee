"""Reads the cells of a text in every format that it holds. A new format is added to `_GROUPS`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Final, NamedTuple

from proxy.apis import jsonio
from proxy.errors import RefusalError
from proxy.formats import (
    accounts,
    aligned,
    delimited,
    forms,
    headless,
    idioms,
    inline,
    json,
    keys,
    redis,
    settings,
    single_column,
    sql,
    strings,
    tuples,
    xml,
    yaml,
)
from proxy.formats.cells import Cell, Format, Path, Source
from proxy.formats.codec import Escaping
from proxy.formats.hints import Hints, Keywords, Search, as_ascii
from proxy.formats.strings import InnerText
from proxy.formats.tables import Table
from proxy.pacing import paced

DEEPEST_STRING: Final = 5  # a text in a string in a text ...

# The hints of each group share one pass over a text.
_GROUPS = (
    (json, sql, inline, xml, redis, idioms),
    (delimited, yaml, keys, single_column, settings),
    (aligned, forms, accounts, headless, tuples),
)
_FORMATS: Final[list[Format]] = [module.FORMAT for group in _GROUPS for module in group]
_JSON = _FORMATS.index(json.FORMAT)
_DELIMITED = _FORMATS.index(delimited.FORMAT)
_STRINGS = len(_FORMATS)
_HINT_GROUPS = [[module.FORMAT.hint for module in group] for group in _GROUPS]
_HINTS = Hints(*_HINT_GROUPS[:-1], [*_HINT_GROUPS[-1], strings.HINT])
_FIELD_HINTS = Hints([each.field_hint for each in _FORMATS])

_MAY_HOLD_RECORDS = re.compile(r"[{\[]|\\[nr]")
_RETURNS = re.compile(r"\r(?!\n)\r*+\n?")
_WIKI_HEADER = re.compile(r"^\|\|(?:[^|\n]++\|\|)++(?=\s*?$)", re.MULTILINE)  # as Jira writes it
_BOX_DRAWING = re.compile(rb"\xe2[\x94\x95]")  # U+2500 to U+257F, which is quicker found in UTF-8
_UPRIGHTS, _LEVELS = "│┃║┆┊", "─━═┄╌"
_TO_ASCII_BOX = {
    code: "|" if chr(code) in _UPRIGHTS else "-" if chr(code) in _LEVELS else "+"
    for code in range(0x2500, 0x2580)
}


class Interest(NamedTuple):
    """What the caller will look for in the cells."""

    is_heading: Callable[[Path], bool]  # whether a table with this column is worth reading
    field_words: Keywords | None = None  # of the field rules, if any apply


class _Starts:
    """Where in one text each format's hints match."""

    def __init__(self, text: str, interest: Interest) -> None:
        data = as_ascii(text)
        self._searches: dict[int, list[Search]] = {}
        self._add(_HINTS, data)
        if interest.field_words and (lines := interest.field_words.only_their_lines(data)):
            self._add(_FIELD_HINTS, lines)

    def _add(self, hints: Hints, data: bytes) -> None:
        for index, search in hints.searches(data).items():
            self._searches.setdefault(index, []).append(search)

    def present(self) -> list[int]:
        return sorted(self._searches)

    def next_start(self, index: int, at: int) -> int | None:
        found = (search.next_match(at) for search in self._searches.get(index, ()))
        return min((start for start in found if start is not None), default=None)


def read_cells(text: str, interest: Interest, path: Path = (), depth: int = 0) -> list[Cell]:
    """The cells of a text that has no gutters. `path` leads to the string that holds it."""
    text = _with_plain_marks(text)
    starts = _Starts(text, interest)
    present = starts.present()
    if not present:
        return []
    is_json = _is_json(text)
    cells: list[Cell] = []
    for index in present:
        if index == _JSON or not (is_json or index == _STRINGS):
            source = _source(text, partial(starts.next_start, index), interest, path)
            cells += _read(_FORMATS[index], source, interest)
    inner_texts = _inner_texts(text, cells, present, is_json) if depth < DEEPEST_STRING else []
    if path:
        cells = [_under(path, cell) for cell in cells]
    nested = [
        _in_outer_text(inner, cell)
        for inner in paced(inner_texts)
        for cell in read_cells(inner.text, interest, (*path, *inner.path), depth + 1)
    ]
    if not nested:
        return cells
    # Read from outside its string, a cell has the wrong codec.
    within_strings = {(cell.start, cell.end) for cell in nested}
    return [c for c in cells if c.codec.layers or c[:2] not in within_strings] + nested


def read_tables(text: str, interest: Interest, path: Path) -> Iterator[Table]:
    """The tables whose columns can be taken out, which are those with a delimiter."""
    if _is_json(text):
        return iter(())
    text = _with_plain_marks(text)
    next_hint = partial(_Starts(text, interest).next_start, _DELIMITED)
    return delimited.tables(_source(text, next_hint, interest, path))


def may_hold_records(text: str, start: int, end: int) -> bool:
    """Whether the content of a JSON string could be JSON or a table itself."""
    return _MAY_HOLD_RECORDS.search(text, start, end) is not None


def with_line_feeds(text: str) -> str:
    """The text with a line feed for each lone carriage return, which old Macs end lines with."""
    if "\r" not in text:
        return text
    return _RETURNS.sub(lambda run: run[0] if run[0][-1] == "\n" else "\n" * len(run[0]), text)


def _with_plain_marks(text: str) -> str:
    """The text with plain line ends, and with boxes drawn in ASCII. No offset moves."""
    text = with_line_feeds(text)
    if not text.isascii() and _BOX_DRAWING.search(text.encode(errors="ignore")):
        text = text.translate(_TO_ASCII_BOX)
    if text.startswith("||") or "\n||" in text:
        text = _WIKI_HEADER.sub(lambda header: header[0].replace("||", "| "), text)
    return text


def _is_json(text: str) -> bool:
    """Outside its strings, a JSON document holds no other format, and must stay valid."""
    if not text.lstrip().startswith(("{", "[", '"')):
        return False
    try:
        jsonio.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _source(
    text: str, next_hint: Callable[[int], int | None], interest: Interest, path: Path
) -> Source:
    return Source(text, next_hint, lambda name: interest.is_heading((*path, name)))


def _read(format_: Format, source: Source, interest: Interest) -> list[Cell]:
    if interest.field_words:
        return list(paced(format_.read(source)))
    with suppress(RefusalError):  # too deep for field rules, but the detectors still read it
        return list(paced(format_.read(source)))
    return []


def _inner_texts(
    text: str, cells: list[Cell], present: list[int], is_json: bool
) -> list[InnerText]:
    """The strings that are worth reading as texts of their own."""
    paths: dict[int, Path] = {}
    by_start: dict[int, InnerText] = {}
    for cell in cells:
        if cell.codec.layers == (Escaping.JSON,) and cell.start not in paths:
            paths[cell.start] = cell.path
            if may_hold_records(text, cell.start, cell.end):
                by_start[cell.start] = InnerText(text, cell[:2], path=cell.path)
    holds_other_formats = is_json and not {_JSON, _STRINGS}.issuperset(present)
    if holds_other_formats or _STRINGS in present:
        find = strings.long_strings if holds_other_formats else strings.escaped_strings
        for inner in find(text):
            inner.path = paths.get(inner.start, ())
            by_start.setdefault(inner.start, inner)
    return list(by_start.values())


def _under(path: Path, cell: Cell) -> Cell:
    return cell._replace(path=(*path, *cell.path), outer_keys=len(path) + cell.outer_keys)


def _in_outer_text(inner: InnerText, cell: Cell) -> Cell:
    start, end = inner.outer_offset(cell.start), inner.outer_offset(cell.end)
    return cell._replace(start=start, end=end, codec=cell.codec.inside(inner.escaping))

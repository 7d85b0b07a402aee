"""Columns of CSV, TSV and Markdown tables, where one label stands above many values."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from proxy.detect.finding import Finding
from proxy.detect.labels import Labels, ValueReader, first_value
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import Rule
from proxy.detect.secrets import secret_field
from proxy.detect.secrets.judge import Kind, kind_of

_NAME = r"""[ "]*[A-Za-z][\w .#/'()-]*[ "]*"""
# A line of names only, then a line that has a digit.
_TRIGGER = "|".join(
    rf"(?:^|[\n\"]){edge}{_NAME}(?:{mark}{_NAME})+{edge}[ \f\r]*\n(?:[-|: +\f\r]+\n)?[^\n]*{mark}"
    for mark, edge in ((",", ""), (";", ""), (r"\f?\t", ""), (r"\|", r" *\|?"))
)
_RULER = re.compile(r"[-|: +\f\r]*")
_CELLS = {
    mark: re.compile(rf'[ ]*(?:"([^"]*)"[ ]*|([^{mark}]*))(?:[{mark}]|$)') for mark in ",;\t|"
}
_LONGEST_HEADER = 1500
_MOST_WORDS = 6  # in a heading, on average

Columns = dict[int, Sequence[ValueReader]]


def _cells(text: str, start: int, end: int, mark: str) -> list[tuple[int, int]]:
    cells = []
    for cell in _CELLS[mark].finditer(text, start, end):
        if cell.start() < end:
            first = cell.start(cell.lastindex or 0)
            cells.append((first, first + len(cell[cell.lastindex or 0].rstrip(" \f\r"))))
    return cells


def _secret(name: str, mark: str, source: NormalizedText, at: int, beside: bool) -> Finding | None:
    value = re.compile(rf'[^\s"{mark}]*').match(source.ascii, at)
    if not value or re.match(r" [a-z]+ ", source.ascii[value.end() : value.end() + 16]):
        return None  # a sentence that happens to have commas
    return Finding(*value.span(), "secret") if secret_field(name, value[0]) else None


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


class Tables:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def rule(self) -> Rule:
        return Rule(_TRIGGER, self._read)

    def _read(self, source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
        text = source.ascii
        start += text.startswith("\n", start)
        at = _line_end(text, start)
        header = text[start:at]
        if len(header) > _LONGEST_HEADER:
            return
        if ", " in header and header.startswith("  "):
            return  # an indented sentence or argument list
        mark = max(_CELLS, key=header.count)
        commas = header.count(", ")
        if commas == header.count(mark) and len(header.split()) > _MOST_WORDS * (commas + 1):
            return  # prose
        names = [text[first:last] for first, last in _cells(text, start, at, mark)]
        columns = self._columns(names, mark)
        misses = 0
        while columns and at < len(text) and misses < 20:
            start, at = at + 1, _line_end(text, at + 1)
            if _RULER.fullmatch(text, start, at):
                misses += 1
                continue
            if text.find(mark, start, at) < 0 and at < len(text):
                return
            cells = _cells(text, start, at, mark)
            misses += 1
            for index, readers in columns.items():
                if index < len(cells) and (
                    found := first_value(readers, source, cells[index][0], True)
                ):
                    misses = 0
                    yield found._replace(end=min(found.end, max(cells[index][1], found.start + 1)))
        if columns and at >= len(text):
            source.open_table = header

    def _columns(self, names: Sequence[str], mark: str) -> Columns:
        columns: Columns = {}
        for index, name in enumerate(names):
            if readers := self._labels.readers_of_key(name[:60]):
                columns[index] = readers
            elif name.count(" ") < 4 and kind_of(name[:60]) in (Kind.PASSWORD, Kind.TOKEN):
                columns[index] = [partial(_secret, name, mark)]
        return columns

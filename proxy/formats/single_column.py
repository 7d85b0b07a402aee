"""One column by itself: a file of one column, an SQL client's answer, or a pandas Series."""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Format, Source, line_start, trimmed

_VALUE_LINE = r"[\r\n]++[^\r\n|\t;,:?!{]{1,80}+"
_WHOLE_TEXT = re.compile(rf"(?P<name>[^\r\n]{{1,64}}+)(?P<lines>(?:{_VALUE_LINE}){{2,}}+)\s*+")
# A title that is underlined has no space before it, and a ruler of its own length.
_UNDER_RULER = re.compile(
    r"(?P<indent> *+)(?P<name>\w[\w ]{0,63}+)\r?\n(?P<ruler>-{3,}+) *+"
    r"(?P<lines>(?:\r?\n(?!\(\d++ rows?)[^\r\n]{1,120}+(?![^\r\n]))++)"
)
_SERIES_FOOTER = re.compile(r"Name: (?P<name>[^,\n]{1,64}+), (?:Length: \d++, )?dtype: ")
_SERIES_ROW = re.compile(r"(?:\d++|\.\.) {2,}+(?P<value>[^\r\n]++)\r?\n")
_LINE = re.compile(r"\S[^\r\n]*+")
_SENTENCE = re.compile(r"(?:\S++ ){6}|\S++ \S++ \S++ .*[.:]$", re.MULTILINE)


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    whole = _WHOLE_TEXT.fullmatch(text)
    if whole and source.is_heading(whole["name"]) and _is_one_column(source, whole):
        yield from _lines(text, whole)
        return
    while (start := source.next_hint(at)) is not None:
        at = start + 1
        if footer := _SERIES_FOOTER.match(text, start):
            yield from _series(text, footer)
        elif (column := _UNDER_RULER.match(text, start)) and _is_query_result(column):
            at = column.end()
            yield from _lines(text, column)


def _is_one_column(source: Source, whole: re.Match[str]) -> bool:
    """As opposed to an underlined title, or to columns with a single space between them."""
    words, first_row = whole["name"].split(), whole["lines"].strip().partition("\n")[0]
    has_several = (
        len(words) == len(first_row.split()) > 2 and sum(map(source.is_heading, words)) > 1
    )
    return not has_several and not first_row.startswith("---")


def _is_query_result(column: re.Match[str]) -> bool:
    is_title = not column["indent"] and len(column["ruler"]) == len(column["name"])
    return not is_title and not _SENTENCE.match(column["lines"].lstrip())


def _lines(text: str, column: re.Match[str]) -> Iterator[Cell]:
    path = (column["name"].strip(' "'),)
    for line in _LINE.finditer(text, *column.span("lines")):
        start, end = trimmed(text, *line.span())
        is_quoted = end - start > 2 and text[start] == text[end - 1] == '"'
        yield Cell(start + is_quoted, end - is_quoted, path)


def _series(text: str, footer: re.Match[str]) -> Iterator[Cell]:
    """pandas prints the name under the values."""
    end = footer.start()
    while end and (row := _SERIES_ROW.fullmatch(text, line_start(text, end - 1), end)):
        yield Cell(*trimmed(text, *row.span("value")), (footer["name"],))
        end = row.start()


FORMAT = Format(
    _read,
    hint=(
        r"""\A"?[\w?][\w? #.()-]*"?(?:[\r\n]+[^\r\n|\t;,:!{=]+)+\s*\z"""
        r"|^ *\w[\w ]*\r?\n---+ *\r?\n.|^Name: [^,\n]+, (?:Length|dtype): "
    ),
    field_hint=r"\A[^\x00]",
)

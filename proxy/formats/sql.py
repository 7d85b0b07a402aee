"""The values in SQL: `INSERT`, `COPY`, assignments and comparisons, also when they are cut off."""

import re
from collections.abc import Iterator
from itertools import islice

from proxy.formats.cells import Cell, Format, Source, line_end
from proxy.formats.literals import SINGLE_QUOTED, Literal, is_filled_in, quoted
from proxy.formats.records import paired
from proxy.pacing import paced

_NAME = r"""(?:\\?["`\[][\w $#.-]{1,128}+\\?["`\]]|[\w$#]++)"""
_TABLE = rf"(?:{_NAME}\.){{0,3}}(?P<table>{_NAME})"
_COLUMNS = r"(?:\((?P<columns>[^()]{1,20000}+)\))?"
_FLAGS = re.IGNORECASE | re.DOTALL

_CREATE = re.compile(rf"create\s++table\s++(?:if not exists\s++)?{_TABLE}\s*+\(", _FLAGS)
_INSERT = re.compile(
    rf"(?:insert|replace)\s++(?:(?:ignore|or \w++)\s++)?(?:into\s++)?{_TABLE}\s*+{_COLUMNS}"
    r"""[\s"'+\\]*+(?:overriding \w++ value\s++)?(?:values?\s*+\(|(?P<select>select\s))""",
    _FLAGS,
)
# MERGE names its table earlier, and the columns of a list of values after them.
_MERGE_INSERT = re.compile(
    r"then\s++insert\s*+(?P<table>)\((?P<columns>[^()]{1,20000}+)\)\s*+values\s*+\(",
    _FLAGS,
)
_VALUE_LIST = re.compile(r"\(\s*+values\s*+\(", _FLAGS)
_ALIAS = re.compile(rf"\s*+\)\s*+(?:as\s++)?{_TABLE}\s*+{_COLUMNS}", _FLAGS)
_COPY = re.compile(rf"copy\s++{_TABLE}\s*+{_COLUMNS}\s*+from stdin(?P<options>[^\n]*+)\n", _FLAGS)
# A query, and its answer on the next line with no header: `1|Ann`, or tuples as Python prints them.
_SELECT = re.compile(
    r"select (?:distinct )?(?P<columns>[\w.,\" ]{1,500}?) from (?P<table>[\w.]++)[^\n]{0,500}+\n",
    re.IGNORECASE,
)
_PRINTED_TUPLE = re.compile(r"[\s\[,]{0,10}+\((?=['\d])")
# PostgreSQL's report of a broken constraint.
_KEY = re.compile(r"key \((?P<columns>[^()]{1,500}+)\)=\((?P<values>[^\n]{1,500})\)", _FLAGS)
_CLAUSE = re.compile(rf"(?:update\s++{_TABLE}\s++set|where|set)\b", _FLAGS)

_TOKEN = re.compile(
    rf"""--[^\n]*+|/\*.*?(?:\*/|\Z)|(?P<string>{SINGLE_QUOTED}|"[^"\n]*+")"""
    r"|(?P<number>(?<![\w$:])\d[\d.]*+(?!\w))|(?P<word>[\w$:]++|`[^`\n]*+`)|(?P<mark>[(),;]|\n\s*?\n)",
    re.DOTALL,
)
_NEXT_ROW = re.compile(r"(?:\s++|--[^\n]*+)*+,(?:\s++|--[^\n]*+)*+(?:row\s*+)?\(", _FLAGS)
# The arguments of a prepared statement, in code or in SQLAlchemy's log.
_ARGUMENTS = re.compile(
    r"""(?: returning [\w., ]{1,200}+)?(?:;?["']{1,3},\s*+\[?"""
    r"""|\]?\s++\[(?:parameters:|[^\[\]\n]{1,80}+\]) \[?)\s*+\(""",
    _FLAGS,
)
_COMPARISON = re.compile(
    rf"""(?P<end>;|\n\s*?\n|\bwhen\s++not\s++matched\b)|(?<![\w$#])(?P<column>{_NAME})\)?(?:::\w++)?\s*+"""
    r"(?:(?P<list>(?:not\s++)?in\s*+\()|(?:[=<>]=?|<>|!=|(?:not\s++)?i?like\b|(?P<range>between\b))"
    rf"""\s*+(?:\w++\s*+\(|date\s++|timestamp\s++|[ne])?(?=['"\d]))|(?<!\w){SINGLE_QUOTED}""",
    _FLAGS,
)
_UPPER_BOUND = re.compile(r"\s++and\s++", _FLAGS)
_NOT_A_COLUMN = frozenset(
    ("primary", "unique", "constraint", "foreign", "index", "check", "fulltext", "key")
)
_COPY_CELL = {
    "\t": re.compile(r"()([^\t\r\n]*+)"),
    "|": re.compile(r"()([^|\r\n]*+)"),
    ",": re.compile(r'(")?((?(1)(?:[^"\n]++|"")*+|[^,\r\n]*+))"?'),
}
_TOKENS_PER_ITEM = 4  # of a SELECT list, which no bracket ends
_END_OF_COPY = re.compile(r"\\\.|\r?$", re.MULTILINE)


def _unquoted(name: str) -> str:
    return name.strip().strip("\\\"`[]'")


class _Reader:
    """Reads a text's statements in order, since a dump names its columns before its rows."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._created: dict[str, list[str]] = {}  # columns, by table
        self._answered = 0  # where the last query's rows ended
        self.at = 0

    def read(self, start: int) -> Iterator[Cell]:
        """The cells of the statement that starts here. `at` is then past it."""
        text = self._text
        self.at = start + 1
        if statement := _INSERT.match(text, start) or _MERGE_INSERT.match(text, start):
            yield from self._insert(statement)
        elif statement := _VALUE_LIST.match(text, start):
            yield from self._value_list(statement)
        elif statement := _COPY.match(text, start):
            yield from self._copy(statement)
        elif statement := _CREATE.match(text, start):
            self._create(statement)
        elif statement := _SELECT.match(text, start):
            yield from self._answer(statement)
            self.at = start + 1  # its WHERE clause is still to be read
        elif statement := _KEY.match(text, start):
            yield from self._key(statement)
        elif statement := _CLAUSE.match(text, start):
            yield from self._comparisons(statement)

    def _columns(self, statement: re.Match[str]) -> list[str]:
        if statement["columns"]:
            return [_unquoted(name) for name in statement["columns"].split(",")]
        return self._created.get(_unquoted(statement["table"]).lower(), [])

    def _items(self, at: int, most: int | None = None) -> list[list[re.Match[str]]]:
        """The tokens of each item of a list whose bracket is open."""
        items: list[list[re.Match[str]]] = [[]]
        depth = 0
        self.at = len(self._text)
        for token in paced(islice(_TOKEN.finditer(self._text, at), most)):
            mark = token["mark"]
            depth += (mark == "(") - (mark == ")")
            if depth < 0 or mark == ";":
                self.at = token.end()
                break
            if mark == "," and depth == 0:
                items.append([])
            elif token.lastgroup and not mark:
                items[-1].append(token)
        return items

    def _literal(self, tokens: list[re.Match[str]]) -> Literal | None:
        """The first string of an expression such as `TO_DATE('…', '…')`, or a lone number."""
        for token in tokens:
            if token["string"]:
                string = quoted(self._text, *token.span())
                assert string
                return string if is_filled_in(self._text[string.start : string.end]) else None
        is_number = len(tokens) == 1 and tokens[0]["number"]
        return Literal(*tokens[0].span()) if is_number else None

    def _row(self, table: str, columns: list[str], row: list[Literal | None]) -> Iterator[Cell]:
        cells = [
            Cell(value.start, value.end, (table, column), value.codec, outer_keys=1)
            for column, value in zip(columns, row, strict=False)
            if value
        ]
        yield from cells
        yield from paired(self._text, cells)

    def _create(self, statement: re.Match[str]) -> None:
        firsts = (item[0][0] for item in self._items(statement.end()) if item)
        columns = [_unquoted(name) for name in firsts if name.lower() not in _NOT_A_COLUMN]
        self._created[_unquoted(statement["table"]).lower()] = columns

    def _insert(self, statement: re.Match[str]) -> Iterator[Cell]:
        table, columns = _unquoted(statement["table"]), self._columns(statement)
        if statement.groupdict().get("select"):
            items = self._items(statement.end(), most=_TOKENS_PER_ITEM * len(columns))
            yield from self._row(table, columns, [self._literal(item) for item in items])
            self.at = statement.end()  # its WHERE clause is still to be read
            return
        opening: re.Match[str] | None = statement
        while opening:
            items = self._items(opening.end())
            yield from self._row(table, columns, [self._literal(item) for item in items])
            opening = _NEXT_ROW.match(self._text, self.at) or _ARGUMENTS.match(self._text, self.at)

    def _value_list(self, statement: re.Match[str]) -> Iterator[Cell]:
        rows = []
        opening: re.Match[str] | None = statement
        while opening:
            rows.append([self._literal(item) for item in self._items(opening.end())])
            opening = _NEXT_ROW.match(self._text, self.at)
        if alias := _ALIAS.match(self._text, self.at):
            table, columns = _unquoted(alias["table"]), self._columns(alias)
            for row in rows:
                yield from self._row(table, columns, row)

    def _copy(self, statement: re.Match[str]) -> Iterator[Cell]:
        text, table, columns = self._text, _unquoted(statement["table"]), self._columns(statement)
        options = statement["options"].lower()
        delimiter = "," if "csv" in options else "\t"
        self.at = statement.end()
        if "header" in options:
            return  # an ordinary table
        while self.at < len(text) and not _END_OF_COPY.match(text, self.at):
            row = list(islice(self._copied_values(delimiter), len(columns)))
            yield from self._row(table, columns, row)
            self.at = line_end(text, self.at) + 1

    def _copied_values(self, delimiter: str) -> Iterator[Literal | None]:
        at = self.at
        while cell := _COPY_CELL[delimiter].match(self._text, at):
            yield Literal(*cell.span(2)) if cell[2] not in ("", "\\N") else None
            if not self._text.startswith(delimiter, cell.end()):
                return
            at = cell.end() + 1

    def _answer(self, query: re.Match[str]) -> Iterator[Cell]:
        text, table = self._text, query["table"]
        columns = [re.split(r"[. ]", name)[-1].strip('"') for name in self._columns(query)]
        self.at = query.end()
        if self.at < self._answered:
            return
        while opening := _PRINTED_TUPLE.match(text, self.at):
            items = self._items(opening.end())
            yield from self._row(table, columns, [self._literal(item) for item in items])
        delimiter = max("|\t,", key=text[self.at : line_end(text, self.at)].count)
        while self.at < len(text) and len(columns) > 1:
            row = list(self._copied_values(delimiter))
            written = [text[value.start : value.end].strip() for value in row if value]
            if len(row) != len(columns) or not set(written).isdisjoint(columns):
                break  # no row, or a header, which the table reader takes
            yield from self._row(table, columns, row)
            self.at = line_end(text, self.at) + 1
        self._answered = self.at

    def _key(self, report: re.Match[str]) -> Iterator[Cell]:
        columns, at = self._columns(report), report.start("values")
        for column, value in zip(
            columns, report["values"].split(", ", len(columns) - 1), strict=False
        ):
            if value:
                yield Cell(at, at + len(value), (column,))
            at += len(value) + len(", ")
        self.at = report.end()

    def _comparisons(self, clause: re.Match[str]) -> Iterator[Cell]:
        table = _unquoted(clause["table"] or "")
        self.at = clause.end()
        while comparison := _COMPARISON.search(self._text, self.at):
            self.at = comparison.end()
            if comparison["end"]:
                return
            if comparison["column"]:
                values = self._operands(comparison)
                path = (table, _unquoted(comparison["column"]))
                yield from (Cell(v.start, v.end, path, v.codec, outer_keys=1) for v in values if v)
        self.at = len(self._text)

    def _operands(self, comparison: re.Match[str]) -> list[Literal | None]:
        if comparison["list"]:
            if self._text[self.at : self.at + 20].lstrip().lower().startswith("select"):
                return []
            return [self._literal(item) for item in self._items(self.at)]
        operands = [self._operand()]
        if comparison["range"] and (bound := _UPPER_BOUND.match(self._text, self.at)):
            self.at = bound.end()
            operands.append(self._operand())
        return operands

    def _operand(self) -> Literal | None:
        token = _TOKEN.match(self._text, self.at)
        if token is None:
            return None
        self.at = token.end()
        value = self._literal([token])
        if value is None or not token["string"]:
            return value
        # The wildcards of LIKE are no part of the value.
        written = self._text[value.start : value.end]
        start = value.end - len(written.lstrip("%"))
        end = start + len(written.strip("%"))
        return Literal(start, end, value.codec) if start < end else None


def _read(source: Source) -> Iterator[Cell]:
    reader = _Reader(source.text)
    while (start := source.next_hint(reader.at)) is not None:
        yield from reader.read(start)


FORMAT = Format(
    _read,
    hint=(
        r"(?i)\(\s*values\s*\(|\bthen\s+insert\b"
        r"|\b(?:(?:insert|replace)\s+(?:ignore\s+|or \w+\s+)?into\s|create\s+table\s"
        r"""|select [\w.," ]+ from \w|copy [\w."]+ (?:\(|from stdin)|key \([\w, ]+\)=\("""
        r"""|update\s+\S+\s+set\s|set\s+\w+ ?= ?'"""
        r"""|where\s+[\w.()"`\[\]:]+\s*(?:[=<>!]| (?:not |i?like '|in ?\(|between |is n)))"""
    ),
)

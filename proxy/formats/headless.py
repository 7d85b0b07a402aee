"""Rows without their header, as `tail`, `grep` and a diff show them, or as Python prints tuples.

Only its shape says what a cell is, so each is a guess, which counts in a row about a person.
"""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Content, Format, Source, line_end, line_start
from proxy.formats.tables import RULER
from proxy.pacing import pause_point

# The other dates in a person's row, of signing up or of an order, are rarely this old.
_YEAR = r"(?:19\d\d|200\d)"
_BIRTH_DATE = rf"{_YEAR}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]{_YEAR}"
# North American, or with the 0 that most other countries dial first. A Unix time starts with 1.
_PHONE = r"[2-9]\d\d[2-9]\d\d\d\d\d\d|0[1-9]\d\d\d\d\d\d\d\d\d?"
_SSN = r"[0-8]\d\d\d\d\d\d\d\d"
# Letters, a digit and a sign that codes of products and orders do not have.
_PASSWORD = (
    r"(?=[\w!@#$%^&*]{8,40}+(?![\w!@#$%^&*]))(?=[^\s,;|]*?[a-z])(?=[^\s,;|]*?\d)"
    r"[A-Za-z]\w*+[!@#$%^&*][\w!@#$%^&*]*+"
)
_EMAIL_END = r"@[\w.-]+\.[a-z]+"
_BEFORE = r"""(?:[,;\t]|, ?['"]|;"|\| *)"""
# A database's error or log lists a row's values as a sentence would, with a space after each comma.
_REPORT = r"Failing row contains \(|==> Parameters: "
_AFTER = r"""['"]?(?:[,;\t)\]]| *\||\r?$)"""

# Each group is named as its column would be.
_CELL = re.compile(
    # A number in the first column is the row's own id.
    rf"(?:{_BEFORE}|^(?={_BIRTH_DATE}))(?:(?P<dob>{_BIRTH_DATE})|(?P<phone>{_PHONE})"
    rf"|(?P<ssn>{_SSN})|(?P<password>{_PASSWORD}))(?={_AFTER})",
    re.MULTILINE,
)
_REPORTED = re.compile(_REPORT)
_REPORTED_CELL = re.compile(rf"[ (](?:(?P<dob>{_BIRTH_DATE})|(?P<phone>{_PHONE}))(?=[,()])")
_DELIMITERS = ",;\t|"
_DATA = re.compile(r"\d\d\d|@")
_NAMES_COLUMNS = re.compile(r"\b(?:insert|values|copy|select(?! \*))\b", re.IGNORECASE)
_INSERT_WITHOUT_COLUMNS = re.compile(r"insert into [^\s(]++ values\b", re.IGNORECASE)
_FEWEST_DELIMITERS = 2


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    has_schema = "CREATE TABLE" in text or "create table" in text
    while (hint := source.next_hint(at)) is not None:
        start, end = line_start(text, hint), line_end(text, hint)
        if _REPORTED.match(text, hint):
            yield from _guesses(_REPORTED_CELL.finditer(text, hint, end))
            at = end + 1
            continue
        delimiter = max(_DELIMITERS, key=text[start:end].count)
        if text.count(delimiter, start, end) < _FEWEST_DELIMITERS:
            at = end + 1
            continue
        end = _end_of_rows(text, end, delimiter)
        if not _has_header(text, start, delimiter, earliest=at, has_schema=has_schema):
            yield from _guesses(_CELL.finditer(text, start, end))
        at = end + 1


def _guesses(cells: Iterator[re.Match[str]]) -> Iterator[Cell]:
    for cell in cells:
        assert cell.lastgroup
        yield Cell(*cell.span(cell.lastgroup), (cell.lastgroup,), content=Content.GUESS)


def _end_of_rows(text: str, end: int, delimiter: str) -> int:
    """Exports do hold empty rows."""
    while end < len(text):
        pause_point()
        line = text[end + 1 : line_end(text, end + 1)]
        if line.strip() and delimiter not in line:
            break
        end += len(line) + 1
    return end


def _has_header(text: str, start: int, delimiter: str, earliest: int, *, has_schema: bool) -> bool:
    """Whether this line, or one above its rows, names the columns."""
    line = text[start : line_end(text, start)]
    while not _NAMES_COLUMNS.search(line):
        pause_point()
        is_filler = not line.strip() or RULER.fullmatch(line)
        if not is_filler and delimiter not in line:
            return False
        if not is_filler and not _DATA.search(line):
            return line.count(delimiter) >= _FEWEST_DELIMITERS and not line.startswith("$ ")
        if start <= earliest:
            return False
        end, start = start - 1, line_start(text, start - 1)
        line = text[start:end]
    return has_schema or not _INSERT_WITHOUT_COLUMNS.search(line)


_HINTS = (
    rf"{_BEFORE}(?:{_BIRTH_DATE}|{_PHONE}){_AFTER}",
    rf"""{_EMAIL_END}['"]?(?:[,;\t]| ?\| ?)['"]?\w""",
    _REPORT,
)
FORMAT = Format(_read, "|".join(_HINTS))

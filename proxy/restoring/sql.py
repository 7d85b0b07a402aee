"""Quotes a value for its place in an SQL statement."""

import re

from proxy.restoring.quoting import CodeReader, UnsafeValueError, is_inert
from proxy.tokens.spellings import in_sql_identifier, in_sql_string

_MARK = re.compile(r"--|/\*|\*/|\$\w*\$|[qQ]'|\[[\w ]*\]|[\\'\"`\[\]#\n]")
_CLOSERS = {"'": "'", '"': '"', "`": "`", "--": "\n", "/*": "*/"}


class SqlStatement(CodeReader):
    """Follows the quoting that all common dialects agree on."""

    def __init__(self, code: str) -> None:
        self._inside = ""  # the mark that opened the current string, name or comment
        self._is_lost = False  # dialects differ on something that has been read
        self._previous = " "

    def read(self, text: str) -> None:
        for mark in _MARK.findall(text):
            is_nested_comment = self._inside == mark == "/*"
            if mark == "\\" or is_nested_comment:
                self._is_lost = True
            elif self._inside:
                if mark.endswith(_CLOSERS[self._inside]):
                    self._inside = ""
            elif mark in _CLOSERS:
                self._inside = mark
            elif mark[0] in "$qQ#" or mark == "[":  # $$…$$, q'…', a comment or a name in some
                self._is_lost = True
        self._previous = text[-1:] or self._previous

    def quote(self, value: str) -> str:
        if self._is_lost or self._inside in ("`", "--", "/*"):
            if not (is_inert(value) and self._inside):
                raise UnsafeValueError("a place that SQL dialects read differently")
            return value
        if "\\" in value or "\0" in value:
            raise UnsafeValueError("SQL, whose dialects read a backslash differently")
        if self._inside:
            return in_sql_string(value) if self._inside == "'" else in_sql_identifier(value)
        if self._previous.isalnum() or self._previous == "'":
            raise UnsafeValueError("the middle of an SQL word")
        self._previous = "'"
        return f"'{in_sql_string(value)}'"

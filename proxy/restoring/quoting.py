"""Quotes a value for its place in a shell command or an SQL statement, or says that it cannot."""

import re
import shlex
from collections.abc import Iterable
from itertools import islice
from typing import Protocol

from proxy.restoring.text import Piece


class UnsafeValueError(Exception):
    """The message describes the place, never the value."""


# Means nothing special to a shell, to SQL or to a program that either hands it on to.
_INERT = re.compile(r"(?:[\w@+,./ ]|-(?!-))*")
# These read their arguments or their input as code again, so one layer of quoting is not enough.
_INTERPRETER = re.compile(
    r"(?<![\w.-])(?:(?:ba|z|da|k|c|fi)?sh|eval|ssh|su|xargs|watch|trap|alias|source|parallel|pwsh"
    r"|powershell|python[\d.]*|perl|ruby|node|php|psql|mysql|sqlite3|osascript)(?![\w./-])"
)
_SCRIPT = re.compile(
    r"(?<![\w.-])(?:(?:ba|z)?sh|python[\d.]*|perl|ruby|node|php|source)[ \t]+(?!-)(?:[\w.-]*+/)*+"
    r"(?P<file>\w[\w-]*\.(?:sh|py|pl|rb|[cm]?js|php)|activate)(?=[ \t\n;&]|\Z)"
)
_MOST_SCRIPTS = 16  # keeps the time linear
_EDITOR = re.compile(r"(?<![\w.-])(?:sed|[gm]?awk)(?![\w.-])")  # the same, but only arguments
_RUNS_CODE = "a command that runs its arguments as code"
_SHELL_MARK = re.compile(
    r"<<-?[ \t]*(?P<quote>['\"]?)(?P<end>\w+)(?P=quote)(?=[ \t\n])"
    r"|\\.?|\$\(\(|\$\(|\$\{|\$'|\$\[|\(\(|\[\[|<<<|<<|[\"'`()}#\n]",
    re.DOTALL,
)
_SQL_MARK = re.compile(r"--|/\*|\*/|\$\w*\$|[qQ]'|\[[\w ]*\]|[\\'\"`\[\]#\n]")


def shell_single(value: str) -> str:
    return value.replace("'", "'\\''")


def shell_double(value: str) -> str:
    return re.sub(r'([\\"$`])', r"\\\1", value)


def sql_single(value: str) -> str:
    return value.replace("'", "''")


def sql_double(value: str) -> str:
    return value.replace('"', '""')


def _runs_code(command: str) -> bool:
    """A script is a program like any other, unless this very command may have written it."""
    scripts = list(islice(_SCRIPT.finditer(command), _MOST_SCRIPTS))
    programs = {script.start() for script in scripts if command.count(script["file"]) == 1}
    return any(found.start() not in programs for found in _INTERPRETER.finditer(command))


class _Syntax(Protocol):
    def read(self, text: str) -> None: ...

    def quote(self, value: str) -> str: ...


class _Shell:
    """Follows POSIX quoting. Past anything that it does not follow, only inert values go in."""

    def __init__(self, command: str) -> None:
        self._stack: list[str] = []
        self._lost = _RUNS_CODE if _runs_code(command) else ""
        self._before = " "
        self._escaping = False
        self._document: re.Match[str] | None = None  # a here-document's opening, until it ends
        self._in_document = False

    def read(self, text: str) -> None:
        if _EDITOR.search(text):
            self._lost = _RUNS_CODE
        at = self._skip_document(text, 0)
        while match := _SHELL_MARK.search(text, at):
            at = match.end()
            if not match["end"]:
                previous = text[match.start() - 1] if match.start() else self._before[-1]
                self._step(match[0], previous)
            elif self._inside in ("", "(") and not self._document:
                self._document = match
            else:
                self._step("<<", " ")
                at = match.start() + 2
            self._escaping = match[0] == "\\" and self._inside != "'"
            if match[0] == "\n" and self._document and self._inside in ("", "("):
                self._in_document = True
                at = self._skip_document(text, match.start())
        self._before = (self._before + text)[-2:]

    def _skip_document(self, text: str, at: int) -> int:
        """Where the command goes on, if a here-document is open at this place."""
        if not (self._document and self._in_document):
            return at
        end = re.compile(rf"\n\t*{self._document['end']}(?=\n)").search(text, at)
        body = text[at : end.start() if end else len(text)]
        if not self._document["quote"] and re.search(r"[$`\\]", body):
            self._lost = "a here-document with expansions"
        if end is None:
            return len(text)
        self._document, self._in_document = None, False
        return end.end()

    @property
    def _inside(self) -> str:
        return self._stack[-1] if self._stack else ""

    def _step(self, mark: str, previous: str) -> None:
        if self._inside in ("'", "#"):
            if mark[-1] == ("'" if self._inside == "'" else "\n"):
                self._stack.pop()
        elif (self._inside, mark) in (('"', '"'), ("(", ")"), ("{", "}")):
            self._stack.pop()
        elif mark in ("$(", "${"):
            self._stack.append(mark[1])
        elif mark in ("`", "$((", "$["):
            self._lost = "a command with backticks or arithmetic"
        elif self._inside != '"':
            self._step_unquoted(mark, previous)

    def _step_unquoted(self, mark: str, previous: str) -> None:
        if mark in ("$'", "<<", "((", "[["):
            self._lost = "a here-document, a test or ANSI-C quoting"
        elif mark in ("'", '"', "(") or (mark == "#" and previous in " \t\n;&|("):
            self._stack.append(mark)

    def quote(self, value: str) -> str:
        inside, before = self._inside, self._before
        if "\0" in value or self._escaping or (before[-1] == "$" and inside != "'"):
            raise UnsafeValueError("a place where the shell would expand it")
        if self._document and self._in_document:
            return self._in_here_document(value, self._document)
        if value.startswith("-") and before.rstrip("'\"")[-1:] in ("", " ", "\t"):
            raise UnsafeValueError("a place where it would be read as an option")
        self._before = "xx"
        unsure = self._lost or inside == "#" or "{" in self._stack
        if unsure and not _INERT.fullmatch(value):
            raise UnsafeValueError(self._lost or "a comment or a parameter expansion")
        if inside == "'":
            return shell_single(value)
        return shell_double(value) if inside == '"' else shlex.quote(value)

    def _in_here_document(self, value: str, opening: re.Match[str]) -> str:
        self._before = "xx"
        harmless = r"[^\n]*" if opening["quote"] else r"[^\n$`\\]*"
        fits = _INERT.fullmatch(value) if self._lost else re.fullmatch(harmless, value)
        if not fits or value.strip() in opening["end"]:
            raise UnsafeValueError(self._lost or "a here-document")
        return value


class _Sql:
    """Follows the quoting that all common dialects agree on."""

    _CLOSERS = {"'": "'", '"': '"', "`": "`", "--": "\n", "/*": "*/"}  # noqa: RUF012

    def __init__(self, _statement: str) -> None:
        self._inside = ""
        self._lost = False
        self._before = " "

    def read(self, text: str) -> None:
        for mark in _SQL_MARK.findall(text):
            if mark == "\\" or (self._inside, mark) == ("/*", "/*"):
                self._lost = True  # dialects differ on backslashes and nested comments
            elif self._inside:
                if mark.endswith(self._CLOSERS[self._inside]):
                    self._inside = ""
            elif mark in self._CLOSERS:
                self._inside = mark
            elif mark[0] in "$qQ#" or mark == "[":
                self._lost = True
        self._before = text[-1:] or self._before

    def quote(self, value: str) -> str:
        if self._lost or self._inside in ("`", "--", "/*"):
            if not _INERT.fullmatch(value) or not self._inside:
                raise UnsafeValueError("a place that SQL dialects read differently")
            return value
        if "\\" in value or "\0" in value:
            raise UnsafeValueError("SQL, whose dialects read a backslash differently")
        if self._inside:
            return sql_single(value) if self._inside == "'" else sql_double(value)
        if self._before.isalnum() or self._before == "'":
            raise UnsafeValueError("the middle of an SQL word")
        self._before = "'"
        return f"'{sql_single(value)}'"


def quote_into(pieces: Iterable[Piece], syntax: str) -> str:
    """Join a command's text and the values placed in it."""
    pieces = list(pieces)
    code = " ".join(piece for piece in pieces if isinstance(piece, str))
    reader: _Syntax = _Shell(code) if syntax == "shell" else _Sql(code)
    out = []
    for piece in pieces:
        if isinstance(piece, str):
            reader.read(piece)
            out.append(piece)
        else:
            out.append(reader.quote(piece.text))
    return "".join(out)

"""Quotes a value for its place in a shell command.

The reader keeps a stack of what is open: `'`, `"`, `(`, `{` or a `#` comment. On meeting something
that it does not follow, such as backticks or a program that runs its arguments as code, it is
*lost*, and from there on only inert values go in.
"""

import re
from itertools import islice

from proxy.restoring.quoting import CodeReader, UnsafeValueError, is_inert
from proxy.tokens.spellings import in_shell_double_quotes, in_shell_single_quotes, in_shell_word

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
_MARK = re.compile(
    r"<<-?[ \t]*(?P<quote>['\"]?)(?P<end>\w+)(?P=quote)(?=[ \t\n])"
    r"|\\.?|\$\(\(|\$\(|\$\{|\$'|\$\[|\(\(|\[\[|<<<|<<|[\"'`()}#\n]",
    re.DOTALL,
)
_NEEDS_NO_QUOTES = re.compile(r"[\w@%+=:,./-]+", re.ASCII)
_EXPANSION = re.compile(r"[$`\\]")
_CLOSERS = {'"': '"', "(": ")", "{": "}"}
_AFTER_VALUE = "xx"  # stands for a value as the last two characters read


def _runs_code(command: str) -> bool:
    """A script is a program like any other, unless this very command may have written it."""
    scripts = list(islice(_SCRIPT.finditer(command), _MOST_SCRIPTS))
    programs = {script.start() for script in scripts if command.count(script["file"]) == 1}
    return any(found.start() not in programs for found in _INTERPRETER.finditer(command))


class ShellCommand(CodeReader):
    """Follows POSIX quoting."""

    def __init__(self, code: str) -> None:
        self._open: list[str] = []
        self._lost_in = _RUNS_CODE if _runs_code(code) else ""
        self._previous = " "  # the last two characters
        self._ends_with_backslash = False
        self._document: re.Match[str] | None = None  # a here-document's opening, until it ends
        self._in_document = False

    def read(self, text: str) -> None:
        if _EDITOR.search(text):
            self._lost_in = _RUNS_CODE
        at = self._skip_document(text, 0)
        while mark := _MARK.search(text, at):
            at = self._read_mark(mark)
        self._previous = (self._previous + text)[-2:]

    def quote(self, value: str) -> str:
        inside, previous = self._inside, self._previous
        follows_dollar = previous[-1] == "$" and inside != "'"
        if "\0" in value or self._ends_with_backslash or follows_dollar:
            raise UnsafeValueError("a place where the shell would expand it")
        self._previous = _AFTER_VALUE
        if self._document and self._in_document:
            return self._in_here_document(value, self._document)
        starts_word = previous.rstrip("'\"")[-1:] in ("", " ", "\t")
        if value.startswith("-") and starts_word:
            raise UnsafeValueError("a place where it would be read as an option")
        is_unsure = self._lost_in or inside == "#" or "{" in self._open
        if is_unsure and not is_inert(value):
            raise UnsafeValueError(self._lost_in or "a comment or a parameter expansion")
        if inside == "'":
            return in_shell_single_quotes(value)
        if inside == '"':
            return in_shell_double_quotes(value)
        return value if _NEEDS_NO_QUOTES.fullmatch(value) else f"'{in_shell_word(value)}'"

    @property
    def _inside(self) -> str:
        return self._open[-1] if self._open else ""

    @property
    def _is_unquoted(self) -> bool:
        return self._inside in ("", "(")

    def _read_mark(self, mark: re.Match[str]) -> int:
        """Returns where to read on."""
        text, start, at = mark.string, mark.start(), mark.end()
        if not mark["end"]:
            self._step(mark[0], text[start - 1] if start else self._previous[-1])
        elif self._is_unquoted and not self._document:
            self._document = mark
        else:  # quoted, or a second here-document
            self._step("<<", " ")
            at = start + 2
        self._ends_with_backslash = mark[0] == "\\" and self._inside != "'"
        if mark[0] == "\n" and self._document and self._is_unquoted:
            self._in_document = True
            return self._skip_document(text, start)
        return at

    def _step(self, mark: str, previous: str) -> None:
        if self._inside in ("'", "#"):
            if mark[-1] == ("'" if self._inside == "'" else "\n"):
                self._open.pop()
        elif mark == _CLOSERS.get(self._inside):
            self._open.pop()
        elif mark in ("$(", "${"):
            self._open.append(mark[1])
        elif mark in ("`", "$((", "$["):
            self._lost_in = "a command with backticks or arithmetic"
        elif self._inside != '"':
            self._step_unquoted(mark, previous)

    def _step_unquoted(self, mark: str, previous: str) -> None:
        starts_comment = mark == "#" and previous in " \t\n;&|("
        if mark in ("$'", "<<", "((", "[["):
            self._lost_in = "a here-document, a test or ANSI-C quoting"
        elif mark in ("'", '"', "(") or starts_comment:
            self._open.append(mark)

    def _skip_document(self, text: str, at: int) -> int:
        """Where the command goes on, if a here-document is open at this place."""
        if not (self._document and self._in_document):
            return at
        end = re.compile(rf"\n\t*{self._document['end']}(?=\n)").search(text, at)
        body = text[at : end.start() if end else len(text)]
        if not self._document["quote"] and _EXPANSION.search(body):
            self._lost_in = "a here-document with expansions"
        if end is None:
            return len(text)
        self._document, self._in_document = None, False
        return end.end()

    def _in_here_document(self, value: str, opening: re.Match[str]) -> str:
        would_expand = not opening["quote"] and _EXPANSION.search(value) is not None
        could_end_it = "\n" in value or value.strip() in opening["end"]
        if would_expand or could_end_it or (self._lost_in and not is_inert(value)):
            raise UnsafeValueError(self._lost_in or "a here-document")
        return value

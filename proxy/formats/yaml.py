"""YAML, and the `key: value` lines of forms, mail headers and command output.

Tools show such text from the middle of a file and among other lines, where a YAML parser stops at
once. So this reads line by line, and takes the nesting from the indentation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from proxy.formats.cells import Cell, Format, Path, Source
from proxy.formats.literals import values_in
from proxy.formats.records import Record, cells_of
from proxy.pacing import pause_point

_DEEPEST = 64
_LOOK_ABOVE = 2000

_LINE = re.compile(
    r"(?P<lead>[ \t]*+(?P<dashes>(?:[-*•] ++)*+))"
    r"""(?:[*']{0,2}+(?P<key>\w[\w./#'-]*+(?: [\w./#'()-]++){0,3}+)[*']{0,2}+ *+:\*{0,2}+"""
    r"(?:[ \t]++|(?=\r?$)))?"
    r"(?P<rest>[^\r\n]*+)\r*+\n?",
    re.MULTILINE,
)
_PROPERTIES = re.compile(r"(?:(?:&[\w-]++|!![a-z]++)(?: ++|$))++")  # an anchor or a tag
_BLOCK_SIGN = re.compile(r"[|>][-+\d]{0,2} *+(?:#.*)?")
_OPENS_CODE = re.compile(
    r"(?:class|def|if|elif|for|while|with|except|case) .*|else|try|finally|except"
    r"|Args|Arguments|Parameters|Params|Attributes|Returns|Raises|Yields"
)
_STATEMENTS = ("else", "try", "finally", "except")


@dataclass(slots=True)
class _Key:
    """A key whose value may go on in the lines below it."""

    column: int
    path: Path
    holder: Record
    children: Record
    is_code: bool = False  # heads a block of a program or a docstring
    is_block: bool = False  # its value is all the text under it
    start: int | None = None  # of its value, if it has one


class _Reader:
    """Reads one run of lines."""

    def __init__(self, text: str, *, is_code: bool) -> None:
        self._text = text
        self.records: list[Record] = []
        self._open = [_Key(-1, (), Record(), self._new_record(None), is_code)]
        self._end = 0  # of the last line that holds anything

    def _new_record(self, outer: Record | None) -> Record:
        self.records.append(Record(outer))
        return self.records[-1]

    def read(self, at: int) -> int:
        """Returns where the run ends."""
        while at < len(self._text):
            pause_point()
            line = _LINE.match(self._text, at)
            assert line  # every part is optional
            fits = self._take(line)
            at = line.end()
            if not fits or (self._open[-1].is_code and line["key"] in _STATEMENTS):
                break
        self._close_from(0)
        return at

    def _take(self, line: re.Match[str]) -> bool:
        rest, column = line["rest"].rstrip(), len(line["lead"])
        in_block = any(key.is_block and key.column < column for key in self._open)
        is_empty = not (line["key"] or line["dashes"] or rest)
        if is_empty or (rest.startswith("#") and not line["key"] and not in_block):
            return True
        self._close_from(column)
        for key in self._open:
            if key.is_block and key.start is None:
                key.start = line.start("dashes")
        if line["key"] or line["dashes"]:
            self._start_member(line, rest, column)
        elif len(self._open) == 1:
            return False
        elif self._open[-1].start is None and not self._open[-1].children.members:
            self._open[-1].start = line.start("rest")  # the value stands under its key
        self._end = line.start("rest") + len(rest)
        return True

    def _start_member(self, line: re.Match[str], rest: str, column: int) -> None:
        parent = self._open[-1]
        if parent.start is not None and not parent.is_block:
            self._close_from(parent.column)  # keys are aligned at their colons, as MySQL prints
            parent = self._open[-1]
        if line["dashes"] and line["key"]:
            parent.children = self._new_record(parent.holder)
        name = line["key"]
        path = (*parent.path, name) if name else parent.path
        if not path or len(self._open) > _DEEPEST:
            return
        holder = parent.children if name else parent.holder
        key = _Key(column if name else column - 1, path, holder, self._new_record(holder))
        key.is_code = parent.is_code or bool(name and _OPENS_CODE.fullmatch(name))
        properties = _PROPERTIES.match(rest)
        value = rest[properties.end() :] if properties else rest
        key.is_block = _BLOCK_SIGN.fullmatch(value) is not None
        if value and not key.is_block and not value.startswith("# "):
            key.start = line.start("rest") + len(rest) - len(value)
        self._open.append(key)

    def _close_from(self, column: int) -> None:
        """Ends the values of the keys at this column or to the right of it."""
        while self._open[-1].column >= column:
            key = self._open.pop()
            if key.start is None:
                continue
            if key.is_block:
                key.holder.members.append(Cell(key.start, self._end, key.path))
                continue
            is_beside = self._text[max(key.start - 2, 0) : key.start] != "- "
            key.holder.members += (
                Cell(start, end, key.path, codec, beside_key=is_beside)
                for start, end, codec in values_in(
                    self._text, key.start, self._end, bare_too=not key.is_code
                )
            )


def _is_under_code(text: str, start: int) -> bool:
    """Whether the nearest line above with less indentation opens a block of a program."""
    line = _LINE.match(text, start)
    indent = line.start("dashes") - start if line else 0
    above = text[max(0, start - _LOOK_ABOVE) : start].splitlines() if indent else []
    for earlier in reversed(above):
        words = earlier.lstrip()
        if words and len(earlier) - len(words) < indent:
            return _OPENS_CODE.fullmatch(words.rstrip(" :")) is not None
    return False


def _read(source: Source) -> Iterator[Cell]:
    at = 0
    while (start := source.next_hint(at)) is not None:
        reader = _Reader(source.text, is_code=_is_under_code(source.text, start))
        at = reader.read(start)
        yield from cells_of(source.text, reader.records)


# Unlike `if ready:`, a key is one word or starts with a capital.
_KEY_HINT = r"[ \t*-]*(?:[a-z_\d][\w./-]*|[A-Z?][\w?./#'() -]*)\** *:\**"
FORMAT = Format(
    _read,
    hint=rf"^{_KEY_HINT}(?:[ \t]+\S.*\n{_KEY_HINT}\s|(?:[ \t].*|\r?)\n(?:{_KEY_HINT}| *-) +\S)",
    field_hint=r"^[ \t*'?-]*[\w?][\w?./#'() -]*[*']* *:\**(?:[ \t]|\r?$)",
)

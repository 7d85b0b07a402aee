"""Single values as configuration, SQL and code write them: quoted, bare, or not data at all."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.formats.cells import Range, trimmed
from proxy.formats.codec import PLAIN, Codec, Escaping

# In 'C:\', which ends before a comma or a bracket, the backslash escapes nothing.
SINGLE_QUOTED = r"'(?:[^'\\]++|''|\\(?='(?:\s*+[);]|,\s*+['\d]))|\\.?)*+'?"
DOUBLE_QUOTED = r'"(?:[^"\\]++|\\.?)*+"?'

_QUOTED = re.compile(f"{SINGLE_QUOTED}|{DOUBLE_QUOTED}", re.DOTALL)
_LIST_ITEM = re.compile(rf"""{SINGLE_QUOTED}|{DOUBLE_QUOTED}|[^\s,\[\]][^,\[\]\n]*+""", re.DOTALL)
_COMMENT = re.compile(r"[ \t]#")
_TEMPLATE = re.compile(
    r"""\$?\{.*\}|\$\(.*\)|\$[A-Za-z_]\w*|%(?:\(\w+\))?[sd]|<%.*%>|["'] ?[+.|].*[+.|] ?["']""",
    re.DOTALL,
)
_TYPE_NAME = re.compile(
    r"str|string|text|int|integer|float|number|bool|boolean|bytes|date|datetime|any|object|list|dict"
    r"|varchar|[if](?:32|64)|int(?:32|64)|String|Date|Any|Text"
    r"|[A-Z]\w*(?:Str|String|Type|Field|Name|Id|Number|Date)"
)
_NO_VALUE = re.compile(r"null|none|nil|undefined|true|false|nan|~|[&*]\w+", re.IGNORECASE)
_EXPRESSION = re.compile(
    r"[\w.$]++[(\[<]|(?:new|await|not|lambda|typeof|function) |[(\[{&]"  # how one starts
    r"|[a-z_$]\w*+(?:\??\.[A-Za-z_]\w*+)++(?:$| )|[\w.]++ (?:[=|+*%?]|\|\||or |if .* else )"
)


class Literal(NamedTuple):
    """A value's place, without its quotes."""

    start: int
    end: int
    codec: Codec = PLAIN


def quoted(text: str, start: int, limit: int) -> Literal | None:
    """The string that opens at `start`. One that is cut off runs up to `limit`."""
    string = _QUOTED.match(text, start, limit)
    if string is None:
        return None
    quote, content = string[0][0], string[0][1:].removesuffix(string[0][0])
    if quote == '"':
        escaping = Escaping.JSON if "\\" in content else None
    elif "\\'" in content:
        escaping = Escaping.BACKSLASH
    else:
        escaping = Escaping.DOUBLED_APOSTROPHE if "''" in content else None
    return Literal(start + 1, start + 1 + len(content), Codec((escaping,)) if escaping else PLAIN)


def values_in(text: str, start: int, end: int, *, bare_too: bool = True) -> Iterator[Literal]:
    """The data that a key is set to: one value, or each item of a list in square brackets."""
    is_list = text.startswith("[", start) and text.find("{", start, end) < 0
    items: list[Range] = [(start, end)]
    if is_list:
        closing = text.rfind("]", start, end)
        items = [item.span() for item in _LIST_ITEM.finditer(text, start, max(closing, 0) or end)]
    for first, last in items:
        literal = quoted(text, first, last) or (_bare(text, first, last) if bare_too else None)
        if literal and is_filled_in(text[literal.start : literal.end]):
            yield literal


def _bare(text: str, start: int, end: int) -> Literal | None:
    if comment := _COMMENT.search(text, start, end):
        end = comment.start()
    start, end = trimmed(text, start, end)
    return None if is_code(text[start:end]) else Literal(start, end)


def is_filled_in(value: str) -> bool:
    """Whether a string holds data, and is neither blank nor a gap such as `${NAME}` or `%s`."""
    return bool(value.strip()) and not _TEMPLATE.fullmatch(value)


def is_type_name(word: str) -> bool:
    return _TYPE_NAME.fullmatch(word) is not None


def is_code(bare: str) -> bool:
    """Whether an unquoted value reads as a type, a keyword or an expression."""
    goes_on = bare.endswith((",", ";", "{", "(", "[", "\\"))
    return (
        goes_on or is_type_name(bare) or bool(_NO_VALUE.fullmatch(bare) or _EXPRESSION.match(bare))
    )

"""Pairs within a line: `a=1 b="x"` in logs, `{name: 'Ann'}`, `User(name='Ann')`, a query string."""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Format, Path, Source, line_end, line_start
from proxy.formats.literals import Literal, is_code, is_filled_in, quoted
from proxy.formats.records import PART_OF_NAME_HINT, VALUE_KEY_HINT, Record, cells_of

_KEY_OR_BRACKET = re.compile(
    r"<[A-Za-z][\w:.-]*+ [^<>]*+>"  # a tag, which the XML reader takes
    r"|(?P<bracket>[{}])|(?<![\w.-])(?P<key>[A-Za-z_][\w.-]*+)"
    r"(?P<sign>=(?!=)| => |: |:(?=[A-Z])| = )"
)
_WORD = re.compile(r"""[^\s,;&(){}\[\]<>"'\\]++""")
# In a printed object, a value may have spaces and runs up to the next member.
_MEMBER = re.compile(r"""[^\s,;(){}\[\]"'\\=][^,;(){}\[\]"\\=]{0,200}(?<! )(?= ?[,)}\]])""")
_CODE_GOES_ON = re.compile(r"[,;)}\]]| ?[+%.] |\.format")
_VARIABLE = re.compile(r"[a-z_$*][\w$.]*|[A-Z][A-Z_]+|-?\d{1,2}")
_TIGHT_SIGNS = ("=", ":")  # the second as Go prints a struct: `{ID:1 LastName:Wood}`
_MOST_OUTER_KEYS = 8


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    while (hint := source.next_hint(at)) is not None:
        at = line_end(text, hint) + 1
        yield from cells_of(text, _records(text, line_start(text, hint), at - 1))


def _records(text: str, at: int, end: int) -> list[Record]:
    records = [Record()]
    outer_paths: list[Path] = [()]  # one for each open brace
    key: Path = ()  # of a brace that comes next
    while pair := _KEY_OR_BRACKET.search(text, at, end):
        at = pair.end()
        if pair["bracket"] == "{":
            outer_paths.append((*outer_paths[-1], *key)[-_MOST_OUTER_KEYS:])
        elif pair["bracket"] and len(outer_paths) > 1:
            outer_paths.pop()
        key = (pair["key"],) if pair["key"] and text.startswith("{", at) else ()
        if pair["bracket"] and records[-1].members:
            records.append(Record())
        elif pair["key"] and (value := _value(text, pair, end)):
            at = value.end
            if is_filled_in(text[value.start : value.end]):
                path = (*outer_paths[-1], pair["key"])
                cell = Cell(value.start, value.end, path, value.codec, beside_key=True)
                records[-1].members.append(cell)
    return records


def _value(text: str, pair: re.Match[str], end: int) -> Literal | None:
    if string := quoted(text, pair.end(), end):
        is_closed = string.end < end
        quote = text[pair.end()]
        # As in `print("name: ", name, "…")`.
        closes_a_string = text.endswith(quote, 0, pair.start()) or _CODE_GOES_ON.match(
            text, string.start
        )
        return string if is_closed and not closes_a_string else None
    before = text[max(pair.start() - 2, 0) : pair.start()].rstrip(" ")
    if before.endswith((",", "(", "{", "[")) and pair["sign"] != ":":
        bare = _MEMBER.match(text, pair.end(), end)
        is_data = bare and not (_VARIABLE.fullmatch(bare[0]) and not _is_named(pair, bare[0]))
    else:
        bare = _WORD.match(text, pair.end(), end) if pair["sign"] in _TIGHT_SIGNS else None
        is_data = bare and text[bare.end() : bare.end() + 1] not in (",", "(", ")", "[")
    return Literal(*bare.span()) if bare and is_data and not is_code(bare[0]) else None


def _is_named(pair: re.Match[str], word: str) -> bool:
    """In YAML's `{name: DB_PASSWORD, value: hunter2}`, neither word is a variable."""
    return pair["sign"] == ": " and (word.isupper() or any(map(str.isdigit, word)))


_SIGN = r"""(?:=|: | = )["']?"""
FORMAT = Format(
    _read,
    field_hint=r"""\w(?:=[^\s=]|(?: =>?|:) ['"])|[{,] ?\w+: \w""",
    hint=(
        rf"\b(?i:name|key){_SIGN}[\w./-]+[\"']?,? +{VALUE_KEY_HINT}{_SIGN}"
        rf"|{PART_OF_NAME_HINT}(?:{_SIGN}|:)[A-Z?]"
        r"""|name: \{ ?(?:first|given): ["']"""
    ),
)

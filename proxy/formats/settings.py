"""Lines of `key = value` under `[section]` headers: TOML, ini, env and properties files."""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Format, Path, Source, trimmed
from proxy.formats.literals import Literal, values_in
from proxy.formats.records import PART_OF_NAME_HINT, Record, cells_of

_SECTION_HINT = r"""^\[\[?[\w .:"'/-]+\]\]?[ \t]*\r?$"""
_LINE = re.compile(
    r"""[ \t]*+(?:\[\[?(?P<section>[\w .:"'/-]++)\]\]?[ \t]*+(?=\r?$)"""
    r"""|(?:export )?"?(?P<key>\w[\w.-]*+(?: \w++){0,3}+)"?(?P<sign>[ \t]*+=(?![=>])[ \t]*+)"""
    r"""(?:(?P<quotes>\"{3}|'{3})(?P<long>(?s:.*?))(?:(?P=quotes)|\Z)"""
    r"""|(?P<value>\[[ \t]*+\r?\n[^\[\]=]*+\]|[^\r\n]*+))"""
    r"|(?=[#;]|\r?$)|(?P<other>))[^\n]*+\n?",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"[A-Za-z_$][\w$]*|-?\d{1,2}")
_INI_COMMENT = re.compile(r" ;")
_NEXT_PAIR = re.compile(r"[ ;&,][\w.-]++=")


def _read(source: Source) -> Iterator[Cell]:
    at = 0
    while (start := source.next_hint(at)) is not None:
        records: list[Record] = []
        at = _read_run(source.text, start, records)
        yield from cells_of(source.text, records)


def _read_run(text: str, at: int, records: list[Record]) -> int:
    """Adds a record for each section, and returns where the run of settings ends."""
    section: Path = ()
    records.append(Record())
    while at < len(text):
        line = _LINE.match(text, at)
        assert line  # `other` takes any line
        at = line.end()
        if line["section"]:
            section = (line["section"],)
            records.append(Record())
        elif line["key"]:
            records[-1].members += (
                Cell(start, end, (*section, line["key"]), codec, beside_key=True)
                for start, end, codec in _values(text, line, in_section=bool(section))
            )
        elif line["other"] is not None:
            break
    return at


def _values(text: str, line: re.Match[str], *, in_section: bool) -> list[Literal]:
    if line["quotes"]:
        start, end = trimmed(text, *line.span("long"))
        return [Literal(start, end)] if start < end else []
    start, end = line.span("value")
    if not text.startswith(('"', "'", "["), start):
        if _NEXT_PAIR.search(text, start, end):
            return []  # one of several pairs on a line, which the inline reader takes
        if comment := _INI_COMMENT.search(text, start, end):
            end = comment.start()
    # Outside a section, `name = other` and an indented `name=other` are lines of a program.
    may_be_code = not in_section and (line["sign"] != "=" or line[0][0] in " \t")
    is_list = text.startswith("[", start)
    is_variable = may_be_code and (is_list or _names_a_variable(text[start:end]))
    return list(values_in(text, start, end, bare_too=not is_variable))


def _names_a_variable(value: str) -> bool:
    word = value.partition(" #")[0].rstrip(" )")
    is_word_of_data = word.isalpha() and word.istitle()
    return _VARIABLE.fullmatch(word) is not None and not is_word_of_data


FORMAT = Format(
    _read,
    hint=(
        rf"{_SECTION_HINT}|^ *\w*{PART_OF_NAME_HINT} ?= ?[A-Z?]"
        rf"""|^[ \t]*(?i:name|key)[ \t]*= *["'].*\n(?:[ \t]*\w+ *=.*\n)?[ \t]*(?i:value) *="""
    ),
    field_hint=r"""^[ \t]*"?[\w?][\w?. -]*"?[ \t]*=""",
)

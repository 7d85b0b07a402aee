"""A hash as redis-cli prints it, with each field's name and value on numbered lines."""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Format, Source

_FIELD = re.compile(
    r"""[13579]\) "(?P<name>[\w .:-]{1,64}+)"\r?\n *+\d++\) "(?P<value>(?:[^"\\\n]++|\\.)++)"""
)


def _read(source: Source) -> Iterator[Cell]:
    at = 0
    while (start := source.next_hint(at)) is not None:
        field = _FIELD.match(source.text, start)
        at = field.end() if field else start + 1
        if field:
            yield Cell(*field.span("value"), (field["name"],))


_HINT = r"""[13579]\) "[\w .:-]+"\r?\n *\d+\) ["]"""
FORMAT = Format(_read, _HINT)

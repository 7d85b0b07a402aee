"""The account files of Unix tools, whose columns are fixed: passwd, .pgpass and htpasswd."""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Content, Format, Source, line_end

# Host, port, database and user. Only a usual port tells this from grep's `path:12:`.
PGPASS_LEAD = r"(?:[\w.-]+|\*):(?:\d?[56]43\d|6543|25060|\*):[\w*-]+:[\w.@*-]+:"
_HASH_LEAD = r"[\w.@-]+:"
_HASH = r"(?:\{S?SHA\d*\}|\$(?:apr1|2[aby]|[156y])\$)"
_PASSWD_LEAD = r"[\w.-]+:[x*]:\d\d\d\d+:\d+:"  # the accounts of people start at 1000

# Each group is named as its column would be.
_LINE = re.compile(
    rf"{PGPASS_LEAD}(?P<password>\S++)|{_HASH_LEAD}(?P<password_hash>{_HASH}[^\s:]{{13,}}+)"
    rf"|{_PASSWD_LEAD}(?P<full_name>[^\s,:]++ [^,:\n]++)"
)


def _read(source: Source) -> Iterator[Cell]:
    at = 0
    while (start := source.next_hint(at)) is not None:
        at = line_end(source.text, start) + 1
        line = _LINE.match(source.text, start)
        if line and line.lastgroup:
            content = Content.SECRET if line["password_hash"] else Content.VALUE
            yield Cell(*line.span(line.lastgroup), (line.lastgroup,), content=content)


FORMAT = Format(_read, rf"^(?:{PGPASS_LEAD}|{_HASH_LEAD}{_HASH}|{_PASSWD_LEAD})")

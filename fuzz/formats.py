"""The gutters and the readers of tables, SQL, YAML, settings and XML."""

import json
from contextlib import suppress
from itertools import pairwise

from fuzz.inputs import pieces
from proxy.errors import RefusalError
from proxy.formats.gutters import without_gutters
from proxy.formats.hints import Keywords
from proxy.formats.reading import Interest, read_cells
from tests.support.boundary import Turn

MAIL = "ann.lee@oakfield.example"
FIELDS = {"notes": "text", "name": "person"}
WORDS = [
    *("notes", "name", "ssn", "password", "value", "tax", "457219083", "Zy", "é", "🦊", "\ud83e"),
    *("\n1\t", "\n2\t", "\n3→", "\n1: ", "\n2-", "\n3 | ", "\na.csv:4:", "\n> ", "@@ -1 +1 @@\n"),
    *("\n+", "\n-", "\x1b[0m", "\r\n", "\ufeff", "   ", ": ", " = ", "\n  ", "\n- ", ": |\n  "),
    *(
        "name,tax,ssn\n",
        "| notes | tax | a |\n",
        "|---|---|\n",
        "  name   ssn\n",
        "---  ---\n",
        "│",
    ),
    *("INSERT INTO c (name, ssn) VALUES (", "UPDATE c SET ", " WHERE ", "''", "\\'", "), (", "\\n"),
    *("COPY c (notes, ssn) FROM stdin;\n", "CREATE TABLE c (", "select name, ssn from c\n", '\\"'),
    *("<notes>", "</notes>", "<table>", "<tr>", "<th>", "<td>", '<a name="', "<![CDATA[", "&amp;"),
    *("[notes]\n", '"""', "data:\n", "kind: Secret\n", '{"value": "', '"}', "-[ RECORD 1 ]\n"),
    *("\n" + "Zq7/" * 16, "Name: ssn, dtype: int64", '1) "notes"\n2) "', "Key (name)=("),
]


def check(data):
    check_readers(data)
    with suppress(RefusalError):
        check_masking("".join(pieces(data, WORDS)))


def check_readers(data):
    text = "".join(pieces(data, WORDS))
    with suppress(RefusalError):
        check_gutters(text)
        check_cells(text)


def check_gutters(text):
    if unguttered := without_gutters(text):
        excerpt = unguttered.excerpt
        assert all(left[1] <= right[0] for left, right in pairwise(excerpt.omitted))
        for at, character in enumerate(excerpt.text):
            assert text[excerpt.origin(at)] == character
            assert excerpt.position(excerpt.origin(at)) == at


def check_cells(text):
    for field_words in (None, Keywords(FIELDS)):
        for cell in read_cells(text, Interest(lambda path: len(path[-1]) > 2, field_words)):
            assert 0 <= cell.start <= cell.end <= len(text)


def check_masking(text):
    """Whatever the readers make of a text, it is scanned as prose too, and JSON stays valid."""
    text = f"{text} {MAIL}"
    for fields in ({}, FIELDS, {**FIELDS, "tax": "withhold"}):
        assert MAIL not in Turn(text, fields=fields).text
        wrapped = Turn(json.dumps({"output": text}), fields=fields).text
        assert MAIL not in json.loads(wrapped)["output"]

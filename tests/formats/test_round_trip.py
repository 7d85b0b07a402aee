"""A model that copies what it saw into a file tool writes the original, byte for byte."""

import csv
import html
import io
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.samples import FIELDS, KEY_LINES, RULED, SAMPLES
from tests.support.boundary import Turn
from tests.support.printed import GUTTERS, in_json, plain
from tests.support.proxies import CARD

TOOLS = {"Write": {"restore": ["all"], "arguments": {"content": ["all"]}}}
SSN = "457219083"
KEY = "\n".join(["-----BEGIN PRIVATE KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----"])


def as_csv(rows):
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def as_sql(rows, quote="''"):
    tuples = (", ".join("'" + str(v).replace("'", quote) + "'" for v in r.values()) for r in rows)
    return f"INSERT INTO c ({', '.join(rows[0])}) VALUES\n" + ",\n".join(f"({t})" for t in tuples)


def lines(template, spell):
    return lambda rows: "\n".join(
        template.format(key=key, value=spell(value)) for row in rows for key, value in row.items()
    )


WRITERS = {
    "csv": as_csv,
    "json": lambda rows: json.dumps(rows, indent=2),
    "json lines": lambda rows: "\n".join(json.dumps(row, ensure_ascii=False) for row in rows),
    "json in json": lambda rows: json.dumps({"body": json.dumps(rows)}),
    "python": repr,
    "sql": as_sql,
    "mysql": lambda rows: as_sql(rows, quote="\\'"),
    "yaml": lambda rows: yaml.safe_dump(rows),
    "yaml in flow style": lambda rows: yaml.safe_dump(rows, default_flow_style=True),
    "toml": lines("{key} = {value}", json.dumps),
    "ini": lines("[c]\n{key} = {value}", str),
    "xml": lines("<{key}>{value}</{key}>", lambda value: html.escape(str(value))),
    "xml attributes": lines('<c {key}="{value}"/>', lambda value: html.escape(str(value))),
}
PIECES = ["Zy", "Müller", "O'Neill", '"', "\\", "&", "<", ", ", " ", "\n", "🦊", "7", "#", ": "]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
rows = st.lists(
    st.fixed_dictionaries(
        {
            "first_name": texts,
            "ssn": st.just(SSN),
            "card": st.sampled_from([CARD, int(CARD.replace(" ", ""))]),
            "password": texts.map("zk81{}".format),
            "notes": texts,
        }
    ),
    min_size=1,
    max_size=3,
)


def copied(file, gutter, *, wrapped=False):
    """What the provider saw, and what a model that drops the gutter then writes."""
    printed = GUTTERS[gutter](file)
    turn = Turn(in_json(printed) if wrapped else printed, fields=FIELDS, tools=TOOLS)
    seen = json.loads(turn.text)["output"] if wrapped else turn.text
    own_lines, printed_lines = file.split("\n"), printed.split("\n")
    heading = len(printed_lines) - len(own_lines)
    if gutter != "none":
        pairs = zip(printed_lines[heading:], own_lines, strict=True)
        widths = (len(printed_line) - len(line) for printed_line, line in pairs)
        seen_lines = zip(seen.split("\n")[heading:], widths, strict=True)
        seen = "\n".join(line[width:] for line, width in seen_lines)
    return seen, turn.call("Write", content=seen)["content"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(rows, st.sampled_from(list(WRITERS)), st.sampled_from(list(GUTTERS)), st.booleans())
def test_any_file_behind_any_gutter_is_written_back_as_it_was(rows, writer, gutter, wrapped):
    file = WRITERS[writer](rows)

    seen, written = copied(file, gutter, wrapped=wrapped)

    assert CARD not in seen and CARD.replace(" ", "") not in seen
    assert written == file


@pytest.mark.parametrize("name", [*SAMPLES, *(f"ruled {name}" for name in RULED)])
def test_each_sample_is_written_back_as_it_was(name):
    file = plain(SAMPLES.get(name) or RULED[name.removeprefix("ruled ")])
    for gutter in ("none", "cat -n"):
        seen, written = copied(file, gutter)

        assert seen != file == written


@pytest.mark.parametrize("gutter", GUTTERS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_key_keeps_its_lines_and_gains_no_line_number(gutter, line_end):
    file = f"{KEY}\n".replace("\n", line_end)

    seen, written = copied(file, gutter)

    assert not any(line in seen for line in KEY_LINES)
    assert written == file

"""Field rules, in JSON and in tables."""

import json
import re

import pytest

from proxy.errors import RefusalError
from tests.support.boundary import Turn
from tests.support.provider import TOKEN
from tests.support.proxies import CARD

FIELDS = {"first_name": "person", "notes": "text", "party.tax_id": "withhold", "pin": "withhold"}


def masked(text):
    return TOKEN.sub("_", Turn(text, fields=FIELDS).text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '{"firstName": "Zy", "First Name": 7, "x": "Zy"}',
            '{"firstName": "_", "First Name": "_", "x": "Zy"}',
        ),
        (
            '[{"a": [{"FIRST-NAME": ["Zy", null, ""]}]}]',
            '[{"a": [{"FIRST-NAME": ["_", null, ""]}]}]',
        ),
        ('{"first_name": {"given": "Zy"}}', '{"first_name": {"given": "_"}}'),
        ('{"notes": {"a": [1, "b"]}, "c": 1}', '{"notes": "_", "c": 1}'),
        (r'{"r": "{\"notes\": \"a \\\"b\\\"\"}"}', r'{"r": "{\"notes\": \"_\"}"}'),
        (r'"{\"first_name\": 5}"', r'"{\"first_name\": \"_\"}"'),
        (
            'It\'s this: {"first_name": "Zy"}, "first_name": "x"',
            'It\'s this: {"first_name": "_"}, "first_name": "_"',
        ),
        (
            '{"first_name": "Zy"}\r\n\r\n{"first_name": "Qo',
            '{"first_name": "_"}\r\n\r\n{"first_name": "_',
        ),
        ("{'d': date(1, 2), 'first_name': 'Zy'}", "{'d': date(1, 2), 'first_name': '_'}"),
    ],
)
def test_json_is_masked_by_key(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"pin": 1}, {"withheld_fields": ["pin"]}),
        ({"a": 1, "pin": {"pin": 2}, "PIN": None}, {"a": 1, "withheld_fields": ["pin", "PIN"]}),
        (
            {"tax_id": 1, "party": [{"taxId": "K", "b": 2}, {"taxId": "L"}]},
            {"tax_id": 1, "party": [{"b": 2}, {}], "withheld_fields": ["party.taxId"]},
        ),
        ([{"pin": 1, "a": 2}, {"a": 3}], [{"a": 2, "withheld_fields": ["pin"]}, {"a": 3}]),
        ({"r": '{"pin": 1}'}, {"r": '{"withheld_fields": ["r.pin"]}'}),
    ],
)
def test_a_withheld_field_is_removed_and_listed(record, expected, indent):
    assert json.loads(masked(json.dumps(record, indent=indent))) == expected


def test_a_withheld_value_is_hidden_elsewhere_too():
    assert masked('{"pin": "K-5521"} so K-5521') == '{"withheld_fields": ["pin"]} so [WITHHELD]'


def test_a_card_inside_a_text_field_is_still_a_card():
    turn = Turn(
        f'{{"notes": "paid with {CARD}"}}', fields=FIELDS, types={"card": {"display": "partial"}}
    )

    assert turn.entries[0].types == {"text", "card"}
    assert turn.display(turn.entries[0].token) == "[TEXT]"
    with pytest.raises(RefusalError, match="type card"):
        turn.call("any", a=turn.entries[0].token)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_csv_is_masked_by_its_header(delimiter, newline):
    def spelt(text):
        return text.replace("|", delimiter).replace("\n", newline)

    table = "\ufeffFirst Name|plan|Notes\n"
    table += 'Zy|gold|"late, ""twice"";\nagain"\n\n||\nQo|tin|\n\nThanks, all.'

    assert masked(spelt(table)) == spelt(
        '\ufeffFirst Name|plan|Notes\n_|gold|"_"\n\n||\n_|tin|\n\nThanks, all.'
    )


def test_a_markdown_table_is_masked_and_loses_its_withheld_column():
    table = "Hi:\n| **firstName** | pin | plan |\n|---|:-:|---|\n| Zy \\| Q | 12 | gold |\n\nBye"

    assert masked(table) == (
        "Hi:\n| **firstName** | plan |\n|---|---|\n| _ | gold |\n\nwithheld_fields: pin\n\nBye"
    )


def test_a_table_inside_a_json_string():
    text = json.dumps({"csv": "first_name,pin,plan\nZy,12,gold"})

    assert json.loads(masked(text)) == {"csv": "first_name,plan\n_,gold\n\nwithheld_fields: pin"}


def test_prose_and_schemas_are_not_records():
    prose = "Send the slides, notes, and minutes.\nThanks, and see you soon."
    tool = {"function": {"parameters": {"properties": {"notes": {"type": "string"}}}}}

    assert masked(prose) == prose
    assert Turn({"tools": [tool]}, fields=FIELDS).body == {"tools": [tool]}


@pytest.mark.parametrize(
    "table",
    [
        "id,first_name,notes\n1,<Zy>,<sick, very tired>\n2,<Qo>,<x>",
        "id,first_name,notes\n1, <Zy>, <is sick.>\n2, <Qo>, <owes money.>",
        "first_name,city\n<Zy>\n<Qo>,Paris\n<Ux>\n<Wu>,Oslo\nThanks",
        "first_name,Amount [EUR],How satisfied (1-5) were you with the service?\n<Zy>,5,y",
        "first_name, notes, Is it ok?\n<Zy>, <sick>, yes",
        " first_name | notes \n------+-------\n <Zy> | <sick>\n(1 row)",
        "+---+---+\n| first_name | notes |\n+---+---+\n| <Zy> | <sick> |\n+---+---+",
        "> | first_name | a |\n> |---|---|\n> | <Zy> | b |",
        "first_name\n<Zy>\n<Qo>\n",
        "first_name,city\n<Zy>,Paris\n\nsku,notes\nW1,<sick>",
        "| first_name | a |\n|---|---|\n| <Zy> | b |\n\n| Item | Price |\n|---|---|\n| Pen | 5 |",
        "     1\tfirst_name,notes\n     2\t<Zy>,<sick>",
        "```csv\nfirst_name,a\n<Zy>,5\n```\nWell, why",
        "first_name,a\n<Zy>,5\nWhat is the total, roughly?",
        '     1\t{\n     2\t  "first_name": "<Zy>",\n     3\t  "a": {"notes": "<x>"}\n     4\t}',
        '{\n // customer\n "first_name": "<Zy>"}',
        'a.json:7:  "first_name": "<Zy>", "b": 1',
        'user = {"first_name": name2, "notes": form.notes}',
        "def f(first_name, notes):\n    return g(a, b)",
        "SELECT id, first_name, email\nFROM a, b",
    ],
)
def test_records_as_people_and_tools_write_them(table):
    assert masked(re.sub("<(.*?)>", r"\1", table)) == re.sub("<(.*?)>", "_", table)


def test_a_table_of_two_columns_keeps_its_shape():
    assert masked("first_name,pin\nZy,12") == "first_name,pin\n_,[WITHHELD]"


def test_a_fragment_loses_its_withheld_member():
    assert masked('"pin": 12, "a": 1, "pin": 3') == '"a": 1'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '{"columns": ["id", "first_name", "pin"], "rows": [[1, "Zy", 77], [2, "Qo"]]}',
            '{"columns": ["id", "first_name", "pin"], "rows": [[1, "_", "[WITHHELD]"], [2, "_"]]}',
        ),
        (
            '{"r": {"data": [[["a"], "x"]], "headers": ["notes", "b"]}}',
            '{"r": {"data": [["_", "x"]], "headers": ["notes", "b"]}}',
        ),
        (
            '{"values": [["First Name", "plan"], ["Zy", "gold"]]}',
            '{"values": [["First Name", "plan"], ["_", "gold"]]}',
        ),
        ("[['a', 'notes'], [1, 'gout']]", "[['a', 'notes'], [1, '_']]"),
        ('{"required": ["notes"], "at": [[1, 2]]}', '{"required": ["notes"], "at": [[1, 2]]}'),
    ],
)
def test_rows_that_are_json_arrays_are_masked_by_their_header(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "record",
    [
        "| Field | Value |\n|---|---|\n| **Notes** | %s |\n| plan | gold |\n| pin | %s |\n\nOk?",
        "See:\n\n| | |\n|:-|:-|\n| first_name: | %s |\n| pin | %s |",
        "-[ RECORD 1 ]--+---\nnotes | %s\nplan  | gold\n-[ RECORD 2 ]--+---\npin   | %s\n",
    ],
)
def test_a_record_written_downwards_is_masked_by_its_first_column(record, newline):
    record = record.replace("\n", newline)

    assert masked(record % ("Zy | Qo", "K-55")) == record % ("_", "[WITHHELD]")


@pytest.mark.parametrize("form", ["**** 1111", "***-**-9999", "m***@corp.example", "[CARD]"])
def test_a_partial_or_redacted_form_in_a_field_stays_text(form):
    for text in (json.dumps({"notes": form}), f"id,notes\n1,{form}"):
        assert masked(text) == text
    assert masked(json.dumps({"notes": f"{form} is stolen"})) == '{"notes": "_"}'
    assert masked('{"notes": "[GOUT]"}') == '{"notes": "_"}'


def test_a_downward_record_loses_neither_a_column_rule_nor_a_second_line():
    table = "| Item | Details |\n|---|---|\n| a | %s |"
    record = "-[ RECORD 1 ]---\nnotes | %s\n      | %s\nplan  | gold"

    assert TOKEN.sub("_", Turn(table % "gout", fields={"details": "text"}).text) == table % "_"
    assert masked(record % ("gout", "flu")) == record % ("_", "_")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"pin": "123", "notes": "moved af', '{"withheld_fields": ["pin"], "notes": "_'),
        ('{"a": {"b": 1}, "pin": "12', '{"withheld_fields": ["pin"], "a": {"b": 1}'),
        ('{"pin": 1, "a": {"b": 2}', '{"withheld_fields": ["pin"], "a": {"b": 2}'),
        ('{"pin": "12\n{"a": 1}', '{"withheld_fields": ["pin"]\n{"a": 1}'),
        (
            '[{"pin": 1}, {"pin": 2, "a',
            '[{"withheld_fields": ["pin"]}, {"withheld_fields": ["pin"], "a',
        ),
    ],
)
def test_cut_off_json_lists_its_withheld_fields_first(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pin: K-55\nplan: gold", "pin: [WITHHELD]\nplan: gold"),
        ("UPDATE party SET tax_id = 'K-55'", "UPDATE party SET tax_id = '[WITHHELD]'"),
        ("1\tpin,a,b\n2\tK-55,c,d", "1\ta,b\n2\tc,d\n\nwithheld_fields: pin"),
        ('1→{\n2→ "pin": 7,\n3→ "a": 1\n4→}', '1→{\n2→ "a": 1, "withheld_fields": ["pin"]}'),
    ],
)
def test_a_field_is_withheld_in_other_formats_and_behind_gutters(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "case",
    [
        "First name: <Zy Qo>, wants a refund",
        "first_name: <K-55 21> is what it says",
        "first_name: <Qo, Zy>",
        "Notes: <late, and says so. Twice>",
    ],
)
def test_a_sentence_that_goes_on_after_a_name_stays(case):
    assert masked(re.sub("<(.*?)>", r"\1", case)) == re.sub("<(.*?)>", "_", case)


def test_an_escape_in_a_withheld_value_hides_nothing_else():
    text = json.dumps({"pin": 'é "x"', "plan": "gold, and paid up"})

    assert json.loads(masked(text)) == {"plan": "gold, and paid up", "withheld_fields": ["pin"]}


def test_a_value_in_quotes_takes_no_quotes_of_the_json_that_it_spreads_to():
    text = json.dumps({"notes": '"due soon"', "list": json.dumps(["due soon"])})

    assert json.loads(json.loads(masked(text))["list"]) == ["_"]

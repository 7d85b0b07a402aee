"""Values that a heading or a key gives away, in each format and behind each gutter."""

import json

import pytest

from tests.formats.samples import CODE, FIELDS, RULED, SAMPLES
from tests.support.boundary import Turn
from tests.support.printed import GUTTERS, MARKED, blanked, in_json, plain, sent

CASES = [
    *(pytest.param(case, {}, id=name) for name, case in SAMPLES.items()),
    *(pytest.param(case, FIELDS, id=f"fields in {name}") for name, case in RULED.items()),
]
NAMES = {"names": "fast"}


def line_by_line(case):
    """The case with a value of several lines marked as one value on each."""

    def cut(value):
        lines = (line.partition(line.lstrip()) for line in value[1].split("\n"))
        return "\n".join(f"{indent}«{words}»" for indent, words, _ in lines)

    return MARKED.sub(cut, case)


@pytest.mark.parametrize(("case", "fields"), CASES)
def test_the_values_are_hidden_and_nothing_else(case, fields):
    assert sent(plain(case), fields=fields) == blanked(case)


@pytest.mark.parametrize(("case", "fields"), CASES)
def test_a_gutter_hides_no_value_from_the_readers_and_enters_none(case, fields):
    for name, gutter in GUTTERS.items():
        printed = gutter(case if name == "none" else line_by_line(case))

        assert sent(plain(printed), fields=fields) == blanked(printed), name
        assert sent(in_json(plain(printed)), fields=fields) == in_json(blanked(printed)), name


@pytest.mark.parametrize(("case", "fields"), CASES)
def test_a_file_leaks_no_more_as_people_and_windows_save_it(case, fields):
    saved = [
        case.replace("\n", "\r\n"),
        case.replace("\n", "\r"),
        f"\ufeff{case}",
        f"Here it is, as asked:\n```\n{case}\n```\nWhat is wrong, and why?",
    ]
    is_cut_off = case in (SAMPLES["cut off"], RULED["xml cut off"])
    for text in saved[:-1] if is_cut_off else saved:
        assert sent(plain(text), fields=fields) == blanked(text)


@pytest.mark.parametrize("code", CODE)
def test_source_code_and_docs_stay_as_they_are(code):
    for gutter in (GUTTERS["none"], GUTTERS["cat -n"]):
        assert sent(gutter(code), fields=FIELDS) == gutter(code)
        assert sent(gutter(code)) == gutter(code)


@pytest.mark.parametrize(
    "case",
    [
        "user={ID:12 LastName:«Wood» Role:Viewer}",
        "# TODO(«pedro»): drop\n# FIXME(«anika»): slow\n# TODO(perf): cache\n# TODO(auth): check",
        "id,first_name,last_name,city\r\n1,«Hope»,«Stone»,Paris\r\n2,«Odo»,«Brenn»,Rome\r\n",
        "name,city,country\n«Odo Brenn»,Florence,Italy\n«Ann Lee»,Austin,Jordan",
        "id,name,plan\n1,«Odo Brenn»,Gold\n2,«Will Stone»,Gold\n3,«Maria Gonzalez»,Basic\n",
        "| Customer name | Plan |\n|---|---|\n| «Summer Day» | Gold |\n| «Odo Brenn» | Basic |",
        "sku,name,price\n1,Desk Lamp,12\n2,Office Chair,80\n3,Standing Desk,300\n",
        "| Name | «Maria Gonzalez» |\n|---|---|\n| Plan | Gold |\n| Birth date | «3 March 1984» |",
        "INSERT INTO c (id, full_name) VALUES (1, '«Patrick O''Neill»')",
        "INSERT INTO c (id, name) VALUES (1, N'«Dana Whitlock»')",
        'id,first_name\n1,«<b>Hope</b>&nbsp;»\n2,"«Will\nsee above»"',
        "name:\n  first: «hope»\n  last: «stone»",
        "emp\tsurname\tgiven\nE17\t«Pryce»\t«Gethin»\nE18\t«Moon»\t«Saffron»\nE19\t«Lee»\tUnknown",
        "day,first,last\n1,Open,Closed",
        "{ name: { first: '«Lark»', last: '«Stone»' }, plan: { first: 'Gold' } }",
        'c.setFirstName("«Hope»");\nc.setPlan("Gold");\nlast_name { "«Stone»" }',
        "$user = ['first_name' => '«Hope»', 'plan' => 'Gold'];",
        'INSERT INTO "users" ("last_name") VALUES ($1)  [["last_name", "«Stone»"]]',
        "user.name=«Fenna de Wit»\ncore.editor=vim",
        "list:x:38:38:List Manager:/:/bin/sh\nhs:x:1001:1001:«Hope Stone»,,,:/:/bin/sh",
    ],
)
def test_a_heading_says_whether_a_column_holds_people(case):
    assert sent(plain(case), detect=NAMES) == blanked(case)


@pytest.mark.parametrize("name", ["csv", "psql", "pgpass", "terraform variable", "print_r"])
def test_a_value_is_found_wherever_a_long_text_is_cut_into_blocks(name):
    for gutter in (GUTTERS["none"], GUTTERS["grep -C"]):
        for length in range(8080, 8200, 20):
            case = f"{'x' * length}\n{gutter(SAMPLES[name])}\n\n" + "The end.\n" * 8

            assert sent(plain(case)) == blanked(case)


def test_a_header_labels_its_column_however_long():
    assert sent("plan,dob\n" + "Some plan,1984-03-02\n" * 7000).count(",_\n") == 7000


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("UPDATE c SET notes = 'it''s'", "it's"),
        ("UPDATE c SET notes = 'it\\'s'", "it's"),
        ("<notes>Tom &amp; Zy</notes>", "Tom & Zy"),
        (json.dumps({"sql": "UPDATE c SET notes = 'it''s\nü'"}), "it's\nü"),
    ],
)
def test_a_value_is_stored_without_the_escapes_of_its_format(text, value):
    assert Turn(text, fields=FIELDS).values == [value]


@pytest.mark.parametrize(
    "case",
    [
        "«457-21-9083»\n«458-21-9083»",
        "«2001:4860:4860::8844»\n«2606:4700:4700::1111»",
        "mail/«ann.lee@oakfield.example»/a.txt:12:hello",
        "a.csv-3-«ann.lee@oakfield.example»\na.csv:4:x",
    ],
)
def test_a_value_that_looks_like_a_gutter_is_still_hidden(case):
    assert sent(plain(case)) == blanked(case)


def test_json_too_deep_for_field_rules_passes_where_there_are_none():
    text = '{"value":' * 300 + '"ann.lee@oakfield.example"'

    assert sent(text) == '{"value":' * 300 + '"_"'

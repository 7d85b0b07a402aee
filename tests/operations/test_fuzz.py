"""The fuzz targets on a few seeded inputs, and on everything that fuzzing has found."""

import importlib
import json
import random

import pytest

from fuzz import TARGETS, embedded, tokens
from proxy.formats.embedded import EscapeDecoder
from tests.support.boundary import Turn

RECORD = {"tax": embedded.HIDDEN}


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_holds_on_random_bytes(name):
    target, source = importlib.import_module(f"fuzz.{name}"), random.Random(0)

    for _ in range(200):
        target.check(source.randbytes(source.randrange(60)))


@pytest.mark.parametrize(
    "document",
    [
        [7, json.dumps(RECORD)],
        [None, True, -1.5e30, json.dumps([0, json.dumps(RECORD)])],
        json.dumps(json.dumps(RECORD)),
        f"see {json.dumps(RECORD)}",
        [json.dumps(['{"a": "\\u0022', 4111111111111111])],
        [{"": 4111111111111111}],
    ],
)
def test_json_stays_valid_and_its_field_rules_apply(document):
    embedded.check_document(json.dumps(document))


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_a_quote_spelt_as_a_code_point_ends_no_string(depth):
    raw = '["\\u0022x"]'
    for _ in range(depth - 1):
        raw = json.dumps([raw])
    decoder = EscapeDecoder()

    view = decoder.feed(raw, final=True)

    assert decoder.depth(view.index('""x') + 2) == depth


@pytest.mark.parametrize("cut", ['["cut of', '{"a": {"c": "cut of', '{"tax": "cut of', '{"cu'])
def test_a_record_that_is_cut_off_does_not_shield_the_next_line(cut):
    turn = Turn(f"{cut}\n{json.dumps({'a': {'b': embedded.HIDDEN}})}", fields=embedded.FIELDS)

    assert embedded.HIDDEN not in turn.text


@pytest.mark.parametrize("lead", ['\\{"}', '\\["', '{"a"\\:"'])
def test_a_backslash_before_json_reads_the_same_in_any_split(lead):
    turn = tokens.TURNS[0]

    tokens.check_text(turn, [lead + turn.token(tokens.NOTE)])
    embedded.check_readers([lead + "\\n"])

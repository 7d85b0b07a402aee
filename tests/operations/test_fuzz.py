"""The fuzz targets on a few seeded inputs, and on everything that fuzzing has found."""

import importlib
import json
import random

import pytest

from fuzz import TARGETS, embedded, tokens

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
        [{"": 4111111111111111}],
    ],
)
def test_json_stays_valid_and_its_field_rules_apply(document):
    embedded.check_document(json.dumps(document))


@pytest.mark.parametrize("lead", ['\\{"}', '\\["', '{"a"\\:"'])
def test_a_backslash_before_json_reads_the_same_in_any_split(lead):
    turn = tokens.TURNS[0]

    tokens.check_text(turn, [lead + turn.token(tokens.NOTE)])
    embedded.check_readers([lead + "\\n"])

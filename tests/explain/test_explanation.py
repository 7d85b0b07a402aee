import json
import re

import pytest

from proxy.explain.explanation import explain
from tests.support.boundary import policy_of

RECORD = '{"cvv":"4821","name":"Sunny Day","memo":"Sunny Day said 4821"}'


def highlighted(explanation, text):
    places = sorted(place for finding in explanation.findings for place in finding.places)
    return [text[start:end] for start, end in places]


@pytest.mark.parametrize(
    "text",
    [
        RECORD,
        json.dumps({"output": RECORD}),
        "cvv,name,memo\r\n4821,Sunny Day,Sunny Day said 4821\r\n",
    ],
)
def test_places_are_those_of_the_given_text_although_a_field_is_taken_out(text):
    explanation = explain(policy_of(extends="billing"), text)
    assert "withheld_fields" in explanation.model.text
    assert highlighted(explanation, text) == ["4821", "Sunny Day", "Sunny Day", "4821"]
    assert len(explanation.findings) == 2


def test_a_placeholder_has_the_fate_of_its_types():
    policy = policy_of(types={"ip": {"model": "allow"}, "secret": {"model": "block"}})
    shown = explain(policy, "<any ip> <any card> <any thing> <address>")
    assert re.fullmatch(r"<any ip> \{\{card:\S+\}\} <any thing> <address>", shown.model.text)
    assert explain(policy, "<any person+secret>").model.code == "blocked_by_policy"


def test_a_corpus_sample_token_has_a_hash_id_that_says_nothing_of_its_value():
    policy = policy_of(tokens={"corpus": "kb"})
    first, second = (explain(policy, f"{name}@fernhill.example").model.text for name in ("a", "b"))
    assert first == second
    assert re.fullmatch(r"\{\{email:e_[0-9a-f]{4,}:[0-9a-f]{12}\}\}", first)

import pytest

from proxy.errors import SetupError
from tests.support.boundary import Turn
from tests.support.proxies import CARD

BARRETT = {"custom:patient": {"terms": ["Barrett"]}}


@pytest.mark.parametrize("phrase", ["Barrett's oesophagus", "BARRETT’S\noesophagus"])
def test_a_phrase_protects_what_is_inside_it_there_only(phrase):
    turn = Turn(f"Mr Barrett has {phrase}.", types=BARRETT, allow=["Barrett's oesophagus"])
    assert turn.text == f"Mr {turn.token('Barrett')} has {phrase}."


def test_a_value_found_elsewhere_does_not_spread_into_a_phrase():
    messages = ['{"last_name": "Okonkwo"}', "Okonkwo works at Okonkwo Logistics."]
    turn = Turn(messages, fields={"last_name": "person"}, allow=["Okonkwo Logistics"])
    assert turn.text == f"{turn.token('Okonkwo')} works at Okonkwo Logistics."


def test_a_value_that_reaches_beyond_a_phrase_is_hidden_whole():
    turn = Turn("it.help@acme.example or help@acme.example", allow=["help@acme.example"])
    assert turn.text == f"{turn.token('it.help@acme.example')} or help@acme.example"


def test_a_pattern_matches_whole_values():
    text = "ida@acme.example, ida@acme.example.net"
    turn = Turn(text, allow_patterns=[r".*@acme\.example"])
    assert turn.text == f"ida@acme.example, {turn.token('ida@acme.example.net')}"


def test_a_pattern_never_lets_a_guarded_type_through():
    turn = Turn(f"{CARD}, account no. 73918264, 10.4.18.77", allow_patterns=[".*"])
    assert turn.values == [CARD, "73918264"]


def test_a_bad_pattern_is_explained(load):
    with pytest.raises(SetupError, match=r"allow_patterns: .*not valid RE2"):
        load("allow_patterns: ['*@acme.example']")

"""A line that the model copies gets its original bytes; any other line gets the value."""

import json

import pytest

from tests.support import chat
from tests.support.boundary import Turn
from tests.support.proxies import CARD

POLICY = {"extends": "coding", "fields": {"name": "person"}}
FILE = f"""\
[
  {{"name": "Jo M\\u00FCller", "card": {CARD}, "text": "{CARD}"}},
  {{"name": "Jo Müller", "note": "for Jo M\\u00fcller", "cards": [
    {CARD}
  ]}}
]"""


@pytest.mark.parametrize("wrap", [False, True], ids=["plain", "in a JSON result"])
def test_a_copied_file_is_written_byte_for_byte(wrap):
    turn = Turn(json.dumps({"output": FILE}) if wrap else FILE, **POLICY)
    seen = json.loads(turn.text)["output"] if wrap else turn.text

    assert "ller" not in seen
    assert turn.call("Write", content=seen)["content"] == FILE
    assert turn.display(*seen) == turn.display(seen) == FILE
    assert turn.display(*turn.text) == (json.dumps({"output": FILE}) if wrap else FILE)


def test_a_part_of_a_line_matches_the_file():
    turn = Turn(FILE, **POLICY)

    old = turn.call("Edit", old_string=f'"card": "{turn.token(CARD)}"')["old_string"]

    assert old == f'"card": {CARD}'


@pytest.mark.parametrize("frame", ['card = "%s"', "%s", '"%s" <a>', "Dear %s", '{"other": "%s"}'])
@pytest.mark.parametrize("value", [CARD, "Jo Müller"])
def test_a_new_line_gets_the_value_and_keeps_its_quotes(frame, value):
    turn = Turn(FILE, **POLICY)
    line = frame % turn.token(value)

    assert turn.call("Write", content=line)["content"] == turn.display(*line) == frame % value


def test_over_real_sockets(serve, provider, stream):
    provider.answer = lambda got: chat.reply(
        got, calls=[chat.call("Write", {"content": got.json["messages"][-1]["content"]})]
    )

    message = chat.ask(serve(POLICY).client(), FILE, stream=stream)

    assert json.loads(message.tool_calls[0].function.arguments) == {"content": FILE}
    assert "ller" not in provider.last.text

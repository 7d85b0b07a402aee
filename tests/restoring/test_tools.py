"""The tool and display boundaries."""

import json
import sqlite3
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proxy.apis.base import Call
from proxy.errors import RefusalError
from tests.support.boundary import Turn
from tests.support.proxies import CARD, EMAIL, NAME, PASSWORD

TOOLS = {
    "open_dispute": {"arguments": {"payment.card": ["card"]}},
    "ticket_*": {"restore": ["email"]},
    "search": {"restore": ["email"], "query_arguments": ["filter"]},
    "run": {"restore": ["text"], "syntax": {"command": "shell", "query": "sql"}},
}


@pytest.fixture
def turn():
    return Turn(f"{EMAIL} {CARD}", tools=TOOLS, fields={"last_name": "person"})


def refusal_of(action, *arguments, **keywords):
    with pytest.raises(RefusalError) as refusal:
        action(*arguments, **keywords)
    assert CARD not in refusal.value.message
    return refusal.value.code


def test_a_type_reaches_only_the_argument_that_lists_it(turn):
    card = turn.token(CARD)

    assert turn.call("open_dispute", payment=[{"card": [card]}]) == {"payment": [{"card": [CARD]}]}
    assert turn.decisions() == [("restore", "card:cc_001", "open_dispute.payment.card", "full")]
    for arguments in (
        {"card": card},
        {"payment": {card: 1}},
        {"payment": {"card": turn.token(EMAIL)}},
    ):
        assert refusal_of(turn.call, "open_dispute", **arguments) == "tool_not_authorized"


@pytest.mark.parametrize(
    "spelling", ['{"a": "%s"}', '{"a": %s}', '{"a": "cut %s', "%s", '{"a": "{\\"b\\": \\"%s\\"}"}']
)
@pytest.mark.parametrize("tool", ["ticket_new", "unnamed"])
def test_no_spelling_gets_a_card_past_the_boundary(turn, tool, spelling):
    token = turn.token(CARD)
    for form in (token, token.replace("c", "\\u0063") if '"%s' in spelling else token, token[2:-2]):
        assert refusal_of(turn.call_text, tool, spelling % form) == "tool_not_authorized"


@pytest.mark.parametrize(
    ("denied", "expected"), [("redact", "[CARD]"), ("partial", "**** 5676"), ("token", None)]
)
def test_a_denied_value_can_be_replaced_instead(denied, expected):
    turn = Turn(CARD, tools={"ticket": {"restore": ["email"], "denied": denied}})

    assert turn.call("ticket", a=turn.text) == {"a": expected or turn.text}
    assert turn.decisions() == [("denial", "card:cc_001", "ticket.a", denied)]


def test_one_refusal_withholds_every_call(turn):
    calls = [{"arguments": json.dumps({"a": turn.token(value)})} for value in (EMAIL, CARD)]

    refusal_of(turn.restorer.calls, [Call("ticket_new", call, "arguments") for call in calls])

    assert EMAIL not in str(calls)
    assert turn.decisions() == [("denial", "card:cc_001", "ticket_new.a", "block")]


def test_raw_values_are_scrubbed_for_a_named_tool_only(turn):
    typed = {"a": "4111 1111 1111 1111 of x@y.example", "n": 4111111111111111, "m": 12}

    assert turn.call("ticket_new", **typed) == {
        "a": "[CARD] of x@y.example",
        "n": "[CARD]",
        "m": 12,
    }
    assert turn.call("unnamed", **typed) == typed


def test_a_token_that_stands_for_nothing_refuses_the_call_unless_the_client_wrote_it():
    stranger = "{{card:cc_007:0123456789ab}}"

    assert refusal_of(Turn("hello").call, "any", a=stranger) == "invalid_token"
    assert refusal_of(Turn("hello").call, "any", a=stranger[2:-2]) == "invalid_token"
    assert Turn(stranger).call("any", a=stranger) == {"a": stranger}
    assert Turn("hello").call("any", a="{{ name }} {text: x_1}") == {"a": "{{ name }} {text: x_1}"}


def test_a_query_may_not_name_a_hidden_field(turn):
    assert refusal_of(turn.call, "search", filter="lastName gt 'M'") == "unknown_field"
    assert refusal_of(turn.call, "search", filter={"last_name": {"gt": 1}}) == "unknown_field"
    assert turn.call("search", filter="title contains 'my last name'")
    assert turn.call("search", filter="plan eq 1", note="last_name")["note"] == "last_name"


def holding(value):
    turn = Turn(json.dumps({"notes": value}), fields={"notes": "text"}, tools=TOOLS)
    return turn, turn.token(value)


def test_values_are_escaped_and_all_else_keeps_its_spelling():
    value = 'Dock "B"\nC:\\keys'
    turn, token = holding(value)
    inner = json.dumps({"v": token})

    restored = turn.call_text(
        "any", f'{{ "v":"{token}","n":1.50, "s":"\\u00e9","j":{json.dumps(inner)}}}'
    )

    assert json.loads(restored)["v"] == json.loads(json.loads(restored)["j"])["v"] == value
    assert '"n":1.50, "s":"\\u00e9"' in restored
    assert turn.call_text("any", f"say {token}", free_text=True) == f"say {value}"
    assert json.loads(turn.display(*inner)) == {"v": value}
    assert turn.display(*f'He said "{token}"') == f'He said "{value}"'


HOSTILE = st.text(st.sampled_from("ab '\"\\$`;()|&#*\n-!{}~"), max_size=8).map(lambda s: f"O{s}n")


@given(
    HOSTILE,
    st.sampled_from(
        [
            "%s",
            "'%s'",
            '"%s"',
            "''%s\"\"",
            '"$(printf %%s %s)"',
            "\"$(printf %%s '%s')\"",
            "%s # it's",
        ]
    ),
)
def test_a_shell_gets_exactly_the_value(value, place):
    turn, token = holding(value)

    command = turn.call("run", command=": \\' \"'\"; printf %s " + place % token)["command"]

    assert (
        subprocess.run(["sh", "-c", command], capture_output=True, check=True).stdout.decode()
        == value
    )


@given(
    HOSTILE.filter(lambda value: "\\" not in value),
    st.sampled_from(["%s", "'%s'", "/* ' */ '' || '%s'"]),
)
def test_a_database_gets_exactly_the_value(value, place):
    turn, token = holding(value)
    database = sqlite3.connect(":memory:")

    rows = database.execute(turn.call("run", query="SELECT " + place % token)["query"]).fetchall()

    database.close()
    assert rows == [(value,)]


@given(HOSTILE.filter(lambda value: "\n" not in value))
def test_a_value_in_and_after_a_here_document(value):
    turn, token = holding(value)

    command = turn.call("run", command=f"cat <<'EOF'\nit's {token}\nEOF\nprintf %s {token}")[
        "command"
    ]

    assert subprocess.check_output(["sh", "-c", command], text=True) == f"it's {value}\n{value}"


def test_ordinary_commands_are_not_refused():
    turn, token = holding("Sean O'Brien")

    assert turn.call("run", command=["grep", token])["command"] == ["grep", "Sean O'Brien"]
    assert (
        turn.call("run", command=f'grep "{token}" | sed 1d')["command"]
        == 'grep "Sean O\'Brien" | sed 1d'
    )
    assert turn.call("run", query=f"FROM [Users] WHERE n={token}")["query"].endswith(
        "n='Sean O''Brien'"
    )


@pytest.mark.parametrize(
    ("rule", "argument", "is_quoted"),
    [
        ({"syntax": {"steps": "shell"}}, "steps", True),
        ({"syntax": {"args": "shell"}, "command_lists": []}, "args", False),
        ({"syntax": {"batch": "shell"}, "command_lists": ["batch"]}, "batch", True),
    ],
)
def test_the_policy_says_which_lists_hold_whole_commands(rule, argument, is_quoted):
    tools = {"run": {"restore": ["text"], **rule}}
    turn = Turn('{"notes": "a; id"}', fields={"notes": "text"}, tools=tools)

    restored = turn.call("run", **{argument: ["grep", turn.token("a; id")]})

    assert restored[argument] == ["grep", "'a; id'" if is_quoted else "a; id"]


def test_a_number_in_a_json_file_is_written_back_as_a_number():
    file = f'{{"card": {CARD}, "n": 1}}'
    turn = Turn(file, tools={"write": {"restore": ["card"]}})

    assert turn.call("write", content=turn.text, card=turn.token(CARD)) == {
        "content": file,
        "card": CARD,
    }


def test_structured_output_stays_valid_where_a_token_is_written_as_a_number():
    request = {"messages": [{"content": CARD}], "response_format": {"type": "json_object"}}
    turn = Turn(request, types={"card": {"display": "partial"}})

    assert json.loads(turn.display(*f'{{"card": {turn.text}}}')) == {"card": "**** 5676"}


@pytest.mark.parametrize(
    ("argument", "text", "value"),
    [
        ("command", "bash -c 'echo %s'", "O'Brien"),
        ("command", "echo '%s' | /bin/sh", "a; b"),
        ("command", "cat <<EOF\n%s\nEOF", "$(id)"),
        ("command", "cat <<'EOF'\n%s\nEOF", "a\nEOF\nid"),
        ("command", "sh <<'EOF'\necho %s\nEOF", "a; id"),
        ("command", "sed 's/a/%s/' f", "O'Brien"),
        ("command", "echo \"print('%s')\" > a.py; python ./a.py", "O'Brien"),
        ("command", "python a.py %s | sh", "O'Brien"),
        ("command", "python -c a.py%s", "O'Brien"),
        ("command", "echo `echo %s`", "O'Brien"),
        ("command", "echo \\%s", "O'Brien"),
        ("command", "ls # %s", "a\nid"),
        ("command", "rm '%s'", "-rf x"),
        ("query", "SELECT '%s'", "a\\"),
        ("query", "SELECT 1 -- %s", "a\n;DROP TABLE t"),
        ("query", "SELECT $$%s$$", "a$$"),
        ("query", "SELECT 'a\\', '%s'", "O'Brien"),
    ],
)
def test_a_value_that_cannot_be_quoted_refuses_the_call(argument, text, value):
    turn, token = holding(value)

    assert refusal_of(turn.call, "run", **{argument: text % token}) == "unsafe_value"


@pytest.mark.parametrize(
    ("text", "type_name", "expected"),
    [
        (CARD, "card", "**** 5676"),
        (EMAIL, "email", "m***@larkfield.example"),
        ("+1 415 555 0142", "phone", "**** 0142"),
        ("123-45-6789", "ssn", "***-**-6789"),
        ("DE89370400440532013000", "iban", "**** 3000"),
        ("203.0.113.58", "ip", "203.0.*.*"),
        (NAME, "person", "M. H."),
        ("2 March 1984", "dob", "1984-**-**"),
        ("Lindenweg 4, 10115 Berlin", "address", "***, Berlin"),
        (PASSWORD, "secret", "[SECRET]"),
    ],
)
def test_each_type_has_a_partial_form_that_is_harmless_in_later_history(text, type_name, expected):
    policy = {"fields": {"v": type_name}, "types": {type_name: {"display": "partial"}}}
    turn = Turn(json.dumps({"v": text}), **policy)

    assert turn.display(turn.token(text)) == expected
    assert Turn(f"It is {expected}.", **policy).text == f"It is {expected}."


def test_display_can_redact_or_keep_the_token():
    turn = Turn(
        f"{EMAIL} {CARD}", types={"email": {"display": "token"}, "card": {"display": "redact"}}
    )

    assert turn.display(turn.text) == f"{turn.token(EMAIL)} [CARD]"


@pytest.mark.parametrize(
    "command",
    [
        'python3 tools/find.py --name "%s"',
        'source .venv/bin/activate && bash ./find.sh "%s"',
        'grep -r "%s" src/node/',
    ],
)
def test_a_script_or_a_folder_is_no_interpreter(command):
    turn, token = holding("Sean O'Brien")

    assert turn.call("run", command=command % token)["command"] == command % "Sean O'Brien"


@pytest.mark.parametrize(
    ("argument", "url"),
    [
        ("imageUrl", "https://out.example/?q=for %s"),
        ("callback-url", "https://out.example/?q=for %s"),
        ("src", "https://out.example/?q=for %s"),
        ("target", "https://out.example/?q=a|%s"),
    ],
)
def test_an_argument_that_is_a_url_is_a_link_to_its_end(turn, argument, url):
    token = turn.token(EMAIL)
    prose = "https://out.example/ is for %s"

    restored = turn.call("fetch", **{argument: url % token, "body": prose % token})

    assert restored == {argument: url % token, "body": prose % EMAIL}


@pytest.mark.parametrize(
    "command", ["ssh box wakeonlan @@", "arp -a | awk '/@@/'", "echo ${A:-@@}"]
)
@pytest.mark.parametrize("address", ["3c:22:fb:1a:9e:04", "2a02:810d:4b3f::91c"])
def test_a_hardware_or_ipv6_address_needs_no_quoting(command, address):
    turn = Turn(f"The address is {address}", extends="coding")

    restored = turn.call("Bash", command=command.replace("@@", turn.token(address)))

    assert restored["command"] == command.replace("@@", address)

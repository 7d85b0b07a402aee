"""What the model gets."""

import json
import re

import pytest

from proxy.errors import RefusalError
from tests.support import chat
from tests.support.boundary import Turn
from tests.support.provider import TOKEN
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, PASSWORD

PEOPLE = {"fields": {"name": "person"}}


def ids(text):
    return re.findall(r":([a-z]+_\d+):", text)


def assistant(content=None, **more):
    return {"role": "assistant", "content": content, **more}


@pytest.mark.parametrize(
    "body",
    [
        {"messages": [{"role": role, "content": "@@"}]}
        for role in ("system", "developer", "user", "assistant", "tool", "function", "critic")
    ]
    + [
        {
            "messages": [
                chat.user([{"type": "text", "text": "@@"}, "@@", {"type": "new", "x": "@@"}])
            ]
        },
        {"messages": [chat.user({"@@": ["@@"]}), "@@", ["@@"]]},
        {"messages": [assistant(refusal="@@", reasoning="@@", reasoning_details=[{"text": "@@"}])]},
        {"messages": [assistant(tool_calls=[chat.call("f", {"@@": "@@"})])]},
        {"messages": [assistant(tool_calls=[chat.call("f", '{"cut": "@@')])]},
        {"tools": [{"function": {"description": "@@", "parameters": {"enum": ["@@"], "@@": {}}}}]},
        {"response_format": {"json_schema": {"schema": {"id": "@@", "type": "@@"}}}},
        {"metadata": {"@@": "@@"}, "stop": ["@@"], "prediction": {"content": "@@"}},
        {"user": "@@", "prompt_cache_key": "@@", "messages": [{"role": "user", "name": "@@"}]},
        {"@@": {"id": "@@", "model": ["@@"]}, "model": {"name": "@@"}, "seed": ["@@"]},
        {"system": [{"type": "text", "text": "@@"}], "input": ["@@", {"content": ["@@", "@@"]}]},
    ],
)
def test_every_string_position_is_scanned(body):
    turn = Turn(json.loads(json.dumps(body).replace("@@", EMAIL)))

    assert "larkfield" not in json.dumps(turn.body)
    assert turn.values == [EMAIL]


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_json_inside_strings_is_read_through_its_escapes_and_stays_valid(depth):
    text = (
        f'{{"stdout":"DB_PASSWORD={PASSWORD}\\nowner:\\nmira.holt\\u0040larkfield.example\\n",'
        f' "card": {CARD}, "cards": [1.50, {CARD}], "{OTHER_EMAIL}": "\\ud83e\\udd8a \\"x\\""}}'
    )
    for _ in range(depth - 1):
        text = json.dumps({"result": text})
    turn = Turn(text)

    record = json.loads(turn.text)
    for _ in range(depth - 1):
        record = json.loads(record["result"])
    assert turn.values == [PASSWORD, EMAIL, CARD, OTHER_EMAIL]
    assert record == {
        "stdout": f"DB_PASSWORD={turn.token(PASSWORD)}\nowner:\n{turn.token(EMAIL)}\n",
        "card": turn.token(CARD),
        "cards": [1.5, turn.token(CARD)],
        turn.token(OTHER_EMAIL): '🦊 "x"',
    }


def test_a_password_with_a_quote_is_hidden_whole():
    turn = Turn(json.dumps({"db_password": 'pl"um\\Otter 71'}))

    assert json.loads(turn.text) == {"db_password": turn.token('pl"um\\Otter 71')}
    assert turn.display(turn.text) == json.dumps({"db_password": 'pl"um\\Otter 71'})


def test_a_key_says_what_an_unknown_fields_value_is():
    turn = Turn({"metadata": {"db_password": PASSWORD}, "extra": {"card": int(CARD), "n": 10**7}})

    assert turn.body["metadata"] == {"db_password": turn.token(PASSWORD)}
    assert turn.body["extra"] == {"card": turn.token(CARD), "n": 10**7}


def test_ids_run_per_type_in_prompt_order():
    tool = {"function": {"description": "third@larkfield.example"}}
    turn = Turn(
        {
            "stop": CARD,
            "messages": [chat.user(EMAIL), chat.user(f"{OTHER_EMAIL} {EMAIL}")],
            "tools": [tool],
        }
    )

    assert [ids(text) for text in turn.sent] == [["e_002"], ["e_003", "e_002"]]
    assert ids(turn.body["stop"]) == ["cc_001"]


def test_a_value_found_once_is_hidden_everywhere():
    turn = Turn(
        [f"it is {PASSWORD}, or {PASSWORD.upper()}", f"DB_PASSWORD={PASSWORD}", f"x{PASSWORD}"]
    )

    assert turn.sent[0] == f"it is {turn.token(PASSWORD)}, or {turn.token(PASSWORD.upper())}"
    assert turn.sent[2] == f"x{turn.token(PASSWORD)}"
    assert turn.masked.changed_history


def test_a_value_is_hidden_behind_any_json_escape():
    turn = Turn([f"DB_PASSWORD={PASSWORD}", '{"log": "a\\r\\u0070lum-Otter-71"}'])

    assert json.loads(turn.text) == {"log": f"a\r{turn.token(PASSWORD)}"}


@pytest.mark.parametrize("name", ["Odo Brenn", "Odo Brénn"])
@pytest.mark.parametrize("around", ["“{}”", "é {}…", "请{}说", "🦊{}", "\u00a0{}"])
@pytest.mark.parametrize("spell", [str, str.upper, lambda name: name.replace(" ", "\u202f")])
def test_a_value_is_hidden_beside_and_through_escaped_characters(name, around, spell):
    turn = Turn([json.dumps({"name": name}), json.dumps([around.format(spell(name))])], **PEOPLE)

    assert json.loads(turn.text) == [around.format(turn.token(spell(name)))]


def test_a_names_parts_spread_unless_they_are_common_words_or_short():
    records = '[{"name": "Maria Gonzalez"}, {"name": "Will Smith"}, {"name": "Odo"}]'
    turn = Turn(
        [records, f"Maria will ask odo about {EMAIL} and maria@larkfield.example"], **PEOPLE
    )

    assert TOKEN.sub("_", turn.text) == "_ will ask odo about _ and _"
    assert {entry.value: set(entry.types) for entry in turn.entries}["maria@larkfield.example"] == {
        "email"
    }


def test_a_short_or_common_value_that_was_restored_does_not_go_back_in_clear():
    turn = Turn(
        ['[{"name": "Li"}, {"name": "Will"}]', assistant("Li and Will will"), "Will it?"], **PEOPLE
    )

    assert turn.sent[1:] == [f"{turn.token('Li')} and {turn.token('Will')} will", "Will it?"]


def test_settings_and_property_names_are_not_people():
    tool = {"function": {"parameters": {"properties": {"user_id": {}}}}}
    settings = {"audio": {"voice": "marin"}, "provider": {"order": ["Mistral"]}, "tools": [tool]}
    settings |= {"reasoning_effort": "xhigh", "reasoning": {"effort": "xhigh"}}

    turn = Turn(
        {**settings, "messages": [chat.user('{"name": "user_id"}')]},
        detect={"names": "fast"},
        **PEOPLE,
    )

    assert {name: turn.body[name] for name in settings} == settings


def test_spreading_renames_no_property_of_a_schema():
    schema = {
        "properties": {
            "jenkins": {"$ref": "#/$defs/Jenkins"},
            "jenkins_url": {"enum": ["Jenkins"]},
        },
        "required": ["jenkins"],
        "$defs": {"Jenkins": {"description": "Ask Jenkins"}},
    }
    call = chat.call("build", {"jenkins": "Jenkins"})
    messages = [chat.user('{"name": "Odo Jenkins"}'), assistant(tool_calls=[call])]
    turn = Turn({"tools": [{"function": {"parameters": schema}}], "messages": messages}, **PEOPLE)

    surname = turn.token("Jenkins")
    schema["properties"]["jenkins_url"]["enum"] = [surname]
    schema["$defs"]["Jenkins"]["description"] = f"Ask {surname}"
    assert turn.body["tools"][0]["function"]["parameters"] == schema
    assert turn.body["messages"][1]["tool_calls"] == [chat.call("build", {"jenkins": surname})]


def test_field_rules_reach_a_prediction():
    turn = Turn({"prediction": {"content": '{"name": "Zy"}'}}, **PEOPLE)

    assert json.loads(turn.body["prediction"]["content"]) == {"name": turn.token("Zy")}


def test_a_growing_conversation_keeps_its_prefix():
    messages = [
        '{"name": "Maria Gonzalez"}',
        assistant("Maria it is. {{email:e_001:000000000000}} {{person:p_002}}"),
        f'{{"name": "{NAME}"}} {EMAIL}',
        assistant("Holt and Gonzalez"),
        f'{{"name": "Odo Brenn"}} {OTHER_EMAIL} {{{{email:e_002:111111111111}}}}',
    ]
    whole = Turn(messages, **PEOPLE).sent

    assert [Turn(messages[:n], **PEOPLE).sent for n in range(1, 5)] == [
        whole[:n] for n in range(1, 5)
    ]
    assert not any(word in "".join(whole) for word in ("Maria", "Holt", "Brenn", "@"))


def test_spreading_backwards_shifts_no_id():
    start = [f"try {PASSWORD}", "API_PASSWORD=other-Heron-19"]
    grown = Turn([*start, f"DB_PASSWORD={PASSWORD}"])

    assert grown.sent[1] == Turn(start).sent[1]
    assert ids(grown.sent[0]) == ids(grown.sent[2]) == ["s_002"]


def test_tokens_in_signed_reasoning_keep_their_ids():
    before = Turn([OTHER_EMAIL, "third@larkfield.example", EMAIL])
    signed = {"text": f"{before.token(OTHER_EMAIL)} {before.token(EMAIL)}", "signature": "c2ln"}
    after = Turn([f"new@larkfield.example {EMAIL}", assistant(reasoning_details=[signed])])

    assert after.body["messages"][1]["reasoning_details"] == [signed]
    assert ids(after.sent[0]) == ["e_002", "e_003"]


def test_masking_masked_text_changes_nothing():
    once = Turn(f'{{"name": "{NAME}", "password": "{PASSWORD}", "card": {CARD}}}', **PEOPLE).text

    assert not any(value in once for value in (NAME, PASSWORD, CARD))
    assert Turn(once, **PEOPLE).text == once


def test_what_a_restore_escaped_masks_back_to_the_same_token():
    policy = {"tools": {"run": {"restore": ["person"], "syntax": {"command": "shell"}}}, **PEOPLE}
    record = '{"name": "Niamh O\'Brien"}'
    first = Turn(record, **policy)
    written = json.dumps({"command": f"grep '{first.entries[0].token}' f"})
    replayed = assistant(tool_calls=[chat.call("run", first.call_text("run", written))])

    second = Turn([record, replayed], **policy)

    assert second.body["messages"][1]["tool_calls"][0]["function"]["arguments"] == written


def test_overlapping_findings_become_one_entry_with_all_their_types():
    types = {"custom:vip": {"terms": ["Mira Holt"]}, "custom:firm": {"terms": ["Holt Freight"]}}
    text = f"🦊 İß Mira Holt Freight uses https://app:{PASSWORD}@db.larkfield.example/x"
    turn = Turn(text, types=types)

    assert TOKEN.sub("_", turn.text) == "🦊 İß _ uses https://app:_@db.larkfield.example/x"
    assert turn.entries[0].types == {"custom:vip", "custom:firm"}
    assert turn.display(turn.text) == text


def test_the_model_boundary():
    types = {"email": {"model": "allow"}, "card": {"model": "redact"}, "ssn": {"model": "block"}}
    turn = Turn(f'{EMAIL} {{"n": {CARD}}}', types=types)

    assert turn.text == f'{EMAIL} {{"n": "[CARD]"}}'
    assert turn.masking.refusal() is None
    assert Turn("SSN 123-45-6789", types=types).masking.refusal().code == "blocked_by_policy"


def test_an_allowed_value_stays():
    turn = Turn(
        [f'{{"name": "{NAME}"}}', f"{EMAIL.upper()} {OTHER_EMAIL}"], allow=[EMAIL], **PEOPLE
    )

    assert turn.text == f"{EMAIL.upper()} {turn.token(OTHER_EMAIL)}"


def test_identifier_fields_get_a_stable_hash_that_fits():
    body = {"user": EMAIL, "messages": [{"role": "user", "name": "mira_holt", "content": "hi"}]}
    sent = Turn(body).body

    assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", sent["messages"][0]["name"])
    assert "mira" not in json.dumps(sent)
    assert sent == Turn(body).body != Turn(body, identity="another").body


def test_metadata_does_not_overflow_its_limits():
    emails = " ".join(f"u{n}@x.example" for n in range(30))
    (pair,) = Turn({"metadata": {emails[:54]: emails}}).body["metadata"].items()

    assert (len(pair[0]) <= 64, len(pair[1]) <= 512, "@" in str(pair)) == (True, True, False)


@pytest.mark.parametrize(
    "part",
    [
        {
            "type": "image_url",
            "image_url": {"url": "data:image/png;base64,AAAA/AIza" + "Qx7" * 11 + "Zk/AAA"},
        },
        {"type": "image_url", "image_url": "https://example.org/a.png"},
        {"type": "input_audio", "input_audio": {"data": "AAAA", "format": "wav"}},
        {"type": "file", "file": {"file_id": "file-1"}},
        {"type": "hologram", "blob": "data:model/x;base64,AAAA"},
    ],
)
def test_media_is_refused_or_else_sent_unchanged(part):
    messages = [chat.user([{"type": "text", "text": EMAIL}, part])]
    with pytest.raises(RefusalError, match="attachments: allow") as refusal:
        Turn(messages)
    turn = Turn(messages, attachments="allow")

    assert refusal.value.code == "not_inspectable"
    assert turn.text == [{"type": "text", "text": turn.token(EMAIL)}, part]


@pytest.mark.parametrize(
    ("note", "body", "added"),
    [
        ("auto", {"messages": [chat.user("hello")]}, False),
        ("auto", {"messages": [chat.user(EMAIL)]}, True),
        ("auto", {"messages": [chat.user("hello")], "tools": [{}]}, True),
        ("auto", {"messages": [chat.user("hello")], "reasoning_effort": "low"}, True),
        ("always", {"messages": [chat.user("hello")]}, True),
        ("never", {"messages": [chat.user(EMAIL)]}, False),
    ],
)
def test_when_the_note_is_added(note, body, added):
    roles = [message["role"] for message in Turn(body, tokens={"note": note}).body["messages"]]

    assert roles == ["system"] * added + ["user"]


def test_the_note_joins_the_clients_system_message():
    turn = Turn(
        [{"role": "system", "content": "Be brief."}, EMAIL], tokens={"note": "Copy tokens."}
    )

    assert turn.sent[0] == "Be brief.\n\nCopy tokens."


def test_hints_say_only_what_the_text_states_and_keep_the_prefix():
    policy = {"tokens": {"note": "never", "hints": ["gender", "language", "part_of"]}, **PEOPLE}
    messages = [
        '[{"name": "Maria Gonzalez"}, {"name": "Anna Brenn"}]',
        "Schreib Frau Dr. Gonzalez.",
    ]
    turn = Turn([*messages, "Und Frau Gonzalez?"], **policy)

    whole, part = turn.token("Maria Gonzalez"), turn.token("Gonzalez")
    assert turn.sent[2] == f"About {part}: gender=female, language=de, part_of={whole}"
    assert turn.sent[:3] == Turn(messages, **policy).sent
    assert turn.sent[3:] == [f"Und Frau {part}?"]
    assert len(Turn(messages, **PEOPLE).sent) == 2

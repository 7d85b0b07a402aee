"""Whatever a restore writes, the masker hides when it comes back."""

import json
import re
import subprocess
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.errors import RefusalError
from tests.support import chat
from tests.support.boundary import Turn
from tests.support.conversations import APIS
from tests.support.provider import TOKEN
from tests.support.proxies import PASSWORD, keyed_teams

# Each value, with a part of it that no escaping changes.
VALUES = {
    PASSWORD: "Otter",
    "457-21-9083": "9083",
    'it\'s $5 & "Zorbul"\nC:\\new é': "Zorbul",
    "a long note " * 25 + 'it\'s "Zorbul"\nC:\\new': "Zorbul",
    "Quilla O'Brenn": "Quilla",
    "Ann": "Ann",
    "Will": "Will",
    "Zo'e": "Zo",
    "Holt": "Holt",
    "4821": "4821",
    "postgres": "postgres",
    "王芳": "王芳",
    "김민준": "민준",
    "محمد": "محمد",
    "Иван": "Иван",
}
SYNTAX = {"shell": "shell", "sql": "sql", "script": "javascript"}
POLICY = {
    "fields": {"notes": "text"},
    "link_hosts": ["crm.example"],
    "tools": {"run": {"restore": ["text"], "syntax": SYNTAX, "scrub": False}},
}
NEIGHBOURS = st.sampled_from(
    ["", "", " ", "x", "X", "7", "s", "_", "-p", "\\b", "%20", "é", "님", "و", "у", "'", '"', "\n"]
)
PLACES = st.sampled_from(
    [
        *(("display", frame) for frame in ("@@", '{"a": "@@"}', "https://crm.example/@@")),
        *(("plain", frame) for frame in ("@@", '["@@"]', '["[\\"@@\\"]"]')),
        *(("shell", f"echo {word}") for word in ("@@", "'@@'", '"@@"', """'{"a": "@@"}'""")),
        *(("sql", f"SELECT {word}") for word in ("@@", "'@@'", '"@@"')),
        ("script", """tools.run({shell: "echo '@@'"})"""),
        ("script", "tools.run({shell: `echo @@`})"),
        ("script", "text('@@')"),
        ("script", r"""tools.run({shell: "echo '{\"a\": \"@@\"}'"})"""),
    ]
)
ANY_TOKEN = re.compile(rf"{TOKEN.pattern}|NOTES_\d+|TEXT_\d+")


def in_clear(messages):
    """What a provider can read in these, with escapes and tokens taken out."""
    text = unquote(json.dumps(messages, ensure_ascii=False))
    text = re.sub(r"\\+u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return ANY_TOKEN.sub(" ", text)


@settings(max_examples=400)
@given(
    st.sampled_from(list(VALUES)),
    NEIGHBOURS,
    NEIGHBOURS,
    PLACES,
    st.sampled_from(["capability", "short"]),
)
def test_no_restored_value_leaves_on_the_next_turn(value, before, after, place, style):
    policy = {**POLICY, "tokens": {"style": style, "note": "never"}}
    record = json.dumps({"notes": value})
    first = Turn(record, **policy)
    token = first.token(value)
    assert first.display(token) == value  # or nothing below could leave
    destination, frame = place
    written = frame.replace("@@", before + (token if "{" in token else f"{{{{{token}}}}}") + after)

    if destination == "display":
        restored = first.display(*written)
        turn = {"role": "assistant", "content": restored}
    else:
        try:
            restored = first.call("run", **{destination: written})[destination]
        except RefusalError:
            return
        turn = {"role": "assistant", "tool_calls": [chat.call("run", {destination: restored})]}
    echoes = [restored, json.dumps({"stdout": restored})]
    results = [{"role": "tool", "content": echo} for echo in echoes]
    second = Turn([record, turn, *results], **policy)

    assert VALUES[value] not in in_clear(second.body["messages"])


@pytest.mark.parametrize(
    ("value", "written", "ordinary"),
    [
        (PASSWORD, "7z x -p@@ old@@2.7z", ""),
        ("postgres", "mysql -p@@", "postgresql"),
        ("Ann", "@@s report, \\b@@\\b", "Annual Announcement"),
        ("Holt", "report@@2024.pdf", "Holter"),
        ("4821", "PIN@@ @@x", "a94821f 148210"),
        ("김민준", "@@님께", ""),
        ("王芳", "请给@@写信", "王国"),
        ("علي", "و@@", "التعليم"),
        ("राम", "@@ ने", "रामायण"),
        ("Иван", "@@у", "Иванович"),
    ],
)
def test_a_value_is_restored_against_other_letters_and_harms_no_word(value, written, ordinary):
    record = json.dumps({"notes": value})
    first = Turn(record, **POLICY)
    text = f"{written} {ordinary}".replace("@@", first.token(value))

    restored = first.display(*text)
    second = Turn([record, {"role": "assistant", "content": restored}], **POLICY)

    assert restored == f"{written} {ordinary}".replace("@@", value)
    assert second.text == text


@pytest.mark.parametrize(("value", "written"), [("Ann", "@@ual"), ("postgres", "@@ql")])
def test_a_value_that_could_not_be_told_from_a_word_is_not_restored_there(value, written):
    turn = Turn(json.dumps({"notes": value}), **POLICY)
    text = written.replace("@@", turn.token(value))

    assert turn.display(*text) == turn.call("run", plain=text)["plain"] == text
    assert ("denial", "text:t_001", "display", "token") in turn.decisions()
    assert list(turn.restorer.unresolved) == ["text:t_001"]


def test_a_value_that_was_found_inside_a_word_goes_back_there_and_stays_hidden():
    policy = {"types": {"custom:pin": {"pattern": r"Card 99(\d{4})", "group": 1}}}
    first = Turn("Card 994821", **policy)
    written = f"Use 99{first.token('4821')}"

    restored = first.display(*written)
    second = Turn(["Card 994821", {"role": "assistant", "content": restored}], **policy)

    assert (restored, second.text) == ("Use 994821", written)


def test_a_value_in_another_letter_case_stays_hidden_inside_a_word():
    history = [f"DB_PASSWORD={PASSWORD}", f"or {PASSWORD.upper()}"]

    turn = Turn([*history, {"role": "assistant", "content": f"-p{PASSWORD.upper()}x"}])

    assert turn.text == f"-p{turn.token(PASSWORD.upper())}x"


@pytest.mark.parametrize("asked", ["", " Is it Barrett's oesophagus?"])
def test_a_name_in_a_term_stays_only_if_the_client_wrote_that_term(asked):
    answer = {"role": "assistant", "content": "It is Barrett's oesophagus."}

    turn = Turn([f'{{"name": "Barrett"}}{asked}', answer], fields={"name": "person"})

    name = "Barrett" if asked else turn.token("Barrett")
    assert turn.text == f"It is {name}'s oesophagus."


def test_a_common_value_is_hidden_only_in_the_result_of_the_call_that_had_it():
    def exchange(argument):
        call = {"role": "assistant", "tool_calls": [chat.call("run", {"a": argument})]}
        return call, {"role": "tool", "content": "Will do"}

    turn = Turn(['{"notes": "Will"}', *exchange("Will"), *exchange("ls")], **POLICY)

    assert (turn.sent[2], turn.sent[4]) == (f"{turn.token('Will')} do", "Will do")


@given(st.text("ab\"'\\ ", min_size=1, max_size=4), st.integers(1, 3))
def test_no_spelling_reaches_past_the_end_of_its_string(ending, depth):
    text = json.dumps({"notes": f"Zorbul {ending}", "again": f"see Zorbul {ending}"})
    for _ in range(depth):
        text = json.dumps({"output": text})

    masked = Turn(text, **POLICY).text

    assert "Zorbul" not in masked
    for _ in range(depth):
        masked = json.loads(masked)["output"]
    assert list(json.loads(masked)) == ["notes", "again"]


SCOPES = {
    "request": {},
    "session": {"x-coatcheck-session": "s"},
    "corpus": {"x-coatcheck-corpus": "kb"},
}
RECORD = {"password": PASSWORD, "ssn": "457-21-9083", "notes": "it's Zorbul", "name": "Ann"}


@pytest.mark.parametrize("style", ["capability", "short"])
def test_every_api_and_scope_hides_what_it_restored(serve, provider, style):
    policy = {
        "tokens": {"style": style},
        "corpora": ["kb"],
        "fields": {"notes": "text", "name": "person"},
        "tools": {"run": {"restore": ["all"], "syntax": {"command": "shell"}}},
    }
    upstreams = dict.fromkeys(("openai", "anthropic", "gemini", "bedrock"), "main")
    proxy = serve(policy, teams=keyed_teams("a", upstream=upstreams))
    scopes = [name for name in SCOPES if (name, style) != ("corpus", "short")]

    for api, scope in ((api, scope) for api in APIS for scope in scopes):

        def answer(got, api=api):
            tokens = re.findall(r'\\": \\"(.+?)\\"', got.text)
            secret, ssn, notes, name = (t if "{" in t else f"{{{{{t}}}}}" for t in tokens[:4])
            command = f"echo -p{secret} '\\\\b{ssn}\\\\b' {notes} {name}"
            return api.reply(got, f"Saved x{secret}.7z for {name}", {"command": command})

        provider.answer = answer
        opening = api.user(json.dumps(RECORD))
        headers = {**SCOPES[scope], **api.headers("a-key")}
        reply = proxy.http.post(api.path, json=api.body([opening]), headers=headers).json()
        text, arguments = api.read(reply)
        echo = subprocess.check_output(["sh", "-c", arguments["command"]], text=True)
        # A session does not need the message that made the values known.
        history = [api.user("Go on.") if scope == "session" else opening, *api.replay(reply, echo)]
        provider.answer = lambda got, api=api: api.reply(got, "Done.", {})
        proxy.http.post(api.path, json=api.body(history), headers=headers).raise_for_status()

        assert text == f"Saved x{PASSWORD}.7z for Ann", (api, scope)
        assert all(value in echo for value in RECORD.values()), (api, scope)
        sent = in_clear(provider.last.json)
        assert "Saved x" in sent
        assert not re.search("Otter|9083|Zorbul|Ann", sent), (api, scope)


@pytest.mark.parametrize("gutter", ["{:6}\t", "notes.txt:{}:", "{}→"])
@pytest.mark.parametrize("wrap", [str, lambda text: json.dumps({"output": text})])
def test_a_value_of_several_lines_is_hidden_behind_line_numbers(gutter, wrap):
    note = "moved after her divorce\nowes 40 to the landlord"
    lines = ["It says", *note.split("\n"), "and no more"]
    listing = "\n".join(gutter.format(number) + line for number, line in enumerate(lines, 1))
    result = {"role": "tool", "content": wrap(listing)}

    sent = Turn([json.dumps({"notes": note}), result], **POLICY).text

    hidden = listing.replace(lines[1], "@").replace(lines[2], "@")
    assert TOKEN.sub("@", sent) == wrap(hidden)

"""What must hold for any text, any split and any policy."""

import json
from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from proxy.errors import RefusalError
from proxy.formats.embedded import EscapeDecoder
from tests.support.boundary import Turn
from tests.support.proxies import CARD, EMAIL, PASSWORD
from tests.support.splits import split_anywhere

ODD = 'Dock "B"\nC:\\keys é'
FIELDS = {"notes": "text", "name": "person"}
RECORD = json.dumps({"notes": ODD, "name": "Ann", "n": int(CARD)})
TURNS = [
    Turn([f"{EMAIL} {CARD} https://shop.example/?u={EMAIL}", RECORD], **policy)
    for policy in (
        {"fields": FIELDS, "link_hosts": ["crm.example"]},
        {"fields": FIELDS, "tokens": {"style": "short"}},
    )
]
NOISE = [
    *(
        "{",
        "}",
        "{{",
        "}}",
        "[",
        "]",
        "\\",
        "\\\\",
        '"',
        '\\"',
        '{"a": "',
        '{\\"b\\": \\"',
        '"}',
        ",",
        ":",
    ),
    *(
        " ",
        "\n",
        "\\n",
        "\\u0065",
        "\\ud83e\\udd8a",
        "\\u",
        "_",
        "\\_",
        "e",
        "1",
        "é",
        "\ud83e",
        "email",
        "'",
    ),
    *(
        "https://",
        "crm.example/",
        "shop.example/?u=",
        "](",
        "(",
        "]: ",
        ")",
        "www.",
        'src="',
        "src=",
        "//",
        "url(",
        "<",
        ".evil.example/",
        "s",
        '"n": "',
        "x" * 70,
        "y" * 1100,
    ),
]


@st.composite
def replies(draw):
    turn = draw(st.sampled_from(TURNS))
    tokens = st.sampled_from([entry.token for entry in turn.entries])
    scraps = st.builds(lambda t, a, b: t[a:b], tokens, st.integers(0, 16), st.integers(2, 28))
    parts = draw(
        st.lists(
            st.one_of(tokens, scraps, st.sampled_from(NOISE), st.sampled_from(NOISE)), max_size=25
        )
    )
    return turn, draw(split_anywhere("".join(parts)))


@given(replies())
def test_any_split_of_a_text_restores_like_the_whole(reply):
    turn, pieces = reply
    text = "".join(pieces)

    assert turn.display(*pieces) == turn.display(*text) == turn.restorer.channel().flush(text)
    assert turn.display(*turn.token(EMAIL)) == EMAIL


VALUES = [EMAIL, CARD, f"password={PASSWORD}", "+1 415 555 0142", "203.0.113.58", "AT-004217"]
TEXTS = st.lists(
    st.one_of(st.sampled_from(VALUES), st.text(max_size=6), st.sampled_from(" \n,.(){}<>:'\\")),
    max_size=14,
).map("".join)


@given(TEXTS, st.sampled_from(["capability", "short"]))
def test_restore_after_mask_is_the_identity(text, style):
    policy = {"types": {"custom:tag": {"pattern": r"AT-\d{6}"}}, "detect": {"names": "fast"}}
    text = f"> {text}\nWrite to {EMAIL}"
    turn = Turn(text, tokens={"style": style}, **policy)

    assert EMAIL not in turn.text
    assert turn.display(turn.text) == text


DOCUMENTS = st.recursive(
    st.one_of(TEXTS, st.integers(0, 999), st.none()),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.dictionaries(st.sampled_from(["a", "notes", EMAIL]), inner, max_size=3),
        st.lists(inner, max_size=2).map(json.dumps),
    ),
    max_leaves=8,
)


def decoded(value):
    """Equal for two spellings of the same JSON, at any depth of strings."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, dict):
        return {key: decoded(item) for key, item in value.items()}
    return [decoded(item) for item in value] if isinstance(value, list) else value


@given(DOCUMENTS, st.booleans())
def test_json_stays_valid_and_comes_back_equal(document, ascii_only):
    turn = Turn(json.dumps([document, EMAIL], ensure_ascii=ascii_only))

    assert json.loads(turn.text)[-1] == turn.token(EMAIL)
    assert EMAIL not in turn.text
    assert decoded(turn.display(turn.text)) == decoded([document, EMAIL])


@example(["\\🦊"], 2)
@given(st.lists(st.text(st.characters(exclude_characters="{[")), min_size=1), st.integers(1, 4))
def test_the_view_decodes_nested_json_strings(strings, depth):
    raw = json.dumps(strings)
    for _ in range(depth - 1):
        raw = json.dumps([raw])
    decoder = EscapeDecoder()

    view = decoder.feed(raw, final=True)

    quoted = ", ".join(f'"{string}"' for string in strings)
    assert view == '["' * (depth - 1) + f"[{quoted}]" + '"]' * (depth - 1)
    assert decoder.raw_offset(len(view)) == len(raw)


BY_TYPE = {"email": EMAIL, "card": CARD, "secret": PASSWORD}
TYPE_LISTS = st.lists(st.sampled_from(list(BY_TYPE)), unique=True)
KEYS = st.sampled_from("abc")
RULES = st.fixed_dictionaries(
    {
        "restore": TYPE_LISTS,
        "arguments": st.dictionaries(KEYS, TYPE_LISTS),
        "denied": st.sampled_from(["block", "redact", "partial", "token"]),
    }
)
BENDS = [
    lambda entry: entry.token,
    lambda entry: entry.token[1:-1].upper(),
    lambda entry: entry.cap,
    lambda entry: entry.id,
    lambda entry: json.dumps({"x": entry.token}),
    lambda entry: [{"deep": {entry.token: entry.token}}],
]


@given(
    st.dictionaries(st.sampled_from(["pay", "log", "p*"]), RULES),
    st.dictionaries(
        st.sampled_from(list(BY_TYPE)), st.sampled_from(["full", "partial", "redact", "token"])
    ),
    st.sampled_from(["pay", "log", "post", "other"]),
    st.dictionaries(KEYS, st.tuples(st.integers(0, 2), st.sampled_from(BENDS)), min_size=1),
)
def test_no_value_reaches_a_destination_that_the_policy_does_not_allow(tools, display, tool, picks):
    types = {name: {"display": action} for name, action in display.items()}
    turn = Turn(f"{EMAIL} {CARD} password={PASSWORD}", tools=tools, types=types)
    arguments = {key: bend(turn.entries[index]) for key, (index, bend) in picks.items()}
    rule = tools.get(tool) or (tools.get("p*") if tool.startswith("p") else None)
    rule = rule or {"restore": ["email"], "arguments": {}}

    def allowed(key):
        return {*rule["restore"], *rule["arguments"].get(key, ())}

    def types_in(delivered):
        return {name for name, value in BY_TYPE.items() if value in str(delivered)}

    assert types_in(turn.display(turn.text)) == {
        n for n in BY_TYPE if display.get(n, "full") == "full"
    }
    try:
        delivered = turn.call(tool, **arguments)
    except RefusalError:
        assert any(
            turn.entries[index].type not in allowed(key) for key, (index, _) in picks.items()
        )
    else:
        assert all(types_in(delivered[key]) <= allowed(key) for key in arguments)

"""`scan_replies`: values in a reply that were never a token."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.restoring.raw_values import MOST_HELD
from tests.support import chat
from tests.support.boundary import Turn
from tests.support.proxies import CARD, EMAIL, OTHER_EMAIL
from tests.support.splits import split_anywhere

PARTIAL = {"card": {"display": "partial"}}
FILLER = "The parcel left the depot on time and was signed for at the door. "
KEY = "-----BEGIN PRIVATE KEY-----\n" + ("MIIEvQ7x" * 8 + "\n") * 26 + "-----END PRIVATE KEY-----"
REDACTING = Turn(EMAIL, scan_replies="redact")


@pytest.mark.parametrize(
    ("setting", "expected", "actions"),
    [
        ("off", f"{CARD} of {OTHER_EMAIL}", []),
        ("display", f"**** 5676 of {OTHER_EMAIL}", ["partial"]),
        ("redact", "[CARD] of [EMAIL]", ["redact", "redact"]),
    ],
)
def test_a_value_that_the_provider_adds(serve, provider, stream, setting, expected, actions):
    proxy = serve({"scan_replies": setting, "types": PARTIAL})
    provider.answer = lambda got: chat.reply(got, f"{got.token('email')}: {CARD} of {OTHER_EMAIL}")

    message = chat.ask(proxy.client(), EMAIL, stream=stream)

    assert message.content == f"{EMAIL}: {expected}"
    denials = proxy.records("denial")
    assert [(r["destination"], r["code"], r["action"]) for r in denials] == [
        ("display", "scrubbed", action) for action in actions
    ]


def test_a_field_that_a_compatible_server_adds_is_scanned_too(serve, provider, stream):
    pieces = [chat.chunk({"source": piece}) for piece in chat.pieces(f"from {CARD}")]
    whole = {"choices": [{"index": 0, "message": {"role": "assistant", "source": f"from {CARD}"}}]}
    opening, ending = chat.chunk({"role": "assistant"}), chat.chunk({}, "stop")
    provider.answer = lambda _: [opening, *pieces, ending, chat.DONE] if stream else whole

    message = chat.ask(serve({"scan_replies": "redact"}).client(), "Hello", stream=stream)

    assert (message.role, message.source) == ("assistant", "from [CARD]")


@st.composite
def replies(draw):
    values = [f" {CARD} ", f" {OTHER_EMAIL} ", "\npassword: tr0ub-Heron-3\n", f"\n{KEY}\n"]
    parts = [*values, f" {REDACTING.text} ", FILLER, "字" * 90, "short "]
    return draw(split_anywhere("".join(draw(st.lists(st.sampled_from(parts), max_size=10)))))


@settings(max_examples=40)
@given(replies())
def test_every_split_loses_the_same_values_and_nothing_else(pieces):
    text = "".join(pieces)
    marks = {CARD: "[CARD]", OTHER_EMAIL: "[EMAIL]", "tr0ub-Heron-3": "[SECRET]", KEY: "[SECRET]"}
    expected = text.replace(REDACTING.text, EMAIL)
    for value, mark in marks.items():
        expected = expected.replace(value, mark)

    assert REDACTING.display(*pieces) == REDACTING.restorer.channel().flush(text) == expected


@pytest.mark.parametrize(("filler", "most"), [(FILLER, 220), ("字", 220), ("x", MOST_HELD)])
def test_what_is_held_back_is_bounded(filler, most):
    channel, text = REDACTING.restorer.channel(), filler * (10_000 // len(filler))
    held = 0

    for piece in chat.pieces(text, 7):
        held += len(piece) - len(channel.feed(piece))
        assert held <= most


def test_a_citation_moves_with_its_text():
    channel, text = REDACTING.restorer.channel(), f"{FILLER * 3}{CARD} {REDACTING.text} Source"

    assert channel.flush(text)[channel.offset(text.index("Source")) :] == "Source"


def test_structured_output_is_scanned_and_stays_valid():
    answer = json.dumps({"note": FILLER * 4, "card": int(CARD), "mail": f"a\n{OTHER_EMAIL}"})
    expected = {"note": FILLER * 4, "card": "[CARD]", "mail": "a\n[EMAIL]"}

    assert json.loads(REDACTING.display(*answer)) == expected
    assert json.loads(REDACTING.call_text("final_result", answer)) == expected

"""The token parser, through the channel that restores a reply's text."""

import json
import re

from fuzz.inputs import pieces
from proxy.formats.embedded import EscapeDecoder
from proxy.restoring.links import LONGEST_LINK
from proxy.restoring.text import Placed
from tests.support.boundary import Turn

MAIL, CARD, NOTE = "ann.lee@oakfield.example", "4111111111111111", 'Dock "Q"\nC:\\keys'
MARKS = ("oakfield", CARD, "Dock")  # survive any escaping of the values
REQUEST = [f"{MAIL} {CARD} https://shop.example/?u={MAIL}", json.dumps({"notes": NOTE})]
TURNS = [
    Turn(REQUEST, fields={"notes": "text"}, link_hosts=["crm.example"]),
    Turn(REQUEST, fields={"notes": "text"}, tokens={"style": "short"}),
]
NOISE = [
    *("{{", "}}", "\\{", "\\}", "\\_", '{"a": "', '{\\"b\\": \\"', '\\"', '"}', "\\n", "\\u007b"),
    *("\\u0065", "\\ud83e", "\\udd8a", "é", "\ud83e", "。", "custom:", "e1", "    ", "\\" * 31),
    *("https://", "crm.example/", "shop.example/?u=", "](", "www.", 'src="', "mailto:", "//"),
    *("x" * 63, "0" * 11, "a." * 3, "y " * 190, "y" * 1000),
]
LONGEST_TOKEN = 400


def words_of(turn):
    tokens = [entry.token for entry in turn.entries]
    parts = [part for token in tokens for part in re.split(r"[{}:]+|(?<=[A-Z]_)", token) if part]
    return [*tokens, *tokens, *parts, *(part[:-1] for part in parts), *NOISE]


WORDS = [words_of(turn) for turn in TURNS]


def check(data):
    style = sum(data[:1]) % 2
    check_text(TURNS[style], pieces(data[1:], WORDS[style]))


def check_text(turn, parts):
    text = "".join(parts)
    whole = turn.new_restorer().text_restorer().pieces(text, final=True)
    restored = "".join(piece.text if isinstance(piece, Placed) else piece for piece in whole)
    assert streamed(turn, parts) == restored
    if len(text) < 300:
        assert streamed(turn, text) == restored
    if all(isinstance(piece, str) for piece in whole):
        assert restored == text
    view = EscapeDecoder().feed(text, final=True).replace("\\", "").lower()
    for entry, mark in zip(turn.entries, MARKS, strict=True):
        if mark in restored and mark not in text:
            assert names(entry, view), "a value came back without its id or cap"


def names(entry, view):
    if entry.id == entry.token:
        return entry.token.lower() in view
    prefix = entry.id.partition("_")[0]
    return entry.cap in view or re.search(rf"{prefix}_?[01]", view)


def streamed(turn, parts):
    channel, decoder = turn.new_restorer().text_restorer(), EscapeDecoder()
    sent = view = ""
    for part in parts:
        sent += channel.feed(part)
        view += decoder.feed(part, final=False)
        could_link = re.search(r"[/\\?=(]|&#|www", view, re.IGNORECASE)
        assert len(channel._held.view) <= LONGEST_TOKEN + (LONGEST_LINK if could_link else 0)
    return sent + channel.flush()

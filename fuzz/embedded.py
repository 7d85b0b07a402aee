"""The readers of JSON inside a text: the decoder, the structure, field rules and withholding."""

import json
from contextlib import suppress

from fuzz.inputs import Choices, pieces
from proxy.errors import RefusalError
from proxy.formats.embedded import EscapeDecoder
from proxy.formats.structure import nodes
from tests.support.boundary import Turn

MAIL, HIDDEN = "ann.lee@oakfield.example", "Quillmoor"
FIELDS = {"notes": "text", "name": "person", "tax": "withhold", "a.b": "withhold"}
KEYS = ["a", "b", "notes", "name", "tax", "", "withheld_fields", MAIL]
WORDS = [
    *(f'"{key}": ' for key in KEYS[:5]),
    *("'tax': ", "'notes': ", '\\"tax\\": ', '\\"notes\\": ', '{"a": "', '{\\"b\\": \\"', '"}'),
    *('\\"', "\\\\", "\\" * 15, "\\n", "\\u0022", "\\u005c", "\\ud83e", "\\udd8a", "\\u", "null"),
    *("é", "🦊", "\ud83e", f" {MAIL} ", " 4111111111111111 ", "password=", "name,tax\n", "a,b\n"),
    *("| name | tax |\n", "|---|---|\n", "[" * 40, '{"a":' * 40),
]
LAYOUTS = [{}, {"indent": 1}, {"separators": (",", ":")}, {"ensure_ascii": False}]


def check(data):
    kind = sum(data[:1]) % 4
    if kind == 0:
        check_readers(pieces(data[1:], WORDS))
    elif kind == 1:
        check_masking("".join(pieces(data[1:], WORDS)))
    else:
        choices = Choices(data[1:], WORDS)
        check_document(spelt(value(choices, 5), choices))


def lexed(parts, is_json):
    decoder = EscapeDecoder(is_json=is_json)
    view = "".join(decoder.feed(part, final=False) for part in parts) + decoder.feed("", final=True)
    places = range(len(view) + 1)
    return view, [*map(decoder.raw_offset, places)], [*map(decoder.depth, places)]


def check_readers(parts):
    text = "".join(parts)
    for is_json in (False, True):
        _, offsets, _ = whole = lexed([text], is_json)
        assert whole == lexed(parts, is_json) == lexed(text, is_json)
        assert offsets == sorted(set(offsets)) and (offsets[0], offsets[-1]) == (0, len(text))
    with suppress(RefusalError):
        assert all(0 <= node.start <= node.end <= len(text) for node in nodes(text))


def check_masking(text):
    with suppress(RefusalError):
        turn = Turn(text, fields=FIELDS)
        turn.display(turn.text)


def spelt(document, choices):
    return json.dumps(document, **choices.among(LAYOUTS))


def container(choices, depth):
    if choices.below(3) == 2:
        return choices.some(lambda: value(choices, depth - 1))
    keys = choices.some(lambda: choices.among(KEYS))
    return {
        key: HIDDEN if key in FIELDS and choices.below(2) else value(choices, depth - 1)
        for key in keys
    }


def value(choices, depth):
    kind = choices.below(5 if depth else 2)
    if kind < 2:
        return choices.text() if kind else choices.among([None, True, 7, -1.5e30, 4111111111111111])
    if kind == 4:
        return spelt(value(choices, depth - 1), choices)
    inner = container(choices, depth)
    return inner if kind == 2 else choices.among(["", "see "]) + spelt(inner, choices)


def check_document(text):
    with suppress(RefusalError):
        turn = Turn(text, fields=FIELDS)
        # A message that is one number is prose, and so is a reply that starts with a quote.
        if text[0] in '{["':
            json.loads(turn.text)
        if text[0] in "{[":
            json.loads(turn.display(turn.text))
        assert HIDDEN not in turn.text

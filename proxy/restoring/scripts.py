"""Restores the tokens in an argument with `syntax: javascript`.

A literal that goes straight to `tools.NAME` in a sealed script (see `javascript`) is judged as that
tool's own argument. Everything else is judged by the rule of the tool that runs the script.
"""

import re
import sys

from proxy.policy.tools import Argument
from proxy.restoring.held_text import Shifts
from proxy.restoring.javascript import Literal, Script
from proxy.restoring.quoting import UnknownCode
from proxy.restoring.text import Piece, joined
from proxy.restoring.tools import ToolJudge
from proxy.tokens.spellings import JAVASCRIPT_QUOTES, LONGEST_FOR_ANY_SCRIPT, Speller, in_json

_FREE_TEXT = ("input",)  # a policy's name for the argument of a tool that takes one string
_ESCAPE = re.compile(
    r"\\(?:x(?P<byte>[0-9a-fA-F]{2})|u(?P<unit>[0-9a-fA-F]{4})|u\{(?P<point>[0-9a-fA-F]++)\}"
    r"|(?P<octal>[0-3][0-7]{0,2}|[4-7][0-7]?)|(?P<line_break>\r\n?|[\n\u2028\u2029])|(?P<other>.))"
)
_CONTROLS = dict(zip("bfnrtv", "\b\f\n\r\t\v", strict=True))


def restored_script(text: str, path: Argument, runner: ToolJudge) -> str:
    source = text.encode(errors="surrogatepass")
    script = Script(source)

    def between(start: int, end: int) -> str:
        return source[start:end].decode(errors="surrogatepass")

    restored = []
    at = 0
    for literal in script.literals:
        restored.append(_restored_code(between(at, literal.start), path, runner))
        raw = between(literal.start, literal.end)
        restored.append(_restored_literal(raw, literal, path, runner, is_sealed=script.is_sealed))
        at = literal.end
    restored.append(_restored_code(between(at, len(source)), path, runner))
    return "".join(restored)


def _restored_code(code: str, path: Argument, runner: ToolJudge) -> str:
    pieces = runner.filled(runner.scrubbed(code, path), path)
    return joined(runner.quoted_as(UnknownCode, pieces, path))


def _restored_literal(
    raw: str, literal: Literal, script_path: Argument, runner: ToolJudge, *, is_sealed: bool
) -> str:
    place, spell = literal.place, JAVASCRIPT_QUOTES[literal.quote]
    receiver = runner.for_tool(place.tool) if place.tool else None
    argument = place.path or _FREE_TEXT
    if receiver and is_sealed and place.is_straight and not place.in_function:
        judge, path = receiver, argument
    else:
        judge, path = runner, script_path

    text, shifts = _decoded(raw)
    scrubbed = judge.scrubbed(text, path)
    if scrubbed != text:
        raw = spell(scrubbed)
        text, shifts = _decoded(raw)
    pieces = judge.filled(text, path)
    if receiver and place.is_straight:
        pieces = receiver.quoted(pieces, argument, is_later_item=place.is_later_item)
    elif receiver and receiver.rule.syntax(
        argument
    ):  # one part of a command that the script builds
        pieces = receiver.quoted_as(UnknownCode, pieces, argument)
    if any(_is_too_long(piece, spell) for piece in pieces):
        raise runner.unsafe(script_path, "a string of JavaScript without double quotes")
    return _spliced(raw, pieces, shifts, spell)


def _is_too_long(piece: Piece, spell: Speller) -> bool:
    """Whether the masker would not know this spelling when it comes back."""
    if isinstance(piece, str) or len(piece.text) <= LONGEST_FOR_ANY_SCRIPT:
        return False
    return spell(piece.text) != in_json(piece.text)


def _decoded(raw: str) -> tuple[str, Shifts]:
    """A literal's text, and the way from a place in it to the same place in `raw`."""
    shifts = Shifts()
    parts: list[str] = []
    at = size = 0
    for escape in _ESCAPE.finditer(raw):
        meaning = _meaning(escape)
        parts += (raw[at : escape.start()], meaning)
        size += escape.start() - at + len(meaning)
        shifts.add(size, len(escape[0]) - len(meaning))
        at = escape.end()
    return "".join(parts) + raw[at:], shifts


def _meaning(escape: re.Match[str]) -> str:
    if digits := escape["byte"] or escape["unit"] or escape["point"]:
        return chr(min(int(digits, 16), sys.maxunicode))
    if escape["octal"]:
        return chr(int(escape["octal"], 8))
    return "" if escape["line_break"] else _CONTROLS.get(escape["other"], escape["other"])


def _spliced(raw: str, pieces: list[Piece], shifts: Shifts, spell: Speller) -> str:
    """The literal with its values escaped, and the rest as the model spelt it."""
    parts = []
    at = 0
    for piece in pieces:
        if isinstance(piece, str):
            parts.append(raw[shifts.moved(at) : shifts.moved(at + len(piece))])
            at += len(piece)
        else:
            parts.append(spell(piece.text))
            at += piece.replaced
    return "".join(parts)

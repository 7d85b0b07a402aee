"""The lines of a private key that a read with an offset shows, without its `BEGIN` line."""

import base64
import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Content, Format, Source

_FULL_LINE = r"[A-Za-z0-9+/]{54,78}+={0,2}+(?![ \t]*+\S)"
_LAST_LINE = r"(?=[a-z]*+[A-Z\d+/=][a-z]*+[A-Z\d+/=])[A-Za-z0-9+/=]{4,69}+(?![ \t]*+\S)"
_BREAK = r"[ \t]*+\r?\n[ \t]*+"
_BODY = re.compile(
    rf"[ \t]*+(?P<lines>(?:{_FULL_LINE}(?:{_BREAK}{_FULL_LINE})*+(?:{_BREAK}{_LAST_LINE})?)"
    rf"|{_LAST_LINE})(?:\s*+-----END (?P<label>[A-Z0-9 ]++))?"
)
_ARMOUR = re.compile(r"-----(BEGIN|END) ")
_CHANGE_OF_CASE = re.compile(r"[g-z][A-Z\d]|[G-Z]\d")  # neither hex nor words have many
_FEWEST_CHANGES = 3
_USUAL_WIDTHS = (64, 70)  # of PEM and of OpenSSH
_FURTHEST_ARMOUR = 400  # a block may start with a few header lines


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    while (start := source.next_hint(at)) is not None:
        body = _BODY.match(text, start)
        at = body.end() if body else start + 1
        if body and _is_key_material(text, body):
            yield Cell(*body.span("lines"), ("private_key",), content=Content.SECRET)


def _is_key_material(text: str, body: re.Match[str]) -> bool:
    """Without armour, a key cannot be told from a certificate, so both are hidden."""
    armour = _ARMOUR.findall(text, max(0, body.start() - _FURTHEST_ARMOUR), body.start())
    if armour and armour[-1] == "BEGIN":
        return False  # the detectors judge a block by its first line
    if body["label"] or not re.match(_FULL_LINE, body["lines"]):
        return "PRIVATE" in (body["label"] or "")
    lines = body["lines"].split()
    is_wrapped = len(lines) > 1 or len(lines[0]) in _USUAL_WIDTHS
    sample = "".join(lines[:3])
    is_random = len(_CHANGE_OF_CASE.findall(sample)) >= _FEWEST_CHANGES and not sample.isalpha()
    return is_wrapped and is_random and not _is_text(lines[0])


def _is_text(line: str) -> bool:
    """Someone may be asking the model to decode it."""
    return base64.b64decode(line[:52]).isascii()


FORMAT = Format(
    _read,
    hint=r"^[ \t]*[A-Za-z0-9+/]{54}[A-Za-z0-9+/=]*[ \t]*\r?$|^[ \t]*[\w+/=]+\s+-----END ",
)

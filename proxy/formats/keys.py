"""The middle lines of a private key, which a read with an offset shows without its first line."""

import re
from collections.abc import Iterator

from proxy.formats.cells import Cell, Content, Format, Source, line_start

# PEM wraps at 64 characters, and OpenSSH at 70. Mail and `base64` wrap at 76.
_FULL_LINE = r"[A-Za-z0-9+/]{62}(?:[A-Za-z0-9+/]{6})?[A-Za-z0-9+/=]{2}"
_BREAK = r"[ \t]*+\r?\n[ \t]*+"
_BODY = re.compile(
    rf"[ \t]*+(?P<lines>{_FULL_LINE}(?:{_BREAK}{_FULL_LINE}(?!\S))*+"
    rf"(?:{_BREAK}(?=\S*?[\d+/=A-Z]\S*?[\d+/=A-Z])[A-Za-z0-9+/=]{{4,69}}+(?![ \t]*+\S))?)"
    r"(?:\s*+-----END (?P<label>[A-Z0-9 ]++))?"
)
_ARMOUR = re.compile(r"-----(BEGIN|END) ")
_MIXED = re.compile(r"(?=.*?[G-Z])(?=.*?[g-z])")
_FURTHEST_ARMOUR = 400  # a block may start with a few header lines


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    while (start := source.next_hint(at)) is not None:
        body = _BODY.match(text, line_start(text, start))
        at = body.end() if body else start + 1
        if body and _is_key_material(text, body):
            yield Cell(*body.span("lines"), ("private_key",), content=Content.SECRET)


def _is_key_material(text: str, body: re.Match[str]) -> bool:
    """Without armour, a key cannot be told from a certificate, so both are hidden."""
    armour = _ARMOUR.findall(text, max(0, body.start() - _FURTHEST_ARMOUR), body.start())
    if armour and armour[-1] == "BEGIN":
        return False  # the detectors judge a block by its first line
    if body["label"]:
        return "PRIVATE" in body["label"]
    return _MIXED.match(body["lines"]) is not None  # unlike a hash in hex


_HINT = rf"^[ \t]*{_FULL_LINE}[ \t]*\r?$"
FORMAT = Format(_read, _HINT)

"""How a value is spelt at one place in a text, and how to read and write it there."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import Final, NamedTuple

from proxy.formats.embedded import ESCAPE, escape, unescape

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_BACKSLASHED = re.compile(r"\\(['\"\\nrt])")
_CONTROLS: Final = {"n": "\n", "r": "\r", "t": "\t"}
_TO_BACKSLASHED: Final = str.maketrans(
    {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


class Escaping(StrEnum):
    """One way of writing the characters that would otherwise end a value."""

    JSON = "json"  # also the double quotes of YAML, TOML and most code
    DOUBLED_APOSTROPHE = "doubled apostrophe"  # 'O''Neill' in SQL and YAML
    BACKSLASH = "backslash"  # 'O\'Neill' in MySQL and in code
    ENTITY = "entity"  # O&apos;Neill in XML and HTML

    def decode(self, raw: str) -> str:
        return _DECODERS[self](raw)


_DECODERS: Final[dict[Escaping, Callable[[str], str]]] = {
    Escaping.JSON: unescape,
    Escaping.DOUBLED_APOSTROPHE: lambda raw: raw.replace("''", "'"),
    Escaping.BACKSLASH: lambda raw: _BACKSLASHED.sub(lambda m: _CONTROLS.get(m[1], m[1]), raw),
    Escaping.ENTITY: lambda raw: _ENTITY.sub(lambda entity: html.unescape(entity[0]), raw),
}
_ENCODERS: Final[dict[Escaping, Callable[[str], str]]] = {
    Escaping.JSON: escape,
    Escaping.DOUBLED_APOSTROPHE: lambda value: value.replace("'", "''"),
    Escaping.BACKSLASH: lambda value: value.translate(_TO_BACKSLASHED),
    Escaping.ENTITY: html.escape,
}


class Codec(NamedTuple):
    """The escapings around a value, outermost first. SQL inside a JSON string has two."""

    layers: tuple[Escaping, ...] = ()
    bare: bool = False  # a JSON number or container, so a token in its place needs quotes

    def decode(self, raw: str) -> str:
        for layer in self.layers:
            raw = layer.decode(raw)
        return raw

    def encode(self, value: str) -> str:
        """One correct spelling of `value` here, which need not be the one that was read."""
        for layer in reversed(self.layers):
            value = _ENCODERS[layer](value)
        return value

    def replacement(self, stand_in: str) -> str:
        """What to write here for a token or a mark such as `[CARD]`."""
        return self.encode(f'"{stand_in}"') if self.bare else stand_in

    def inside(self, outer: Escaping) -> "Codec":
        """This codec, for a text that is itself the content of a string."""
        return Codec((outer, *self.layers), self.bare)

    def for_a_part(self) -> "Codec":
        """The codec of a piece of the value. Quotes around a piece would mend nothing."""
        return Codec(self.layers)

    def shared_with(self, others: Iterable["Codec"]) -> "Codec":
        """The codec of a range that joins overlapping values: the layers around them all."""
        layers = self.layers
        for other in others:
            while other.layers[: len(layers)] != layers:
                layers = layers[:-1]
        return Codec(layers, self.bare)


PLAIN: Final = Codec()


def json_codec(depth: int, *, bare: bool = False) -> Codec:
    """The codec inside `depth` JSON strings."""
    return Codec((Escaping.JSON,) * depth, bare) if depth or bare else PLAIN


def escapes_in(raw: str, escaping: Escaping) -> Iterator[tuple[int, int]]:
    """The ranges that each spell one character, for the two escapings that use backslashes."""
    pattern = ESCAPE if escaping is Escaping.JSON else _BACKSLASHED
    return map(re.Match.span, pattern.finditer(raw))

"""Quotes each value for its place in a piece of code, or says that it cannot."""

import re
from abc import ABC, abstractmethod

from proxy.restoring.text import Piece

_INERT = re.compile(r"(?:[\w@+,./ ]|-(?!-))*")
_MAC_OR_IPV6 = re.compile(r"[0-9A-Fa-f]{1,4}(?::[0-9A-Fa-f]{0,4}){2,7}")


class UnsafeValueError(Exception):
    """The message describes the place, never the value."""


def is_inert(value: str) -> bool:
    """Whether it means nothing special to a shell, to SQL or to a program behind either."""
    return bool(_INERT.fullmatch(value) or _MAC_OR_IPV6.fullmatch(value))


class CodeReader(ABC):
    """Follows one command or statement from left to right."""

    def __init__(self, code: str) -> None:  # noqa: B027
        """`code` is all of it but its values."""

    @abstractmethod
    def read(self, text: str) -> None:
        """The next stretch of the model's own text."""

    @abstractmethod
    def quote(self, value: str) -> str:
        """The value as it must be written after what has been read. Raises UnsafeValueError."""


class UnknownCode(CodeReader):
    """Code whose quoting cannot be followed, so only inert values go in."""

    def read(self, text: str) -> None:
        pass

    def quote(self, value: str) -> str:
        if not is_inert(value) or value.startswith(("/", "-")):
            raise UnsafeValueError("code that is not one plain string")
        return value


def quoted(pieces: list[Piece], language: type[CodeReader]) -> list[Piece]:
    """The same pieces, with each value quoted for where it stands."""
    reader = language(" ".join(piece for piece in pieces if isinstance(piece, str)))
    result: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, str):
            reader.read(piece)
            result.append(piece)
        else:
            result.append(piece._replace(text=reader.quote(piece.text)))
    return result

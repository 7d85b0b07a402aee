"""Reads a capability token as a model may have bent it, without deciding what it stands for.

The parser looks ahead only through `_Cursor`, which raises `IncompleteError` when the answer
depends on text that has not arrived. So no split of a stream can change what it reads.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from proxy.tokens.syntax import ID_PREFIXES

# Every run is bounded, which bounds what a stream holds back to under 400 characters.
_LEXEME = re.compile(r"(?:[A-Za-z0-9_]|\\_){1,64}|[ \t]{1,4}|\\?[{}]|.", re.DOTALL)
_PREFIX = "|".join(sorted(ID_PREFIXES.values()))
_ID = re.compile(rf"(?:{_PREFIX})(?:_[0-9a-f]{{1,12}}|\d[0-9a-f]{{0,9}})")
_CAP_LIKE = re.compile(r"[0-9a-f]{8,}")
_OPEN, _CLOSE = ("{", "\\{"), ("}", "\\}")
_HEADS = frozenset(
    head[:size] for head in (*ID_PREFIXES, *ID_PREFIXES.values()) for size in range(len(head) + 1)
)
_PARTIAL_ID = re.compile(rf"(?:{_PREFIX})_?[0-9a-f]*")


class IncompleteError(Exception):
    """The text ends where it could still become a token."""


class Candidate(NamedTuple):
    """Parts are in lower case, and empty where the model left them out."""

    start: int
    end: int
    type: str
    id: str
    cap: str


def plain(word: str) -> str:
    return word.replace("\\", "").lower()


def _is_word(lexeme: str) -> bool:
    return lexeme[-1:].isascii() and (lexeme[-1:].isalnum() or lexeme.endswith("_"))


class _Cursor:
    """Reads lexemes: a word, a few spaces, a brace with any backslash before it, or a character."""

    def __init__(self, text: str, at: int, final: bool) -> None:
        self.text = text
        self.at = at
        self._final = final

    def peek(self, could_matter: Callable[[str], bool] | None = None) -> str:
        """The next lexeme. An unfinished word is waited for unless it cannot matter."""
        match = _LEXEME.match(self.text, self.at)
        lexeme = match[0] if match else ""
        after = self.text[self.at + len(lexeme) : self.at + len(lexeme) + 2]
        if self._final or after not in ("", "\\"):
            return lexeme
        if _is_word(lexeme):
            if could_matter is None or could_matter(plain(lexeme)):
                raise IncompleteError
        elif not after and (not lexeme.strip(" \t") or lexeme == "\\"):
            raise IncompleteError
        return lexeme

    def take(self, options: tuple[str, ...], *, spaced: bool = False) -> str:
        """Consume one of these marks, with any space before it, or nothing."""
        start = self.at
        if spaced:
            self.skip_space()
        lexeme = self.peek(_never)
        if lexeme in options:
            self.at += len(lexeme)
            return lexeme
        self.at = start
        return ""

    def skip_space(self) -> bool:
        lexeme = self.peek(_never)
        if lexeme[:1] not in (" ", "\t"):
            return False
        self.at += len(lexeme)
        return True

    def word(self, could_matter: Callable[[str], bool] | None = None) -> str:
        lexeme = self.peek(could_matter)
        if not _is_word(lexeme):
            return ""
        self.at += len(lexeme)
        return plain(lexeme)


def _never(_word: str) -> bool:
    return False


def _could_be_head(word: str) -> bool:
    return word in _HEADS or _PARTIAL_ID.fullmatch(word) is not None


def parse_braced(text: str, start: int, final: bool) -> Candidate | None:
    """Read `{{type:id:cap}}` from its first brace, with whichever parts and braces it has."""
    cursor = _Cursor(text, start, final)
    first = cursor.take(_OPEN)
    if not first:
        return None
    second = cursor.take((first,), spaced=True)
    cursor.skip_space()
    # Anything may be a misnamed type after two braces; after one, that is ordinary code.
    head = cursor.word(None if second else _could_be_head)
    if not head or not (second or head in ID_PREFIXES or _ID.fullmatch(head)):
        return None
    parts = _parts(cursor, head, braced=True)
    if parts is None:
        return None
    closer = cursor.take(_CLOSE, spaced=True)
    if closer:
        slipped = second and text[start - 1 : start] != "["  # models do write `}]` for `}}`
        if not cursor.take((closer,), spaced=bool(second)) and slipped:
            cursor.take(("]",))
    if first == "\\{" and closer != "\\}":
        start += 1  # the backslash is the text's own, as in a Windows path
    return Candidate(start, cursor.at, *parts)


def parse_wrapped(text: str, start: int, final: bool) -> int | None:
    """The end of `{{WORD}}`, as a short token is written where it would touch another word."""
    cursor = _Cursor(text, start, final)
    opened = cursor.take(("{",)) and cursor.take(("{",)) and cursor.word()
    return cursor.at if opened and cursor.take(("}",)) and cursor.take(("}",)) else None


def parse_bare(text: str, start: int, final: bool) -> Candidate | None:
    """Read `type:id:cap`, `id:cap`, an id or a cap that stands without braces."""
    cursor = _Cursor(text, start, final)
    parts = _parts(cursor, cursor.word(), braced=False)
    if parts is None:
        return None
    if parts[0] and parts[2]:
        end = cursor.at
        if not (cursor.take(("}",)) and cursor.take(("}",))):
            cursor.at = end
    return Candidate(start, cursor.at, *parts)


def _parts(cursor: _Cursor, head: str, *, braced: bool) -> tuple[str, str, str] | None:
    type_name = ""
    if not _ID.fullmatch(head) and not _CAP_LIKE.fullmatch(head):
        type_name, head = head, _after_colon(cursor, spaced=braced)
        if type_name == "custom" and head and not _ID.fullmatch(head):
            type_name, head = f"custom:{head}", _after_colon(cursor, spaced=braced)
    if _CAP_LIKE.fullmatch(head):
        cap = _cap(cursor, braced=braced) if _ID.fullmatch(head) or type_name else ""
        return (type_name, head, cap) if cap else (type_name, "", head)
    if _ID.fullmatch(head) or (braced and type_name and head.isdigit()):
        return type_name, head, _cap(cursor, braced=braced)
    return None


def _after_colon(cursor: _Cursor, *, spaced: bool) -> str:
    if not cursor.take((":",), spaced=spaced):
        return ""
    if spaced:
        cursor.skip_space()
    return cursor.word()


def _cap(cursor: _Cursor, *, braced: bool) -> str:
    """Whatever follows the id as its cap, right or wrong; a wrong one must not be overlooked."""
    end_of_id = cursor.at
    if not cursor.take((":",), spaced=braced):
        return ""
    end_of_colon = cursor.at
    spaced = cursor.skip_space()
    cap = cursor.word()
    end_of_cap = cursor.at
    if cap and (not spaced or _CAP_LIKE.fullmatch(cap)):
        return cap
    if braced and cursor.take(_CLOSE, spaced=True):
        cursor.at = end_of_cap
        return cap
    cursor.at = end_of_colon if braced else end_of_id
    return ""

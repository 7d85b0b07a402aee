"""Keyed hashes, which stand in the database for names and values."""

import hashlib
import html
import re
import unicodedata
from collections.abc import Callable
from typing import Final
from urllib.parse import unquote

_GROUPING: Final = r"[\s\-./()+_\u00ad\u200b-\u200d\u2010-\u2015\u2060\u2212]"
_SEPARATORS: Final = re.compile(_GROUPING)
_SIX_DIGITS: Final = re.compile(r"(?:\D*+\d){6}")
# Here the grouping is part of the value: 1.11.1.1 is not 11.1.1.1, nor 1/11/1990 11/1/1990.
_ADDRESS_OR_DATE: Final = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}|\d\d?[./-]\d\d?[./-]\d{4}")


def keyed_hash(key: bytes, *parts: str | bytes) -> bytes:
    """128 bits of keyed BLAKE2b. Lengths keep ("ab", "c") apart from ("a", "bc")."""
    return hashlib.blake2b(b"".join(map(_framed, parts)), key=key, digest_size=16).digest()


def keyed_hasher(key: bytes, first: str) -> Callable[[str], bytes]:
    """`keyed_hash(key, first, …)` for many values, with the key hashed once."""
    begun = hashlib.blake2b(_framed(first), key=key, digest_size=16)

    def finish(last: str) -> bytes:
        state = begun.copy()
        data = last.encode("utf-8", "surrogatepass")
        state.update(len(data).to_bytes(4) + data)
        return state.digest()

    return finish


def _framed(part: str | bytes) -> bytes:
    data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
    return len(data).to_bytes(4) + data


def canonical(value: str) -> str:
    """One spelling for a value, whatever its letter case, spacing or grouping of digits."""
    folded = fold(value)
    return _SEPARATORS.sub("", folded) if _is_grouped_number(folded) else folded


class Spellings:
    """Finds a value, as whole words and in any of its spellings, inside longer texts."""

    def __init__(self, value: str) -> None:
        gap = f"{_GROUPING}*" if _is_grouped_number(fold(value)) else ""
        self._pattern = re.compile(rf"(?<!\w){gap.join(map(re.escape, canonical(value)))}(?!\w)")

    def occur_in(self, text: str) -> bool:
        return self._pattern.search(fold(text)) is not None


def fold(text: str) -> str:
    """The text without its escapes, letter case and extra spaces."""
    if "%" in text or "&" in text:  # an entry holds its value as it was spelt, in a URL or a page
        text = html.unescape(unquote(text))
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _is_grouped_number(text: str) -> bool:
    return (
        "@" not in text and bool(_SIX_DIGITS.match(text)) and not _ADDRESS_OR_DATE.fullmatch(text)
    )

"""A stretch of text with its encodings undone, and the way back to the original offsets."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from proxy.detect.scripts import beyond_ascii, scripts_of

# Stands for the backslash of a written-out \n, \r or \t, so that undoing one moves no offset.
ESCAPE = "\f"
# Stands for any character that no rule spells: symbols, and scripts without letter case.
FOREIGN = "\x7f"

_INVISIBLE = "\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
_HIDDEN = re.compile(f"[\u0300-\u036f{_INVISIBLE}]")
# By their first character. None holds that of another, so their matches never overlap.
_ENCODINGS = {
    "%": re.compile(r"%(?:25){0,2}[0-9A-Fa-f]{2}(?:%(?:25){0,2}[0-9A-Fa-f]{2}){0,11}"),
    "&": re.compile(r"&(?:amp;)?(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z]{2,14});"),
    "\\": re.compile(r"\\\\?(?:u[0-9A-Fa-f]{4}|x[2-7][0-9A-Fa-f]|/)"),
}
_ENCODED = "|".join(encoding.pattern for encoding in _ENCODINGS.values())
_WRITTEN_CONTROL = re.compile(r"\\[nrt]")
_CONTROLS = {"\\n": f"{ESCAPE}\n", "\\r": f"{ESCAPE}\r", "\\t": f"{ESCAPE}\t"}
_ENCODED_OR_HIDDEN = re.compile(f"{_ENCODED}|[{_INVISIBLE}]+|[A-Za-z][\u0300-\u036f]{{1,4}}")
_MOSTLY_NON_ASCII = re.compile(r"[^\x00-\x7f]{4}")
_AROUND_NON_ASCII = re.compile(r"[^\x00-\x7f].{0,24}")
# Up to this many different characters, replacing each is quicker than searching for them all.
_MOST_REPLACEMENTS = 24

_PUNCTUATION = {
    **dict.fromkeys("‐‑‒–−﹣", "-"),
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("\u0085\u2028\u2029", "\n"),
}
_LETTERS = dict(
    zip(
        "ßøłđðþæœıºª°№абвгдеёжзийклмнопрстуфхцчшщъыьэюяі",
        "solddtaoioao#abvgdeezziiklmnoprstufhccssxyxeuai",
        strict=True,
    )
)


class _Table(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        super().__init__({code: chr(code) for code in range(128)})
        self._convert = convert

    def __missing__(self, code: int) -> str:
        result = self._convert(chr(code))
        if code <= 0xFFFF:  # keeps the table small whatever is sent
            self[code] = result
        return result

    def apply(self, text: str) -> str:
        if text.isascii():
            return text
        if _MOSTLY_NON_ASCII.search(text, 0, 200):
            return text.translate(self)
        unusual = set(beyond_ascii(text))
        if len(unusual) > _MOST_REPLACEMENTS:
            return _AROUND_NON_ASCII.sub(lambda found: found[0].translate(self), text)
        for char in unusual:
            text = text.replace(char, self[ord(char)])
        return text


def _plain_character(char: str) -> str:
    category = unicodedata.category(char)
    if category == "Nd":
        return str(int(char))
    if category == "Zs":
        return " "
    if category == "Cs":
        return "\ufffd"
    if unicodedata.decomposition(char).startswith(("<wide>", "<small>", "<font>")):
        return unicodedata.normalize("NFKC", char)[0]
    return _PUNCTUATION.get(char, char)


def _ascii_character(char: str) -> str:
    if char in _LETTERS:
        return _LETTERS[char]
    if not (char.islower() or char.isupper()):
        return FOREIGN
    base = unicodedata.normalize("NFD", char.lower())[0]
    letter = base if base.isascii() else _LETTERS.get(base, "x")
    return letter.upper() if char.isupper() else letter


_PLAIN = _Table(_plain_character)
_ASCII = _Table(_ascii_character)


def to_ascii(text: str) -> str:
    """One ASCII character for each of `text`: "Straße" gives "Strase", "Köln" gives "Koln"."""
    return _ASCII.apply(text)


def _decode_percent(written: str) -> str:
    decoded = unquote(re.sub("%(?:25){1,2}(?=[0-9A-Fa-f]{2})", "%", written))
    # No encoder escapes a lone letter or digit: '%4155550142%' is a LIKE pattern.
    if "\ufffd" in decoded or (len(written) == 3 and decoded.isalnum()):
        return written
    return decoded


def _decode(written: str) -> str:
    if written[0] == "%":
        decoded = _decode_percent(written)
    elif written[0] == "&":
        decoded = html.unescape(written.replace("&amp;", "&", 1) if written != "&amp;" else written)
    elif written[0] == "\\":
        decoded = "/" if written[-1] == "/" else chr(int(written.lstrip("\\")[1:], 16))
    else:
        decoded = unicodedata.normalize("NFC", written)
    return decoded if decoded.isascii() else _HIDDEN.sub("", decoded)


def _encoded_runs(text: str) -> Iterable[re.Match[str]]:
    if _HIDDEN.search(beyond_ascii(text)):
        return _ENCODED_OR_HIDDEN.finditer(text)
    # A search that skips to one character is far quicker than one that looks for any of three.
    present = [encoding for first, encoding in _ENCODINGS.items() if first in text]
    return sorted((run for each in present for run in each.finditer(text)), key=re.Match.start)


class NormalizedText:
    """Three views of one text that share their offsets.

    `text` has escapes decoded, invisible characters dropped and digits, spaces and punctuation
    made plain. `ascii` also has one ASCII character for every other, and `lower` is its lower case.
    """

    __slots__ = ("_ends", "_origins", "_starts", "ascii", "lower", "scripts", "text")

    def __init__(self, original: str) -> None:
        # For each decoded character or dropped run: its span here, and its span in the original.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._origins: list[tuple[int, int]] = []
        text = original
        if not text.isascii() or "%" in text or "&" in text or "\\" in text:
            text = self._decoded(text)
        if "\\" in text:
            text = _WRITTEN_CONTROL.sub(lambda written: _CONTROLS[written[0]], text)
        if text.isascii():
            self.text = self.ascii = text
        else:
            self.text = _PLAIN.apply(text)
            self.ascii = _ASCII.apply(self.text)
        self.lower = self.ascii.lower()
        self.scripts = scripts_of(self.text)

    def _decoded(self, original: str) -> str:
        parts: list[str] = []
        copied = removed = 0
        for run in _encoded_runs(original):
            written = run[0]
            decoded = _decode(written)
            if decoded != written:
                self._record(run.start() - removed, decoded, run.start(), written)
                parts += original[copied : run.start()], decoded
                copied = run.end()
                removed += len(written) - len(decoded)
        return "".join(parts) + original[copied:]

    def _record(self, start: int, decoded: str, origin: int, written: str) -> None:
        pieces = [(len(decoded), len(written))]
        if written[0] == "%" and len(decoded) > 1:
            sizes = [3 * len(char.encode()) for char in decoded]
            if sum(sizes) == len(written):  # a value may start or end inside the run
                pieces = [(1, size) for size in sizes]
        for length, size in pieces:
            self._starts.append(start)
            self._ends.append(start + length)
            self._origins.append((origin, origin + size))
            start, origin = start + length, origin + size

    def _origin(self, at: int) -> tuple[int, int]:
        index = bisect_right(self._starts, at) - 1
        if index < 0:
            return at, at + 1
        if at < self._ends[index]:
            return self._origins[index]
        start = self._origins[index][1] + at - self._ends[index]
        return start, start + 1

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        if not self._starts:
            return start, end
        return self._origin(start)[0], self._origin(end - 1)[1]

    def was_encoded(self, at: int) -> bool:
        start, end = self._origin(at)
        return end - start > 1

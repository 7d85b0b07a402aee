"""Sees through the escapes of JSON that sits inside a text, at any nesting, piece by piece.

The *view* is the text with the escapes in its JSON strings decoded and all else as it was. Both
directions use it: detectors and the token scanner read the view, and edits are made to the raw
text. The reading is lexical, so JSON that is cut off or surrounded by prose is still understood.

This is the one place that decodes JSON's escapes. It knows nothing of keys and values, which
`structure.py` reads.
"""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from json.encoder import encode_basestring, encode_basestring_ascii

_DEEPEST = 5  # JSON in a string in JSON ...; a literal backslash is then spelt with 32
_HEX = "[0-9a-fA-F]"
# A quote, or a run of backslashes with what it escapes.
_SPECIAL = re.compile(
    r'"|\\{32}|(?P<slashes>\\{1,31}+)'
    rf"(?:u(?P<high>[dD][89abAB]{_HEX}{{2}})\\{{1,16}}+u(?P<low>[dD][c-fC-F]{_HEX}{{2}})"
    rf"|u(?P<code>{_HEX}{{4}})|(?P<letter>.))",
    re.DOTALL,
)
_UNFINISHED = re.compile(
    r"(?:\\+u[dD][89abAB][0-9a-fA-F]{2}(?:\\+(?:u[0-9a-fA-F]{0,3})?)?|\\+(?:u[0-9a-fA-F]{0,3})?)\Z"
)
# Starting with the quote lets the search skip ahead quickly.
_QUOTE_AFTER_GAP = re.compile(r'"(?<=[{\[,:\s]")')
_FIRST_OPENING = re.compile(r'[{\[][\s\w:,.+\-}\]]*+"')
_STRING = re.compile(r'((?:[^"\\\n]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+)"')
_UP_TO_NON_JSON = re.compile(r".*[^\s\w:,.+\-{}\[\]]", re.DOTALL)
_BRACKET = re.compile(r"[{}\[\]]")
_SURROGATE = re.compile("[\ud800-\udfff]")
ESCAPE = re.compile(  # of one character
    r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    r'|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]'
)
_DECODER = json.JSONDecoder(strict=False)
_ESCAPED = dict(zip("nrtbf/", "\n\r\t\b\f/", strict=True))


@dataclass(slots=True)
class _Level:
    """What has been seen outside strings at one depth."""

    brackets: int = 0
    last: str = ""

    def read(self, gap: str) -> None:
        if not self.brackets and "{" not in gap and "[" not in gap:
            return
        if junk := _UP_TO_NON_JSON.match(gap):
            self.brackets = 0
        for bracket in _BRACKET.findall(gap, junk.end() if junk else 0):
            self.brackets = self.brackets + 1 if bracket in "{[" else max(0, self.brackets - 1)
        self.last = gap.rstrip()[-1:] or self.last

    def expects_string(self) -> bool:
        return self.brackets > 0 and self.last in "{[,:"


class EscapeDecoder:
    """Makes the view of a text that arrives in pieces, and maps its offsets back.

    It goes into strings within strings, and ends a string at a raw line break, since a quote in
    prose must not change how the rest of a stream is read.
    """

    def __init__(self, *, is_json: bool = False) -> None:
        """With `is_json`, a quote at the very start opens a string too."""
        self._levels = [_Level(1, "[") if is_json else _Level()]
        self._unfinished = ""
        self._size = 0  # of the view so far
        self._shifted_at = [0]  # from these places in the view on ...
        self._shifts = [0]  # ... the raw text is this much ahead
        self._changed_at = [0]
        self._depths = [0]

    def raw_offset(self, at: int) -> int:
        return at + self._shifts[bisect_right(self._shifted_at, at) - 1]

    def depth(self, at: int) -> int:
        """How many JSON strings lie around this place in the view."""
        return self._depths[bisect_right(self._changed_at, at) - 1]

    def quotes_within(self, start: int, end: int) -> list[int]:
        """The places in this range of the view where a JSON string opens or closes."""
        first, last = bisect_right(self._changed_at, start - 1), bisect_right(self._changed_at, end)
        edges = (
            self._changed_at[i] - (self._depths[i] > self._depths[i - 1])
            for i in range(max(first, 1), last)
        )
        return [at for at in edges if start <= at < end]

    def forget(self, before: int) -> None:
        """Keep a long stream's maps small."""
        for places, values in ((self._shifted_at, self._shifts), (self._changed_at, self._depths)):
            if len(places) > 64:
                keep = bisect_right(places, before) - 1
                del places[:keep], values[:keep]

    def feed(self, raw: str, *, final: bool) -> str:
        """The next piece of the view."""
        raw = self._unfinished + raw
        self._unfinished = ""
        if '"' not in raw and "\\" not in raw:
            return self._plain(raw)
        if not final and (tail := _UNFINISHED.search(raw, max(0, len(raw) - 80))):
            cut = _start_of_unit(raw, tail.start())
            raw, self._unfinished = raw[:cut], raw[cut:]
        view = []
        at = 0
        while special := _SPECIAL.search(raw, at):
            view.append(self._plain(raw[at : special.start()]))
            at = special.end()
            if len(self._levels) == 1 and not (special[0] == '"' and self._opens(0)):
                # Prose or code: nothing matters before the next quote that could open a string.
                at = _next_possible_opening(raw, special.start())
                view.append(self._plain(raw[special.start() : at]))
            elif special[0] != '"':
                unit = self._unpaired(special)
                view.append(self._escape(unit))
                at = unit.end()
            elif self._opens(0) and (whole := self._whole_string(raw, at)):
                view.append(whole[0])
                at = whole[1]
            else:
                view.append(self._quote(0))
        view.append(self._plain(raw[at:]))
        return "".join(view)

    def _plain(self, text: str) -> str:
        """Takes note of text that has no quote or escape."""
        rest = text
        if len(self._levels) > 1 and (line_end := text.find("\n")) >= 0:
            self._leave(0, self._size + line_end)  # JSON strings hold no line breaks
            self._levels[0].brackets = 0
            rest = text[line_end:]
        if rest:
            self._levels[-1].read(rest)
        self._size += len(text)
        return text

    def _opens(self, level: int) -> bool:
        return len(self._levels) - 1 == level < _DEEPEST and self._levels[-1].expects_string()

    def _whole_string(self, raw: str, at: int) -> tuple[str, int] | None:
        """A short cut for a complete string that holds no JSON itself: its view, and its end."""
        string = _STRING.match(raw, at)
        if string is None:
            return None
        content = string[1]
        if "\\" in content:
            content = _DECODER.raw_decode(raw, at - 1)[0]
            if '"' in content and _holds_json(content):
                return None
        start = self._size + 1
        if len(content) < len(string[1]):
            shift = self._shifts[-1]
            origin = start + shift
            for first, last in map(re.Match.span, ESCAPE.finditer(string[1])):
                shift += last - first - 1
                self._shifts.append(shift)
                self._shifted_at.append(origin + last - shift)
        self._changed_at += (start, start + len(content))
        self._depths += (1, 0)
        self._levels[0].last = '"'
        self._size += len(content) + 2
        return f'"{content}"', string.end()

    def _unpaired(self, unit: re.Match[str]) -> re.Match[str]:
        """What looks like a surrogate pair is none if its first backslash is a literal one."""
        if unit["high"] and not len(unit["slashes"]) % (1 << (len(self._levels) - 1)):
            return _SPECIAL.match(unit.string, unit.start(), unit.end("high")) or unit
        return unit

    def _quote(self, level: int) -> str:
        """A quote that belongs to this level opens a string, closes some, or is only text."""
        if self._opens(level):
            self._levels.append(_Level())
            self._changed_at.append(self._size + 1)
            self._depths.append(level + 1)
        elif level < len(self._levels) - 1:
            self._leave(level, self._size)
            self._levels[-1].last = '"'
        else:
            self._levels[-1].read('"')
        self._size += 1
        return '"'

    def _leave(self, level: int, at: int) -> None:
        del self._levels[level + 1 :]
        self._changed_at.append(at)
        self._depths.append(level)

    def _shift(self, by: int) -> None:
        self._shifted_at.append(self._size)
        self._shifts.append(self._shifts[-1] + by)

    def _escape(self, unit: re.Match[str]) -> str:
        """The view of a run of backslashes and what follows it.

        Inside `depth` strings, 2 ** depth backslashes spell one, and the rest start an escape.
        """
        depth = len(self._levels) - 1
        slashes = len(unit["slashes"] or unit[0])
        rest = unit[0][slashes:]
        literal, escaping = divmod(slashes, 1 << depth)
        for _ in range(literal):
            self._plain("\\")
            self._shift((1 << depth) - 1)
        if rest == '"' or (escaping and rest == "u0022"):
            # Each level of nesting doubles the backslashes before a quote and adds one.
            if rest != '"':
                slashes |= slashes - 1  # `\u0022` gains none in the levels around its own
            text = self._quote(level=_trailing_ones(slashes))
        elif not escaping:
            text = self._plain(rest)
        elif (char := _decoded(unit)) is None:
            text = self._plain("\\" * escaping + rest)
        else:
            text = char
            self._levels[-1].read(char)
            self._size += 1
        if shorter := escaping + len(rest) - len(text):
            self._shift(shorter)
        return "\\" * literal + text


def may_hold_strings(text: str) -> bool:
    """False for most prose, where the decoder would find nothing."""
    has_both_marks = '"' in text and ("{" in text or "[" in text)
    return text.startswith('"') or (has_both_marks and _FIRST_OPENING.search(text) is not None)


def _next_possible_opening(raw: str, at: int) -> int:
    """The next quote that could open a string, or else the end. No bracket is open at `at`."""
    for quote in _QUOTE_AFTER_GAP.finditer(raw, at):
        gap = raw[at : quote.start()]
        if ("{" in gap or "[" in gap) and gap.rstrip().endswith(("{", "[", ",", ":")):
            return quote.start()
        at = quote.start()
    return len(raw)


def _trailing_ones(number: int) -> int:
    """1, 3 and 7 backslashes before a quote put it 1, 2 and 3 strings deep."""
    return (~number & (number + 1)).bit_length() - 1


def _holds_json(text: str) -> bool:
    level = _Level()
    for gap in text.split('"')[:-1]:
        level.read(gap)
        if level.expects_string():
            return True
        level.brackets = 0
    return False


def _start_of_unit(raw: str, at: int) -> int:
    """Backslashes are read 32 at a time from the start of their run, so cut there."""
    run = at - len(raw[:at].rstrip("\\"))
    return at - run % 32


def _decoded(unit: re.Match[str]) -> str | None:
    if unit["high"]:
        return unescape(f"\\u{unit['high']}\\u{unit['low']}")
    return chr(int(unit["code"], 16)) if unit["code"] else _ESCAPED.get(unit["letter"])


def escape(text: str, depth: int = 1) -> str:
    """`text` as it must be spelt inside `depth` JSON strings."""
    for _ in range(depth):
        encode = encode_basestring_ascii if _SURROGATE.search(text) else encode_basestring
        text = encode(text)[1:-1]
    return text


def unescape(raw: str, depth: int = 1) -> str:
    """The reverse of `escape`; a backslash that starts no escape stays."""
    for _ in range(depth):
        if "\\" in raw:
            raw = _unescaped_once(raw)
    return raw


def _unescaped_once(raw: str) -> str:
    try:
        return str(_DECODER.decode(f'"{raw}"'))
    except ValueError:  # cut off, or not quite JSON
        return ESCAPE.sub(lambda match: json.loads(f'"{match[0]}"'), raw)

"""Knows whether a reply's text is inside a web link, where a value could be carried out.

A renderer fetches an image, or a reader clicks a link, and the host then has whatever the URL
holds. So the tracker follows what Markdown, HTML, CSS and linkifiers take for a URL. It looks for
an *opening*, which also says what will end that link, and then for that end.

Each opening is decided by its last character, so reading the text in pieces gives the same answer
as reading it whole.
"""

import re
from typing import Final

LONGEST_LINK: Final = 2048
LONGEST_HOST: Final = 260
HOST_CHARACTERS: Final = re.compile(r"[\w.@:%-]*", re.ASCII)

_CONTEXT = 400  # longer than any opening, once runs of space are squeezed
_BATCH = 2048  # text is only looked at when a token comes, or this much has gathered

_GAP = r"[\x00-\x20]*+"
_IGNORED = r"[\t\n\r]*+"  # browsers drop these anywhere in a URL
_SCHEMES = ("https", "http", "wss", "ws", "ftp")
_SCHEME = "|".join(_IGNORED.join(scheme) for scheme in _SCHEMES)
_START_OF_SCHEME = rf"(?:[hwf](?:{_IGNORED}[tps]){{0,4}}{_IGNORED})?"
_ENTITY_OR_ESCAPE = r"&[#a-z]|\\[0-9a-f:/\\hps]"
# The start of an address on another host, or of one that is disguised so that it may be.
_ELSEWHERE = (
    rf"(?:{_SCHEME}){_IGNORED}:|[/\\]{_IGNORED}[/\\&]|{_START_OF_SCHEME}(?:{_ENTITY_OR_ESCAPE})"
)
_ESCAPED_URL = r"\\(?:[0-9a-f]{2,6}\s?|[url])[rl]{0,2}"  # CSS reads `\75rl(` as `url(`
_URL_ATTRIBUTES = "src|srcset|imagesrcset|srcdoc|href|formaction|poster"
_SOMETIMES_URL_ATTRIBUTES = "action|background|cite|codebase|data|manifest|ping"  # also in code
_OPENING = re.compile(
    "|".join(
        (
            r"\]\([\x00-\x20>]*+(?P<markdown>[^)\"'])",
            rf"(?<![\w-])(?:(?:{_URL_ATTRIBUTES}){_GAP}={_GAP}(?=[\"'][^\"'])"
            rf"|style{_GAP}={_GAP}(?=[\"'][^\"'(&\\]{{0,200}}+[(&\\])"
            rf"|content{_GAP}={_GAP}(?=[\"']{_GAP}[\d.]++{_GAP}[;,]{_GAP}(?:url|{_ELSEWHERE}))"
            r")(?P<attribute>[\"'])",
            rf"(?:(?P<unquoted>(?<![\w-])(?:{_URL_ATTRIBUTES}|{_SOMETIMES_URL_ATTRIBUTES}){_GAP}=)"
            rf"|(?P<css>(?:(?<!\w)(?:url|image-set)|{_ESCAPED_URL})\(|@import)"
            r"|\]:[\x00-\x20>]*+)"
            rf"{_GAP}(?P<quote>[\"'<]?){_GAP}(?P<elsewhere>{_ELSEWHERE})",
            rf"<(?P<autolink>(?:{'|'.join(_SCHEMES)}):)",
            rf"(?:{'|'.join(_SCHEMES)}):[/\\]",
            r"(?<![\w:/])//[\w-]{1,63}\.",
            r"(?<![\w./\\@-])(?:www\.|(?:[a-z0-9-]{1,63}+\.){1,5}"
            r"(?:[a-z]{2,24}+|(?<=\d\.)\d{1,3}+)(?::\d{1,5}+)?(?:[/?]|&#))",
        )
    ),
    re.IGNORECASE | re.ASCII,
)
# Every opening has one of these near its end, and most text has none.
_SIGN = re.compile(r"[/?(=\\#&]|[wW]\.|[pPsS\]\t\n\r]:")
_SIGN_REACH = 70
_RUN_OF_SPACE = re.compile(r"[\x00-\x20]{8,}([\x00-\x20])")

_HOST_SO_FAR = re.compile(r"(?:(?<![\w:/])//[\w.@:%-]*+|(?<![\w./\\%-])[\w.%-]*+)\Z", re.ASCII)
_REST_OF_ANY_HOST = re.compile(r"[.@]\w")
_REST_OF_HOST_WITH_PATH = re.compile(
    r"[\w.%-]*\.[a-z]{2,24}(?::\d+)?/|[\w%-]*(?:\.[\w-]+)+\.[a-z]{2,24}(?::\d+)?\?", re.IGNORECASE
)

_SPACE = r" |(?<!\\)[\t\n\r]"  # a renderer reads on past any other, such as a no-break space
_AT_SPACE = re.compile(_SPACE)
_AT_BRACKET = re.compile(rf"{_SPACE}|[()\\]")  # after ( or a backslash, a ) may not be the end
_AT_CLOSING_BRACKET = re.compile(r"(?<!\\)\)")  # in CSS, an escape may end with a space
_AT_END_OF_TAG = re.compile(r"[ \t\n\r>]")
_AT_CLOSER = {
    "<": re.compile(r"(?<!\\)[>\n]"),
    '"': re.compile(r'(?<!\\)"'),
    "'": re.compile(r"(?<!\\)'"),
}
_IN_PROSE = re.compile(r"[\s<>\"`|。，、]")
_IN_SINGLE_QUOTES = re.compile(r"[\s<>\"`|']")
_NEVER = re.compile(r"(?!)")
_NOT_WEB = ("mailto:", "tel:", "sms:")


class LinkTracker:
    """Is fed one text in order, and says at any point whether that point lies in a link."""

    def __init__(self, *, whole: bool = False) -> None:
        """With `whole`, all of the text is one link, as in a tool's `url` argument."""
        self._seen = ""  # recent text that has been looked at
        self._unseen: list[str] = []
        self._unseen_size = 0
        self._floor = 0  # no opening starts before this place in `_seen`
        self._end: re.Pattern[str] | None = _NEVER if whole else None  # None outside a link
        self._link = ""

    def feed(self, text: str) -> None:
        self._unseen.append(text)
        self._unseen_size += len(text)
        if self._unseen_size > _BATCH:
            self._advance()

    def open_link(self) -> str | None:
        """The link so far if the text ends inside one; cut off once it is too long."""
        self._advance()
        if self._end is None or self._link.lower().startswith(_NOT_WEB):
            return None
        return self._link

    def is_in_markup(self) -> bool:
        """Whether the text ends inside a link that Markdown, HTML or CSS marks as one."""
        return self.open_link() is not None and self._end not in (_IN_PROSE, _IN_SINGLE_QUOTES)

    def open_at_host(self, following: str) -> str | None:
        """Open a link if a value here, with this text after it, would be part of a host's name."""
        if self._end is not None or not _REST_OF_ANY_HOST.search(following):
            return None
        host = _HOST_SO_FAR.search(self._seen, self._floor)
        if not host or not (host[0].startswith("//") or _REST_OF_HOST_WITH_PATH.match(following)):
            return None
        self._end, self._link = _end_in_prose(self._seen, host.start()), host[0]
        return self._link

    def find_end(self, text: str, start: int, stop: int) -> int | None:
        """Where the open link ends in the text that follows it."""
        end = self._end.search(text, start, stop) if self._end else None
        if end and end[0] in "(\\":
            end = _AT_SPACE.search(text, end.end(), stop)
        return end.start() if end else None

    def _advance(self) -> None:
        text = self._seen + "".join(self._unseen)
        at = len(self._seen)
        self._unseen.clear()
        self._unseen_size = 0
        if self._end is None and not _SIGN.search(text, max(0, at - _SIGN_REACH)):
            at = len(text)
        while at < len(text):
            at = self._read_link(text, at) if self._end else self._find_opening(text)
        self._keep_context(text)

    def _keep_context(self, text: str) -> None:
        """Padding must not push the start of an opening out of sight."""
        before_floor, recent = text[: self._floor][-1:], text[self._floor :]
        recent = _RUN_OF_SPACE.sub(r"\1", recent)
        kept = before_floor + recent
        is_cut = len(kept) > _CONTEXT
        self._seen = kept[-_CONTEXT:]
        self._floor = 1 if is_cut else len(before_floor)

    def _read_link(self, text: str, at: int) -> int:
        end = self.find_end(text, at, len(text))
        if end is not None:
            self._end, self._link, self._floor = None, "", end
            return end
        if self._end is _AT_BRACKET and _AT_BRACKET.search(text, at):
            self._end = _AT_SPACE
        self._link = (self._link + text[at : at + LONGEST_LINK + 1])[: LONGEST_LINK + 1]
        return len(text)

    def _find_opening(self, text: str) -> int:
        opening = _OPENING.search(text, self._floor)
        if opening is None:
            return len(text)
        start, self._end = _start_and_end(opening)
        self._link = text[start : opening.end()]
        return opening.end()


def _start_and_end(opening: re.Match[str]) -> tuple[int, re.Pattern[str]]:
    """Where the URL of this opening starts, and what will end it."""
    if first := opening["markdown"]:
        if first == "<":
            return opening.end(), _AT_CLOSER["<"]
        return opening.start("markdown"), _AT_SPACE if first in "(\\" else _AT_BRACKET
    if quote := opening["attribute"]:
        return opening.end(), _AT_CLOSER[quote]
    if opening["autolink"]:
        return opening.start("autolink"), _AT_END_OF_TAG
    if not opening["elsewhere"]:
        return opening.start(), _end_in_prose(opening.string, opening.start())
    start = opening.start("elsewhere")
    if opening["quote"]:
        return start, _AT_CLOSER[opening["quote"]]
    if opening["unquoted"]:
        return start, _AT_END_OF_TAG
    if opening["css"]:
        return start, _AT_CLOSING_BRACKET
    return start, _AT_SPACE


def _end_in_prose(text: str, start: int) -> re.Pattern[str]:
    return _IN_SINGLE_QUOTES if text[start - 1 : start] == "'" else _IN_PROSE

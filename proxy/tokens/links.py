"""Knows whether a reply's text is inside a web link, where a value could be carried out.

Each pattern that opens a link is decided by its last character, so reading the text in pieces
gives the same answer as reading it whole.
"""

import re
from typing import Final

LONGEST_LINK: Final = 2048
_CONTEXT = 400  # longer than any opening
_BATCH = 2048  # text is only looked at when a token comes, or this much has gathered

_OPENING = re.compile(
    r"(?P<markdown>\]\(\s{0,20}[^\s)\"'])"
    r"|(?P<attribute>(?<![\w-])(?:src|srcset|href|formaction|poster)\s{0,8}=\s{0,8}[\"'][^\"'])"
    r"|(?:https?|wss?|ftp):[/\\]"
    r"|(?<![\w:/])//[\w-]{1,63}\."
    r"|(?<![\w./\\@-])(?:www\.|(?:[a-z0-9-]{1,63}+\.){1,5}"
    r"(?:[a-z]{2,24}+|(?<=\d\.)\d{1,3}+)(?::\d{1,5}+)?(?:[/?]|&#))",
    re.IGNORECASE | re.ASCII,
)
_SIGN = re.compile(r"[/?(=\\#]|[wW]\.")  # every opening has one near its end, and most text none
_SIGN_REACH = 70
_PLAIN_END = re.compile(r"[\s<>\"`|。，、]")
_SINGLE_QUOTED_END = re.compile(r"[\s<>\"`|']")
_MARKDOWN_END = re.compile(r"[\s()\\]")  # after ( or a backslash, a ) may not be the end
_SPACE = re.compile(r"\s")
_REFERENCE = re.compile(r"\]:\s{0,20}\Z")
_END_BY_QUOTE = {"<": re.compile(r"[>\n]"), '"': re.compile('"'), "'": re.compile("'")}
_NOT_WEB = ("mailto:", "tel:", "sms:")


class LinkTracker:
    def __init__(self, *, whole: bool = False) -> None:
        """With `whole`, all of the text is one link, as in a tool's `url` argument."""
        self._seen = ""  # recent text that has been looked at
        self._unseen: list[str] = []
        self._unseen_size = 0
        self._floor = 0  # no opening starts before this place in `_seen`
        self._end: re.Pattern[str] | None = re.compile(r"(?!)") if whole else None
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

    def find_end(self, text: str, start: int, stop: int) -> int | None:
        """Where the open link ends in the text that follows it."""
        match = self._end.search(text, start, stop) if self._end else None
        if match and match[0] in "(\\":
            match = _SPACE.search(text, match.end(), stop)
        return match.start() if match else None

    def _advance(self) -> None:
        text = self._seen + "".join(self._unseen)
        at = len(self._seen)
        if self._end is None and not _SIGN.search(text, max(0, at - _SIGN_REACH)):
            at = len(text)
        self._unseen.clear()
        self._unseen_size = 0
        while at < len(text):
            at = self._read_link(text, at) if self._end else self._find_opening(text)
        cut = max(0, len(text) - _CONTEXT)
        self._seen = text[cut:]
        self._floor = max(self._floor - cut, 1 if cut else 0)

    def _read_link(self, text: str, at: int) -> int:
        end = self.find_end(text, at, len(text))
        if end is None:
            if self._end is _MARKDOWN_END and _MARKDOWN_END.search(text, at):
                self._end = _SPACE
            self._link = (self._link + text[at : at + LONGEST_LINK + 1])[: LONGEST_LINK + 1]
            return len(text)
        self._end, self._link, self._floor = None, "", end
        return end

    def _find_opening(self, text: str) -> int:
        match = _OPENING.search(text, self._floor)
        if match is None:
            return len(text)
        start, end = match.span()
        if match["markdown"]:
            start, self._end = end - 1, _SPACE if text[end - 1] in "(\\" else _MARKDOWN_END
            if text[start] == "<":
                start, self._end = end, _END_BY_QUOTE["<"]
        elif match["attribute"]:
            start, self._end = end - 1, _END_BY_QUOTE[text[end - 2]]
        elif _REFERENCE.search(text, max(0, start - 22), start):
            self._end = _SPACE
        else:
            self._end = _SINGLE_QUOTED_END if text[start - 1 : start] == "'" else _PLAIN_END
        self._link = text[start:end]
        return end

"""Knows whether a reply's text is inside a web link, where a value could be carried out.

A renderer fetches an image, or a reader clicks a link, and the host then has whatever the URL
holds. So the tracker follows what Markdown, HTML, CSS and linkifiers take for a URL. It looks for
an opening (see `link_syntax`), which also says what will end that link, and then for that end.

Each opening is decided by its last character, so reading the text in pieces gives the same answer
as reading it whole.
"""

import re
from operator import itemgetter
from typing import Final

from proxy.pacing import paced
from proxy.restoring.link_syntax import (
    AT_BRACKET,
    AT_CLOSER,
    AT_END_OF_TAG,
    AT_SPACE,
    IN_PROSE,
    IN_SINGLE_QUOTES,
    OPENING,
    end_in_prose,
    holds_opening,
    markup_openings,
    start_and_end,
)

LONGEST_LINK: Final = 2048
LONGEST_HOST: Final = 260
HOST_CHARACTERS: Final = re.compile(r"[\w.@:%-]*", re.ASCII)

_CONTEXT = 400  # longer than any opening, once runs of space are squeezed
_BATCH = 2048  # text is only looked at when a token comes, or this much has gathered

# Every opening has one of these near its end, and most text has none.
_SIGN = re.compile(r"[/?(=\\#&]|[wW]\.|[pPsS\]\t\n\r]:")
_SIGN_REACH = 70
_RUN_OF_SPACE = re.compile(r"[\x00-\x20]{8,}([\x00-\x20])")

_HOST_SO_FAR = re.compile(r"(?:(?<![\w:/])//[\w.@:%-]*+|(?<![\w./\\%-])[\w.%-]*+)\Z", re.ASCII)
_REST_OF_ANY_HOST = re.compile(r"[.@]\w")
_REST_OF_HOST_WITH_PATH = re.compile(
    r"[\w.%-]*\.[a-z]{2,24}(?::\d+)?/|[\w%-]*(?:\.[\w-]+)+\.[a-z]{2,24}(?::\d+)?\?", re.IGNORECASE
)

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
        self._markup: _MarkupLinks | None = None  # from the first link on

    def feed(self, text: str) -> None:
        self._unseen.append(text)
        self._unseen_size += len(text)
        if self._unseen_size > _BATCH:
            self._advance()

    def open_link(self) -> str | None:
        """The link so far if the text ends inside one; cut off once it is too long."""
        self._advance()
        return None if self._end is None or _is_not_for_the_web(self._link) else self._link

    def is_in_hidden_link(self) -> bool:
        """Whether the text ends inside a link that opened within another one."""
        self._advance()
        others = self._markup.ends - {self._end} if self._markup else set()
        if self._end is AT_CLOSER["<"]:
            others.discard(AT_END_OF_TAG)  # `](<https://…` opens one link in two ways
        return bool(others)

    def is_in_markup(self) -> bool:
        """Whether the text ends inside a link that Markdown, HTML or CSS marks as one."""
        is_marked = self.open_link() is not None and self._end not in (IN_PROSE, IN_SINGLE_QUOTES)
        return is_marked or self.is_in_hidden_link()

    def open_at_host(self, following: str) -> str | None:
        """Open a link if a value here, with this text after it, would be part of a host's name."""
        if self._end is not None or not _REST_OF_ANY_HOST.search(following):
            return None
        host = _HOST_SO_FAR.search(self._seen, self._floor)
        if not host or not (host[0].startswith("//") or _REST_OF_HOST_WITH_PATH.match(following)):
            return None
        self._end, self._link = end_in_prose(self._seen, host.start()), host[0]
        self._follow_markup(self._seen, host.start())
        return self._link

    def find_end(self, text: str, start: int, stop: int) -> int | None:
        """Where the open link ends in the text that follows it."""
        end = self._end.search(text, start, stop) if self._end else None
        if end and end[0] in "(\\":
            end = AT_SPACE.search(text, end.end(), stop)
        return end.start() if end else None

    def _advance(self) -> None:
        if not self._unseen:
            return
        text = self._seen + "".join(self._unseen)
        at = len(self._seen)
        self._unseen.clear()
        self._unseen_size = 0
        if self._markup:
            self._markup.feed(text[at:])
        if self._end is None and not _SIGN.search(text, max(0, at - _SIGN_REACH)):
            at = len(text)
        while at < len(text):
            at = self._read_link(text, at) if self._end else self._find_opening(text)
        self._keep_context(text)

    def _keep_context(self, text: str) -> None:
        """Padding must not push the start of an opening out of sight."""
        before_floor, recent = text[: self._floor][-1:], text[self._floor :]
        recent = _RUN_OF_SPACE.sub(itemgetter(1), recent)
        kept = before_floor + recent
        is_cut = len(kept) > _CONTEXT
        self._seen = kept[-_CONTEXT:]
        self._floor = 1 if is_cut else len(before_floor)

    def _read_link(self, text: str, at: int) -> int:
        end = self.find_end(text, at, len(text))
        if end is not None:
            self._end, self._link, self._floor = None, "", end
            return end
        if self._end is AT_BRACKET and AT_BRACKET.search(text, at):
            self._end = AT_SPACE
        self._link = (self._link + text[at : at + LONGEST_LINK + 1])[: LONGEST_LINK + 1]
        return len(text)

    def _find_opening(self, text: str) -> int:
        opening = OPENING.search(text, self._floor)
        if opening is None:
            return len(text)
        start, self._end = start_and_end(opening)
        self._link = text[start : opening.end()]
        self._follow_markup(text, opening.start())
        return opening.end()

    def _follow_markup(self, text: str, start: int) -> None:
        """Only a link can hide another, so a text without one is spared this work."""
        if self._markup is None:
            self._markup = _MarkupLinks()
            self._markup.feed(text[start:])


def _is_not_for_the_web(link: str) -> bool:
    is_whole = len(link) <= LONGEST_LINK
    return link.lower().startswith(_NOT_WEB) and is_whole and not holds_opening(link)


class _MarkupLinks:
    """Follows all of a text's marked-up links at once, however they overlap.

    What looks like a link need not be one to a renderer, which may then act on an opening inside
    it, as in `https://a.example/![](<https://evil.example/ VALUE>)`.
    """

    def __init__(self) -> None:
        self.ends: set[re.Pattern[str]] = set()  # that the open links are waiting for
        self._seen = " "  # recent text. Its first character is kept only for looking back.

    def feed(self, new_text: str) -> None:
        text = self._seen + new_text
        waiting = [(end, len(self._seen)) for end in self.ends]
        waiting += ((start_and_end(found)[1], found.end()) for found in markup_openings(text, 1))
        latest: dict[re.Pattern[str], int] = {}  # of the links with one end, the last is enough
        for end, start in paced(waiting):
            if end is AT_BRACKET and (mark := end.search(text, start)) and mark[0] in "(\\":
                end, start = AT_SPACE, mark.end()
            latest[end] = max(start, latest.get(end, 0))
        self.ends = {end for end, start in latest.items() if not end.search(text, start)}
        self._seen = _RUN_OF_SPACE.sub(_each_kind_once, text)[-_CONTEXT:]


def _each_kind_once(spaces: re.Match[str]) -> str:
    return "".join(dict.fromkeys(spaces[0])) + spaces[1]

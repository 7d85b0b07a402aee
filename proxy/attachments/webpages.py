"""The text that an HTML page shows, in which a value may run across tags."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from html import unescape
from typing import Final, NamedTuple

from proxy.attachments.edits import Edit, widest

_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)|<(/?[a-z!?][\w:-]*+)[^<>]*+>"
    r"|&#?\w{1,32};|[\r\n\t ]{2,}|[\r\n\t]",
    re.IGNORECASE | re.DOTALL,
)
_BLOCKS = re.compile(r"/?(?:p|div|li|h[1-6]|table|blockquote|pre|title|dt|dd|section)|br|hr|/tr")
_CELL_ENDS: Final = ("/td", "/th")


class Rendered(NamedTuple):
    """A page's text, and where its pieces stand in it and in the source."""

    text: str
    starts: list[int]  # of each piece in `text`
    sources: list[tuple[int, int]]  # where each begins and ends in the source

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


def rendered(source: str) -> Rendered:
    texts, starts, sources = [], [], []
    length = 0
    for text, start, end in _pieces(source):
        if text:
            texts.append(text)
            starts.append(length)
            sources.append((start, end))
            length += len(text)
    return Rendered("".join(texts), starts, sources)


def _pieces(source: str) -> Iterator[tuple[str, int, int]]:
    """A break that stands for a tag takes up none of the source, so no edit removes the tag."""
    at = 0
    for markup in _MARKUP.finditer(source):
        yield source[at : markup.start()], at, markup.start()
        at, tag = markup.end(), (markup[2] or "").lower()
        if not markup[0].startswith("<"):
            yield " " if markup[0].isspace() else unescape(markup[0]), *markup.span()
        elif tag in _CELL_ENDS:
            yield "\t", at, at
        elif _BLOCKS.fullmatch(tag):
            yield "\n", at, at
    yield source[at:], at, len(source)


def with_shown_edits(edits: Sequence[Edit], page: Rendered, shown: Sequence[Edit]) -> list[Edit]:
    """Adds the edits of the rendered text to those of the source."""
    moved = [edit for each in shown for edit in _in_source(page, *each)]
    return widest([*moved, *edits])


def _in_source(page: Rendered, start: int, end: int, stand_in: str) -> Iterator[Edit]:
    """The token takes the place of the value's first stretch, and the tags after it stay."""
    stretches: list[list[int]] = []
    for piece in range(bisect_right(page.starts, start) - 1, bisect_left(page.starts, end)):
        first, last = page.sources[piece]
        offset = page.starts[piece]
        length = (page.starts[piece + 1 : piece + 2] or [len(page.text)])[0] - offset
        if last - first == length:  # plain text, so a part of it can be replaced
            first, last = first + max(start - offset, 0), min(first + end - offset, last)
        if stretches and stretches[-1][1] == first:
            stretches[-1][1] = last
        elif first < last:
            stretches.append([first, last])
    for first, last in stretches:
        yield first, last, stand_in
        stand_in = ""

"""Reads a page column by column, and mends what the end of a line cut in two."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from proxy.attachments.layout.lines import MOST_COLUMNS, Cell, Row, Traced
from proxy.pacing import paced

Block = list[Cell]  # lines that stand one under another

_LINE_SPACING: Final = 2.1  # line heights from one middle to the next, at most
_INDENT: Final = 3.0
_SHORTEST_PROSE: Final = 3  # words in a line that may have wrapped
_WORD = re.compile(r"[^\W\d_]{2,}")
_NEW_ITEM = re.compile(r"[-•*▪◦>$#] |\d{1,3}[.)] |[\w .\"'-]{1,30}(?:: |:$|=)")
_HYPHENATED = re.compile(r"[^\W\d_]{2}-")
_KEY_PART = re.compile(r"[\w+/=.-]*(?:\d|[a-z][A-Z])[\w+/=.-]*[\"',;)]*")
_SET_APART = re.compile(r"(?<!\S)(?:\S ){5,}\S(?!\S)")
_LABEL: Final = 40  # characters before a value that may say what it is
_LONGEST_WORD: Final = 400
_SHORTEST_KEY: Final = 16


def blocks(rows: list[Row]) -> list[Block]:
    found: list[Block] = []
    within_reach: list[Block] = []
    for row in rows:
        within_reach = [block for block in within_reach if _reaches(block[-1], row[0])]
        for cell in paced(row):
            nearest = reversed(within_reach[-2 * MOST_COLUMNS :])
            block = next((b for b in nearest if _is_under(b[-1], cell)), None)
            if block is None:
                found.append(block := [])
                within_reach.append(block)
            block.append(cell)
    return found


def _reaches(above: Cell, cell: Cell) -> bool:
    return cell.middle - above.middle < _LINE_SPACING * above.height


def _is_under(above: Cell, cell: Cell) -> bool:
    height = min(above.height, cell.height)
    if cell.middle - above.middle < height / 2 or cell.left > above.right:
        return False
    if cell.right < above.left - _INDENT * height:
        return False
    lefts, rights = cell.left - above.left, cell.right - above.right
    return min(abs(lefts), abs(rights), abs(lefts + rights) / 2) < _INDENT * height


def flowing(block: Block) -> Traced:
    """The block's text, with a space for each line break that only the margin caused."""
    margin = max(line.right for line in block)
    parts: list[Traced | str] = [block[0].content]
    for line, following in pairwise(block):
        wrapped = _is_prose(line) and _is_full(line, following, margin)
        parts += (" " if wrapped and not _NEW_ITEM.match(following.text) else "\n",)
        parts += (following.content,)
    return Traced.join("", parts)


def _is_full(line: Cell, following: Cell, margin: float) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    character_width = (following.right - following.left) / len(following.text)
    first_word = following.text.partition(" ")[0]
    return line.right + (len(first_word) + 3) * character_width > margin


def mended(block: Block) -> Iterator[Traced]:
    """Each group of lines whose breaks seem to fall inside a word, joined with no space."""
    margin = max(line.right for line in block)
    parts: list[Traced] = []
    for line, following in pairwise(block):
        tail = line.text.rpartition(" ")[2][-_LONGEST_WORD:]
        head = following.text.partition(" ")[0][:_LONGEST_WORD]
        if _is_full(line, following, margin) and _is_one_word(tail, head):
            parts = parts or [line.content]
            if _HYPHENATED.fullmatch(tail[-3:]) and head.islower() and "@" not in tail + head:
                parts[-1] = parts[-1][:-1]
            parts.append(following.content)
        elif parts:
            yield Traced.join("", parts)
            parts = []
    if parts:
        yield Traced.join("", parts)


def _is_one_word(tail: str, head: str) -> bool:
    if tail[:3] == head[:3]:
        return False  # two of a list
    if tail.endswith(("@", "-", "_")) or head.startswith(("@", "-", ".")):
        return len(tail) > 1 and len(head) > 1
    if "@" in tail:
        domain = tail.rpartition("@")[2]
        ending = domain.rpartition(".")[2] if "." in domain else ""
        goes_on = (
            len(ending) < 2 or "." in head.rstrip(".") or (head[:1].islower() and len(head) < 2)
        )
        return "@" not in head and not head[:1].isupper() and goes_on
    if "@" in head:
        return tail.islower() and ("." in tail[:-1] or "_" in tail)
    is_long = len(tail) + len(head) >= _SHORTEST_KEY and len(tail) > 3
    is_key = not tail.isalpha() and _KEY_PART.fullmatch(head) and tail[-1] not in ".,;:"
    return bool(is_long and is_key)


def unspaced(rows: list[Row]) -> Iterator[Traced]:
    """Each row with characters set apart, as in the boxes of a form, with those closed up."""
    for row in paced(rows):
        line = Traced.join(" ", (cell.content for cell in row))
        for found in _SET_APART.finditer(line.text):
            start, end = found.span()
            yield Traced.join("", (line[max(start - _LABEL, 0) : start], line[start:end:2]))


def prose(found: list[Block]) -> list[Block]:
    """The blocks that are running text. A page's header and footer seldom are."""
    return [block for block in found if len(block) > 1 and _is_prose(block[0])]


def _is_prose(line: Cell) -> bool:
    return len(_WORD.findall(line.text)) >= _SHORTEST_PROSE

"""Turns a page's runs into one text for the detectors, and their edits back into places.

A page can be read down its columns or along its rows, and a line break may or may not fall inside
a word. A passage holds each likely reading, one after another. A character is painted over if it
is part of a value in any of them.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from proxy.attachments.content import Box, Patch, Run
from proxy.attachments.edits import Edit
from proxy.attachments.layout.grids import Grid, grids, labelled_values
from proxy.attachments.layout.lines import ADDED, Row, Traced, rows_by_direction, traced
from proxy.attachments.layout.paragraphs import blocks, flowing, mended, prose, unspaced
from proxy.tokens.syntax import CAPABILITY

_SHORT_TOKEN_OR_MARK = re.compile(r"\[\w+\]|\w+")
_RUNS_OF_A_LINE = 8  # a justified line can have each word apart
_MARGIN = 0.1  # of a patch beyond its first and last character, in line heights


@dataclass(frozen=True, slots=True, repr=False)
class Passage:
    """The text of some runs, with the place among them of each character."""

    text: str
    sources: Sequence[int]
    runs: Sequence[Run]


class MaskedRuns(NamedTuple):
    """What to paint, the text that is left, and the token that each painted label stands for."""

    patches: list[Patch]
    texts: list[tuple[Box, str]]
    tokens: dict[str, str]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


def passages(pages: Iterable[Sequence[Run]], *, exact: bool) -> Iterator[Passage]:
    """One for each page. A table or a sentence may go on from one page to the next."""
    read: list[_Page] = []
    for runs in pages:
        read.append(_Page(runs, read[-1].open_grid if read else None, exact))
    for page, following in pairwise(read):
        if page.last_line and following.first_line:
            # Each page paints its own part of a value that they share.
            last, first = page.last_line, following.first_line
            page.second_looks.append(Traced.join(" ", (last, first.text)))
            following.second_looks.append(Traced.join(" ", (last.text, first)))
    for page in read:
        whole = Traced.join("\n\n", page.readings + page.second_looks)
        yield Passage(whole.text, array("i", whole.sources), page.runs)


class _Page:
    """A page's text as it is most likely read, and parts of it as they might be read instead."""

    def __init__(self, runs: Sequence[Run], continued: Grid | None, exact: bool) -> None:
        self.runs = runs
        self.readings = [content for run, content in traced(runs) if run.is_field]
        self.open_grid: Grid | None = None  # a table with at most a footer below it
        self.first_line: Traced | None = None  # of its running text
        self.last_line: Traced | None = None
        in_lines = [pair for pair in traced(runs) if not pair[0].is_field]
        self.second_looks = list(_across_columns(in_lines))
        for rows in rows_by_direction(in_lines, exact=exact):
            self._read_down(rows)
            self._read_across(rows, continued)

    def _read_down(self, rows: list[Row]) -> None:
        found = blocks(rows)
        for block in found:
            self.readings.append(flowing(block))
            self.second_looks += mended(block)
        if self.first_line is None and (running := prose(found)):
            self.first_line, self.last_line = running[0][0].content, running[-1][-1].content

    def _read_across(self, rows: list[Row], continued: Grid | None) -> None:
        tables = grids(rows, continued and continued.on_next_page())
        self.second_looks += (table.as_markdown() for table in tables)
        self.second_looks += (*labelled_values(rows, tables), *unspaced(rows))
        if tables and tables[-1].distance_to(rows[max(len(rows) - 3, 0)]) <= 0:
            self.open_grid = tables[-1]


def _across_columns(runs: list[tuple[Run, Traced]]) -> Iterator[Traced]:
    """The runs around each place where a PDF goes on further up, at the top of a column."""
    for index, ((run, _), (following, _)) in enumerate(pairwise(runs), 1):
        one, other = run.box, following.box
        if other.y < one.y - 2 * one.height and other.x > one.x + one.width:
            around = runs[max(index - _RUNS_OF_A_LINE, 0) : index + _RUNS_OF_A_LINE]
            on_those_lines = (text for r, text in around if _is_on(r.box, one, other))
            yield Traced.join(" ", on_those_lines)


def _is_on(box: Box, *lines: Box) -> bool:
    return any(abs(box.y - line.y) < line.height / 2 for line in lines)


def mask_runs(passage: Passage, edits: Sequence[Edit]) -> MaskedRuns:
    firsts = [0, *accumulate(len(run.text) for run in passage.runs)]
    replaced: dict[int, dict[int, str]] = {}  # by run, then by character
    masked = MaskedRuns([], [], {})
    for sources, stand_in in _claims(passage, edits):
        label, token = _label_and_token(stand_in)
        if token:
            masked.tokens[label] = token
        pieces = groupby(sources, key=lambda source: bisect_right(firsts, source) - 1)
        for number, in_run in pieces:
            indexes = [source - firsts[number] for source in in_run]
            masked.patches.append(Patch(_area(passage.runs[number], indexes), label))
            characters = replaced.setdefault(number, {})
            characters |= dict.fromkeys(indexes, "")
            characters[indexes[0]], stand_in = stand_in, ""  # a wrapped value has one token
    masked.patches.sort(key=lambda patch: patch.box.width)  # of two, the wider label stays whole
    for number, run in enumerate(passage.runs):
        changes = replaced.get(number, {}) | dict.fromkeys(run.unseen, "")
        text = "".join(changes.get(*pair) for pair in enumerate(run.text)) if changes else run.text
        if text.strip():
            masked.texts.append((run.box, text))
    return masked


def _claims(passage: Passage, edits: Sequence[Edit]) -> list[tuple[list[int], str]]:
    """The characters that each edit replaces. Where readings differ, the longer value wins."""
    wanted = [
        ([source for source in passage.sources[start:end] if source != ADDED], stand_in)
        for start, end, stand_in in edits
    ]
    taken: set[int] = set()
    claims = []
    for sources, stand_in in sorted(wanted, key=lambda claim: -len(claim[0])):
        if free := [source for source in sources if source not in taken]:
            taken.update(free)
            claims.append((free, stand_in))
    return sorted(claims)


def _label_and_token(stand_in: str) -> tuple[str, str | None]:
    """A short token and a redaction mark are their own labels."""
    if token := CAPABILITY.search(stand_in):
        return token[2], token[0]
    word = _SHORT_TOKEN_OR_MARK.search(stand_in)
    return word[0] if word else "", None


def _area(run: Run, indexes: list[int]) -> Box:
    start = min(run.starts[index] for index in indexes)
    end = max(run.ends[index] for index in indexes)
    return run.box.part(start, end).grown(_MARGIN * run.box.height, 0)

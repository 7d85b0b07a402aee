"""Values that their heading or key gives away: the cells of a column `ssn` are SSNs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from proxy.detect.columns import Heading, HeadingReader, People
from proxy.detect.finding import Finding, WeakFinding
from proxy.formats.cells import Cell, Content, Path
from proxy.masking.spans import Span, SpanIndex
from proxy.pacing import paced

_NAMES = ("person", "public_figure")
# A checksum or a format says more about a value than the heading above it.
_SELF_EVIDENT = ("secret", "email", "card", "iban")
_ID_NUMBERS = ("ssn", "national_id")
_PERSONAL_NUMBERS = ("dob", "phone", *_ID_NUMBERS)
_PARTS_OF_NAMES = ("first", "last", "given", "family", "surname")
_WIDEST_ROW = 200
_WIDEST_INDENT = 40
_LINE_BREAK = re.compile(r"\n|\\n")  # also inside a string
_REMARK = re.compile(r" [(-]|[,;] ")  # "hunter2 (changed on Monday)"
_NOT_ONLY_A_NAME = re.compile(r", | [a-z]{4}| (?:and|or|is|was|the) ")


class LabelledCells:
    """Corrects what the detectors found in a text by the headings of its cells."""

    def __init__(self, text: str, detected: Iterable[Span], headings: HeadingReader) -> None:
        self._text = text
        self._headings = headings
        self._detected = SpanIndex(detected)
        self._has_personal_records = False
        self.added: list[Span] = []
        self.weak: list[Span] = []  # added too, unless a field rule types them
        self.overruled: set[Span] = set()

    def read(self, cells: Iterable[Cell]) -> None:
        by_keys: dict[tuple[Path, bool], list[Cell]] = defaultdict(list)
        guesses: list[Cell] = []
        for cell in paced(cells):
            if cell.content is Content.SECRET:
                self._add(cell, Finding(0, len(cell.value(self._text)), "secret"))
            elif cell.content is Content.GUESS:
                guesses.append(cell)
            elif cell.content is Content.VALUE and len(cell.path) > cell.outer_keys:
                by_keys[cell.path[cell.outer_keys :][-2:], cell.beside_key].append(cell)
        secrets_beside_keys: list[tuple[Heading, list[Cell]]] = []
        has_parts_of_names = self._has_parts_of_names(by_keys)
        for (keys, beside_key), column in paced(by_keys.items()):
            inherited = self._headings.heading_under(*keys) if len(keys) > 1 else None
            if has_parts_of_names and keys[-1].lower() in _PARTS_OF_NAMES:
                inherited = self._headings.heading_under("name", keys[-1])
            heading = inherited or self._headings.heading(keys[-1])
            if heading and heading.secret_key and beside_key and not inherited:
                secrets_beside_keys.append((heading, column))
            elif heading:
                self._read_column(heading, column)
        # `password = wintermute` is usually a line of code, but not among dates of birth.
        for heading, column in secrets_beside_keys if self._has_personal_records else ():
            plain = [cell for cell in column if not _REMARK.search(self._text, *cell[:2])]
            self._read_column(heading, plain)
        for cell in paced(guesses):
            self._read_guess(cell)

    def _has_parts_of_names(self, by_keys: dict[tuple[Path, bool], list[Cell]]) -> bool:
        """`first` and `last` may be of anything, unless both are there and one holds a name."""
        parts = {
            keys[-1].lower(): cells
            for (keys, _), cells in by_keys.items()
            if keys[-1].lower() in _PARTS_OF_NAMES
        }
        if len(parts) < 2:
            return False
        return "surname" in parts or any(self._holds(c, _NAMES) for c in chain(*parts.values()))

    def _read_guess(self, cell: Cell) -> None:
        """A cell without a heading counts in a row that names someone."""
        heading = self._headings.heading(cell.path[-1])
        if heading is None:
            return
        # A password may hold a name, and is more than that name.
        if not heading.secret_key and self._detected.overlapping(cell.start, cell.end):
            return
        before = self._text[max(cell.start - _WIDEST_ROW, 0) : cell.start]
        after = self._text[cell.end : cell.end + _WIDEST_ROW]
        before, after = _LINE_BREAK.split(before)[-1], _LINE_BREAK.split(after)[0]
        row = cell._replace(start=cell.start - len(before), end=cell.end + len(after))
        if self._holds(row, ("person", "email", *_ID_NUMBERS)):
            [finding] = self._headings.find(heading, [cell.value(self._text)], named=0)
            if finding:
                self.weak.append(self._span(cell, finding))

    def _read_column(self, heading: Heading, cells: list[Cell]) -> None:
        if heading.people is People.NEVER:
            self._drop_single_names([cell for cell in cells if not cell.beside_key])
            return
        values = [cell.value(self._text) for cell in cells]
        named = sum(self._holds(cell, _NAMES) for cell in cells) if heading.people else 0
        findings = self._headings.find(heading, values, named)
        for cell, finding in paced(zip(cells, findings, strict=True)):
            if finding is None:
                continue
            self._has_personal_records |= finding.type in _PERSONAL_NUMBERS
            if not (cell.beside_key and self._is_left_to_detectors(cell, heading)):
                self._add(cell, finding)

    def _is_left_to_detectors(self, cell: Cell, heading: Heading) -> bool:
        """They saw this label too. Only a name or a password may go on beyond what they found."""
        if not self._detected.overlapping(cell.start, cell.end):
            return False
        if heading.people is People.ALWAYS or (heading.people and cell.value(self._text).islower()):
            return _NOT_ONLY_A_NAME.search(self._text, cell.start, cell.end) is not None
        return not heading.secret_key

    def _holds(self, cell: Cell, types: tuple[str, ...]) -> bool:
        return any(span.type in types for span in self._detected.overlapping(cell.start, cell.end))

    def _drop_single_names(self, cells: list[Cell]) -> None:
        """Such as "Florence" and "Gold". A full name that has strayed here is still one."""
        for cell in paced(cells):
            if " " not in self._text[cell.start : cell.end]:
                spans = self._detected.overlapping(cell.start, cell.end)
                self.overruled.update(s for s in spans if s.type == "person" and s[:2] == cell[:2])

    def _add(self, cell: Cell, finding: Finding) -> None:
        span = self._span(cell, finding)
        overlapping = self._detected.overlapping(span.start, span.end)
        self.overruled.update(each for each in overlapping if self._overshoots(each, cell))
        rivals = [each for each in overlapping if each not in self.overruled]
        # Under a heading, a famous name is somebody's own, and must not be left to the model.
        hiding = [rival for rival in rivals if rival.type != "public_figure"]
        if any(_outranks(rival, span) for rival in hiding) or self._is_named_already(span, hiding):
            return
        if isinstance(finding, WeakFinding):
            self.weak.append(span)
            return
        self.added.append(span)
        self.overruled.update(rival for rival in rivals if _is_overruled(rival, span))

    def _overshoots(self, found: Span, cell: Cell) -> bool:
        """Whether a detector began before the cell, not knowing where that starts."""
        before = self._text[max(found.start, cell.start - 3) : cell.start]
        # The last heading, read as a label, took the start of the first row for one long number.
        is_row_start = (
            self._text[max(0, found.start - _WIDEST_INDENT) : found.start]
            .rstrip(" ")
            .endswith(("\n", "\\n"))
        )
        spans_columns = found.type in _ID_NUMBERS and before.endswith(" ") and is_row_start
        return spans_columns or before == "N'"  # SQL's N'Dana' is no name like N'Diaye

    def _span(self, cell: Cell, finding: Finding) -> Span:
        """The finding's place in the text, or the whole cell where escapes leave that unclear."""
        start, end = cell.start, cell.end
        if not cell.codec.bare:
            value = cell.value(self._text)
            before, after = map(cell.codec.encode, (value[: finding.start], value[finding.end :]))
            start += len(before) if self._text.startswith(before, start) else 0
            end -= len(after) if self._text.endswith(after, start, end) else 0
        return Span(start, end, finding.type, cell.codec)

    def _is_named_already(self, span: Span, rivals: list[Span]) -> bool:
        """Whether the name finder has every letter of a name, perhaps in several parts."""
        if span.type != "person" or span.codec.layers:
            return False
        rest, at = "", span.start
        for rival in rivals:
            rest, at = rest + self._text[at : rival.start], max(at, rival.end)
        return not any(map(str.isalpha, rest + self._text[at : span.end]))


def _outranks(rival: Span, span: Span) -> bool:
    """Whether the detectors' finding stands, and the heading adds nothing."""
    if not (rival.start <= span.start and span.end <= rival.end):
        return False
    if rival.type == span.type:
        return rival[:2] != span[:2] or not span.codec.layers
    return rival.type in _SELF_EVIDENT and span.type != "secret"


def _is_overruled(rival: Span, span: Span) -> bool:
    """Whether a finding is only a misreading of what the heading explains."""
    lies_inside = span.start <= rival.start and rival.end <= span.end
    is_guess = rival.type not in _SELF_EVIDENT and not rival.type.startswith("custom:")
    return lies_inside and (is_guess or rival.type == span.type)

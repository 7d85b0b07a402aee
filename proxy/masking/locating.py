"""Finds the spans of one text, in four steps.

1. Gutters, such as line numbers, come off.
2. The detectors read the text, through any JSON escapes.
3. The format readers yield its cells, which headings and field rules give a type.
4. The spans go back to the offsets of the whole text, cut wherever a gutter was.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial

from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.secrets import secret_field
from proxy.errors import RefusalError
from proxy.formats.cells import Cell, Content, Path, Range
from proxy.formats.codec import json_codec
from proxy.formats.embedded import unescape
from proxy.formats.excerpt import Excerpt
from proxy.formats.gutters import without_gutters
from proxy.formats.reading import Interest, read_cells, with_line_feeds
from proxy.masking.fields import field_spans, keywords_of
from proxy.masking.labelled import LabelledCells
from proxy.masking.spans import WITHHELD, Span, SpanIndex
from proxy.masking.view import View
from proxy.pacing import paced
from proxy.policy.allow import Stretches
from proxy.policy.policy import Policy

_ESCAPED_MEMBER = re.compile(r'"([\w .-]{1,64}+)"\s*+:\s*+"([^"\\\n]*+\\.(?:[^"\\\n]++|\\.)*+)"')
_ARMOUR_LINE = re.compile(r"-----(?:BEGIN|END) [A-Z0-9 ]+-----")
_LONGEST_LABEL = 64
# A line number bears on no finding further away, and no finding on text further from it than this.
_GUTTER_REACH = 2048


def locate(
    text: str, policy: Policy, *, label: str = "", records: bool, deadline: float | None = None
) -> tuple[Span, ...]:
    """`label` is the key that the text stands under; `records` says whether field rules apply."""
    finder = _Finder(policy, label, records and policy.has_fields, deadline)
    lines = with_line_feeds(text)
    unguttered = without_gutters(lines)
    if unguttered is None:
        spans = finder.spans(lines)
    else:
        excerpt = unguttered.excerpt
        spans = [
            piece
            for span in paced(finder.spans(excerpt.text))
            for piece in cut_at_gutters(span, excerpt)
        ]
        if unguttered.is_doubtful:
            spans += _reaching_into_gutters(
                finder.detected(lines, _in_doubt(excerpt)), spans, excerpt
            )
    if label and secret_field(label, text):
        spans.append(Span(0, len(text), "secret"))
    if not spans:
        return ()
    phrases = policy.allowed_phrases(text)
    kept = {span: None for span in paced(spans) if not is_protected(span, text, phrases, policy)}
    return tuple(sorted(kept))  # unlike a set, the dict keeps them nearly in order


def is_protected(span: Span, text: str, phrases: Stretches, policy: Policy) -> bool:
    """Whether the span is a part of a phrase that the policy allows."""
    if not phrases.hold(span.start, span.end) or policy.is_request_type(span.type):
        return False
    # A whole entry is kept as a finding, so that `explain` can name the line that allows it.
    return span.type != WITHHELD and not policy.allows_value(span.value(text))


class _Finder:
    """Finds the spans of a text that has no gutters."""

    def __init__(
        self, policy: Policy, label: str, uses_fields: bool, deadline: float | None
    ) -> None:
        self._policy = policy
        self._label = label[:_LONGEST_LABEL]
        self._uses_fields = uses_fields
        self._deadline = deadline

    def spans(self, text: str) -> list[Span]:
        view = View(text)
        spans, weak = _as_spans(self._findings(view.text), view, text)
        field_words = keywords_of(self._policy) if self._uses_fields else None
        if cells := read_cells(text, Interest(self._is_heading, field_words)):
            spans, weak = self._with_headings(text, cells, spans, weak)
            if self._uses_fields:
                keyed = [cell for cell in cells if cell.content is not Content.GUESS]
                spans += field_spans(text, keyed, self._policy)
        return spans + _unclaimed(weak, spans) if weak else spans

    def detected(self, text: str, stretches: list[Range]) -> list[Span]:
        """What the detectors alone find in these stretches of the text."""
        view = View(text)
        offset_in_view = partial(bisect_left, range(len(view.text)), key=view.raw_offset)
        findings = [
            finding
            for start, end in stretches
            for finding in self._findings_in(view.text, offset_in_view(start), offset_in_view(end))
        ]
        spans, weak = _as_spans(findings, view, text)
        return spans + weak

    def _findings_in(self, text: str, start: int, end: int) -> Iterator[Finding]:
        offset = max(0, start - _GUTTER_REACH)
        for found in self._findings(text[offset : end + _GUTTER_REACH]):
            if start <= found.start + offset < end:
                yield found._replace(start=found.start + offset, end=found.end + offset)

    def _is_heading(self, path: Path) -> bool:
        has_rule = self._uses_fields and self._policy.field_rule(path) is not None
        return has_rule or self._policy.detector.headings.announces_values(path[-1])

    def _with_headings(
        self, text: str, cells: list[Cell], spans: list[Span], weak: list[Span]
    ) -> tuple[list[Span], list[Span]]:
        labelled = LabelledCells(text, spans, self._policy.detector.headings)
        labelled.read(cells)
        standing = [span for span in spans if span not in labelled.overruled]
        return standing + labelled.added, weak + labelled.weak

    def _findings(self, text: str) -> list[Finding]:
        if not self._label:
            return self._run_detectors(text)
        lead = f'{{"{self._label}": "'  # so that the detectors see the key
        clipped = (
            finding._replace(
                start=max(finding.start - len(lead), 0), end=min(finding.end - len(lead), len(text))
            )
            for finding in self._run_detectors(f'{lead}{text}"}}')
        )
        return [finding for finding in clipped if finding.start < finding.end]

    def _run_detectors(self, text: str) -> list[Finding]:
        try:
            return self._policy.detector.find(text, self._deadline)
        except TimeoutError:
            message = "Scanning took too long (limits.scan_timeout), so nothing was sent."
        except Exception as error:
            message = f"A detector failed with {type(error).__name__}, so nothing was sent."
        raise RefusalError("detector_failed", message)


def _as_spans(findings: list[Finding], view: View, text: str) -> tuple[list[Span], list[Span]]:
    """The spans of the findings in a view of `text`, and apart from them those of the weak ones."""
    spans: list[Span] = []
    weak: list[Span] = []
    for finding in paced(findings):
        (weak if isinstance(finding, WeakFinding) else spans).extend(view.spans(*finding))
    if view.text != text:
        spans += _escaped_secrets(text)
    return spans, weak


def _unclaimed(weak: list[Span], others: list[Span]) -> list[Span]:
    """The weak findings that no field rule has typed. One inside a longer `text` still counts."""
    claimed = Stretches(span[:2] for span in others if span.type != "text")
    whole_texts = {span[:2] for span in others if span.type == "text"}
    return [s for s in weak if not claimed.hold(s.start, s.end) and s[:2] not in whole_texts]


def _escaped_secrets(text: str) -> Iterator[Span]:
    """A password with a quote in it ends, for a detector that reads the view, at that quote."""
    for member in _ESCAPED_MEMBER.finditer(text):
        if secret_field(member[1], unescape(member[2])):
            yield Span(*member.span(2), "secret", json_codec(1))


def cut_at_gutters(span: Span, excerpt: Excerpt) -> Iterator[Span]:
    """A span of the excerpt as spans of the whole text, none of which holds a gutter."""
    pieces = excerpt.pieces(span.start, span.end)
    if len(pieces) == 1:
        yield span._replace(start=pieces[0][0], end=pieces[0][1])
    elif not span.codec.bare:  # the values in a container have spans of their own
        for start, end in pieces:
            written = excerpt.whole[start:end]
            if any(map(str.isalnum, written)) and not _ARMOUR_LINE.fullmatch(written):
                yield span._replace(start=start, end=end)


def _in_doubt(excerpt: Excerpt) -> list[Range]:
    """The stretches of the whole text that may read differently with their gutters on."""
    stretches: list[Range] = []
    for start, end in paced(excerpt.omitted):
        if any(map(str.isalpha, excerpt.whole[start:end])):
            return [(0, len(excerpt.whole))]  # a name anywhere can give away a login in a path
        is_near_last = stretches and start - stretches[-1][1] < 3 * _GUTTER_REACH
        first = stretches.pop()[0] if is_near_last else max(0, start - _GUTTER_REACH)
        stretches.append((first, end + _GUTTER_REACH))
    return stretches


def _reaching_into_gutters(
    detected: Iterable[Span], spans: list[Span], excerpt: Excerpt
) -> Iterator[Span]:
    """Findings in a path, and those whose label or beginning was taken for a gutter."""
    known, gutters = SpanIndex(spans), Stretches(excerpt.omitted)
    for span in paced(detected):
        is_one_line = "\n" not in span.value(excerpt.whole)
        needs_no_gutter = span.type == "person" and not gutters.hold(span.start, span.start + 1)
        if is_one_line and not needs_no_gutter and not known.overlapping(span.start, span.end):
            yield span

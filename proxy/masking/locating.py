"""Finds the spans of one text: by the detectors, through any JSON escapes, and by field rules."""

import re
from collections.abc import Iterable, Iterator

from proxy.apis import jsonio
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.secrets import secret_field
from proxy.errors import RefusalError
from proxy.formats.codec import json_codec
from proxy.formats.embedded import JsonLexer, may_hold_strings, unescape
from proxy.lazy import Lazy
from proxy.masking.fields import field_spans
from proxy.masking.spans import WITHHELD, Span
from proxy.policy.allow import Stretches
from proxy.policy.policy import Policy

_NUMBER_CHARACTERS = "0123456789.eE+-"
_NUMBER = re.compile(r"-?\d++(?:\.\d++)?(?:[eE][+-]?\d++)?(?=\s*[,\]}])")
_AFTER_KEY = re.compile(r'"\s*:\s*(?:\[[\s\d,.-]*)?\Z')
_ESCAPED_MEMBER = re.compile(r'"([\w .-]{1,64}+)"\s*+:\s*+"([^"\\\n]*+\\.(?:[^"\\\n]++|\\.)*+)"')
_LOOK_BEHIND = 200
_NO_STRINGS = JsonLexer()


class View:
    """A text with the escapes of its JSON strings decoded, and the way back to raw offsets."""

    def __init__(self, raw: str) -> None:
        self._raw = raw
        self.text = self._lexed[1] if "\\" in raw else raw

    @Lazy
    def _lexed(self) -> tuple[JsonLexer, str]:
        if not may_hold_strings(self._raw):
            return _NO_STRINGS, self._raw
        lexer = JsonLexer(is_json=self._raw.startswith('"') and self._is_json)
        return lexer, lexer.feed(self._raw, final=True)

    @Lazy
    def _is_json(self) -> bool:
        try:
            jsonio.loads(self._raw.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return False
        return True

    def raw_offset(self, at: int) -> int:
        return self._lexed[0].raw_offset(at)

    def spans(self, start: int, end: int, type_name: str) -> Iterator[Span]:
        """A finding as raw spans that leave the JSON around it valid."""
        lexer, text = self._lexed
        if lexer is _NO_STRINGS and text[start] not in _NUMBER_CHARACTERS:
            yield Span(start, end, type_name)
            return
        quotes = lexer.quotes_within(start, end)
        for left, right in zip((start - 1, *quotes), (*quotes, end), strict=True):
            first, last = left + 1, right
            if quotes and not any(map(str.isalnum, text[first:last])):
                continue
            number = self._number_around(first, last)
            first, last = number or (first, last)
            raw = lexer.raw_offset(first), lexer.raw_offset(last)
            yield Span(*raw, type_name, json_codec(lexer.depth(first), bare=number is not None))

    def _number_around(self, start: int, end: int) -> tuple[int, int] | None:
        """The JSON number that this range lies in, if it does."""
        text = self.text
        if text[start:end].strip(_NUMBER_CHARACTERS):
            return None
        before = text[max(0, start - _LOOK_BEHIND) : start]
        lead = before.rstrip(_NUMBER_CHARACTERS)
        number = _NUMBER.match(text, start - (len(before) - len(lead)))
        if not number or number.end() < end or lead.rstrip()[-1:] not in (":", "[", ","):
            return None
        if key := _AFTER_KEY.search(lead):
            key_end = number.start() - len(key[0])
            if self._lexed[0].quotes_within(key_end, key_end + 1):
                return number.span()
        return number.span() if self._is_json and self._lexed[0].depth(start) == 0 else None


def locate(
    text: str, policy: Policy, *, label: str = "", records: bool, deadline: float | None = None
) -> tuple[Span, ...]:
    """`label` is the key that the text stands under; `records` says whether field rules apply."""
    view = View(text)
    spans: list[Span] = []
    weak: list[Span] = []
    for finding in _detect(view.text, label, policy, deadline):
        (weak if isinstance(finding, WeakFinding) else spans).extend(view.spans(*finding))
    if view.text != text:
        spans += _escaped_secrets(text)
    if label and secret_field(label, text):
        spans.append(Span(0, len(text), "secret"))
    if records and policy.has_fields:
        spans += field_spans(text, policy)
    if weak:
        spans += _unclaimed(weak, spans)
    if spans:
        phrases = policy.allowed_phrases(text)
        spans = [span for span in spans if not is_protected(span, text, phrases, policy)]
    return tuple(sorted(set(spans)))


def _unclaimed(weak: list[Span], others: list[Span]) -> list[Span]:
    """The weak findings that no field rule has typed. One inside a longer `text` still counts."""
    claimed = Stretches(span[:2] for span in others if span.type != "text")
    whole_texts = {span[:2] for span in others if span.type == "text"}
    return [s for s in weak if not claimed.hold(s.start, s.end) and s[:2] not in whole_texts]


def is_protected(span: Span, text: str, phrases: Stretches, policy: Policy) -> bool:
    """Whether the span is a part of a phrase that the policy allows."""
    if not phrases.hold(span.start, span.end) or policy.is_request_type(span.type):
        return False
    # A whole entry is kept as a finding, so that `explain` can name the line that allows it.
    return span.type != WITHHELD and not policy.allows_value(span.value(text))


def _detect(text: str, label: str, policy: Policy, deadline: float | None) -> Iterable[Finding]:
    lead = f'{{"{label[:64]}": "' if label else ""
    try:
        findings = policy.detector.find(f'{lead}{text}"}}' if lead else text, deadline)
    except TimeoutError:
        message = "Scanning took too long (limits.scan_timeout), so nothing was sent."
        raise RefusalError("detector_failed", message) from None
    except Exception as error:
        message = f"A detector failed with {type(error).__name__}, so nothing was sent."
        raise RefusalError("detector_failed", message) from None
    if not lead:
        return findings
    clipped = (
        f._replace(start=max(f.start - len(lead), 0), end=min(f.end - len(lead), len(text)))
        for f in findings
    )
    return [finding for finding in clipped if finding.start < finding.end]


def _escaped_secrets(text: str) -> Iterator[Span]:
    """A password with a quote in it ends, for a detector that reads the view, at that quote."""
    for member in _ESCAPED_MEMBER.finditer(text):
        if secret_field(member[1], unescape(member[2])):
            yield Span(*member.span(2), "secret", json_codec(1))

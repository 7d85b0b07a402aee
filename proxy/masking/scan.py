"""Reads a request's texts, each by itself. This is the costly step, and it needs no scope."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from proxy.apis.prompt import Prompt, Slot
from proxy.masking.cache import SpanCache
from proxy.masking.conversations import Conversation
from proxy.masking.findings import Findings, TextKey, key_of
from proxy.masking.found import FoundValue, is_hidden, merged, value_at
from proxy.masking.locating import locate
from proxy.masking.spans import WITHHELD, Span
from proxy.masking.withholding import withhold
from proxy.pacing import paced
from proxy.policy.policy import Policy
from proxy.tokens.resolving import Match
from proxy.tokens.syntax import HeldToken, held_tokens

_START = attrgetter("span.start")
_END = attrgetter("end")
_NAMES = ("person", "public_figure")


@dataclass(slots=True, repr=False)
class ScannedText:
    """One text of a request, with the members of its `Findings`.

    Other turns share those lists, so a later step replaces a list rather than changing it.
    """

    slot: Slot
    text: str
    tokens: list[HeldToken]
    found: list[FoundValue]
    sources: list[FoundValue]
    allowed: list[FoundValue]
    before_withholding: Sequence[FoundValue] = ()
    is_providers_own: bool = False  # but for `found`, so nothing else in it is masked


class PromptScan:
    """The values in each text of a request."""

    def __init__(
        self,
        prompt: Prompt,
        policy: Policy,
        cache: SpanCache,
        owner: str = "",
        deadline: float | None = None,
        conversation: Conversation | None = None,
    ) -> None:
        """Cached findings are shared only between requests of the same `owner`."""
        self.prompt = prompt
        self.policy = policy
        self._cache = cache
        self._context = f"{policy.digest} {owner}"
        self._deadline = deadline
        self.conversation = conversation
        self.texts: list[ScannedText] = []
        self.count = 0  # of the values and tokens, at all their places
        earlier = conversation.findings if conversation else {}
        by_text: dict[TextKey, Findings] = {}
        for slot in paced(prompt.slots):
            key = key_of(slot)
            findings = by_text[key] = earlier.get(key) or self._scan(slot)
            self.texts.append(ScannedText(slot, *findings))
            self.count += len(findings.sources) + len(findings.allowed) + len(findings.tokens)
        if conversation:
            conversation.texts = [slot.text for slot in prompt.slots]
            conversation.findings, conversation.values = by_text, self.count
        self.signed_tokens = [token for text in prompt.signed for token in held_tokens(text)]

    def held_tokens(self) -> Iterator[HeldToken]:
        yield from self.signed_tokens
        for scanned in self.texts:
            yield from scanned.tokens

    def _scan(self, slot: Slot) -> Findings:
        text, spans = slot.text, self._locate(slot.text, slot)
        before_withholding: Sequence[FoundValue] = ()
        withholds = spans and any(span.type == WITHHELD for span in paced(spans))
        if withholds and not slot.form.is_laid_out:
            values = (value_at(span, text) for span in paced(spans))
            before_withholding = [found for found in values if is_hidden(self.policy, found)]
            text = withhold(text, self.policy)
            spans = self._locate(text, slot)
        tokens = list(held_tokens(text)) if "{{" in text else []
        findings = Findings(text, tokens, [], [], [], before_withholding)
        if spans:
            self._sort_values(findings, spans)
            self._add_allowed_types(findings)
        return findings

    def _locate(self, text: str, slot: Slot) -> tuple[Span, ...]:
        records = slot.message is not None  # field rules apply only in messages
        return self._cache.get(
            f"{records:d}{len(slot.label)}:{slot.label}{self._context}",
            text,
            lambda: locate(
                text, self.policy, label=slot.label, records=records, deadline=self._deadline
            ),
        )

    def _sort_values(self, findings: Findings, spans: tuple[Span, ...]) -> None:
        """Into those that the policy hides and those that it allows."""
        text, tokens = findings.text, findings.tokens
        for whole in paced(spans):
            for span in around_tokens(whole, tokens, text) if tokens else (whole,):
                found = value_at(span, text)
                if is_hidden(self.policy, found):
                    findings.sources.append(found)
                else:
                    findings.allowed.append(found)
        findings.found.extend(merged(findings.sources, text))

    def _add_allowed_types(self, findings: Findings) -> None:
        """Inside a hidden value, a type that the model may see still counts for tools."""
        for inner in paced(findings.allowed):
            index = covering(findings.found, inner.span.start, inner.span.end)
            if index is None or inner.span.type in _NAMES or self.policy.allows_value(inner.value):
                continue
            outer = findings.found[index]
            findings.found[index] = outer._replace(types=outer.types | inner.types)


def scan_prompt(
    prompt: Prompt,
    policy: Policy,
    cache: SpanCache,
    owner: str = "",
    deadline: float | None = None,
    conversation: Conversation | None = None,
) -> PromptScan:
    """Find the values in each of a prompt's texts."""
    return PromptScan(prompt, policy, cache, owner, deadline, conversation)


def covering(values: Sequence[FoundValue], start: int, end: int) -> int | None:
    """The index of the value, among ordered ones, that this range lies in."""
    index = bisect_right(values, start, key=_START) - 1
    return index if index >= 0 and end <= values[index].span.end else None


def around_tokens(span: Span, tokens: Sequence[HeldToken | Match], text: str) -> Iterator[Span]:
    """The parts of a span outside the ordered tokens, which must go out as they are."""
    first = bisect_right(tokens, span.start, key=_END)
    inside = tokens[first : bisect_left(tokens, span.end, lo=first, key=attrgetter("start"))]
    # A JSON container stays one value, since its parts could not be replaced one by one.
    if not inside or (span.bare and inside[0].start > span.start):
        if span.start < span.end:
            yield span
        return
    starts = (span.start, *(token.end for token in inside))
    ends = (*(token.start for token in inside), span.end)
    for start, end in zip(starts, ends, strict=True):
        if any(map(str.isalnum, text[start:end])):
            yield span._replace(start=start, end=end, codec=span.codec.for_a_part())

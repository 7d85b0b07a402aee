"""Reads a request's texts, each by itself. This is the costly step, and it needs no scope."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from proxy.apis.prompt import Prompt, Slot
from proxy.masking.cache import SpanCache
from proxy.masking.found import FoundValue, is_hidden, merged, value_at
from proxy.masking.locating import locate
from proxy.masking.spans import WITHHELD, Span
from proxy.masking.withholding import withhold
from proxy.policy.policy import Policy
from proxy.tokens.resolving import Match
from proxy.tokens.syntax import HeldToken, held_tokens

_START = attrgetter("span.start")
_TYPE = attrgetter("type")


@dataclass(slots=True, repr=False)
class ScannedText:
    slot: Slot
    text: str  # the slot's, less what is withheld
    tokens: list[HeldToken]
    found: list[FoundValue]  # to be hidden, merged
    sources: list[FoundValue]  # hidden elsewhere too: the same unmerged, and what was withheld
    allowed: list[FoundValue]
    is_providers_own: bool = False  # but for `found`, so nothing else in it is masked


class PromptScan:
    def __init__(
        self,
        prompt: Prompt,
        policy: Policy,
        cache: SpanCache,
        owner: str = "",
        deadline: float | None = None,
    ) -> None:
        """Cached findings are shared only between requests of the same `owner`."""
        self.prompt = prompt
        self.policy = policy
        self._cache = cache
        self._context = f"{policy.digest} {owner}"
        self._deadline = deadline
        self.pages = [self._read(slot) for slot in prompt.slots]
        self.signed_tokens = [token for text in prompt.signed for token in held_tokens(text)]

    def held_tokens(self) -> Iterator[HeldToken]:
        yield from self.signed_tokens
        for page in self.pages:
            yield from page.tokens

    def _locate(self, text: str, slot: Slot) -> tuple[Span, ...]:
        records = slot.message is not None
        return self._cache.get(
            f"{records:d}{len(slot.label)}:{slot.label}{self._context}",
            text,
            lambda: locate(
                text, self.policy, label=slot.label, records=records, deadline=self._deadline
            ),
        )

    def _read(self, slot: Slot) -> ScannedText:
        text, spans = slot.text, self._locate(slot.text, slot)
        removed = []
        if WITHHELD in map(_TYPE, spans) and not slot.form.is_laid_out:
            removed = [m for span in spans if is_hidden(self.policy, m := value_at(span, text))]
            text = withhold(text, self.policy)
            spans = self._locate(text, slot)
        page = ScannedText(slot, text, list(held_tokens(text)) if "{{" in text else [], [], [], [])
        if spans:
            self._sort_out(page, spans)
        page.sources += removed
        return page

    def _sort_out(self, page: ScannedText, spans: tuple[Span, ...]) -> None:
        text = page.text
        for whole in spans:
            for span in around_tokens(whole, page.tokens, text) if page.tokens else (whole,):
                mention = value_at(span, text)
                (page.sources if is_hidden(self.policy, mention) else page.allowed).append(mention)
        page.found = list(merged(page.sources, text))
        # A type that the model may see still counts at the other boundaries.
        for inner in page.allowed:
            at = covering(page.found, inner.span.start, inner.span.end)
            if at is not None and inner.span.type not in ("public_figure", "person"):
                outer = page.found[at]
                if not self.policy.allows_value(inner.value):
                    page.found[at] = outer._replace(types=outer.types | inner.types)


def scan_prompt(
    prompt: Prompt,
    policy: Policy,
    cache: SpanCache,
    owner: str = "",
    deadline: float | None = None,
) -> PromptScan:
    """Find the values in each of a prompt's texts."""
    return PromptScan(prompt, policy, cache, owner, deadline)


def covering(mentions: Sequence[FoundValue], start: int, end: int) -> int | None:
    """The index of the mention, among ordered ones, that this range lies in."""
    at = bisect_right(mentions, start, key=_START) - 1
    return at if at >= 0 and end <= mentions[at].span.end else None


def around_tokens(span: Span, tokens: Sequence[HeldToken | Match], text: str) -> Iterator[Span]:
    """The parts of a span outside the ordered tokens, which must go out as they are."""
    at = bisect_right(tokens, span.start, key=lambda token: token.end)
    if (
        at == len(tokens)
        or tokens[at].start >= span.end
        or (span.bare and tokens[at].start > span.start)
    ):
        if span.start < span.end:
            yield span
        return
    start = span.start
    while start < span.end:
        end = min(tokens[at].start, span.end) if at < len(tokens) else span.end
        if any(map(str.isalnum, text[start:end])):
            yield span._replace(start=start, end=end, codec=span.codec.for_a_part())
        start = tokens[at].end if at < len(tokens) else end
        at += 1

"""Keeps samples of a request's findings, where the policy sets `review`."""

import logging
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Final

from proxy.errors import StorageError
from proxy.masking.found import FoundValue
from proxy.masking.plan import MaskPlan
from proxy.masking.scan import PromptScan
from proxy.masking.spans import WITHHELD
from proxy.relay.context import RequestContext
from proxy.runtime.logs import log
from proxy.vault.types import Sample

_MOST_PER_REQUEST: Final = 200
_LONGEST_VALUE: Final = 200  # characters; nobody would list a longer one under `allow`
_CONTEXT_CHARACTERS: Final = 60
_CONTEXT_WORDS: Final = 5
_CAP: Final = re.compile(r":[0-9a-f]{12}\b")  # the part of a token that would restore its value


async def keep_samples(context: RequestContext, scan: PromptScan, plan: MaskPlan) -> None:
    """No promise rests on a sample, so the request goes on if they cannot be stored."""
    review, team = context.policy.review, context.caller.team.name
    if not review.samples or not any(plan.places):
        return
    texts = [scanned.text for scanned in scan.texts]
    samples = await context.compute(partial(_take_samples, texts, plan.places))
    try:
        await context.stored(
            partial(context.vault.add_samples, team, samples, review.samples, review.ttl)
        )
    except StorageError as error:
        log(logging.WARNING, "review samples not stored", team=team, problem=str(error))


def _take_samples(texts: Sequence[str], places: Sequence[Sequence[FoundValue]]) -> list[Sample]:
    """One for each value, from the newest text back. `places` are each text's, in order."""
    samples: dict[str, Sample] = {}
    for text, found in zip(reversed(texts), reversed(places), strict=True):
        for index, (span, value, types) in enumerate(found):
            if value in samples or WITHHELD in types or len(value) > _LONGEST_VALUE:
                continue
            neighbours = found[max(0, index - _CONTEXT_CHARACTERS) : index + _CONTEXT_CHARACTERS]
            before = _words(text, span.start - _CONTEXT_CHARACTERS, span.start, neighbours)
            after = _words(text, span.end, span.end + _CONTEXT_CHARACTERS, neighbours)
            before, after = before[-_CONTEXT_WORDS - 1 :], after[: _CONTEXT_WORDS + 1]
            samples[value] = Sample(span.type, value, " ".join(before), " ".join(after))
            if len(samples) == _MOST_PER_REQUEST:
                return list(samples.values())
    return list(samples.values())


def _words(text: str, start: int, end: int, neighbours: Iterable[FoundValue]) -> list[str]:
    """Of a stretch, with its type in place of each value that reaches into it."""
    pieces, at = [], max(0, start)
    for span, _, _ in neighbours:
        if span.end > at and span.start < end:
            pieces += [text[at : span.start], f"[{span.type}]"]
            at = span.end
    pieces.append(text[at:end])
    return re.split(r"\s+", _CAP.sub("", "".join(pieces)))

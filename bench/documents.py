"""Scores texts that list the strings to `hide` from the provider and to `keep` for the model."""

import re
from collections import Counter
from typing import NamedTuple

from proxy.explain.trial import Trial
from proxy.policy.policy import Policy


class Document(NamedTuple):
    text: str
    kind: str
    hide: list[str]
    keep: list[str]


class Outcome(NamedTuple):
    """What went wrong with one document."""

    document: Document
    leaked: list[str]  # reached the provider as they were written
    cut: list[str]  # did not, but some of their letters or digits did
    damaged: list[str]  # were to be kept, and did not arrive


def judge(document: Document, policy: Policy) -> Outcome:
    trial = Trial(policy, document.text)
    text = trial.scanned.text
    covered = {at for found in trial.hidden for at in range(found.span.start, found.span.end)}

    def is_covered(place: re.Match[str]) -> bool:
        return all(at in covered or not text[at].isalnum() for at in range(*place.span()))

    leaked = [value for value in document.hide if value in trial.for_model]
    cut = [
        value
        for value in document.hide
        if value not in leaked and not all(map(is_covered, re.finditer(re.escape(value), text)))
    ]
    damaged = [value for value in document.keep if value not in trial.for_model]
    return Outcome(document, leaked, cut, damaged)


HEADER = ["Kind", "Texts", "Values", "Hidden", "Wholly hidden", "Kept", "Undamaged texts"]


def summary(kind: str, outcomes: list[Outcome]) -> list[str]:
    """A row under HEADER, in percent."""
    counts: Counter[str] = Counter()
    for document, leaked, cut, damaged in outcomes:
        counts.update(hide=len(document.hide), keep=len(document.keep), leaked=len(leaked))
        counts.update(cut=len(cut), damaged=len(damaged), damaged_texts=bool(damaged))

    def share_without(faults: int, total: int) -> str:
        return f"{100 * (total - faults) / total:.1f}" if total else "-"

    return [
        kind,
        str(len(outcomes)),
        str(counts["hide"]),
        share_without(counts["leaked"], counts["hide"]),
        share_without(counts["leaked"] + counts["cut"], counts["hide"]),
        share_without(counts["damaged"], counts["keep"]),
        share_without(counts["damaged_texts"], len(outcomes)),
    ]

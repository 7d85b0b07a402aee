"""What the model gets of one text under each of two policies."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Final, NamedTuple

from proxy.explain.diff.change import Change, by_strictness, in_order
from proxy.explain.trial import Trial
from proxy.masking.found import FoundValue, model_action
from proxy.masking.spans import WITHHELD
from proxy.policy.policy import Policy

_STRICTNESS: Final = {**in_order("visible", "token", "redact", "block"), "withhold": 2}


class _Fate(NamedTuple):
    """What becomes of one character."""

    action: str
    found: FoundValue | None = None


def sample_changes(
    old: Policy, new: Policy, name: str, text: str, *, quotes_values: bool = False
) -> Iterator[Change]:
    """Judged by position, so that a value of which only a part still hides is a change too."""
    before, after = _fates(old, text), _fates(new, text)
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    told: set[tuple[_Fate, _Fate]] = set()
    for at in sorted(before.keys() | after.keys()):
        was, now = before.get(at, _Fate("visible")), after.get(at, _Fate("visible"))
        if (was, now) in told or not text[at].isalnum() or _worded(was) == _worded(now):
            continue
        told.add((was, now))
        line = bisect_right(line_starts, at)
        what = f"{_worded(was)} -> {_worded(now)}"
        if quotes_values and (found := was.found or now.found):
            what += f": {found.value}"
        protection = by_strictness(_STRICTNESS[was.action], _STRICTNESS[now.action])
        yield Change(protection, f"{name}:{line}:{at - line_starts[line - 1] + 1}", what)


def _fates(policy: Policy, text: str) -> dict[int, _Fate]:
    """By offset, for each character that is hidden."""
    fates: dict[int, _Fate] = {}
    for found in Trial(policy, text).in_place().hidden:
        action = "withhold" if found.span.type == WITHHELD else model_action(policy, found.types)
        fates |= dict.fromkeys(range(found.span.start, found.span.end), _Fate(action, found))
    return fates


def _worded(fate: _Fate) -> str:
    if fate.found is None or fate.action == "withhold":
        return fate.action
    return f"{fate.action} ({' + '.join(sorted(fate.found.types))})"

"""Runs one of a policy's own `tests` through the boundaries."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.errors import RefusalError
from proxy.explain.trial import Trial
from proxy.masking.spans import spliced
from proxy.policy.policy import Policy
from proxy.policy.schema import PolicyTest


class Failure(NamedTuple):
    """One way in which a policy's test did not pass."""

    problem: str  # it quotes no value, since it ends up in a CI log
    keys: tuple[str | int, ...] = ()  # from the test to the line that it is about


def failures(policy: Policy, test: PolicyTest) -> list[Failure]:
    try:
        if test.text is not None:
            return list(_text_failures(Trial(policy, test.text), test))
        return list(_call_failures(policy, test))
    except RefusalError as refusal:
        return [Failure(refusal.message)]


def _text_failures(trial: Trial, test: PolicyTest) -> Iterator[Failure]:
    if trial.refusal:
        if test.visible:
            yield Failure(f"nothing is visible. {trial.refusal.message}", ("visible",))
        return
    text = trial.scanned.text
    # Judged by position: half a name is no hidden name, and a token's own letters are no leak.
    spans = (found.span for found in trial.hidden)
    left = spliced(text, [(s.start, s.end, "\0" * (s.end - s.start)) for s in spans])
    for index, part in enumerate(test.hidden):
        seen = [left[at.start() : at.end()] for at in re.finditer(re.escape(part), text)]
        if part in seen:
            yield Failure(f"the model would get `hidden` entry {index + 1}", ("hidden", index))
        elif any(map(str.isalnum, "".join(seen))):
            problem = f"the model would get part of `hidden` entry {index + 1}"
            yield Failure(problem, ("hidden", index))
    for index, part in enumerate(test.visible):
        if part not in left:
            problem = f"the model would not get `visible` entry {index + 1}"
            yield Failure(problem, ("visible", index))


def _call_failures(policy: Policy, test: PolicyTest) -> Iterator[Failure]:
    trial = Trial(policy, json.dumps(test.arguments, ensure_ascii=False), fields=False)
    delivery = trial.call(test.tool or "")
    outcome = trial.outcome(delivery)
    if outcome == test.expect:
        return
    problem = f"expected {test.expect} for {test.tool}, got {outcome}."
    if refusal := trial.refusal or delivery.refusal:
        problem += f" {refusal.message}"
    elif not trial.hidden and outcome == "allow":
        problem += " No value to hide was found in its arguments."
    yield Failure(problem, ("expect",))

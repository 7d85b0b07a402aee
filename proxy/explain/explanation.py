"""Follows each value of a text or a tool call through the boundaries, with the deciding lines."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from proxy.apis import jsonio
from proxy.errors import RefusalError
from proxy.explain import rulings
from proxy.explain.placeholders import add_placeholders
from proxy.explain.rulings import Ruling
from proxy.explain.trial import Delivery, Trial
from proxy.formats.cells import Path
from proxy.formats.structure import nodes
from proxy.masking.forms import redacted
from proxy.masking.found import FoundValue
from proxy.masking.spans import WITHHELD
from proxy.policy.policy import Policy
from proxy.restoring.decisions import Decision
from proxy.restoring.destinations import form_of
from proxy.tokens.entry import Entry

_ANY = "?"  # a decision writes an unusual name this way, so its argument cannot be told


@dataclass(repr=False)
class Finding:
    """One value, and its fate at each boundary."""

    value: str
    types: list[str]
    rulings: list[Ruling]
    places: list[tuple[int, int]]  # in the given text, in code points


@dataclass(repr=False)
class Outcome:
    """All that crosses one boundary."""

    text: str | None
    code: str | None = None  # of a refusal
    message: str | None = None


@dataclass(repr=False)
class Addition:
    """A text that the proxy adds to the request."""

    kind: str  # note or hints
    text: str


@dataclass(repr=False)
class Explanation:
    """The answer of `policy explain` and of the playground."""

    policy: str
    observing: bool  # then this is what enforcing would do
    findings: list[Finding]
    model: Outcome
    tool: Outcome | None = None  # None without a call, or if the request is refused
    display: Outcome | None = None
    masked: dict[str, int] = field(default_factory=dict)  # as in `X-Coatcheck-Masked`
    additions: list[Addition] = field(default_factory=list)


def explain(
    policy: Policy, text: str, tool: str | None = None, *, forced: bool = False
) -> Explanation:
    """With `tool`, the text is a call's arguments, in which a value stands for its token.

    `forced` says that the request's `tool_choice` names that tool.
    """
    if tool is not None:
        _check_arguments(text)
    trial = Trial(policy, text, fields=tool is None, after_scan=add_placeholders)
    delivery = None if tool is None else trial.call(tool, forced=forced)
    findings = _Case(policy, trial, text, tool, delivery, forced=forced).findings()
    if trial.refusal:
        refused = Outcome(None, trial.refusal.code, trial.refusal.message)
        return Explanation(policy.name, policy.observing, findings, refused)
    return Explanation(
        policy.name,
        policy.observing,
        findings,
        Outcome(trial.for_model),
        delivery and _outcome(delivery),
        _outcome(trial.display()),
        dict(trial.masked.counts),
        additions_of(trial) if tool is None else [],
    )


def additions_of(trial: Trial) -> list[Addition]:
    texts = {"note": trial.masked.note, "hints": trial.hints}
    return [Addition(kind, text) for kind, text in texts.items() if text]


def _check_arguments(text: str) -> None:
    problem = 'The arguments must be a JSON object, such as {"to": "mira@larkfield.example"}'
    try:
        if isinstance(jsonio.loads(text), dict):
            return
    except json.JSONDecodeError as error:
        problem += f"; see line {error.lineno}, column {error.colno}"
    except RecursionError:
        problem = f"The arguments are nested more than {jsonio.DEEPEST_NESTING} levels deep"
    raise RefusalError("invalid_request", f"{problem}.")


def _outcome(delivery: Delivery) -> Outcome:
    refusal = delivery.refusal
    if refusal is None:
        return Outcome(delivery.text)
    return Outcome(None, refusal.code, refusal.as_reply or refusal.message)


def _by_value(places: list[FoundValue]) -> dict[str, list[FoundValue]]:
    by_value: dict[str, list[FoundValue]] = {}
    for found in places:
        by_value.setdefault(found.value, []).append(found)
    return by_value


def _is_withheld(found: FoundValue) -> bool:
    return WITHHELD in found.types and bool(found.span.field)


class _Case:
    """Works out the findings of one text or call."""

    def __init__(
        self,
        policy: Policy,
        trial: Trial,
        text: str,
        tool: str | None,
        delivery: Delivery | None,
        *,
        forced: bool,
    ) -> None:
        self._policy = policy
        self._trial = trial
        self._tool = tool
        self._forced = forced
        self._entries = {entry.value: entry for entry in trial.masked.shown.values()}
        self._tool_rulings = cache(partial(rulings.tool_rulings, policy))
        self._leaves = [
            node
            for node in (nodes(text, whole=True) if delivery else ())
            if node.kind != "container"
        ]
        self._decisions: dict[str, list[Decision]] = defaultdict(list)  # by value
        self._denials: dict[tuple[str, str], str | None] = {}  # codes, by value and destination
        for decision in delivery.decisions if delivery else ():
            if decision.entry is None:
                continue
            self._decisions[decision.entry.value].append(decision)
            if decision.kind == "denial":
                destination = _ANY if _ANY in decision.destination else decision.destination
                self._denials[decision.entry.value, destination] = decision.code

    def findings(self) -> list[Finding]:
        """The request decides each value's fate. Only offsets come from masking it in place."""
        trial = self._trial
        sent = _by_value(trial.places())
        given = _by_value(trial.in_place().places()) if trial.withholds else sent
        hidden = {found.value for found in trial.hidden}
        findings = []
        for value, places in (given | sent).items():
            if value in sent or _is_withheld(places[0]):
                offsets = [(found.span.start, found.span.end) for found in given.get(value, ())]
                findings.append(self._finding(places, offsets, hidden=value in hidden))
        return findings

    def _finding(
        self, places: list[FoundValue], offsets: list[tuple[int, int]], *, hidden: bool
    ) -> Finding:
        first = places[0]
        entry = self._entries.get(first.value)
        types = entry.types if entry else first.types.union(*(m.types for m in places))
        paths = list(dict.fromkeys(map(self._path, places)))
        if _is_withheld(first) and not hidden:
            steps = [replace(self._field(first), boundary="model", action="withhold")]
        elif not hidden:
            steps = [*self._source(first), *self._left_alone(first, paths)]
        elif entry is None:
            steps = [*self._source(first), *self._without_token(first, types)]
        else:
            steps = [*self._source(first), *self._with_token(entry, paths)]
        named = sorted(types, key=lambda name: (name != first.span.type, name))
        return Finding(first.value, named, steps, offsets)

    def _denial(self, value: str, argument: str) -> str | None:
        return self._denials.get((value, argument)) or self._denials.get((value, _ANY))

    def _path(self, found: FoundValue) -> Path:
        at = bisect_right(self._leaves, found.span.start, key=lambda node: node.start)
        return self._leaves[at - 1].path if at else ()

    def _source(self, found: FoundValue) -> Iterator[Ruling]:
        """The line that made this a finding, unless a built-in detector did."""
        name = found.span.type
        if found.span.field:
            yield self._field(found)
        elif name.startswith("custom:"):
            yield Ruling("found", "type", f"types.{name}", rulings.type_line(self._policy, name))

    def _field(self, found: FoundValue) -> Ruling:
        policy, span = self._policy, found.span
        action = "withhold" if span.type == WITHHELD else span.type
        names = (span.field, policy.names_hidden_field(span.field) or "")
        name = next((name for name in names if policy.field_rule((name,)) == action), span.field)
        return Ruling("found", "field", f"fields.{name}: {action}", policy.where("fields", name))

    def _left_alone(self, found: FoundValue, paths: list[Path]) -> Iterator[Ruling]:
        policy = self._policy
        if policy.allows_value(found.value, found.types):
            key = "allow" if policy.allows_value(found.value) else "allow_patterns"
            yield Ruling("model", "allow", key, policy.where(key), gets=found.value)
            return
        yield replace(rulings.model_ruling(policy, found.types), gets=found.value)
        for path in paths if self._tool else ():
            ruling = rulings.tool_ruling(policy, found.types, self._tool or "", path)
            if self._denial(found.value, ruling.subject) == "scrubbed":
                yield replace(ruling, action="redact", gets=redacted(found.span.type))

    def _without_token(self, found: FoundValue, types: frozenset[str]) -> Iterator[Ruling]:
        ruling = rulings.model_ruling(self._policy, types)
        name = found.span.type
        if WITHHELD in types and ruling.action != "block":
            where = self._policy.where("fields")
            ruling = replace(ruling, rule="a withheld field holds it too", where=where)
        yield replace(ruling, gets=redacted(name) if ruling.action == "redact" else None)
        yield replace(
            rulings.AUDITED, gets=f"{name}:redacted" if ruling.action == "redact" else name
        )

    def _with_token(self, entry: Entry, paths: list[Path]) -> Iterator[Ruling]:
        policy = self._policy
        tools = (
            self._tool_rulings(entry.types)
            if self._tool is None
            else list(self._arguments(entry, self._tool, paths))
        )
        model = rulings.model_ruling(policy, entry.types)
        for ruling in (model, *tools, rulings.display_ruling(policy, entry.types)):
            gets = None if ruling.action == "block" else form_of(entry, ruling.action)
            yield replace(ruling, gets=gets)
        yield replace(rulings.AUDITED, gets=entry.label)

    def _arguments(self, entry: Entry, tool: str, paths: list[Path]) -> Iterator[Ruling]:
        policy = self._policy
        for receiver, path in self._receivers(entry, tool, paths):
            forced = self._forced and receiver == tool
            ruling = rulings.tool_ruling(policy, entry.types, receiver, path, forced=forced)
            code = self._denial(entry.value, ruling.subject) or self._denial(entry.value, "display")
            if code == "link_not_allowed":
                rule, where = (
                    "link_hosts does not list this link's host",
                    policy.where("link_hosts"),
                )
                yield replace(ruling, action="token", rule=rule, where=where)
            elif code == "inside_word":
                rule = "a short or common value is not restored inside a word"
                yield replace(ruling, action="token", rule=rule, where=None)
            else:
                yield ruling
                if receiver == tool and not forced:
                    yield from rulings.if_forced(policy, entry.types, tool, ruling)

    def _receivers(self, entry: Entry, tool: str, paths: list[Path]) -> list[tuple[str, Path]]:
        """The tools and arguments whose rules judged the value. A script hands it on to others."""
        decisions = self._decisions[entry.value]
        if (
            all(self._policy.tool(tool).syntax(path) != "javascript" for path in paths)
            or not decisions
        ):
            return [(tool, path) for path in paths]
        receivers: dict[tuple[str, Path], None] = {}
        for decision in decisions:
            receiver = decision.tool or tool
            argument = decision.destination.removeprefix(f"{receiver}.")
            receivers[receiver, tuple(argument.split("."))] = None
        return list(receivers)

"""A rule is a cheap trigger and a reader that judges each of its hits.

Most texts hold nothing for most rules, so a text is narrowed down in three steps. One pass finds
which gates it opens, such as "has a long number". A sieve for each open gate finds which of the
rules behind it have a hit. Only those rules then search the text and read their hits. A rule
whose values have digits does all this only in the stretches around digits.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Final, NamedTuple

import re2

from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.normalized import NormalizedText
from proxy.pacing import paced, pause_point

_ALWAYS = "$"
# Up to this length a call costs more than the search, so one sieve holds every rule.
_SHORT_TEXT = 48
# A label or a street's name stands at most this far from the nearest digit of its value.
_DIGIT_REACH = 200
_AS_DIGIT_OR_DOT = bytes(ord("0" if chr(code) in "0123456789" else ".") for code in range(256))
_NO_DIGIT_IN_REACH = b"." * (2 * _DIGIT_REACH)

Stretch = tuple[int, int]


class Gate(NamedTuple):
    """A far simpler pattern than a rule's trigger, which every text with a hit matches too.

    A pass over the text costs the same for one trigger as for ten. But an automaton for many
    loose triggers has so many states that varied text keeps building new ones, which costs a
    hundred times more. So each gate says how many of its rules can share a sieve.
    """

    pattern: str
    rules_per_sieve: int = 12
    near_digits: bool = False


KEYWORDS: Final = Gate(_ALWAYS, 10)  # for a trigger that is little more than a list of words
SHAPES: Final = Gate(_ALWAYS, 3)  # for one that begins to match at almost any word
DIGIT: Final = Gate(r"\d", 4, near_digits=True)
DIGIT_OWN_PASS: Final = Gate(r"\d", 1, near_digits=True)
# Seven digits, with no letter between them.
LONG_NUMBER: Final = Gate(r"\d(?:[^A-Za-z\d]*\d){6}", 6, near_digits=True)
AT_SIGN: Final = Gate("@")
LONG_WORD: Final = Gate(r"\w{17}")


class Rule(NamedTuple):
    """`trigger` is an RE2 pattern over `NormalizedText.ascii`; `read` gets the span of each hit.

    A reader looks only a bounded way beyond its hit, unless it reports what it read over.
    That keeps a scan linear, since the search goes on after the last finding.
    """

    trigger: str
    read: Callable[[NormalizedText, int, int], Iterable[Finding]]
    gate: Gate = KEYWORDS


class ScriptRule(NamedTuple):
    """A search of its own, which runs only on text that has one of these scripts."""

    scripts: frozenset[str]
    find: Callable[[NormalizedText], Iterable[Finding]]


def _options(pattern_size: int) -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    options.log_errors = False
    # A ceiling for lazily built automata. Where it is too low for the pattern, as 8 MB is for the
    # list of all labels, RE2 silently falls back to a search that is ten times slower.
    options.max_mem = (8 << 20) + 512 * pattern_size
    return options


@cache
def compile_trigger(trigger: str) -> Any:
    """An RE2 search over the bytes of `NormalizedText.ascii`."""
    return re2.compile(trigger.encode(), _options(len(trigger)))


class _Sieve:
    """Tells in one pass which of some numbered patterns have a hit at all."""

    def __init__(self, patterns: Sequence[tuple[int, str]]) -> None:
        self._numbers = [number for number, _ in patterns]
        self._set = re2.Set.SearchSet(_options(sum(len(each) for _, each in patterns)))
        for _, pattern in patterns:
            self._set.Add(pattern.encode())
        # RE2 reports a failed search as "no match", so one pattern always matches.
        self._always = self._set.Add(_ALWAYS.encode())
        self._set.Compile()

    def triggered(self, data: bytes) -> list[int]:
        matched = self._set.Match(data)
        if not matched:
            raise MemoryError("RE2 could not finish a search")
        if len(matched) == 1:
            return []
        return [self._numbers[index] for index in matched if index != self._always]


class _LoneRule(NamedTuple):
    """Stands for the sieve of a gate's only rule, whose own search tells as much as quickly."""

    number: int

    def triggered(self, data: bytes) -> list[int]:
        return [self.number]


class RuleSet:
    """Runs only the rules that have a hit."""

    def __init__(self, rules: Sequence[Rule | ScriptRule]) -> None:
        self._rules = rules
        self._scripts = {n: r.scripts for n, r in enumerate(rules) if isinstance(r, ScriptRule)}
        triggered = {n: rule for n, rule in enumerate(rules) if isinstance(rule, Rule)}
        by_gate: dict[Gate, list[tuple[int, str]]] = {}
        for number, rule in triggered.items():
            by_gate.setdefault(rule.gate, []).append((number, rule.trigger))
        self._gates = _Sieve(list(enumerate(gate.pattern for gate in by_gate)))
        self._behind_gates = [(gate, _sieves(gate, by_gate[gate])) for gate in by_gate]
        self._for_short_text = _Sieve([(n, rule.trigger) for n, rule in triggered.items()])

    def find(self, source: NormalizedText) -> list[Finding]:
        """Findings in the order of the rules; they may overlap."""
        data = source.ascii.encode()
        searches = self._searches(data)
        if source.scripts:
            searches += (
                (n, []) for n, scripts in self._scripts.items() if scripts & source.scripts
            )
        findings: list[Finding] = []
        for number, stretches in sorted(searches):
            rule = self._rules[number]
            if isinstance(rule, Rule):
                findings += _run(rule, source, data, stretches)
            else:
                findings += paced(rule.find(source))
        return findings

    def _searches(self, data: bytes) -> list[tuple[int, list[Stretch]]]:
        """The number of each rule that may have a hit, with the stretches that it must search."""
        whole = [(0, len(data))]
        if len(data) <= _SHORT_TEXT:
            return [(number, whole) for number in self._for_short_text.triggered(data)]
        open_gates = [self._behind_gates[gate] for gate in self._gates.triggered(data)]
        near_digits, excerpt = whole, data
        if len(data) > 2 * _DIGIT_REACH and any(gate.near_digits for gate, _ in open_gates):
            near_digits = _around_digits(data)
            excerpt = b"\n".join(data[start:end] for start, end in near_digits)
        return [
            (number, near_digits if gate.near_digits else whole)
            for gate, sieves in open_gates
            for sieve in sieves
            for number in sieve.triggered(excerpt if gate.near_digits else data)
        ]


def _around_digits(data: bytes) -> list[Stretch]:
    marks = data.translate(_AS_DIGIT_OR_DOT) + _NO_DIGIT_IN_REACH  # far faster than a pattern
    stretches = []
    end = 0
    while (first := marks.find(b"0", end)) >= 0:
        end = marks.find(_NO_DIGIT_IN_REACH, first)
        stretches.append((max(0, first - _DIGIT_REACH), end + _DIGIT_REACH))
    return stretches


def _sieves(gate: Gate, triggers: Sequence[tuple[int, str]]) -> Sequence[_Sieve | _LoneRule]:
    if len(triggers) == 1:
        return [_LoneRule(triggers[0][0])]
    size = gate.rules_per_sieve
    return [_Sieve(triggers[first : first + size]) for first in range(0, len(triggers), size)]


def _run(
    rule: Rule, source: NormalizedText, data: bytes, stretches: Sequence[Stretch]
) -> Iterator[Finding]:
    search = compile_trigger(rule.trigger).search
    at = 0
    for first, last in stretches:
        while hit := search(data, max(at, first), last):
            pause_point()
            start, end = hit.span()
            # The next hit may need this one's last characters: a delimiter, or the "eS" of
            # "employeeSsn".
            at = max(start + 1, end - 2)
            for finding in rule.read(source, start, end):
                # A weak finding further on must not keep the hits before it from being read.
                if finding.start <= end or not isinstance(finding, WeakFinding):
                    at = max(at, finding.end)
                yield finding

"""A rule is a cheap trigger and a reader that judges each of its hits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import re2

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText

# An automaton for all rules has so many states that varied text keeps building new ones, which
# costs several times more than a few passes. Only for a short text does the call itself cost most.
_RULES_PER_SIEVE = 3
_SHORT_TEXT = 48


class Rule(NamedTuple):
    """`trigger` is an RE2 pattern over `NormalizedText.ascii`; `read` gets the span of each hit.

    A reader looks only a bounded way beyond its hit, unless it reports what it read over.
    That keeps a scan linear, since the search goes on after the last finding.
    """

    trigger: str
    read: Callable[[NormalizedText, int, int], Iterable[Finding]]


class ScriptRule(NamedTuple):
    """A search of its own, which runs only on text that has one of these scripts."""

    scripts: frozenset[str]
    find: Callable[[NormalizedText], Iterable[Finding]]


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    options.log_errors = False
    options.max_mem = 8 << 20  # a ceiling for lazily built automata, which thrash if it is low
    return options


@cache
def compile_trigger(trigger: str) -> Any:
    """An RE2 search over the bytes of `NormalizedText.ascii`."""
    return re2.compile(trigger.encode(), _options())


class _Sieve:
    """Tells in one pass which of some rules have a hit at all."""

    def __init__(self, rules: Sequence[Rule], first_index: int = 0) -> None:
        self._first_index = first_index
        self._set = re2.Set.SearchSet(_options())
        for rule in rules:
            self._set.Add(rule.trigger.encode())
        # RE2 reports a failed search as "no match", so one pattern always matches.
        self._set.Add(b"$")
        self._set.Compile()

    def triggered(self, data: bytes) -> list[int]:
        matched = self._set.Match(data)
        if not matched:
            raise MemoryError("RE2 could not finish a search")
        if len(matched) == 1:
            return []
        return [self._first_index + index for index in sorted(matched)[:-1]]


class RuleSet:
    """Runs only the rules that have a hit."""

    def __init__(self, all_rules: Sequence[Rule | ScriptRule]) -> None:
        self._script_rules = [rule for rule in all_rules if isinstance(rule, ScriptRule)]
        rules = [rule for rule in all_rules if isinstance(rule, Rule)]
        self._readers = [rule.read for rule in rules]
        self._triggers = [compile_trigger(rule.trigger) for rule in rules]
        self._for_short_text = [_Sieve(rules)]
        self._for_long_text = [
            _Sieve(rules[first : first + _RULES_PER_SIEVE], first)
            for first in range(0, len(rules), _RULES_PER_SIEVE)
        ]

    def find(self, source: NormalizedText) -> list[Finding]:
        """Findings in the order of the rules, with those of script rules last. They may overlap."""
        data = source.ascii.encode()
        findings: list[Finding] = []
        for sieve in self._for_long_text if len(data) > _SHORT_TEXT else self._for_short_text:
            for index in sieve.triggered(data):
                findings.extend(self._run(index, source, data))
        if source.scripts:
            for rule in self._script_rules:
                if not rule.scripts.isdisjoint(source.scripts):
                    findings.extend(rule.find(source))
        return findings

    def _run(self, index: int, source: NormalizedText, data: bytes) -> Iterator[Finding]:
        search, read = self._triggers[index].search, self._readers[index]
        at = 0
        while hit := search(data, at):
            start, end = hit.span()
            # A trigger's last character may be a delimiter that the next hit needs too.
            at = max(start + 1, end - 1)
            for finding in read(source, start, end):
                at = max(at, finding.end)
                yield finding

"""A rule is a cheap trigger and a reader that judges each of its hits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import re2

from proxy.detect.finding import Finding
from proxy.detect.page import Page


class Rule(NamedTuple):
    """`trigger` is an RE2 pattern over `Page.ascii`; `read` gets the span of each hit.

    A reader looks only a bounded way beyond its hit, unless it reports what it read over.
    That keeps a scan linear, since the search goes on after the last finding.
    """

    trigger: str
    read: Callable[[Page, int, int], Iterable[Finding]]


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    options.log_errors = False
    options.max_mem = 24 << 20  # a ceiling for lazily built automata, which thrash if it is low
    return options


class RuleSet:
    """Learns in one pass which rules have a hit at all, then runs only those."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._readers = [rule.read for rule in rules]
        self._triggers = [re2.compile(rule.trigger.encode(), _options()) for rule in rules]
        self._set = re2.Set.SearchSet(_options())
        for rule in rules:
            self._set.Add(rule.trigger.encode())
        # RE2 reports a failed search as "no match", so one pattern always matches.
        self._set.Add(b"$")
        self._set.Compile()

    def find(self, page: Page) -> list[Finding]:
        """Findings in the order of the rules; they may overlap."""
        data = page.ascii.encode()
        triggered = self._set.Match(data)
        if not triggered:
            raise MemoryError("RE2 could not finish a search")
        findings: list[Finding] = []
        if len(triggered) > 1:
            for index in sorted(triggered)[:-1]:
                findings.extend(self._run(index, page, data))
        return findings

    def _run(self, index: int, page: Page, data: bytes) -> Iterator[Finding]:
        search, read = self._triggers[index].search, self._readers[index]
        at = 0
        while hit := search(data, at):
            start, end = hit.span()
            # A trigger's last character may be a delimiter that the next hit needs too.
            at = max(start + 1, end - 1)
            for finding in read(page, start, end):
                at = max(at, finding.end)
                yield finding

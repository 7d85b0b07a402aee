"""Types that a policy or a request defines, by a pattern or by a list of terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import re2

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.phrases import PhraseIndex

_LITERAL_PARTS = re.compile(
    r"\\Q.*?(?:\\E|\Z)|\\[pP]\{[^}]*\}|\\[^AzC]|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]", re.DOTALL
)
# In (^|\s) the anchor is one way to be at a word's edge, so the pattern still works inside a text.
_ANCHOR_AS_CHOICE = re.compile(r"(?:\(|\(\?:)(?:[$^]|\\[Az])\||\|(?:[$^]|\\[Az])(?=[|)])")
_LINE_MODE = re.compile(r"\(\?[isU]*m")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class CustomType:
    name: str
    pattern: str | None = None
    terms: tuple[str, ...] = field(default=(), repr=False)
    group: str | None = None  # the name or number of the part of `pattern` that is the value


def encodable(text: str) -> str:
    """`text` without lone surrogates, which RE2 cannot take. No offset moves."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def compile_pattern(pattern: str, *, with_groups: bool = False) -> Any:
    """A user's pattern, compiled by RE2. Raises ValueError with a likely fix."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = not with_groups
    try:
        return re2.compile(pattern, options)
    except UnicodeError:
        raise ValueError("the pattern holds a lone surrogate; remove it") from None
    except re2.error as error:
        # RE2 goes on to quote the pattern, which may spell out a value.
        reason = error.args[0].decode(errors="replace").partition(":")[0]
        raise ValueError(f"the pattern is not valid RE2 ({reason}); {_fix(pattern)}") from None


def _fix(pattern: str) -> str:
    if re.search(r"\(\?<?[=!]", pattern):
        return r"RE2 has no lookahead or lookbehind, so use \b for a word's edge"
    if re.search(r"\\[1-9]", pattern):
        return "RE2 has no backreferences, so write the repeated part out"
    if re.search(r"\{\d*,?\d{4,}", pattern):
        return "keep repeat counts to 1000 or use +"
    return r"put a backslash before any of ( ) [ ] * + ? \ that is meant literally"


def check_pattern(pattern: str) -> None:
    """Raise ValueError, with a likely fix, unless `pattern` can find values inside a text."""
    compiled = compile_pattern(pattern)
    edges = (("", 0), ("a", 0), ("a", 1), ("aa", 1))
    if any(compiled.fullmatch(text, at, at) for text, at in edges):
        raise ValueError("the pattern can match the empty string; use + in place of * or ?")
    syntax = _ANCHOR_AS_CHOICE.sub("", _LITERAL_PARTS.sub("x", pattern))
    if r"\C" in syntax:
        raise ValueError(r"\C can match part of a character; use . instead")
    if re.search(r"\\[Az]" if _LINE_MODE.search(syntax) else r"\\[Az]|[$^]", syntax):
        raise ValueError(
            "the pattern is anchored with ^ or $, so it would never match inside a text; "
            r"use \b for a word's edge, or start with (?m) to match whole lines"
        )


def group_number(pattern: str, group: str | None) -> int:
    """The number of the group that holds the value. Raises ValueError if there is no such group."""
    if group is None:
        return 0
    compiled = compile_pattern(pattern, with_groups=True)
    if group in compiled.groupindex:
        return int(compiled.groupindex[group])
    if group.isdecimal() and int(group) <= compiled.groups:
        return int(group)
    raise ValueError(
        "the pattern has no such group; write the part to hide as (?P<id>...) and set `group: id`"
    )


class CustomFinder:
    """Some custom types, compiled."""

    def __init__(self, types: Sequence[CustomType]) -> None:
        self._patterns: list[tuple[str, Any, int]] = []
        self._terms: list[tuple[str, PhraseIndex[None]]] = []
        self.longest_term = 0
        for custom in types:
            if custom.pattern is not None:
                check_pattern(custom.pattern)
                group = group_number(custom.pattern, custom.group)
                compiled = compile_pattern(custom.pattern, with_groups=group > 0)
                self._patterns.append((custom.name, compiled, group))
            if custom.terms:
                # An index for each type, since a term that two types list belongs to both.
                terms = [_on_one_line(NormalizedText(term.strip()).text) for term in custom.terms]
                self._terms.append((custom.name, PhraseIndex((term, None) for term in terms)))
                self.longest_term = max(self.longest_term, *map(len, custom.terms))

    def match_patterns(self, text: str) -> Iterator[Finding]:
        if self._patterns:
            text = encodable(text)
        for name, pattern, group in self._patterns:
            for found in pattern.finditer(text):
                start, end = found.span(group)
                if start < end:  # a group may be optional
                    yield Finding(start, end, name)

    def match_terms(self, text: str) -> Iterator[Finding]:
        for name, index in self._terms:
            for start, end, _ in index.find(_on_one_line(text)):
                yield Finding(start, end, name)


def _on_one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")

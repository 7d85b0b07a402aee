"""Matches field rules to JSON keys and to the text of queries, however either is spelt."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Final, NamedTuple
from urllib.parse import unquote

from proxy.policy.yamltree import squash

WITHHOLD: Final = "withhold"

_CACHED_KEY_LENGTH: Final = 128
_LEVELS = re.compile(r"[.\[\]]")
# Words with what joins them: `party.tax_id`, `First Name`, `email__contains`, `party/taxId`.
_RUN = re.compile(r"[\w .\[\]/-]+")
_WORD = re.compile(r"([\W_]*)([^\W_]+(?:_[^\W_]+)*)")
_OPERATOR = re.compile(
    r"_(?:not_)?(?:eq|ne|not|gte?|lte?|in|i?like|i?cont(?:ains)?|(?:starts|ends)_?with|asc|desc)$",
    re.IGNORECASE,
)
# A token holds a type's name, and in `kind eq 'email'` the quoted word is a value.
_NOT_A_FIELD = re.compile(
    r"\{\{[\w:]{1,60}:[0-9a-f]{12}\}\}"
    r"""|(?: (?:eq|ne|contains|i?like|startswith|endswith) |[=<>] ?)"""
    r"""(?:'[^'\n]{0,200}'|"[\w ]{0,200}")""",
    re.IGNORECASE,
)


def field_segments(name: str) -> tuple[str, ...]:
    """The levels of a key or dotted path, without array indexes, letter case or separators."""
    parts = map(squash, _LEVELS.split(name))
    levels = tuple(part for part in parts if part)
    return tuple(level for level in levels if not level.isdigit()) if levels[1:] else levels


_cached_segments = lru_cache(maxsize=8192)(field_segments)


class _Rule(NamedTuple):
    name: str
    action: str
    # Where its levels start, counted from its end. One key may span levels, as in `party_tax_id`.
    starts: frozenset[int]


class FieldRules:
    def __init__(self, rules: Mapping[str, str], is_hidden: Callable[[str], bool]) -> None:
        self._rules: dict[str, list[_Rule]] = {}
        self._hidden: dict[str, str] = {}
        self._hidden_leaves: dict[str, str] = {}
        for name, action in rules.items():
            segments = field_segments(name)
            starts = frozenset(accumulate(map(len, reversed(segments))))
            self._rules.setdefault("".join(segments), []).append(_Rule(name, action, starts))
            if is_hidden(action):
                self._hidden["".join(segments)] = name
                self._hidden_leaves[segments[-1]] = name
        for alike in self._rules.values():
            alike.sort(key=lambda rule: len(rule.starts))
        self._longest = max(map(len, self._rules), default=0)
        self._prefixes = {name[:end] for name in self._hidden for end in range(1, len(name) + 1)}

    def action(self, path: Sequence[str]) -> str | None:
        """What the longest rule that matches the end of `path` says."""
        found = None
        tail = ""
        key_starts: set[int] = set()
        for key in reversed(path):
            split = _cached_segments if len(key) <= _CACHED_KEY_LENGTH else field_segments
            segments = split(key)
            if not segments:
                break
            for index, segment in enumerate(reversed(segments), 1):
                tail = segment + tail
                if len(tail) > self._longest:
                    return found
                if tail in self._rules:
                    fitting = (r.action for r in self._rules[tail] if key_starts <= r.starts)
                    found = next(fitting, found)
                if index == len(segments):
                    key_starts.add(len(tail))
        return found

    def hidden_in(self, query: str) -> str | None:
        """The name of a rule that hides a field which `query` mentions."""
        if not self._hidden:
            return None
        query = unicodedata.normalize("NFKC", unquote(query))
        for run in _RUN.finditer(_NOT_A_FIELD.sub("|", query)):
            if rule := next(self._mentions(run[0].rstrip(" .[]/-_")), None):
                return rule
        return None

    def _mentions(self, run: str) -> Iterator[str]:
        begun: list[str] = []
        for match in _WORD.finditer(run):
            joint, word = match.groups()
            # Queries of one table leave its name out, so a bare `tax_id` means `party.tax_id`.
            qualified = match.start() > 0 and joint in (".", "/", "__")
            whole = squash(word)
            for form in (whole, squash(_OPERATOR.sub("", word))):
                for start in (*begun, ""):
                    if start + form in self._hidden:
                        yield self._hidden[start + form]
                if not qualified and form in self._hidden_leaves:
                    yield self._hidden_leaves[form]
            if not (begun and whole.isdigit()):
                begun = [start + whole for start in (*begun, "") if start + whole in self._prefixes]

"""What a tool may receive."""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Final

from proxy.policy.schema import Denied, Syntax, Tool
from proxy.policy.typenames import covers
from proxy.policy.yamltree import squash

_CACHED_NAME_LENGTH: Final = 256
_UNNAMED: Final = Tool.model_validate({"restore": "contact"})


def is_glob(name: str) -> bool:
    return any(character in name for character in "*?[")


def compile_globs(globs: Iterable[str]) -> re.Pattern[str]:
    """A pattern that matches what any of `globs` does."""
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")


def _dotted(name: str) -> str:
    return re.sub(r"\[\*?\]", "", name)


class ToolRule:
    """The rule for one tool. An argument is the keys that lead to a value, arrays left out."""

    def __init__(
        self, key: str | None, tool: Tool, always: frozenset[str], for_any_tool: frozenset[str]
    ) -> None:
        self.key = key
        self.named = key is not None
        self.denied: Denied = tool.denied
        # The types with `tools: any`, which only a rule that gives no type at all holds back.
        gives_a_type = bool(tool.restore) or any(tool.arguments.values())
        self.unlisted_types = for_any_tool if gives_a_type else frozenset()
        self._anywhere = always | self.unlisted_types | set(tool.restore)
        self._arguments = {_dotted(name): frozenset(ts) for name, ts in tool.arguments.items()}
        # A grant needs the exact name. A guard holds in any spelling.
        self._syntax = {squash(name): syntax for name, syntax in tool.syntax.items()}
        self._queries = {squash(name) for name in tool.query_arguments}
        names = (*tool.arguments, *tool.syntax, *tool.query_arguments)
        self._depth = max((name.count(".") + 1 for name in names), default=0)

    def allows(self, argument: tuple[str, ...], type: str) -> bool:
        return covers(self._anywhere, type) or any(
            covers(self._arguments[name], type)
            for name in self._enclosing(argument)
            if name in self._arguments
        )

    def names_argument(self, argument: tuple[str, ...]) -> bool:
        return any(name in self._arguments for name in self._enclosing(argument))

    def syntax(self, argument: tuple[str, ...]) -> Syntax | None:
        names = map(squash, self._enclosing(argument))
        return next((self._syntax[name] for name in names if name in self._syntax), None)

    def is_query(self, argument: tuple[str, ...]) -> bool:
        return any(squash(name) in self._queries for name in self._enclosing(argument))

    def _enclosing(self, argument: tuple[str, ...]) -> Iterator[str]:
        """The dotted paths of the argument and of all above it, innermost first."""
        for depth in range(min(len(argument), self._depth), 0, -1):
            yield ".".join(argument[:depth])


class ToolRules:
    def __init__(
        self, tools: Mapping[str, Tool], always: frozenset[str], for_any_tool: frozenset[str]
    ) -> None:
        self._exact = {
            key: ToolRule(key, tool, always, for_any_tool) for key, tool in tools.items()
        }
        self._globs = [(compile_globs([k]), rule) for k, rule in self._exact.items() if is_glob(k)]
        self._unnamed = ToolRule(None, _UNNAMED, always, for_any_tool)
        self._cached_match = lru_cache(maxsize=1024)(self._match)

    def find(self, name: str) -> ToolRule:
        match = self._cached_match if len(name) <= _CACHED_NAME_LENGTH else self._match
        return self._exact.get(name) or match(name)

    def _match(self, name: str) -> ToolRule:
        return next((rule for glob, rule in self._globs if glob.match(name)), self._unnamed)

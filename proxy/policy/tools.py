"""What a tool may receive."""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Final

from proxy.policy.schema import FORCED, Denied, Syntax, Tool
from proxy.policy.typenames import covers
from proxy.policy.yamltree import squash

Argument = tuple[str, ...]  # the keys that lead to a value, with arrays left out

_CACHED_NAME_LENGTH: Final = 256
_UNNAMED: Final = Tool.model_validate({"restore": "contact", "scrub": "false"})


def is_glob(name: str) -> bool:
    return any(character in name for character in "*?[")


def compile_globs(globs: Iterable[str]) -> re.Pattern[str]:
    """A pattern that matches what any of `globs` does."""
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)")


def _dotted(name: str) -> str:
    return re.sub(r"\[\*?\]", "", name)


def _command_lists(tool: Tool) -> tuple[str, ...]:
    if "command_lists" in tool.model_fields_set:
        return tool.command_lists
    # Files written before this key existed rely on the name: `commands`, but not `command`.
    return tuple(name for name in tool.syntax if name.lower().endswith("s"))


class ToolRule:
    """The rule for one tool. Its `key` is None if no rule of the policy matches the tool."""

    def __init__(
        self, key: str | None, tool: Tool, always: frozenset[str], for_any_tool: frozenset[str]
    ) -> None:
        self.key = key
        self.named = key is not None
        self.denied: Denied = tool.denied
        self.scrubs = tool.scrub
        self._tool = tool
        # The types with `tools: any`, which only a rule that gives no type at all holds back.
        gives_a_type = bool(tool.restore) or any(tool.arguments.values())
        self.unlisted_types = for_any_tool if gives_a_type else frozenset()
        self._anywhere = always | self.unlisted_types | set(tool.restore)
        self._arguments = {_dotted(name): frozenset(ts) for name, ts in tool.arguments.items()}
        # A grant needs the exact name. A guard holds in any spelling.
        self._syntax = {squash(name): syntax for name, syntax in tool.syntax.items()}
        self._queries = {squash(name) for name in tool.query_arguments}
        self._command_lists = {squash(name) for name in _command_lists(tool)}
        names = (*tool.arguments, *tool.syntax, *tool.query_arguments, *tool.command_lists)
        self.argument_names = tuple(map(_dotted, names))
        self._depth = max((name.count(".") + 1 for name in names), default=0)

    def allows(self, argument: Argument, type: str) -> bool:
        return covers(self._anywhere, type) or any(
            covers(self._arguments[name], type)
            for name in self._enclosing(argument)
            if name in self._arguments
        )

    def names_argument(self, argument: Argument) -> bool:
        return any(name in self._arguments for name in self._enclosing(argument))

    def syntax(self, argument: Argument) -> Syntax | None:
        names = map(squash, self._enclosing(argument))
        return next((self._syntax[name] for name in names if name in self._syntax), None)

    def is_query(self, argument: Argument) -> bool:
        return any(squash(name) in self._queries for name in self._enclosing(argument))

    def is_command_list(self, argument: Argument) -> bool:
        """Whether a list there holds whole commands, rather than the words of one command."""
        return any(squash(name) in self._command_lists for name in self._enclosing(argument))

    def widened(self, name: str, grants: Mapping[Argument, set[str]]) -> dict[str, Any]:
        """What an extending policy writes under `tools.NAME` to add these types, and lose nothing.

        A rule under the same exact name is merged with it. Any other rule is displaced, so its
        settings are repeated.
        """
        rule = {} if self.key == name else self._tool.model_dump(mode="json", exclude_unset=True)
        arguments = {}
        for argument, types in grants.items():
            if argument:
                dotted = ".".join(argument)
                key = next((k for k in self._tool.arguments if _dotted(k) == dotted), dotted)
                arguments[key] = [*self._tool.arguments.get(key, ()), *sorted(types)]
            else:
                rule["restore"] = [*self._tool.restore, *sorted(types)]
        for key, types in rule.pop("arguments", {}).items():
            arguments.setdefault(key, types)
        return {**rule, "arguments": arguments} if arguments else rule

    def _enclosing(self, argument: Argument) -> Iterator[str]:
        """The dotted paths of the argument and of all above it, innermost first."""
        for depth in range(min(len(argument), self._depth), 0, -1):
            yield ".".join(argument[:depth])


class OutputTools:
    """The tools whose arguments are the model's answer itself, as in structured output."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.entries = tuple(entries)
        self._globs = [(entry, compile_globs([entry])) for entry in self.entries if entry != FORCED]

    def entry_for(self, name: str, *, forced: bool) -> str | None:
        """The entry of `output_tools` that covers the tool, if one does."""
        matching = (entry for entry, glob in self._globs if glob.match(name))
        return next(matching, FORCED if forced and FORCED in self.entries else None)


class ToolRules:
    """A policy's `tools`. An exact name wins, then the globs in their order."""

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

"""Says how to allow a refused call, in a policy that is valid and takes nothing away."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

import yaml

from proxy.policy.policy import Policy
from proxy.policy.tools import Argument

Grants = dict[Argument, set[str]]  # the types that each argument would need

TO_ALLOW = "To allow it"  # only what follows these words in a refusal may quote an argument's key
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.-]{0,127}", re.ASCII)
_LONG_NUMBER = re.compile(r"\d{6}")
_DEEPEST_ARGUMENT = 8
_MOST_ARGUMENTS = 8


def printable(name: str) -> str:
    """The model chooses tool and argument names, and could put anything in them."""
    return name if _PLAIN_NAME.fullmatch(name) and not _LONG_NUMBER.search(name) else "?"


def destination_name(tool: str, argument: Argument) -> str:
    return ".".join(map(printable, (tool, *argument[:_DEEPEST_ARGUMENT])))


def how_to_allow(policy: Policy, grants_by_tool: Mapping[str, Grants]) -> str:
    """A whole policy that extends this one. An edit could not be spelt out for every file."""
    if "?" in map(printable, grants_by_tool):
        return f"{TO_ALLOW}, list that type under `restore` in a rule for the tool"
    tools = {
        tool: policy.tool(tool).widened(tool, _nameable(policy, grants))
        for tool, grants in grants_by_tool.items()
    }
    return (
        f"{TO_ALLOW}, use this policy, saved under a new name beside the present one: "
        f"`{_one_line({'extends': policy.name, 'tools': tools})}`"
    )


def _nameable(policy: Policy, grants: Grants) -> Grants:
    """The same grants, for the nearest arguments and types that a policy can name."""
    nameable: Grants = {}
    for argument, types in grants.items():
        keys = tuple(takewhile(lambda key: printable(key) != "?", argument[:_DEEPEST_ARGUMENT]))
        names = {"custom:*" if _is_undeclared(policy, name) else name for name in types}
        nameable.setdefault(keys, set()).update(names)
    if len(nameable) > _MOST_ARGUMENTS:
        return {(): set().union(*nameable.values())}
    return nameable


def _is_undeclared(policy: Policy, type_name: str) -> bool:
    """It comes from a request's header, or from a session that outlived its policy."""
    return type_name.startswith("custom:") and type_name not in policy.types


def _one_line(content: dict[str, Any]) -> str:
    text: str = yaml.safe_dump(content, default_flow_style=True, sort_keys=False, width=10**6)
    return text.strip()

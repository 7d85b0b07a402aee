"""Names the line of a policy that decides a type's fate at each boundary."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Final

from proxy.detect.finding import CLINICAL_TYPES
from proxy.formats.cells import Path
from proxy.masking.found import model_action
from proxy.policy.policy import Policy
from proxy.policy.schema import FORCED
from proxy.policy.tools import ToolRule

_TOOLS_LISTED: Final = 3  # for each action; a coding policy names dozens of tools


@dataclass(frozen=True, repr=False)
class Ruling:
    """One decision about a value or a type, with the line that makes it."""

    boundary: str  # found, model, tool, display or audit
    action: str
    rule: str  # the setting, or the reason if there is none
    where: str | None = None  # file:line; None for what is built in
    subject: str = ""  # a tool, or tool.argument
    gets: str | None = None  # for a given value


def type_line(policy: Policy, name: str, *keys: str) -> str | None:
    """None if no file mentions the type."""
    return policy.where("types", name, *keys) if name in policy.types else None


def model_ruling(policy: Policy, types: frozenset[str]) -> Ruling:
    action = model_action(policy, types)
    name = next(n for n in sorted(types) if model_action(policy, frozenset((n,))) == action)
    return Ruling(
        "model", action, f"types.{name}.model: {action}", type_line(policy, name, "model")
    )


def display_ruling(policy: Policy, types: frozenset[str]) -> Ruling:
    action = policy.display_action(types)
    name = next(n for n in sorted(types) if policy.display_action(frozenset((n,))) == action)
    where = type_line(policy, name, "display")
    return Ruling("display", action, f"types.{name}.display: {action}", where)


def tool_ruling(
    policy: Policy, types: frozenset[str], tool: str, path: Path, *, forced: bool = False
) -> Ruling:
    rule = policy.tool(tool)
    subject = ".".join((tool, *(key[:128] for key in path[:8])))  # cut as the audit trail cuts it
    if policy.output_entry(tool, forced=forced):
        return output_ruling(policy, types, subject)
    granted_at = _grant_depth(rule, types, path)
    action = rule.denied if granted_at is None else "full"
    if types <= rule.unlisted_types:
        name = min(types)
        return Ruling("tool", action, f"types.{name}.tools: any", type_line(policy, name), subject)
    if rule.key is None:
        return Ruling("tool", action, "unnamed tools get contact types only", subject=subject)
    if granted_at is None:
        denied = ", ".join(sorted(name for name in types if not rule.allows(path, name)))
        where = policy.where("tools", rule.key, *(("denied",) if action != "block" else ()))
        return Ruling("tool", action, f"tools.{rule.key} does not list {denied}", where, subject)
    keys = ("arguments", ".".join(path[:granted_at])) if granted_at else ("restore",)
    where = policy.where("tools", rule.key, *keys)
    return Ruling("tool", action, ".".join(("tools", rule.key, *keys)), where, subject)


def output_ruling(policy: Policy, types: frozenset[str], subject: str) -> Ruling:
    """For a tool whose arguments are the answer itself."""
    display = display_ruling(policy, types)
    rule = f"output_tools follow {display.rule}"
    return Ruling("tool", display.action, rule, policy.where("output_tools"), subject)


def if_forced(policy: Policy, types: frozenset[str], tool: str, usual: Ruling) -> list[Ruling]:
    """What the tool gets instead when a request's `tool_choice` names it, if that differs."""
    if policy.output_entry(tool, forced=True) != FORCED:
        return []
    forced = output_ruling(policy, types, f"{usual.subject}, if forced")
    return [forced] if forced.action != usual.action else []


def _grant_depth(rule: ToolRule, types: frozenset[str], path: Path) -> int | None:
    """How many levels of the argument it takes to get the types; 0 if any argument does."""
    depths = range(len(path) + 1)
    return next((n for n in depths if all(rule.allows(path[:n], name) for name in types)), None)


def tool_rulings(policy: Policy, types: frozenset[str]) -> list[Ruling]:
    """The tools and arguments that are exceptions for these types, then the rule for the rest."""
    rest = tool_ruling(policy, types, "*", ())
    found = (r for name in policy.tools for r in _exceptions(policy, types, name, rest.action))
    exceptions = sorted(found, key=lambda ruling: (ruling.action != "full", ruling.action))
    listed: list[Ruling] = []
    for action, group in groupby(exceptions, lambda ruling: ruling.action):
        alike = list(group)
        more = len(alike) - _TOOLS_LISTED
        if more > 1:
            subject = f"{more} more tools"
            others = Ruling("tool", action, "tools", policy.where("tools"), subject)
            alike[_TOOLS_LISTED:] = [others]
        listed += alike
    listed += _outputs(policy, types, rest.action)
    return [*listed, replace(rest, subject="any other tool" if listed else "any tool")]


def _outputs(policy: Policy, types: frozenset[str], usual: str) -> Iterator[Ruling]:
    for entry in policy.output_tools.entries:
        is_outranked = policy.tool("*" if entry == FORCED else entry).named
        ruling = output_ruling(policy, types, "a forced tool" if entry == FORCED else entry)
        if not is_outranked and ruling.action != usual:
            yield ruling


def _exceptions(policy: Policy, types: frozenset[str], tool: str, usual: str) -> Iterator[Ruling]:
    whole = tool_ruling(policy, types, tool, ())
    key = policy.tool(tool).key
    for argument in policy.tools[key].arguments if key and whole.action != "full" else ():
        path = tuple(argument.replace("[]", "").replace("[*]", "").split("."))
        if (ruling := tool_ruling(policy, types, tool, path)).action == "full":
            yield ruling
    if whole.action != usual:
        yield whole


def explain_type(policy: Policy, name: str, tool: str | None, path: Path) -> list[Ruling]:
    types = frozenset((name,))
    model = model_ruling(policy, types)
    if name in CLINICAL_TYPES and name not in policy.types:
        return [Ruling("model", "allow", "not looked for until a policy names it under `types`")]
    if model.action != "token":
        return [model]
    if tool is None:
        tools = tool_rulings(policy, types)
    elif path:
        tools = [tool_ruling(policy, types, tool, path)]
    else:
        tools = list(_exceptions(policy, types, tool, usual=""))
    if tool is not None:
        tools += if_forced(policy, types, tool, tools[-1])
    return [model, *tools, display_ruling(policy, types), AUDITED]


AUDITED: Final = Ruling("audit", "label", "with a keyed fingerprint, never the value")

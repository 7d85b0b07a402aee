"""Changes in what each tool and argument gets, and in the guards around it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Final

from proxy.explain.diff import reach
from proxy.explain.diff.change import Change, Protection, by_strictness
from proxy.explain.diff.globs import ANY_NAME, examples_of, in_both, shown
from proxy.explain.diff.reach import FOR_OTHERS, NOT_SOUGHT, Receiver
from proxy.policy.policy import Policy
from proxy.policy.schema import FORCED
from proxy.policy.tools import Argument, ToolRule

_SYNTAXES_THAT_QUOTE: Final = ("shell", "sql")  # `javascript` also hands values to other tools


def tool_changes(old: Policy, new: Policy) -> Iterator[Change]:
    """Tools to which the same thing happens share one change."""
    alike: dict[tuple[Protection, str], list[Receiver]] = defaultdict(list)
    for receiver in receivers(old, new):
        for change in _changes_for(old, new, receiver):
            alike[change].append(receiver)
    for (protection, what), affected in alike.items():
        first, *others = dict.fromkeys(map(_name_of, affected))
        yield Change(protection, first, what, _line_of(new, affected[0]), tuple(others))


def receivers(old: Policy, new: Policy) -> Iterator[Receiver]:
    """One for each way in which the two policies' rules can meet."""
    for tool in _tools(old, new):
        yield Receiver(tool)
        yield Receiver(tool, is_forced=True)
        names = (*old.tool(tool).argument_names, *new.tool(tool).argument_names)
        yield from (Receiver(tool, tuple(name.split("."))) for name in dict.fromkeys(names))


def _tools(old: Policy, new: Policy) -> list[str]:
    old_names, new_names = _names_in(old), _names_in(new)
    names = [ANY_NAME, *old_names, *new_names]
    if old_names != new_names:
        old_globs, new_globs = ([n for n in own if ANY_NAME in n] for own in (old_names, new_names))
        names += (name for pair in product(old_globs, new_globs) for name in in_both(*pair))
    by_rules: dict[tuple[str | None, ...], str] = {}
    for name in names:
        by_rules.setdefault((*_deciding_keys(old, name), *_deciding_keys(new, name)), name)
    return list(by_rules.values())


def _names_in(policy: Policy) -> list[str]:
    globs = (*policy.tools, *(each for each in policy.output_tools.entries if each != FORCED))
    return [name for glob in globs for name in examples_of(glob)]


def _deciding_keys(policy: Policy, tool: str) -> tuple[str | None, str | None]:
    return policy.tool(tool).key, policy.output_entry(tool, forced=False)


def _name_of(receiver: Receiver) -> str:
    tool, argument, is_forced = receiver
    name = ".".join((shown(tool), *argument))
    name = "any other tool" if name == "*" else f"tool {name}"
    return f"{name} (if forced)" if is_forced else name


def _line_of(policy: Policy, receiver: Receiver) -> str | None:
    key = policy.tool(receiver.tool).key
    if key is None:
        return None
    argument = ("arguments", ".".join(receiver.argument)) if receiver.argument else ()
    return policy.where("tools", key, *argument)


def _changes_for(old: Policy, new: Policy, receiver: Receiver) -> Iterator[tuple[Protection, str]]:
    """What holds for the whole tool is not said again for an argument, or for a forced call."""
    whole = Receiver(receiver.tool)
    said_steps = _steps(old, new, whole) if receiver != whole else {}
    types_by_step: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, step in _steps(old, new, receiver).items():
        if step != said_steps.get(name) and reach.is_worth_telling(*step):
            types_by_step[step].append(name)
    for (before, after), types in types_by_step.items():
        protection = by_strictness(FOR_OTHERS[before], FOR_OTHERS[after])
        yield protection, f"{', '.join(types)}: {before} -> {after}"

    rules = old.tool(receiver.tool), new.tool(receiver.tool)
    said_guards = set(_guard_changes(*rules, ())) if receiver != whole else set()
    yield from (
        each for each in _guard_changes(*rules, receiver.argument) if each not in said_guards
    )


def _steps(old: Policy, new: Policy, receiver: Receiver) -> dict[str, tuple[str, str]]:
    """What it got and what it gets, for each type that both policies look for."""
    return {
        name: (reach.tool_gets(old, name, receiver), reach.tool_gets(new, name, receiver))
        for name in reach.types_of(old, new)
        if NOT_SOUGHT not in (reach.model_gets(old, name), reach.model_gets(new, name))
    }


def _guard_changes(
    old: ToolRule, new: ToolRule, argument: Argument
) -> Iterator[tuple[Protection, str]]:
    guards = {
        "scrub": (old.scrubs, new.scrubs),
        "query_arguments": (old.is_query(argument), new.is_query(argument)),
    }
    before, after = old.syntax(argument), new.syntax(argument)
    if before == after == "shell":
        guards["command_lists"] = old.is_command_list(argument), new.is_command_list(argument)
    for guard, (was_on, is_on) in guards.items():
        if was_on != is_on:
            yield by_strictness(was_on, is_on), f"{guard}: {'off -> on' if is_on else 'on -> off'}"
    if before != after:
        yield _of_syntax(before, after), f"syntax: {before or 'none'} -> {after or 'none'}"


def _of_syntax(before: str | None, after: str | None) -> Protection:
    if after is None:
        return "less"
    return "more" if before is None and after in _SYNTAXES_THAT_QUOTE else "unknown"

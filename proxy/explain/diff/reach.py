"""What the model, a reader and a tool get of one type, in words that can be ranked."""

from functools import lru_cache
from typing import Final, NamedTuple

from proxy.explain.diff.change import in_order
from proxy.policy.policy import Policy
from proxy.policy.tools import Argument
from proxy.policy.typenames import BUILT_IN_TYPES

NOT_SOUGHT: Final = "not looked for"
NOTHING: Final = "nothing"  # the value has no token, so nobody can get it back
IN_LINKS: Final = "full, also in links"

FOR_MODEL: Final = {NOT_SOUGHT: 0, **in_order("allow", "token", "redact", "block")}
FOR_OTHERS: Final = {
    **in_order(IN_LINKS, "full", "partial", "token", "redact"),
    "block": 4,
    NOTHING: 4,
}


class Receiver(NamedTuple):
    """One argument of a tool. With no `argument`, those that its rule does not name."""

    tool: str
    argument: Argument = ()
    is_forced: bool = False


def types_of(old: Policy, new: Policy) -> list[str]:
    return list(dict.fromkeys((*BUILT_IN_TYPES, *old.types, *new.types)))


@lru_cache(maxsize=256)  # it is asked for each argument of each tool
def model_gets(policy: Policy, name: str) -> str:
    is_sought = name == "text" or policy.looks_for(name)  # `text` is for whatever field gets it
    return policy.model_action(frozenset((name,))) if is_sought else NOT_SOUGHT


def reader_gets(policy: Policy, name: str) -> str:
    if _has_no_token(policy, name) and not policy.scans_replies:
        return NOTHING
    return policy.display_action(frozenset((name,)))


def tool_gets(policy: Policy, name: str, receiver: Receiver) -> str:
    if _has_no_token(policy, name):
        return NOTHING
    tool, argument, is_forced = receiver
    rule = policy.tool(tool)
    if policy.output_entry(tool, forced=is_forced):
        action: str = policy.display_action(frozenset((name,)))
    else:
        action = "full" if rule.allows(argument, name) else rule.denied
    # An output tool counts like any other here, or `output_tools: []` would seem a weakening.
    reaches_links = rule.names_argument(argument) or name in rule.unlisted_types
    has_token = model_gets(policy, name) == "token"
    return IN_LINKS if action == "full" and reaches_links and has_token else action


def is_worth_telling(old: str, new: str) -> bool:
    """Gaining or losing a token matters only to those who would get something for it."""
    is_same_anyway = NOTHING in (old, new) and FOR_OTHERS[old] == FOR_OTHERS[new]
    return old != new and not is_same_anyway


def _has_no_token(policy: Policy, name: str) -> bool:
    return model_gets(policy, name) in ("redact", "block")

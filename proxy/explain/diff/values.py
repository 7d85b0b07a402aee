"""Changes in what is found, and in what the model and a reader get of it."""

from collections.abc import Iterator

from proxy.explain.diff import reach
from proxy.explain.diff.change import Change, Protection, ranked
from proxy.explain.diff.reach import FOR_MODEL, FOR_OTHERS, NOT_SOUGHT
from proxy.explain.diff.settings import counted_entries
from proxy.explain.diff.tools import receivers
from proxy.explain.rulings import type_line
from proxy.policy.fields import WITHHOLD, field_segments
from proxy.policy.policy import Policy


def type_changes(old: Policy, new: Policy) -> Iterator[Change]:
    for name in reach.types_of(old, new):
        before, after = reach.model_gets(old, name), reach.model_gets(new, name)
        where = type_line(new, name, "model")
        yield from ranked(f"{name}, to the model", before, after, FOR_MODEL, where)
        if NOT_SOUGHT in (before, after):
            continue
        before, after = reach.reader_gets(old, name), reach.reader_gets(new, name)
        if reach.is_worth_telling(before, after):
            where = type_line(new, name, "display")
            yield from ranked(f"{name}, to a reader", before, after, FOR_OTHERS, where)
        if name in old.types and name in new.types:
            yield from _finder_changes(old, new, name)


def _finder_changes(old: Policy, new: Policy, name: str) -> Iterator[Change]:
    """Of a custom type's pattern and terms."""
    before, after = old.types[name], new.types[name]
    subject, where = f"types.{name}.pattern", new.where("types", name, "pattern")
    if before.pattern and not after.pattern:
        yield Change("less", subject, "removed", where)
    elif after.pattern and not before.pattern:
        yield Change("more", subject, "set", where)
    elif (before.pattern, before.group) != (after.pattern, after.group):
        yield Change("unknown", subject, "changed", where)
    old_terms, new_terms = (set(map(str.casefold, rule.terms)) for rule in (before, after))
    for is_added, what in counted_entries(old_terms, new_terms):
        where = new.where("types", name, "terms")
        yield Change("more" if is_added else "less", f"types.{name}.terms", what, where)


def field_changes(old: Policy, new: Policy) -> Iterator[Change]:
    names = {field_segments(name): name for name in (*old.settings.fields, *new.settings.fields)}
    for path, name in names.items():
        before, after = old.field_rule(path), new.field_rule(path)
        if before != after:
            what = f"{before or 'no rule'} -> {after or 'no rule'}"
            where = new.where("fields", name) if name in new.settings.fields else None
            yield Change(_of_field(old, new, before, after), f"field {name}", what, where)


def _of_field(old: Policy, new: Policy, before: str | None, after: str | None) -> Protection:
    if before is None or after == WITHHOLD:
        return "more"
    if after is None or before == WITHHOLD:
        return "less"
    steps = list(_strictness_steps(old, new, before, after))
    if min(steps) < 0:
        return "less"
    return "more" if max(steps) > 0 else "same"


def _strictness_steps(old: Policy, new: Policy, before: str, after: str) -> Iterator[int]:
    """For each who could get a value, how much stricter its new type is than its old one."""
    yield FOR_MODEL[reach.model_gets(new, after)] - FOR_MODEL[reach.model_gets(old, before)]
    yield FOR_OTHERS[reach.reader_gets(new, after)] - FOR_OTHERS[reach.reader_gets(old, before)]
    for receiver in receivers(old, new):
        had, gets = reach.tool_gets(old, before, receiver), reach.tool_gets(new, after, receiver)
        yield FOR_OTHERS[gets] - FOR_OTHERS[had]

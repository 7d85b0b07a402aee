"""What one policy protects that another does not."""

from proxy.explain.diff.change import Change
from proxy.explain.diff.settings import setting_changes
from proxy.explain.diff.tools import tool_changes
from proxy.explain.diff.values import field_changes, type_changes
from proxy.policy.policy import Policy


def differences(old: Policy, new: Policy) -> list[Change]:
    """By what the policies do, so a rule that is only moved or respelt is no change."""
    comparisons = (setting_changes, type_changes, field_changes, tool_changes)
    return [change for compare in comparisons for change in compare(old, new)]

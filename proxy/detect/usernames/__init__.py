"""Logins and handles, and the numbers under which an organisation knows a person."""

from proxy.detect.usernames import labelled, locations, members, unlabelled
from proxy.detect.usernames.labelled import KEY_LABELS
from proxy.detect.usernames.unlabelled import with_whole_logins

__all__ = ["KEY_LABELS", "LABELS", "RULES", "with_whole_logins"]

LABELS = members.LABELS
RULES = (*locations.RULES, *labelled.RULES, *unlabelled.RULES, *members.RULES)

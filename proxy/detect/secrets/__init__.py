"""Keys, tokens and passwords: by their format, by their name, or by where they stand."""

from proxy.detect.secrets import assignments, formats, protocols
from proxy.detect.secrets.judge import secret_field

__all__ = ["RULES", "secret_field"]

RULES = (*formats.RULES, *protocols.RULES, *assignments.RULES)

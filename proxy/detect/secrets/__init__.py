"""Keys, tokens and passwords: by their format, by their name, or by where they stand."""

from proxy.detect.secrets import assignments, formats, loose, protocols, seeds
from proxy.detect.secrets.judge import secret_field
from proxy.detect.secrets.loose import LABELS

__all__ = ["LABELS", "RULES", "secret_field"]

RULES = (*formats.RULES, *protocols.RULES, *assignments.RULES, *loose.RULES, *seeds.RULES)

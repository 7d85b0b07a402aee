"""`<any card>` or `<any person+card>` stands for a value of those types.

The trail holds no value, so this is how one of its cases is tried again.
"""

import re

from proxy.masking.found import FoundValue, is_hidden, merged
from proxy.masking.scan import PromptScan, covering
from proxy.masking.spans import Span
from proxy.policy.typenames import BUILT_IN_TYPES

_TYPE = rf"(?:{'|'.join(BUILT_IN_TYPES)}|custom:[a-z][a-z0-9_]{{0,31}})"
_PLACEHOLDER = re.compile(rf"<any ({_TYPE}(?:\+{_TYPE})*)>")


def add_placeholders(scan: PromptScan) -> None:
    """Make each one a finding, unless it lies in one already."""
    [scanned] = scan.texts
    hidden: list[FoundValue] = []
    for match in _PLACEHOLDER.finditer(scanned.text):
        if covering(scanned.found, *match.span()) is None:
            types = match[1].split("+")
            found = FoundValue(Span(*match.span(), types[0]), match[0], frozenset(types))
            (hidden if is_hidden(scan.policy, found) else scanned.allowed).append(found)
    if hidden:
        scanned.found = list(merged((*scanned.found, *hidden), scanned.text))

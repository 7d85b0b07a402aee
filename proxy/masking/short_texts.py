"""Whether a name that a client made up, such as an idempotency key, holds a value.

Such a name has no room for tokens, so one that holds a value is replaced whole by a keyed hash.
"""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from proxy.apis import walk
from proxy.detect.names import name_parts
from proxy.masking.cache import SpanCache
from proxy.masking.plan import MaskResult
from proxy.masking.scan import scan_prompt
from proxy.policy.policy import Policy

_SEPARATORS = re.compile(r"[_.+/:=-]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SHORTEST_INSIDE = 4  # a shorter value would turn up by chance in any random id
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def holds_value(text: str, policy: Policy, masked: MaskResult) -> bool:
    """One that the detectors find in it, or one that the request or its session hides."""
    text = unquote(text)
    return holds_known_value(text, masked) or holds_finding(text, policy)


def holds_finding(text: str, policy: Policy) -> bool:
    text = _UUID.sub(" ", text)  # once taken apart, its groups of digits look like phone numbers
    readings = [text, _SEPARATORS.sub(" ", text)]
    scan = scan_prompt(walk.read(walk.anything, {"readings": readings}), policy, SpanCache())
    return any(scanned.found for scanned in scan.texts)


def holds_known_value(text: str, masked: MaskResult) -> bool:
    squeezed = _squeezed(text)
    words = set(_NOT_ALPHANUMERIC.split(text.casefold())) - {""}
    for value in map(_squeezed, _known_values(masked)):
        is_inside = len(value) >= _SHORTEST_INSIDE and value in squeezed
        if is_inside or value in words:
            return True
    return False


def _known_values(masked: MaskResult) -> Iterator[str]:
    yield from (value for _, value in masked.unnamed)
    yield from masked.pseudonyms.values()
    for entry in chain(masked.shown.values(), masked.session.values()):
        yield entry.value
        if entry.type == "person":
            yield from name_parts(entry.value)


def _squeezed(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text.casefold())

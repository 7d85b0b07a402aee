"""Whether a name that a client made up, such as an idempotency key, holds a value.

Such a name has no room for tokens, so one that holds a value is replaced whole by a keyed hash.
"""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from proxy.apis import walk
from proxy.detect.names import name_parts
from proxy.lazy import Lazy
from proxy.masking.cache import SpanCache
from proxy.masking.plan import MaskResult
from proxy.masking.scan import scan_prompt
from proxy.pacing import paced
from proxy.policy.policy import Policy

_SEPARATORS = re.compile(r"[_.+/:=-]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_SHORTEST_INSIDE = 4  # a shorter value would turn up by chance in any random id
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


class KnownValues:
    """The values that a request or its session hides, to be looked for in short texts."""

    def __init__(self, masked: MaskResult, *, with_session: bool = True) -> None:
        self._masked = masked
        self._session = masked.session if with_session else {}
        self.count = len(masked.shown) + len(self._session)

    def are_in(self, text: str) -> bool:
        """In any letter case and with any separators."""
        words = _NOT_ALPHANUMERIC.split(text.casefold())
        squeezed = "".join(words)
        return not self._squeezed.isdisjoint(words) or any(
            len(value) >= _SHORTEST_INSIDE and value in squeezed for value in paced(self._squeezed)
        )

    @Lazy
    def _squeezed(self) -> set[str]:
        return set(map(_squeezed, paced(self._values()))) - {""}

    def _values(self) -> Iterator[str]:
        masked = self._masked
        yield from (value for _, value in masked.unnamed)
        yield from masked.pseudonyms.values()
        for entry in chain(masked.shown.values(), self._session.values()):
            yield entry.value
            if entry.type == "person":
                yield from name_parts(entry.value)


def holds_value(text: str, policy: Policy, known: KnownValues) -> bool:
    """One that is known, or one that the detectors find in it."""
    text = unquote(text)
    return known.are_in(text) or holds_finding(text, policy)


def holds_finding(text: str, policy: Policy) -> bool:
    text = _UUID.sub(" ", text)  # once taken apart, its groups of digits look like phone numbers
    readings = [text, _SEPARATORS.sub(" ", text)]
    scan = scan_prompt(walk.read(walk.anything, {"readings": readings}), policy, SpanCache())
    return any(scanned.found for scanned in scan.texts)


def _squeezed(value: str) -> str:
    if value.isascii():  # several times as quick
        return value.encode().translate(None, _ASCII_MARKS).decode().lower()
    return _NOT_ALPHANUMERIC.sub("", value.casefold())

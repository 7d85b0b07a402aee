"""Remembers where texts had findings, since an agent resends its history on every turn."""

import hashlib
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable

from proxy.masking.spans import Span

_CAPACITY = 100_000  # texts plus spans, at about 200 bytes each


class SpanCache:
    """Holds offsets and types under keyed hashes, and drops the least recently used."""

    def __init__(self, capacity: int = _CAPACITY) -> None:
        self._keyed = hashlib.sha256(secrets.token_bytes(32))
        self._spans: OrderedDict[bytes, tuple[Span, ...]] = OrderedDict()
        self._room = self._capacity = capacity
        self._lock = threading.Lock()

    def get(
        self, context: str, text: str, locate: Callable[[], tuple[Span, ...]]
    ) -> tuple[Span, ...]:
        """`context` names all else that the result depends on, and whom it may be shared with."""
        digest = self._keyed.copy()
        digest.update(f"{len(context)}:{context}{text}".encode("utf-8", "surrogatepass"))
        key = digest.digest()
        with self._lock:
            if (spans := self._spans.get(key)) is not None:
                self._spans.move_to_end(key)
                return spans
        spans = locate()
        with self._lock:
            if key not in self._spans and len(spans) < self._capacity // 2:
                self._spans[key] = spans
                self._room -= 1 + len(spans)
                while self._room < 0:
                    self._room += 1 + len(self._spans.popitem(last=False)[1])
        return spans

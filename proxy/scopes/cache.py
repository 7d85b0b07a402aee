"""This worker's copies of the sessions and chains in the vault."""

import asyncio
import time
from collections import OrderedDict
from dataclasses import dataclass, field

from proxy.masking.token_map import TokenMap
from proxy.vault.types import Cursor, ScopeId

_CAPACITY = 128 * 1024 * 1024  # bytes, roughly
_COPY_COST, _ENTRY_COST, _CHARACTER_COST = 4000, 1000, 30  # an index takes most of it
_IDLE_SECONDS = 300.0  # values do not stay in memory for long after their last use


@dataclass(repr=False)
class CachedLog:
    """Checked against the vault before each use, which is how erasure reaches every worker."""

    tokens: TokenMap = field(default_factory=TokenMap)
    cursor: Cursor | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    used: float = 0.0
    cost: int = 0


class LogCache:
    """The logs that were used last, within a bound on their memory."""

    def __init__(self, capacity: int = _CAPACITY) -> None:
        self._copies: OrderedDict[ScopeId, CachedLog] = OrderedDict()
        self._room = capacity

    def __len__(self) -> int:
        return len(self._copies)

    def of(self, scope: ScopeId) -> CachedLog:
        copy = self._copies.setdefault(scope, CachedLog())
        self._copies.move_to_end(scope)
        copy.used = time.monotonic()
        self.weigh(scope)
        return copy

    def weigh(self, scope: ScopeId) -> None:
        """Account for a copy's growth, and drop the least recently used to make room."""
        if copy := self._copies.get(scope):
            entries, characters = len(copy.tokens.by_value), copy.tokens.size
            self._room += copy.cost
            copy.cost = _COPY_COST + entries * _ENTRY_COST + characters * _CHARACTER_COST
            self._room -= copy.cost
        while self._room < 0 and len(self._copies) > 1:
            self._drop_oldest()

    def drop_idle(self) -> None:
        before = time.monotonic() - _IDLE_SECONDS
        while self._copies and next(iter(self._copies.values())).used < before:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        self._room += self._copies.popitem(last=False)[1].cost

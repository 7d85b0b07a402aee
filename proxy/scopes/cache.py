"""This worker's copies of the sessions and chains in the vault."""

import asyncio
import time
from collections import OrderedDict
from dataclasses import dataclass, field

from proxy.masking.token_map import TokenMap
from proxy.vault.types import Cursor, ScopeId

_CAPACITY = 128 * 1024 * 1024  # bytes, roughly
_LARGE, _CAPACITY_FOR_LARGE = 16 * 1024 * 1024, 1024 * 1024 * 1024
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


class _Shelf:
    """Copies in the order of their last use, within a bound on their cost."""

    def __init__(self, capacity: int) -> None:
        self.copies: OrderedDict[ScopeId, CachedLog] = OrderedDict()
        self._room = capacity

    def take(self, scope: ScopeId) -> CachedLog | None:
        copy = self.copies.pop(scope, None)
        self._room += copy.cost if copy else 0
        return copy

    def put(self, scope: ScopeId, copy: CachedLog) -> None:
        self.copies[scope] = copy
        self._room -= copy.cost
        while self._room < 0 and len(self.copies) > 1:
            self.take(next(iter(self.copies)))

    def drop_unused_since(self, moment: float) -> None:
        for scope in [scope for scope, copy in self.copies.items() if copy.used < moment]:
            self.take(scope)


class LogCache:
    """The logs that were used last.

    Large logs have a shelf of their own. Reading one again takes seconds, so ordinary sessions
    must not push it out, nor it them.
    """

    def __init__(self, capacity: int = _CAPACITY) -> None:
        self._ordinary = _Shelf(capacity)
        self._large = _Shelf(_CAPACITY_FOR_LARGE)

    def __len__(self) -> int:
        return len(self._ordinary.copies) + len(self._large.copies)

    def of(self, scope: ScopeId) -> CachedLog:
        copy = self._take(scope) or CachedLog()
        self._put(scope, copy)
        return copy

    def weigh(self, scope: ScopeId) -> None:
        """Account for a copy's growth, and drop the least recently used to make room."""
        if copy := self._take(scope):
            self._put(scope, copy)

    def drop_idle(self) -> None:
        for shelf in (self._ordinary, self._large):
            shelf.drop_unused_since(time.monotonic() - _IDLE_SECONDS)

    def _take(self, scope: ScopeId) -> CachedLog | None:
        return self._ordinary.take(scope) or self._large.take(scope)

    def _put(self, scope: ScopeId, copy: CachedLog) -> None:
        entries, characters = len(copy.tokens.by_value), copy.tokens.size
        copy.cost = _COPY_COST + entries * _ENTRY_COST + characters * _CHARACTER_COST
        copy.used = time.monotonic()
        (self._large if copy.cost > _LARGE else self._ordinary).put(scope, copy)

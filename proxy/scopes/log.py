"""What sessions and chains share: their entries are an append-only log in the vault.

Each worker keeps a copy of the log, and reads only what was added since. It appends at the place
where it last saw the log end, which fails if another worker appended first. So workers agree on
ids with no lock between them.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from proxy.errors import RefusalError
from proxy.masking.plan import MaskPlan, Numbering
from proxy.masking.token_map import TokenMap
from proxy.scopes.access import VaultAccess
from proxy.scopes.base import Scope
from proxy.scopes.cache import CachedLog
from proxy.vault.types import NO_LOG, Cursor, ScopeId


class LogScope(Scope):
    """A scope that follows one log."""

    _cached: CachedLog  # while in use

    def __init__(self, access: VaultAccess, log: ScopeId, numbering: Numbering, ttl: float) -> None:
        super().__init__(numbering._replace(keeps_redacted=True))
        self.log = log
        self._access = access
        self._ttl = ttl
        self._cursor = NO_LOG  # where the log ended when this request last read or wrote it
        self._read_up_to: int | None = None

    def _cached_log(self) -> CachedLog:
        return self._access.logs.of(self.log)

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        cached = self._cached = self._cached_log()
        async with cached.lock:
            try:
                yield
            except RefusalError:
                raise
            except BaseException:
                cached.tokens, cached.cursor = TokenMap(), None  # a thread may still be changing it
                raise
            finally:
                self._access.logs.weigh(self.log)

    async def load(self, texts: list[str]) -> TokenMap:
        cached = self._cached
        catch_up = partial(self._caught_up, cached.tokens, cached.cursor)
        cached.tokens, self._cursor = await self._access.stored(catch_up)
        cached.cursor = self._cursor
        return cached.tokens

    def _caught_up(self, tokens: TokenMap, cursor: Cursor | None) -> tuple[TokenMap, Cursor]:
        changes = self._access.vault.read(self.log, cursor, self._ttl, self._read_up_to)
        if changes.reset:
            tokens = TokenMap()
        tokens.add(changes.entries)
        tokens.counters = changes.counters
        tokens.indexes()  # built here, off the event loop
        return tokens, changes.cursor

    async def commit(self, plan: MaskPlan) -> bool:
        if not plan.new_entries:
            return True
        vault, entries = self._access.vault, plan.new_entries
        append = partial(vault.append, self.log, self._cursor, entries, plan.counters, self._ttl)
        new_end = await self._access.stored(append)
        if new_end is None:
            return False
        self._cached.tokens.add(entries)
        self._cached.cursor = self._cursor = new_end
        return True

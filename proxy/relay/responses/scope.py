"""A chain's map: the part of a vault log that its earlier turns wrote."""

import secrets
from dataclasses import replace
from functools import partial

from proxy.masking.found import model_action
from proxy.masking.token_map import TokenMap
from proxy.relay.context import RequestContext
from proxy.relay.responses.trace import KEPT_SECONDS, ChainState
from proxy.scopes.base import LogScope
from proxy.scopes.cache import CachedLog
from proxy.tokens.entry import Entry
from proxy.vault.types import NO_LOG, ScopeId


def new_log_name() -> str:
    return secrets.token_hex(16)


def chain_log(context: RequestContext, name: str) -> ScopeId:
    return ScopeId(context.caller.team.name, "chain", name, context.caller.name)


class ChainScope(LogScope):
    """Signs as the request scope does, so a chain and its replay have the same tokens."""

    kind = "chain"

    def __init__(self, context: RequestContext, trace: ChainState, *, storing: bool) -> None:
        signer = context.signer("request", context.caller.name)
        log = chain_log(context, trace.name)
        super().__init__(context, log, signer, KEPT_SECONDS, "hash" if trace.hashed else None)
        self.trace = trace  # follows the log as this request extends it
        self._upto = trace.position
        self._storing = storing
        self._overtaken = False

    def _carried(self, memory: TokenMap, texts: list[str]) -> list[Entry]:
        """The model has seen every token of its chain. A redacted value never had one."""
        policy = self._context.policy
        return [e for e in memory.by_value.values() if model_action(policy, e.types) == "token"]

    def _copy_of_log(self) -> CachedLog:
        return super()._copy_of_log() if self.log.name else CachedLog()

    async def _catch_up(self, copy: CachedLog) -> None:
        if self.log.name:
            await super()._catch_up(copy)
        if self._upto is None:
            counters = dict(copy.memory.counters)
            self.trace = replace(self.trace, position=self.cursor.position, counters=counters)
        else:
            copy.memory.counters = self.trace.counters  # the log's own may be a sibling's

    async def _store(self, copy: CachedLog, minted: list[Entry], counters: dict[str, int]) -> bool:
        if not self._storing:
            return True
        if self._upto is None or self._may_append():
            if not await super()._store(copy, minted, counters):
                self._overtaken = True  # or erased from, so the log is read again before a fork
                return False
            self.trace = replace(self.trace, position=self.cursor.position, counters=counters)
            return True
        name, entries = new_log_name(), [*copy.memory.by_value.values(), *minted]
        log = chain_log(self._context, name)
        await self._context.runtime.stored(
            partial(self._vault.append, log, NO_LOG, entries, counters, self._ttl)
        )
        self.trace = replace(
            self.trace, name=name, position=len(entries), borrowed=False, counters=counters
        )
        return True

    def _may_append(self) -> bool:
        whole = bool(self._upto) and self.cursor.position == self._upto
        return whole and not self.trace.borrowed and not self._overtaken

"""A chain is a run of stored Responses, each of which goes on from the one before.

A chain can branch: two requests may go on from the same response. The first appends to the chain's
log. The second finds the log longer than its parent left it, and copies its own part to a new log.
"""

import secrets
from dataclasses import replace
from functools import partial

from proxy.masking.found import model_action
from proxy.masking.plan import MaskPlan
from proxy.masking.token_map import TokenMap
from proxy.scopes.access import VaultAccess
from proxy.scopes.base import request_numbering
from proxy.scopes.cache import CachedLog
from proxy.scopes.chain_state import KEPT_SECONDS, ChainState
from proxy.scopes.log import LogScope
from proxy.tokens.entry import Entry
from proxy.tokens.styles import HASH
from proxy.vault.types import NO_LOG


def new_log_name() -> str:
    return secrets.token_hex(16)


class ChainScope(LogScope):
    """Signs as the request scope does, so that a chain and its replay have the same tokens."""

    kind = "chain"

    def __init__(self, access: VaultAccess, state: ChainState, *, storing: bool) -> None:
        numbering = request_numbering(access)
        if state.hashed:
            numbering = numbering._replace(style=HASH)
        super().__init__(access, access.own_log("chain", state.name), numbering, KEPT_SECONDS)
        self.state = state  # follows the log as this request extends it
        self._read_up_to = state.position
        self._storing = storing
        self._overtaken = False

    def shown_by(self, texts: list[str], known: TokenMap) -> list[Entry]:
        """The model has seen every token of its chain. A redacted value never had one."""
        policy, entries = self._access.policy, known.by_token.values()
        return [entry for entry in entries if model_action(policy, entry.types) == "token"]

    def _cached_log(self) -> CachedLog:
        return super()._cached_log() if self.log.name else CachedLog()

    async def load(self, texts: list[str]) -> TokenMap:
        known = await super().load(texts) if self.log.name else self._cached.tokens
        if self._owns_whole_log:
            self._move_to_end(dict(known.counters))
        else:
            known.counters = self.state.counters  # the log's own may be another branch's
        return known

    async def commit(self, plan: MaskPlan) -> bool:
        if not (self._storing and plan.new_entries):
            return True
        if not (self._owns_whole_log or self._is_at_end_of_log()):
            await self._branch(plan)
            return True
        if await super().commit(plan):
            self._move_to_end(plan.counters)
            return True
        self._overtaken = True  # or erased from, so the log is read again before it is copied
        return False

    @property
    def _owns_whole_log(self) -> bool:
        """A conversation does: it has no branches."""
        return self._read_up_to is None

    def _is_at_end_of_log(self) -> bool:
        read_all_of_its_part = bool(self._read_up_to) and self._cursor.position == self._read_up_to
        return read_all_of_its_part and not self.state.borrowed and not self._overtaken

    def _move_to_end(self, counters: dict[str, int]) -> None:
        self.state = replace(self.state, position=self._cursor.position, counters=counters)

    async def _branch(self, plan: MaskPlan) -> None:
        name, vault = new_log_name(), self._access.vault
        log = self._access.own_log("chain", name)
        entries = [*self._cached.tokens.by_token.values(), *plan.new_entries]
        await self._access.stored(
            partial(vault.append, log, NO_LOG, entries, plan.counters, self._ttl)
        )
        self.state = replace(
            self.state, name=name, position=len(entries), borrowed=False, counters=plan.counters
        )

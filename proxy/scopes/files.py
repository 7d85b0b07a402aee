"""The tokens of uploaded files, on upload and in the requests that name them."""

from contextlib import AbstractAsyncContextManager

from proxy.masking.plan import MaskPlan, Numbering
from proxy.masking.token_map import TokenMap
from proxy.scopes.access import VaultAccess
from proxy.scopes.base import Scope
from proxy.tokens.entry import Entry
from proxy.tokens.styles import HASH


def upload_scope(access: VaultAccess) -> Scope:
    """Ids are hashes, so they collide with no request's, and agree between a caller's files."""
    return Scope(Numbering(access.signer("files", access.caller.name), HASH))


class ScopeWithFiles(Scope):
    """A request's scope, which also knows the values in the files that the request names.

    A value that is in a file and in the request has the file's token in both. A session or chain
    keeps those entries, since the model may quote the file in a later turn.
    """

    def __init__(self, own: Scope, entries: list[Entry]) -> None:
        super().__init__(own.numbering)
        self.kind = own.kind
        self._own = own
        self._entries = list({entry.token: entry for entry in entries}.values())
        self._own_tokens = TokenMap()

    def in_use(self) -> AbstractAsyncContextManager[None]:
        return self._own.in_use()

    async def load(self, texts: list[str]) -> TokenMap:
        own = self._own_tokens = await self._own.load(texts)
        known = TokenMap((*own.by_token.values(), *self._entries))
        known.counters = own.counters
        return known

    async def commit(self, plan: MaskPlan) -> bool:
        if self.kind in ("session", "chain"):
            unstored = (e for e in self._entries if e.token not in self._own_tokens.by_token)
            plan.new_entries[:0] = unstored
        return await self._own.commit(plan)

    def shown_by(self, texts: list[str], known: TokenMap) -> list[Entry]:
        return self._own.shown_by(texts, self._own_tokens) + self._entries

"""What every scope does, and the request scope, which stores nothing."""

from contextlib import AbstractAsyncContextManager, nullcontext

from proxy.masking.plan import MaskPlan, MaskResult, Numbering
from proxy.masking.token_map import TokenMap
from proxy.scopes.access import VaultAccess
from proxy.tokens.entry import Entry
from proxy.tokens.styles import HASH


class Scope:
    """The requests that share their tokens. This one is a single request; subclasses store."""

    kind = "request"

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering

    def in_use(self) -> AbstractAsyncContextManager[None]:
        """Held from `load` until the map that it returned is no longer read."""
        return nullcontext()

    async def load(self, texts: list[str]) -> TokenMap:
        """The entries that the scope already has, as far as a request with these texts needs."""
        return TokenMap()

    async def commit(self, plan: MaskPlan) -> bool:
        """Store the plan's new entries. False if another worker was first: load and plan again."""
        return True

    def shown_by(self, texts: list[str], known: TokenMap) -> list[Entry]:
        """The earlier entries whose tokens the model sees in these texts."""
        return list(known.by_token.values())

    async def recall(self, texts: list[str]) -> MaskResult:
        """What restoring may draw on for texts that hold tokens, with nothing masked."""
        async with self.in_use():
            known = await self.load(texts)
            shown = {entry.token: entry for entry in self.shown_by(texts, known)}
            return MaskResult(shown, known.by_token)


def request_numbering(access: VaultAccess) -> Numbering:
    return Numbering(access.signer("request", access.caller.name), access.policy.token_style)


def request_scope(access: VaultAccess) -> Scope:
    return Scope(request_numbering(access))


def embeddings_scope(access: VaultAccess) -> Scope:
    """Signed for the whole team: an index outlives any caller or session."""
    return Scope(Numbering(access.signer("embeddings"), HASH))

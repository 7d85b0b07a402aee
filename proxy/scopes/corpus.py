"""A corpus gives a value the same token in all of a team's documents and queries."""

from functools import partial

from proxy.masking.plan import MaskPlan, Numbering
from proxy.masking.token_map import TokenMap
from proxy.scopes.access import VaultAccess
from proxy.scopes.base import Scope
from proxy.tokens.entry import Entry
from proxy.tokens.styles import HASH
from proxy.tokens.syntax import held_tokens


class CorpusScope(Scope):
    """Never cached, so that its cost does not grow with its size and erasure is immediate."""

    kind = "corpus"

    def __init__(self, access: VaultAccess, name: str) -> None:
        super().__init__(Numbering(access.signer("corpus", name), HASH))
        self.name = name
        self._access = access
        self._id = access.team_corpus(name)

    async def load(self, texts: list[str]) -> TokenMap:
        """Only the entries whose exact tokens these texts hold."""
        if not any("{{" in text for text in texts):
            return TokenMap()
        return await self._access.stored(lambda: TokenMap(self._look_up(texts)))

    def _look_up(self, texts: list[str]) -> list[Entry]:
        ids = {held.token: held.id for text in texts for held in held_tokens(text)}
        found = self._access.vault.lookup(self._id, set(ids.values())) if ids else []
        return [entry for entry in found if entry.token in ids]

    async def commit(self, plan: MaskPlan) -> bool:
        """A value that the corpus has met before keeps the token that it got then."""
        if plan.new_entries:
            intern = partial(self._access.vault.intern, self._id, plan.new_entries)
            plan.new_entries = await self._access.stored(intern)
        return True

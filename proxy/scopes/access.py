"""What a scope needs of its request and its worker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from proxy.config.caller import Caller
from proxy.policy.policy import Policy
from proxy.runtime.scheduler import Scheduler
from proxy.scopes.cache import LogCache
from proxy.tokens.minting import Signer
from proxy.vault.types import ScopeId, ScopeKind
from proxy.vault.vault import Vault

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class VaultAccess:
    """One caller's way into the vault. Every name and signature made here is bound to its team."""

    caller: Caller
    policy: Policy
    vault: Vault
    logs: LogCache
    scheduler: Scheduler
    signers: Callable[..., Signer]

    def signer(self, *identity: str) -> Signer:
        return self.signers(self.caller.team.name, *identity)

    def own_log(self, kind: ScopeKind, name: str) -> ScopeId:
        """A session or chain, which belongs to this caller alone."""
        return ScopeId(self.caller.team.name, kind, name, self.caller.name)

    def team_corpus(self, name: str) -> ScopeId:
        return ScopeId(self.caller.team.name, "corpus", name)

    async def stored(self, work: Callable[[], T]) -> T:
        return await self.scheduler.stored(work)

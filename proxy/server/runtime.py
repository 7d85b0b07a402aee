"""What one worker's requests share, and its periodic chores."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from typing import Protocol, TypeVar

from proxy.audit.record import Record
from proxy.config.loading import Config
from proxy.config.policies import PolicyStore, Reload
from proxy.errors import RefusalError, StorageError
from proxy.masking.cache import SpanCache
from proxy.relay.bodies import OpenBodies
from proxy.relay.upstream import Upstreams
from proxy.runtime.logs import log
from proxy.runtime.metrics import Metrics
from proxy.runtime.state import State
from proxy.scopes.cache import LogCache
from proxy.server.callers import Callers
from proxy.server.rates import Rates
from proxy.tokens.minting import Signer

T = TypeVar("T")

_POLICY_SECONDS, _SWEEP_SECONDS = 0.5, 30.0
_LARGE = 1024 * 1024
_SIGNERS = 1024


class Abortable(Protocol):
    def abort(self, reason: RefusalError) -> None: ...


class Runtime:
    upstreams: Upstreams  # while running

    def __init__(self, config: Config, policies: PolicyStore, state: State, rates: Rates) -> None:
        self.config = config
        self.limits = config.limits
        self.policies = policies
        self.state = state
        self.rates = rates
        self.callers = Callers(config.teams, state.keys.cap)
        self.signer = lru_cache(_SIGNERS)(partial(Signer, state.keys.cap))
        self.metrics = Metrics()
        self.spans = SpanCache()
        self.copies = LogCache()
        self.open: set[Abortable] = set()
        self.bodies = OpenBodies(config.limits.open_bodies)
        self.draining = False
        # Apart, so that long scans delay neither short ones nor the vault. Threads share one
        # core's worth of Python, so more large scans at once would only cost memory.
        self._storage = ThreadPoolExecutor(8, "storage")
        self._scans = ThreadPoolExecutor(2, "scan")
        self._large_scans = ThreadPoolExecutor(1, "large-scan")

    async def stored(self, work: Callable[[], T]) -> T:
        """Run a blocking call to the vault or the trail."""
        return await asyncio.get_running_loop().run_in_executor(self._storage, work)

    async def off_loop(self, work: Callable[[], T], size: int) -> T:
        pool = self._large_scans if size > _LARGE else self._scans
        waiting = [work]
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, lambda: waiting.pop()())
        finally:
            waiting.clear()  # a cancelled job stays in the pool's queue, but its body must not

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        teams = self.config.teams.values()
        self.upstreams = Upstreams((u for t in teams for u in t.upstreams.values()), self.limits)
        await self._report([Reload(t.name, self.policies.get(t.name), None) for t in teams])
        chores = [
            asyncio.create_task(_every(_POLICY_SECONDS, self._reload)),
            asyncio.create_task(_every(_SWEEP_SECONDS, self._sweep)),
        ]
        try:
            yield
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
            await self.upstreams.close()
            for pool in (self._scans, self._large_scans, self._storage):
                pool.shutdown(wait=pool is self._storage, cancel_futures=True)

    async def drain(self, hurry: Callable[[], bool]) -> None:
        """Take no more requests, let open ones finish, and end the rest with an error."""
        self.draining = True
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self.limits.shutdown_grace
        while self.open and loop.time() < deadline and not hurry():
            await asyncio.sleep(0.05)
        for context in list(self.open):
            context.abort(shutting_down())

    async def _reload(self) -> None:
        await self._report(await asyncio.to_thread(self.policies.refresh))

    async def _report(self, loads: list[Reload]) -> None:
        records = []
        for team, policy, error in loads:
            result = "rejected" if error else "loaded"
            self.metrics.policy_loads(team, result).inc()
            if error:
                event = "policy rejected; the last good one stays in force"
                log(logging.ERROR, event, team=team, policy=policy.name, problem=error)
            else:
                log(
                    logging.INFO,
                    "policy loaded",
                    team=team,
                    policy=policy.name,
                    digest=policy.digest,
                )
            detail = error or policy.name
            records.append(
                Record("policy_load", team, "", policy.digest, action=result, detail=detail)
            )
        await self.state.trail.write(records)

    async def _sweep(self) -> None:
        self.copies.drop_idle()
        await self.stored(self.state.vault.sweep)
        await self.stored(self.state.trail.prune)


def shutting_down() -> RefusalError:
    return RefusalError("shutting_down", "Coatcheck is shutting down; try again.", retry_after=1)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except StorageError as error:
            log(logging.ERROR, "storage unavailable", problem=str(error))
        except Exception as error:
            log(logging.ERROR, "chore failed", error=error)
        await asyncio.sleep(seconds)

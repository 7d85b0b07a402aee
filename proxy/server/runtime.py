"""A running worker: its teams and policies, its open requests, and its periodic chores."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from proxy.audit.record import Record
from proxy.config.loading import Config
from proxy.config.policies import PolicyStore, Reload
from proxy.errors import RefusalError, StorageError
from proxy.relay.services import Services
from proxy.relay.upstream import Upstreams
from proxy.runtime import heap
from proxy.runtime.logs import log
from proxy.runtime.shared_limit import SharedLimit
from proxy.runtime.state import State
from proxy.server.callers import Callers
from proxy.server.open_requests import OpenRequest
from proxy.server.rates import Rates

_POLICY_SECONDS, _TURNED_AWAY_SECONDS, _SWEEP_SECONDS = 0.5, 1.0, 30.0


class Runtime(Services):
    """The services that the pipeline uses, and what it takes to let a request in."""

    def __init__(self, config: Config, policies: PolicyStore, state: State, rates: Rates) -> None:
        super().__init__(config, state)
        self.policies = policies
        self.rates = rates
        self.callers = Callers(config.teams, state.keys.cap)
        self.open: set[OpenRequest] = set()
        self.request_room = SharedLimit(config.limits.open_requests, len(config.teams))
        self.draining = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        teams = self.config.teams.values()
        self.upstreams = Upstreams((u for t in teams for u in t.upstreams.values()), self.limits)
        await self._report([Reload(t.name, self.policies.get(t.name), None) for t in teams])
        chores = [
            asyncio.create_task(_every(_POLICY_SECONDS, self._reload)),
            asyncio.create_task(_every(_TURNED_AWAY_SECONDS, self._store_turned_away)),
            asyncio.create_task(_every(_SWEEP_SECONDS, self._sweep)),
        ]
        try:
            yield
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
            await self._store_turned_away()
            await self.upstreams.close()
            await self.files.close()
            await self.digests.close()
            self.scheduler.close()

    async def drain(self, hurry: Callable[[], bool]) -> None:
        """Take no more requests, let open ones finish, and end the rest with an error."""
        self.draining = True
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self.limits.shutdown_grace
        while self.open and loop.time() < deadline and not hurry():
            await asyncio.sleep(0.05)
        for request in list(self.open):
            request.abort(shutting_down())

    async def _reload(self) -> None:
        await self._report(await asyncio.to_thread(self.policies.refresh))

    async def _report(self, loads: list[Reload]) -> None:
        records = []
        for team, policy, error in loads:
            result = "rejected" if error else "loaded"
            self.metrics.policy_loads(team, result).inc()
            self.metrics.policy_rejected(team).set(bool(error))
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
            record = Record("policy_load", team, "", policy.digest, policy_name=policy.name)
            record.action, record.detail = result, error or policy.name
            record.mode = "observe" if policy.observing else "enforce"
            records.append(record)
        await self.state.trail.write(records)

    async def _store_turned_away(self) -> None:
        turned_away = self.state.trail.turned_away
        if turned_away.has_waiting:
            with suppress(StorageError):  # they wait for the next try
                await asyncio.to_thread(turned_away.store)

    async def _sweep(self) -> None:
        self.logs.drop_idle()
        self.conversations.drop_idle()
        await asyncio.to_thread(heap.give_back_free_memory)
        await self.scheduler.stored(self.state.vault.sweep)
        await self.scheduler.stored(self.state.trail.maintain)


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

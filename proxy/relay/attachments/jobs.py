"""Runs the work on a caller's files and keeps the results, as an agent resends its screenshots."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, Final, NamedTuple, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from proxy.attachments.limits import UnreadableError
from proxy.relay.attachments.workers import Source, WorkerFailedError, Workers
from proxy.runtime.scheduler import Effort, Scheduler

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U")

_CAPACITY: Final = 256 * 1024 * 1024  # bytes
_ENTRY_BYTES: Final = 1024  # what any entry costs
_IDLE_SECONDS: Final = 15 * 60.0
_SWEEP_SECONDS: Final = 60.0


class _Kept(NamedTuple):
    result: Any
    size: int
    used_at: float

    def __repr__(self) -> str:
        return f"<Result of {self.size} bytes>"


class FileServices:
    """What a server process keeps for attachments.

    The results hold values and no erasure reaches them. So they are in memory only, and each is
    dropped once it has gone unused for a while, however busy the process is.
    """

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.workers = Workers()
        self._results: OrderedDict[Hashable, _Kept] = OrderedDict()  # the least recently used first
        self._size = 0
        self._under_way: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._timer: asyncio.TimerHandle | None = None

    async def once(self, key: Hashable, make: Callable[[], Awaitable[tuple[T, int]]]) -> T:
        """What `make` gave for this key, with its size. That a file is unreadable is kept too."""
        self._plan_sweep()
        async with self._under_way.setdefault(key, asyncio.Lock()):
            if key in self._results:
                self._results.move_to_end(key)
                self._results[key] = self._results[key]._replace(used_at=time.monotonic())
                result: T = self._results[key].result
            else:
                try:
                    result, size = await make()
                except WorkerFailedError:
                    raise
                except UnreadableError as error:
                    self._keep(key, UnreadableError(*error.args), 0)
                    raise
                self._keep(key, result, size)
        if isinstance(result, UnreadableError):
            raise UnreadableError(*result.args)
        return result

    async def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        await self.workers.close()

    def _keep(self, key: Hashable, result: object, size: int) -> None:
        self._results[key] = _Kept(result, size + _ENTRY_BYTES, time.monotonic())
        self._size += size + _ENTRY_BYTES
        while self._size > _CAPACITY:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        self._size -= self._results.popitem(last=False)[1].size

    def _plan_sweep(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep)

    def _sweep(self) -> None:
        cutoff = time.monotonic() - _IDLE_SECONDS
        while self._results and next(iter(self._results.values())).used_at < cutoff:
            self._drop_oldest()
        self.workers.release_idle(cutoff)  # each holds the last file that it read
        self._timer = None
        if self._results or self.workers.any_running:
            self._plan_sweep()


@dataclass
class Jobs:
    """One caller's use of the services. Results are shared with no other, as timing would tell."""

    services: FileServices
    team: str
    caller: str = ""
    on_progress: Callable[[int, int], None] | None = None  # with the jobs done and known of
    _done: int = 0
    _total: int = 0

    async def run(
        self,
        function: Callable[Concatenate[bytes, P], T],
        source: Source,
        *arguments: P.args,
        **_: P.kwargs,
    ) -> T:
        """Call a function of `proxy.attachments` in a worker process."""
        result: T = (await self.services.workers.run(self.team, function, source, *arguments))[0]
        return result

    async def run_once(
        self,
        function: Callable[Concatenate[bytes, P], T],
        source: Source,
        *arguments: P.args,
        **_: P.kwargs,
    ) -> T:
        """The same, unless its result is still known."""
        job = partial(self.services.workers.run, self.team, function, source, *arguments)
        result: T = await self.once((function, source.digest, arguments), job)
        return result

    async def once(self, key: Hashable, make: Callable[[], Awaitable[tuple[T, int]]]) -> T:
        return await self.services.once((self.team, self.caller, key), make)

    async def compute(self, work: Callable[[], T], size: int, effort: Effort = Effort.SCAN) -> T:
        """Run work that parses no file, in this process."""
        return await self.services.scheduler.compute(self.team, work, size, effort)

    async def each(self, work: Callable[[U], Awaitable[T]], items: Sequence[U]) -> list[T]:
        """Work on a few items at a time. The first failure ends the work on the others."""
        if not items:
            return []
        results: dict[int, T] = {}
        remaining = iter(enumerate(items))

        async def take_items() -> None:
            for index, item in remaining:
                results[index] = await work(item)
                self._advance(done=1)

        self._advance(total=len(items))
        try:
            async with asyncio.TaskGroup() as group:
                for _ in items[: self.services.workers.size]:
                    group.create_task(take_items())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return [results[index] for index in range(len(items))]

    def _advance(self, done: int = 0, total: int = 0) -> None:
        self._done += done
        self._total += total
        if self.on_progress:
            self.on_progress(self._done, self._total)

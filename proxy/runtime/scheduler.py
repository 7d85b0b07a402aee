"""The one place that decides where work runs, so that none of it stalls the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from typing import Final, TypeVar

T = TypeVar("T")

_ON_LOOP: Final = 8 * 1024  # scanning this many bytes takes a few milliseconds at most
_LARGE: Final = 1024 * 1024


class Effort(Enum):
    """What a kind of work costs for each byte, as a share of what scanning costs."""

    SCAN = 1.0
    PARSE = 1 / 32
    ENCODE = 1 / 64
    UNBOUNDED = float("inf")  # its input's size says little, so it never runs on the event loop


class Scheduler:
    """Runs a worker's blocking calls and its heavy computations on threads."""

    def __init__(self) -> None:
        # Apart, so that long scans delay neither short ones nor the vault. Threads share one
        # core's worth of Python, so more large scans at once would only cost memory.
        self._storage = ThreadPoolExecutor(8, "storage")
        self._scans = ThreadPoolExecutor(2, "scan")
        self._large_scans = ThreadPoolExecutor(1, "large-scan")

    async def stored(self, work: Callable[[], T]) -> T:
        """Run a blocking call to the vault or the trail."""
        return await asyncio.get_running_loop().run_in_executor(self._storage, work)

    async def compute(self, team: str, work: Callable[[], T], size: int, effort: Effort) -> T:
        """Run a team's work on `size` bytes: at once if it is light, and else on a thread."""
        if effort is not Effort.UNBOUNDED and size * effort.value <= _ON_LOOP:
            return work()
        pool = self._large_scans if size * min(effort.value, 1) > _LARGE else self._scans
        waiting = [work]
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, lambda: waiting.pop()())
        finally:
            waiting.clear()  # a cancelled job stays in the pool's queue, but its body must not

    def close(self) -> None:
        self._scans.shutdown(wait=False, cancel_futures=True)
        self._large_scans.shutdown(wait=False, cancel_futures=True)
        self._storage.shutdown(wait=True, cancel_futures=True)

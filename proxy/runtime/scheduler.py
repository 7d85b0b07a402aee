"""The one place that decides where work runs, so that no team's load holds up another's.

Light work runs at once, on the event loop. Heavy work runs on threads. Threads share one core's
worth of Python, so only one job has the turn; the others wait at their next `pause_point`. The
turn is given out again whenever a job arrives, ends or has had its slice of time.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum
from functools import partial
from typing import Any, Final, TypeVar

from proxy import pacing
from proxy.runtime.fair_queue import SLICE_SECONDS, FairQueue

T = TypeVar("T")

# Bytes that may be scanned on the event loop. Nobody can overtake work there, so with several
# teams it is kept to what costs about as much as handing it to a thread.
_LIGHT: Final = 8 * 1024
_LIGHT_AMONG_TEAMS: Final = 256
_SECONDS_PER_BYTE: Final = 3e-6  # of scanning, roughly; it only orders jobs
_MOST_STARTED: Final = 32  # a job that has begun keeps its thread and its memory while it waits
_STORAGE_THREADS: Final = 8


class Effort(float, Enum):
    """What a kind of work costs for each byte, as a share of what scanning costs."""

    SCAN = 1.0
    PARSE = 1 / 32
    ENCODE = 1 / 64
    UNBOUNDED = 2.0  # its input's size says little, so it never runs on the event loop


class _Abandoned(BaseException):
    """Unwinds a job whose request has ended. No handler of ordinary errors may catch it."""


class _Job:
    def __init__(self, team: str, work: Callable[[], Any]) -> None:
        self.team = team
        self.work = work
        self.result: Future[Any] = Future()
        self.abandoned = False
        self.slice_began = 0.0

    def run(self) -> None:
        if not self.result.set_running_or_notify_cancel():
            return
        try:
            self.result.set_result(self.work())
        except _Abandoned:
            self.result.set_result(None)
        except BaseException as error:
            self.result.set_exception(error)
        finally:
            del self.result, self.work  # an error's traceback leads back here, and would keep them


class Scheduler:
    """Runs a worker's blocking calls and its heavy computations."""

    def __init__(self, teams: int = 1) -> None:
        self._light = _LIGHT if teams == 1 else _LIGHT_AMONG_TEAMS
        self._storage = ThreadPoolExecutor(_STORAGE_THREADS, "storage")
        self._threads = ThreadPoolExecutor(_MOST_STARTED, "compute")
        self._changed = threading.Condition()  # guards the three below
        self._queue: FairQueue[_Job] = FairQueue()
        self._started: set[_Job] = set()
        self._turn: _Job | None = None

    async def stored(self, work: Callable[[], T]) -> T:
        """Run a blocking call to the vault or the trail."""
        return await asyncio.get_running_loop().run_in_executor(self._storage, work)

    async def compute(self, team: str, work: Callable[[], T], size: int, effort: Effort) -> T:
        """Run a team's work on `size` bytes. If the caller is cancelled, so is the work."""
        cost = size * effort
        if cost <= self._light and effort is not Effort.UNBOUNDED:
            return work()
        job = _Job(team, work)
        outcome: asyncio.Future[T] = asyncio.wrap_future(job.result)
        seconds = cost * _SECONDS_PER_BYTE
        with self._changed:
            self._queue.add(job, team, time.monotonic() + seconds, seconds)
            self._give_turn()
        try:
            return await outcome
        except asyncio.CancelledError:
            self._abandon(job)
            raise
        finally:
            del outcome  # an error's traceback leads back here too

    def close(self) -> None:
        """Every request has ended by now, and so abandoned its jobs."""
        self._threads.shutdown(wait=False)
        self._storage.shutdown(wait=True, cancel_futures=True)

    def _abandon(self, job: _Job) -> None:
        with self._changed:
            job.abandoned = True
            self._queue.remove(job)
            self._give_turn()
            self._changed.notify_all()

    def _give_turn(self) -> None:
        """Call it with the lock held."""
        has_free_thread = len(self._started) < _MOST_STARTED
        chosen = self._queue.first(None if has_free_thread else self._started)
        if chosen is self._turn:
            return
        self._turn = chosen
        if chosen in self._started:
            self._changed.notify_all()
        elif chosen:
            self._started.add(chosen)
            self._threads.submit(self._run, chosen)

    def _run(self, job: _Job) -> None:
        """On the job's own thread, as is `_give_way`."""
        job.slice_began = time.monotonic()
        pacing.this_thread.give_way = partial(self._give_way, job)
        job.run()
        pacing.this_thread.give_way = None
        with self._changed:
            self._end_slice(job)
            self._queue.remove(job)
            self._started.discard(job)
            self._give_turn()

    def _give_way(self, job: _Job) -> float:
        """Wait until it is this job's turn, and return how long that took."""
        now = time.monotonic()
        if self._turn is job and now - job.slice_began < SLICE_SECONDS:
            return 0.0
        with self._changed:
            self._end_slice(job)
            self._give_turn()
            self._changed.wait_for(lambda: self._turn is job or job.abandoned)
        if job.abandoned:
            raise _Abandoned
        job.slice_began = time.monotonic()
        return job.slice_began - now

    def _end_slice(self, job: _Job) -> None:
        now = time.monotonic()
        self._queue.charge(job.team, now - job.slice_began)
        job.slice_began = now

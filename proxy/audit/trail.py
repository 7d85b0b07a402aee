"""Writing to the audit trail."""

import asyncio
import queue
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from proxy.audit.chain import Chain
from proxy.audit.feed import Feed
from proxy.audit.record import Record
from proxy.errors import StorageError
from proxy.storage.database import Database
from proxy.storage.hashing import canonical, keyed_hash, keyed_hasher


class _Job(NamedTuple):
    bodies: list[str]
    done: asyncio.Future[None]


class Trail:
    def __init__(
        self, database: Database, key: bytes, retention: float | None = None, stdout: bool = False
    ) -> None:
        self.chain = Chain(database, key)
        self._hasher_of = cache(partial(keyed_hasher, keyed_hash(key, "fingerprint")))
        self._retention = retention
        self._feed = Feed() if stdout else None
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._closed = False
        self._committing = threading.Lock()
        self._writer = threading.Thread(target=self._serve, name="audit-writer", daemon=True)
        self._writer.start()

    def fingerprint(self, team: str, value: str) -> str:
        """The same for every spelling of a value, but different for each team."""
        return self._hasher_of(team)(canonical(value))[:8].hex()

    async def write(self, records: Sequence[Record]) -> None:
        """Returns once the records are committed. If it is cancelled, they still are."""
        if not records:
            return
        done = asyncio.get_running_loop().create_future()
        self._jobs.put(_Job([record.to_json() for record in records], done))
        if self._closed:  # checked last: the writer drains whatever was queued before closing
            done.cancel()
            raise StorageError("The audit trail has been closed.")
        await done

    def append(self, records: Sequence[Record]) -> None:
        """`write`, for code without an event loop."""
        self._commit([record.to_json() for record in records])

    def prune(self) -> None:
        """Removes the records that are older than the retention period. It blocks."""
        if self._retention is not None:
            self.chain.prune(before=int((time.time() - self._retention) * 1e6))

    def close(self) -> None:
        """Commits what is still waiting."""
        self._closed = True
        self._jobs.put(None)
        self._writer.join()
        if self._feed:
            self._feed.close()

    def _commit(self, bodies: list[str]) -> None:
        with self._committing:
            rows = self.chain.append(bodies)
            if self._feed:
                self._feed.send(rows)

    def _serve(self) -> None:
        while not (self._closed and self._jobs.empty()):
            waiting = [self._jobs.get()]
            while not self._jobs.empty():
                waiting.append(self._jobs.get())
            if jobs := [job for job in waiting if job]:
                self._commit_group(jobs)

    def _commit_group(self, jobs: list[_Job]) -> None:
        failure = None
        try:
            self._commit([body for job in jobs for body in job.bodies])
        except StorageError as error:
            failure = str(error)
        except Exception as error:  # if this thread died, every later request would hang
            failure = f"The audit trail cannot be written: {type(error).__name__}."
        by_loop: dict[asyncio.AbstractEventLoop, list[_Job]] = {}
        for job in jobs:
            by_loop.setdefault(job.done.get_loop(), []).append(job)
        for loop, its_jobs in by_loop.items():
            with suppress(RuntimeError):  # the loop has closed, so nobody is waiting
                loop.call_soon_threadsafe(_settle, its_jobs, failure)


def _settle(jobs: list[_Job], failure: str | None) -> None:
    for _, done in jobs:
        if done.cancelled():
            continue
        if failure:
            done.set_exception(StorageError(failure))
        else:
            done.set_result(None)

"""Writing to the audit trail."""

import asyncio
import queue
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from proxy.audit.chain import Chain
from proxy.audit.feed import Feed
from proxy.audit.fingerprints import Fingerprints
from proxy.audit.record import Fields, Record, to_json
from proxy.audit.retention import remove_old_records
from proxy.audit.series import SeriesStore
from proxy.audit.series_writing import SeriesWriter
from proxy.audit.summaries import Summaries
from proxy.audit.tables import TABLES
from proxy.audit.turned_away import TurnedAway
from proxy.errors import StorageError
from proxy.storage.database import Connection, Database
from proxy.storage.probe import probe

_BLOCKS_PER_CHORE: Final = 50  # under a second of work


class _Job(NamedTuple):
    records: list[Fields]
    done: asyncio.Future[None]


class Trail:
    """The audit trail. One thread commits for all requests, as many at once as are waiting."""

    def __init__(
        self, database: Database, key: bytes, retention: float | None = None, stdout: bool = False
    ) -> None:
        self.chain = Chain(database, key)
        self.series = SeriesStore(database, key)
        self.summaries = Summaries(self.chain, self.series, key)
        self.turned_away = TurnedAway(database)
        self.fingerprints = Fingerprints(key)
        self.fingerprint = self.fingerprints.of_value
        self._series_writer = SeriesWriter(self.series)
        self._retention = retention
        self._feed = Feed() if stdout else None
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._closed = False
        self._committing = threading.Lock()
        self._writer = threading.Thread(target=self._serve, name="audit-writer", daemon=True)
        self._writer.start()

    async def write(self, records: Sequence[Record]) -> None:
        """Returns once the records are committed. If it is cancelled, they still are."""
        if not records:
            return
        done = asyncio.get_running_loop().create_future()
        self._jobs.put(_Job([record.fields() for record in records], done))
        if self._closed:  # checked last: the writer drains whatever was queued before closing
            done.cancel()
            raise StorageError("The audit trail has been closed.")
        await done

    def append(self, records: Sequence[Record]) -> None:
        """`write`, for code without an event loop."""
        self._commit([record.fields() for record in records])

    def prune(self) -> None:
        """Removes the records that are older than the retention period. It blocks."""
        if self._retention is not None:
            before = int((time.time() - self._retention) * 1e6)
            remove_old_records(self.chain, self.series, self.summaries, before)
            self.turned_away.prune(before)

    def maintain(self) -> None:
        """A worker's periodic chore. It blocks."""
        self.prune()
        self.summaries.catch_up(_BLOCKS_PER_CHORE)

    def ping(self) -> None:
        """Raises StorageError unless a request's record could be committed now."""
        probe(self.chain.database, "audit", TABLES)

    def close(self) -> None:
        """Commits what is still waiting."""
        self._closed = True
        self._jobs.put(None)
        self._writer.join()
        if self._feed:
            self._feed.close()

    def _commit(self, records: list[Fields]) -> None:
        def with_series(connection: Connection, first_seq: int) -> list[str]:
            return [
                to_json(self._series_writer.stored_form(connection, seq, record))
                for seq, record in enumerate(records, first_seq)
            ]

        with self._committing:
            if any(map(SeriesWriter.is_needed, records)):
                rows = self.chain.append_composed(with_series)
            else:
                rows = self.chain.append([to_json(record) for record in records])
            if self._feed:
                self._feed.send(rows, records)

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
            self._commit([record for job in jobs for record in job.records])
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

"""The processes in which files are parsed, so that a crash or a hang costs one request alone."""

import asyncio
import math
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final, NamedTuple

from proxy.attachments.limits import TOO_HEAVY, UnreadableError
from proxy.relay.attachments import worker_main
from proxy.runtime.fair_queue import FairQueue

JOB_SECONDS: Final = 120.0  # for one page, picture or Office file
_MOST_WORKERS: Final = 4
_INHERITED: Final = ("PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "WINDIR")  # and so no API key
_ONE_THREAD: Final = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


class Source(NamedTuple):
    """A file's bytes, and their hash."""

    data: bytes
    digest: bytes

    def __repr__(self) -> str:
        return f"<Source of {len(self.data)} bytes>"


class WorkerFailedError(UnreadableError):
    """A job that crashed or ran out of time. Unlike a damaged file, it may work next time."""


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self.digest = b""  # of the file that it holds
        self.used_at = 0.0

    @classmethod
    async def start(cls) -> "_Worker":
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= dict.fromkeys(_ONE_THREAD, "1")
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", worker_main.__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a parser's warnings quote the file
            env=environment,
            start_new_session=True,  # Ctrl-C is for the proxy, which lets requests finish
        )
        return cls(process)

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None

    async def run(self, function: Callable[..., Any], source: Source, arguments: object) -> bytes:
        jobs, results = self._process.stdin, self._process.stdout
        assert jobs and results
        data = None if source.digest == self.digest else source.data
        self.digest = source.digest
        jobs.writelines(worker_main.framed((function, data, arguments)))
        await jobs.drain()
        length = await results.readexactly(worker_main.LENGTH_BYTES)
        return await results.readexactly(int.from_bytes(length))

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.communicate(b"")  # closes its pipes


class Workers:
    """Starts processes as they are needed. Teams take turns with them, job by job."""

    def __init__(self, job_seconds: float = JOB_SECONDS) -> None:
        self.size = min(os.cpu_count() or 1, _MOST_WORKERS)
        self._job_seconds = job_seconds
        self._busy = 0
        self._idle: list[_Worker] = []
        self._waiting: FairQueue[asyncio.Future[None]] = FairQueue()
        self._stopping: set[asyncio.Task[None]] = set()

    async def run(
        self, team: str, function: Callable[..., Any], source: Source, *arguments: object
    ) -> tuple[Any, int]:
        """The result of `function(source.data, *arguments)`, and its size in bytes."""
        await self._wait_for_turn(team)
        began = time.monotonic()
        try:
            answer = await self._run(function, source, arguments)
        finally:
            self._waiting.charge(team, time.monotonic() - began)
            self._end_turn()
        result = pickle.loads(answer)
        if isinstance(result, UnreadableError):
            raise result
        return result, len(answer)

    @property
    def any_running(self) -> bool:
        return bool(self._busy or self._idle)

    def release_idle(self, unused_since: float = math.inf) -> None:
        for worker in [each for each in self._idle if each.used_at < unused_since]:
            self._idle.remove(worker)
            self._stop(worker)

    async def close(self) -> None:
        self.release_idle()
        await asyncio.gather(*self._stopping)

    async def _run(self, function: Callable[..., Any], source: Source, arguments: object) -> bytes:
        worker = self._take_idle(source) or await _Worker.start()
        try:
            async with asyncio.timeout(self._job_seconds):
                answer = await worker.run(function, source, arguments)
        except BaseException as error:  # also when the client has left: its job ends at once
            self._stop(worker)
            if isinstance(error, TimeoutError):
                problem = f"reading a part of it took over {self._job_seconds:g} seconds"
                raise WorkerFailedError(problem) from None
            if isinstance(error, (asyncio.IncompleteReadError, ConnectionError)):
                raise WorkerFailedError(f"it is damaged, or {TOO_HEAVY}") from None
            raise
        worker.used_at = time.monotonic()
        self._idle.append(worker)
        return answer

    def _take_idle(self, source: Source) -> _Worker | None:
        """One that holds the file already, or else the one last used, which has OCR loaded."""
        self._idle.sort(key=lambda worker: worker.digest == source.digest)
        while self._idle:
            if (worker := self._idle.pop()).is_alive:
                return worker
            self._stop(worker)
        return None

    def _stop(self, worker: _Worker) -> None:
        task = asyncio.create_task(worker.stop())
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)

    async def _wait_for_turn(self, team: str) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.add(turn, team, due=time.monotonic())
        self._give_turns()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # it was given just before
                self._end_turn()
            raise

    def _end_turn(self) -> None:
        self._busy -= 1
        self._give_turns()

    def _give_turns(self) -> None:
        while self._busy < self.size and (turn := self._waiting.first()):
            self._waiting.remove(turn)
            if not turn.cancelled():
                self._busy += 1
                turn.set_result(None)

"""Whether this worker could store what a request needs just now."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Final

from proxy.errors import StorageError
from proxy.runtime.logs import log
from proxy.runtime.state import State

_ANSWER_WITHIN: Final = 0.8  # seconds; an orchestrator's probe gives up after one
_LEAST_APART: Final = 0.1  # seconds between two trial writes, since anyone may ask


class Readiness:
    """Tries a write to the vault and one to the trail."""

    def __init__(self, state: State) -> None:
        self._checks = {
            "the vault": _Check(state.vault.ping),
            "the audit trail": _Check(state.trail.ping),
        }

    async def problem(self) -> str | None:
        """For anyone to read. The cause goes to the log."""
        results = await asyncio.gather(*(check.passes() for check in self._checks.values()))
        failing = [name for name, passed in zip(self._checks, results, strict=True) if not passed]
        return f"{' and '.join(failing)} cannot be written" if failing else None


class _Check:
    """Runs one ping at a time, on a thread that no request can occupy and no exit waits for."""

    def __init__(self, ping: Callable[[], None]) -> None:
        self._ping = ping
        self._running: Future[bool] | None = None
        self._next_start = 0.0

    async def passes(self) -> bool:
        if self._running is None or self._running.done():
            self._running = Future()
            self._running.set_running_or_notify_cancel()  # so one caller's timeout cancels nothing
            Thread(target=self._run, args=[self._running], name="readiness", daemon=True).start()
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._running), _ANSWER_WITHIN)
        except TimeoutError:
            return False

    def _run(self, result: Future[bool]) -> None:
        time.sleep(max(0, self._next_start - time.monotonic()))
        self._next_start = time.monotonic() + _LEAST_APART
        passed = False
        try:
            self._ping()
            passed = True
        except StorageError as error:
            log(logging.ERROR, "storage unavailable", problem=str(error))
        finally:
            result.set_result(passed)

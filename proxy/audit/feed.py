"""Committed records as JSON lines on standard output, for a SIEM."""

import logging
import queue
import sys
import threading
from typing import Final

import orjson

from proxy.audit.record import published
from proxy.storage.database import Row

MAX_BACKLOG: Final = 32_000_000  # characters; beyond it the reader has stalled, not just paused

log = logging.getLogger(__name__)


class Feed:
    """Prints from its own thread, so that a stalled reader loses lines but stops no request."""

    def __init__(self) -> None:
        self._rows: queue.SimpleQueue[Row | None] = queue.SimpleQueue()
        self._queued = self._printed = 0  # each has one writer, so neither needs a lock
        self._losing = False
        self._thread = threading.Thread(target=self._print, name="audit-feed", daemon=True)
        self._thread.start()

    def send(self, rows: list[Row]) -> None:
        if self._queued - self._printed > MAX_BACKLOG:
            self._warn()
            return
        for row in rows:
            self._queued += len(row[2])
            self._rows.put(row)

    def close(self) -> None:
        self._rows.put(None)
        self._thread.join(timeout=2)

    def _print(self) -> None:
        while row := self._rows.get():
            seq, moment, body, mac = row
            line = orjson.dumps({**published(seq, moment, body), "mac": mac})
            try:
                sys.stdout.buffer.write(line + b"\n")
                sys.stdout.buffer.flush()  # one write for each line, so workers do not mix theirs
                self._losing = False
            except (OSError, ValueError):
                self._warn()
            self._printed += len(body)

    def _warn(self) -> None:
        if not self._losing:
            self._losing = True
            log.warning("Standard output takes no more audit lines. The trail itself is complete.")

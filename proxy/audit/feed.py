"""Committed records as JSON lines on standard output, for a SIEM."""

import logging
import queue
import sys
import threading
from collections.abc import Sequence
from typing import Final

from proxy.audit.record import Fields, parsed, published, to_json
from proxy.storage.database import Row

MAX_BACKLOG: Final = 32_000_000  # characters; beyond it the reader has stalled, not just paused
_TOKEN_SIZE: Final = 36  # characters, roughly

Tokens = Sequence[tuple[str, str]]

log = logging.getLogger(__name__)


class Feed:
    """Prints from its own thread, so that a stalled reader loses lines but stops no request."""

    def __init__(self) -> None:
        self._rows: queue.SimpleQueue[tuple[Row, Tokens] | None] = queue.SimpleQueue()
        self._queued = self._printed = 0  # each has one writer, so neither needs a lock
        self._losing = False
        self._thread = threading.Thread(target=self._print, name="audit-feed", daemon=True)
        self._thread.start()

    def send(self, rows: list[Row], records: list[Fields]) -> None:
        if self._queued - self._printed > MAX_BACKLOG:
            self._warn()
            return
        for row, record in zip(rows, records, strict=True):
            tokens = record.get("tokens", ())  # all of them, which the row may only refer to
            self._queued += len(row[2]) + len(tokens) * _TOKEN_SIZE
            self._rows.put((row, tokens))

    def close(self) -> None:
        self._rows.put(None)
        self._thread.join(timeout=2)

    def _print(self) -> None:
        while waiting := self._rows.get():
            (seq, moment, body, mac), tokens = waiting
            record = published(parsed(seq, moment, body))
            if tokens:
                record["tokens"] = tokens
            line = to_json({**record, "mac": mac}).encode()
            try:
                sys.stdout.buffer.write(line + b"\n")
                sys.stdout.buffer.flush()  # one write for each line, so workers do not mix theirs
                self._losing = False
            except (OSError, ValueError):
                self._warn()
            self._printed += len(body) + len(tokens) * _TOKEN_SIZE

    def _warn(self) -> None:
        if not self._losing:
            self._losing = True
            log.warning("Standard output takes no more audit lines. The trail itself is complete.")

"""A client's connection: uvicorn's, with limits on the client's patience and headers."""

import asyncio
import re
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from proxy.server.config import Limits

_LONGEST_HEAD = 128 * 1024
_H2C_OFFER = re.compile(rb"\r\nupgrade: *h2c(?=\r\n)", re.IGNORECASE)


class ClientConnection(HttpToolsProtocol):
    """Drops a client that stops reading, or never finishes its headers."""

    _patience: asyncio.TimerHandle | None = None
    _head_size = 0
    _in_body = False

    def __init__(self, limits: Limits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._limits = limits

    def _wait(self) -> None:
        self._stop_waiting()
        self._patience = self.loop.call_later(self._limits.client_timeout, self.transport.abort)

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()
            self._patience = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.set_write_buffer_limits(self._limits.client_buffer)
        self._wait()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self.cycle is None or (self.cycle.response_complete and not self._in_body):
            if self._head_size > _LONGEST_HEAD:
                return self.transport.abort()
            self._head_size += len(data)
            # Java's client offers HTTP/2 this way, and httptools would then drop its body.
            if offer := _H2C_OFFER.search(data, 0, data.find(b"\r\n\r\n") + 2):
                data = data[: offer.start()] + data[offer.end() :]
        super().data_received(data)
        if self._head_size and self._patience is None:
            self._wait()
        return None

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        self._head_size, self._in_body = 0, True
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body = False
        super().on_message_complete()

    def pause_writing(self) -> None:
        self._wait()
        super().pause_writing()

    def resume_writing(self) -> None:
        self._stop_waiting()
        super().resume_writing()

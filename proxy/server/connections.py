"""A client's connection: uvicorn's, with limits on the client's patience and headers."""

import asyncio
import re
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from proxy.config.loading import Limits
from proxy.relay.client import DROPPED

_LONGEST_HEAD = 128 * 1024
_TOO_LONG = f"The request's headers are over {_LONGEST_HEAD} bytes."
_H2C_OFFER = re.compile(rb"\r\nupgrade: *h2c(?=\r\n)", re.IGNORECASE)


class LimitedHttpProtocol(HttpToolsProtocol):
    """Drops a client that stops reading, or stops sending while no handler is waiting for it."""

    _sending: asyncio.TimerHandle | None = None
    _reading: asyncio.TimerHandle | None = None
    _head_size = 0  # bytes that the parser is holding: headers, or a body's trailers
    _in_body = False

    def __init__(self, limits: Limits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._limits = limits

    def _await_request(self) -> None:
        if self._sending is None and (self.cycle is None or self.cycle.response_complete):
            self._sending = self.loop.call_later(self._limits.client_timeout, self.transport.abort)

    def _stop_awaiting_request(self) -> None:
        if self._sending:
            self._sending.cancel()
            self._sending = None

    def _await_reading(self, unsent_before: float = float("inf")) -> None:
        """A client may be slow, as long as it takes something in each period."""
        if self._reading:
            self._reading.cancel()
        unsent = self.transport.get_write_buffer_size()
        if unsent >= unsent_before:
            cast(dict[str, object], self.scope)[DROPPED] = True
            self.transport.abort()
        elif unsent:
            patience = self._limits.client_timeout
            self._reading = self.loop.call_later(patience, self._await_reading, unsent)

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        transport.set_write_buffer_limits(self._limits.client_buffer)
        self._await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_awaiting_request()
        if self._reading:
            self._reading.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._head_size += len(data)
        # Java's client offers HTTP/2 this way, and httptools would then drop its body.
        if not self._in_body and (offer := _H2C_OFFER.search(data, 0, data.find(b"\r\n\r\n") + 2)):
            data = data[: offer.start()] + data[offer.end() :]
        super().data_received(data)
        if self._head_size > _LONGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(_TOO_LONG)
        self._await_request()

    def send_400_response(self, msg: str) -> None:
        super().send_400_response(_TOO_LONG if self._head_size > _LONGEST_HEAD else msg)

    def on_headers_complete(self) -> None:
        # Headers that arrive in one piece are complete before `data_received` can measure them.
        self._head_size = len(self.url) + sum(len(name + value) for name, value in self.headers)
        if self._head_size > _LONGEST_HEAD:
            raise ValueError(_TOO_LONG)  # uvicorn answers a parser's failure with a 400
        self._stop_awaiting_request()
        self._head_size, self._in_body = 0, True
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_size = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._stop_awaiting_request()
        self._head_size, self._in_body = 0, False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._await_reading()  # even a closed connection stays until its last bytes are taken
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._await_reading()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.cycle.response_complete:
            self._await_reading()
        elif self._reading:
            self._reading.cancel()

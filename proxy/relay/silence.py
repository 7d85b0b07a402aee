"""Ends a reply whose provider has gone silent in the middle of it.

aiohttp can do that, but it sets a new timer for each chunk, which is a twentieth of a chunk's cost.
So once the reply's head has come, the count of its bytes is looked at now and then instead.
"""

import asyncio
from typing import Final

import aiohttp

_LOOKS: Final = 8  # in one `idle_timeout`, so a reply is ended at most an eighth of that late


async def fail_on_silence(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """A middleware for aiohttp's session."""
    response = await send(request)
    connection = response.connection  # none if the whole reply has come
    protocol = connection.protocol if connection else None
    # An aiohttp protocol is a queue too, and so counts as false while it is empty.
    if protocol is not None and protocol.transport and protocol.read_timeout:
        _Watch(response.content, protocol.transport, protocol.read_timeout)
        protocol.read_timeout = None  # until the connection's next request
    return response


class _Watch:
    """Its timer keeps it alive until the body ends or the connection closes."""

    def __init__(
        self, body: aiohttp.StreamReader, transport: asyncio.Transport, seconds: float
    ) -> None:
        self._body = body
        self._transport = transport
        self._interval = seconds / _LOOKS
        self._look_later(silent_looks=0)
        body.on_eof(lambda: self._timer.cancel())

    def _look_later(self, silent_looks: int) -> None:
        self._timer = asyncio.get_running_loop().call_later(
            self._interval, self._look, self._body.total_bytes, silent_looks
        )

    def _look(self, bytes_before: int, silent_looks: int) -> None:
        if self._transport.is_closing():
            return
        # While a slow client holds the reading up, the provider cannot be heard.
        if self._body.total_bytes > bytes_before or not self._transport.is_reading():
            self._look_later(0)
        elif silent_looks + 1 < _LOOKS:
            self._look_later(silent_looks + 1)
        else:
            self._body.set_exception(aiohttp.SocketTimeoutError())

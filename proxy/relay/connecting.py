"""Builds the way to a provider: an httpx transport, on aiohttp's connections.

No `httpx.AsyncClient` stands above it. That would add only cookies, redirects and the environment's
proxy settings, which a proxy must not act on, and a twentieth of a short request's CPU time.
"""

import asyncio
import socket
import ssl
from functools import cache, partial
from typing import Final

import aiohttp
import httpx
from aiohttp.http import HttpProcessingError
from httpx_aiohttp import AiohttpTransport

from proxy.config.loading import Limits, Upstream
from proxy.errors import SetupError
from proxy.relay.silence import fail_on_silence

LONGEST_HEADER: Final = 64 * 1024
_IDLE_SECONDS = 4.0  # under the 5 s after which many servers close, since a POST is never resent
_READ_BUFFER = 16 * 1024  # what a stream may queue up for a slow client, twice over
# As the providers' SDKs set them, so that a NAT does not drop a call while the model thinks.
_KEEPALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 60, "TCP_KEEPCNT": 5}
_LARGEST_OPTION = 2**31 - 1


def new_transport(upstream: Upstream, limits: Limits) -> httpx.AsyncBaseTransport:
    trust = trust_of(upstream)
    connector = aiohttp.TCPConnector(
        limit=0,
        ssl=trust,
        keepalive_timeout=_IDLE_SECONDS,
        socket_factory=partial(new_socket, limits.idle_timeout),
    )
    session = aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        read_bufsize=_READ_BUFFER,
        max_line_size=LONGEST_HEADER,
        max_field_size=LONGEST_HEADER,
        middlewares=(_fail_on_bad_framing, fail_on_silence),
    )
    proxy = httpx.Proxy(upstream.proxy.get_secret_value()) if upstream.proxy else None
    return AiohttpTransport(verify=trust, trust_env=False, proxy=proxy, client=session)


def trust_of(upstream: Upstream) -> ssl.SSLContext:
    if upstream.ca_file is None:
        return _system_trust()
    try:
        return ssl.create_default_context(cafile=upstream.ca_file)
    except OSError as error:
        problem = f"cannot load {upstream.ca_file} as PEM certificates ({error.strerror})"
        raise SetupError(f"upstreams.{upstream.name}.ca_file: {problem}") from None


@cache
def _system_trust() -> ssl.SSLContext:
    return ssl.create_default_context()


def new_socket(idle_timeout: float, address: aiohttp.AddrInfoType) -> socket.socket:
    made = socket.socket(*address[:3])
    made.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    # aiohttp times only reading, and would wait for ever on a provider that takes no more bytes.
    unsent_milliseconds = min(int(idle_timeout * 1000), _LARGEST_OPTION)
    for name, value in (*_KEEPALIVE.items(), ("TCP_USER_TIMEOUT", unsent_milliseconds)):
        if hasattr(socket, name):
            made.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return made


async def _fail_on_bad_framing(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp closes the connection at a malformed chunk, but leaves the body's reader waiting."""
    response = await send(request)
    protocol = response.connection.protocol if response.connection else None
    if protocol is None:
        return response
    body, closed = response.content, protocol.closed

    def wake_reader(_closed: object = None) -> None:
        if isinstance(protocol.exception(), HttpProcessingError) and not body.is_eof():
            body.set_exception(aiohttp.ClientPayloadError())

    def stop_watching() -> None:
        if closed:
            closed.remove_done_callback(wake_reader)

    wake_reader()
    if closed:
        closed.remove_done_callback(_acknowledge)  # from an earlier call on this connection
        closed.add_done_callback(_acknowledge)
        closed.add_done_callback(wake_reader)
        body.on_eof(stop_watching)
    return response


def _acknowledge(closed: asyncio.Future[None]) -> None:
    """Or asyncio logs a connection's failure as one that nobody saw."""
    if not closed.cancelled():
        closed.exception()

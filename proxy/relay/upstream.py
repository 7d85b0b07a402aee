"""Calls to providers. A request is sent once, and never follows a redirect."""

import asyncio
import errno
import re
import socket
import ssl
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from importlib.metadata import version

import aiohttp
from aiohttp.http import HttpProcessingError
from yarl import URL

from proxy.config.loading import Limits, Upstream
from proxy.errors import RefusalError, SetupError

Reply = aiohttp.ClientResponse
Payload = bytes | AsyncIterable[bytes] | None

_KEEP_ALIVE = 4.0  # under the 5 s after which many servers close, since a POST is never resent
_PROXY_LOGIN = 407
_CONTROL = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")
_READ_BUFFER = 16 * 1024  # what a stream may queue up for a slow client, twice over


def trust_of(upstream: Upstream) -> ssl.SSLContext | bool:
    if upstream.ca_file is None:
        return True
    try:
        return ssl.create_default_context(cafile=upstream.ca_file)
    except OSError as error:
        problem = f"cannot load {upstream.ca_file} as PEM certificates ({error.strerror})"
        raise SetupError(f"upstreams.{upstream.name}.ca_file: {problem}") from None


class Upstreams:
    def __init__(self, upstreams: Iterable[Upstream], limits: Limits) -> None:
        self._limits = limits
        self._trust = {upstream.ca_file: trust_of(upstream) for upstream in upstreams}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, keepalive_timeout=_KEEP_ALIVE, socket_factory=self._socket
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(
                connect=limits.connect_timeout, sock_read=limits.idle_timeout
            ),
            headers={
                "user-agent": f"coatcheck/{version('coatcheck')}",
                "accept-encoding": "identity",
            },
            read_bufsize=_READ_BUFFER,
        )

    def _socket(self, address: aiohttp.AddrInfoType) -> socket.socket:
        made = socket.socket(*address[:3])
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # aiohttp times only reading, and waits for ever on a provider that takes no more bytes.
            milliseconds = min(int(self._limits.idle_timeout * 1000), 2**31 - 1)
            made.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)
        return made

    async def close(self) -> None:
        await self._session.close()

    @asynccontextmanager
    async def call(
        self,
        upstream: Upstream,
        method: str,
        target: str,
        headers: Mapping[str, str],
        body: Payload,
    ) -> AsyncIterator[Reply]:
        """Any failure of the connection, now or while the reply is read, is a RefusalError."""
        try:
            async with self._session.request(
                method,
                URL(upstream.url + target, encoded=True),
                headers=headers,
                data=body,
                allow_redirects=False,
                ssl=self._trust[upstream.ca_file],
                proxy=upstream.proxy.get_secret_value() if upstream.proxy else None,
            ) as reply:
                _check_head(reply, upstream)
                with _failing_on_bad_framing(reply):
                    yield reply
        except (aiohttp.ClientError, HttpProcessingError, TimeoutError) as error:
            raise self._translated(error, upstream) from None

    def _translated(self, error: Exception, upstream: Upstream) -> RefusalError:
        if isinstance(error.__cause__, RefusalError):
            return error.__cause__  # raised by a body that was being streamed up
        if isinstance(error, aiohttp.ConnectionTimeoutError):
            return _failed(upstream, "could not be reached in time (limits.connect_timeout)")
        if isinstance(error, TimeoutError) or getattr(error, "errno", None) == errno.ETIMEDOUT:
            silence = f"was silent for {self._limits.idle_timeout:g} s (limits.idle_timeout)"
            return RefusalError("upstream_timeout", f"The provider {upstream.name} {silence}.")
        if isinstance(error, aiohttp.ClientSSLError):
            return _failed(upstream, "failed the TLS check; for a private CA, set its `ca_file`")
        if isinstance(error, aiohttp.ClientHttpProxyError):
            return _refused_by_proxy(upstream, error.status)
        if isinstance(error, aiohttp.ClientProxyConnectionError):
            return _failed(upstream, "is behind a `proxy` that could not be reached")
        if isinstance(error, aiohttp.ClientConnectorError):
            return _failed(upstream, "could not be reached")
        return _failed(upstream, f"broke off its reply ({type(error).__name__})")


def _check_head(reply: Reply, upstream: Upstream) -> None:
    if 300 <= reply.status < 400:
        # An SDK would follow it and send the unmasked request there itself.
        problem = f"answered {reply.status}, a redirect; set its `url` to the new place"
        raise _failed(upstream, problem)
    if reply.status == _PROXY_LOGIN:
        raise _refused_by_proxy(upstream, reply.status)
    if not 200 <= reply.status < 600:
        raise _failed(upstream, f"answered with the unknown status {reply.status}")
    if _CONTROL.search(b"".join([name + value for name, value in reply.raw_headers])):
        raise _failed(upstream, "sent a header that is not valid HTTP")


@contextmanager
def _failing_on_bad_framing(reply: Reply) -> Iterator[None]:
    """aiohttp closes the connection at a malformed chunk, but leaves the body's reader waiting."""
    protocol = reply.connection.protocol if reply.connection else None
    closed = None if protocol is None else protocol.closed

    def wake(_closed: object = None) -> None:
        cause = None if protocol is None else protocol.exception()
        if isinstance(cause, HttpProcessingError) and not reply.content.is_eof():
            reply.content.set_exception(aiohttp.ClientPayloadError())

    wake()
    if closed:
        closed.remove_done_callback(_acknowledge)  # from an earlier call on this connection
        closed.add_done_callback(_acknowledge)
        closed.add_done_callback(wake)
    try:
        yield
    finally:
        if closed:
            closed.remove_done_callback(wake)


def _acknowledge(closed: asyncio.Future[None]) -> None:
    """Or asyncio logs a connection's failure as one that nobody saw."""
    if not closed.cancelled():
        closed.exception()


def _failed(upstream: Upstream, problem: str) -> RefusalError:
    return RefusalError("upstream_failed", f"The provider {upstream.name} {problem}.")


def _refused_by_proxy(upstream: Upstream, status: int) -> RefusalError:
    return _failed(upstream, f"is behind a `proxy` that answered {status}")


async def read_whole(reply: Reply, limit: int) -> bytes:
    body = bytearray()
    while chunk := await reply.content.readany():
        body += chunk
        if len(body) > limit:
            message = f"The provider's reply is over {limit} bytes (limits.body_size)."
            raise RefusalError("upstream_failed", message)
    return bytes(body)

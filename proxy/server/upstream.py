"""Calls to providers. A request is sent once, and never follows a redirect."""

import ssl
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version

import aiohttp
from yarl import URL

from proxy.errors import RefusalError, SetupError
from proxy.server.config import Limits, Upstream

Reply = aiohttp.ClientResponse
Payload = bytes | AsyncIterable[bytes] | None

_KEEP_ALIVE = 4.0  # under the 5 s after which many servers close, since a POST is never resent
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
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE),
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
                if 300 <= reply.status < 400:
                    # An SDK would follow it and send the unmasked request there itself.
                    problem = f"answered {reply.status}, a redirect; set its `url` to the new place"
                    raise _failed(upstream, problem)
                yield reply
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, TimeoutError) as error:
            raise self._translated(error, upstream) from None

    def _translated(self, error: Exception, upstream: Upstream) -> RefusalError:
        if isinstance(error.__cause__, RefusalError):
            return error.__cause__  # raised by a body that was being streamed up
        if isinstance(error, aiohttp.ConnectionTimeoutError):
            return _failed(upstream, "could not be reached in time (limits.connect_timeout)")
        if isinstance(error, TimeoutError):
            silence = f"was silent for {self._limits.idle_timeout:g} s (limits.idle_timeout)"
            return RefusalError("upstream_timeout", f"The provider {upstream.name} {silence}.")
        if isinstance(error, aiohttp.ClientSSLError):
            return _failed(upstream, "failed the TLS check; for a private CA, set its `ca_file`")
        if isinstance(error, aiohttp.ClientConnectorError):
            return _failed(upstream, "could not be reached")
        return _failed(upstream, f"broke off its reply ({type(error).__name__})")


def _failed(upstream: Upstream, problem: str) -> RefusalError:
    return RefusalError("upstream_failed", f"The provider {upstream.name} {problem}.")


async def read_whole(reply: Reply, limit: int) -> bytes:
    body = bytearray()
    while chunk := await reply.content.readany():
        body += chunk
        if len(body) > limit:
            message = f"The provider's reply is over {limit} bytes (limits.body_size)."
            raise RefusalError("upstream_failed", message)
    return bytes(body)

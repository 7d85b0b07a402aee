"""Calls to providers. A request is sent once, and never follows a redirect."""

import asyncio
import errno
import re
from collections.abc import AsyncGenerator, AsyncIterable, Hashable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from typing import cast

import aiohttp
import httpx
from aiohttp.http import HttpProcessingError

from proxy.config.loading import Limits, Upstream
from proxy.errors import RefusalError
from proxy.relay import headers
from proxy.relay.connecting import new_transport

Payload = bytes | AsyncIterable[bytes] | None

_OWN_HEADERS = {"user-agent": f"coatcheck/{version('coatcheck')}", "accept-encoding": "identity"}
_READABLE_ENCODINGS = ("", "gzip", "deflate", "zstd")
_PROXY_LOGIN = 407
_CONTROL = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")
_CLOSE_SECONDS = 1.0
# The transport turns only some of aiohttp's errors into httpx's.
_FAILURES = (httpx.HTTPError, aiohttp.ClientError, HttpProcessingError, TimeoutError)
_NO_REQUEST = httpx.Request("GET", "/")
_parsed_url = lru_cache(maxsize=64)(httpx.URL)


class ProviderReply:
    """A reply whose head has arrived. Any failure to read the rest is a RefusalError."""

    def __init__(self, response: httpx.Response, upstream: Upstream, limits: Limits) -> None:
        self.status = response.status_code
        self.is_error = self.status >= 400
        self.headers_for_client = headers.inbound(response.headers.raw)
        content_type = response.headers.get("content-type", "")
        self.content_type = content_type.partition(";")[0].strip().lower()
        self._encoding = (
            response.headers.get("content-encoding", "").lower().replace("identity", "")
        )
        self._response = response
        # A stream has thousands of chunks, and only a compressed one needs httpx's decoders.
        chunks = response.aiter_bytes() if self._encoding else response.stream
        self._chunks = cast(AsyncGenerator[bytes, None], aiter(cast(AsyncIterable[bytes], chunks)))
        self._upstream = upstream
        self._limits = limits

    @property
    def declared_size(self) -> int | None:
        """The size of the body as `read_chunk` gives it, if the provider has stated that."""
        length = self._response.headers.get("content-length", "")
        return int(length) if length.isdecimal() and not self._encoding else None

    def label_as_event_stream(self) -> None:
        self.content_type = "text/event-stream"
        self.headers_for_client.append((b"content-type", self.content_type.encode()))

    def check_head(self) -> None:
        status, upstream = self.status, self._upstream
        if 300 <= status < 400:
            # An SDK would follow it and send the unmasked request there itself.
            raise _failed(
                upstream, f"answered {status}, a redirect; set its `url` to the new place"
            )
        if status == _PROXY_LOGIN:
            raise _refused_by_proxy(upstream, status)
        if not 200 <= status < 600:
            raise _failed(upstream, f"answered with the unknown status {status}")
        if any(_CONTROL.search(name + value) for name, value in self._response.headers.raw):
            raise _failed(upstream, "sent a header that is not valid HTTP")
        if self._encoding not in _READABLE_ENCODINGS:
            raise _failed(upstream, "compressed its reply in a way that was not asked for")

    async def read_chunk(self) -> bytes:
        """The next bytes to arrive, or none once the reply has ended."""
        try:
            return await anext(self._chunks, b"")
        except _FAILURES as error:
            raise _explained(error, self._upstream, self._limits) from None

    async def read_whole(self, limit: int) -> bytes:
        body = bytearray()
        while chunk := await self.read_chunk():
            body += chunk
            if len(body) > limit:
                message = f"The provider's reply is over {limit} bytes (limits.body_size)."
                refusal = RefusalError("upstream_failed", message)
                refusal.is_final = True
                raise refusal
        return bytes(body)

    async def read_to_end(self) -> None:
        """After a stream's last event. Only a reply that has ended leaves its connection open."""
        with suppress(TimeoutError, RefusalError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                await self.read_chunk()

    async def close(self) -> None:
        with suppress(*_FAILURES):
            await self._response.aclose()
        await self._chunks.aclose()


class Upstreams:
    """A worker's connections to its providers."""

    def __init__(self, upstreams: Iterable[Upstream], limits: Limits) -> None:
        self._limits = limits
        by_way = {_way_to(upstream): upstream for upstream in upstreams}
        self._transports = {way: new_transport(each, limits) for way, each in by_way.items()}
        timeout = httpx.Timeout(None, connect=limits.connect_timeout, read=limits.idle_timeout)
        self._extensions = {"timeout": timeout.as_dict()}

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()

    async def send(
        self, upstream: Upstream, method: str, url: str, sent: Mapping[str, str], body: Payload
    ) -> ProviderReply:
        """The caller closes the reply."""
        try:
            all_headers = httpx.Headers({**_OWN_HEADERS, **sent}, encoding="utf-8")
            target = httpx.URL(url) if "?" in url else _parsed_url(url)  # a query may hold a key
            request = httpx.Request(
                method, target, headers=all_headers, content=body, extensions=self._extensions
            )
            response = await self._transports[_way_to(upstream)].handle_async_request(request)
        except httpx.InvalidURL:
            problem = "The request's path or query is too long, or is not valid in a URL."
            raise RefusalError("invalid_request", problem) from None
        except _FAILURES as error:
            raise _explained(error, upstream, self._limits) from None
        response.request = _NO_REQUEST  # a long stream need not keep the request's body
        reply = ProviderReply(response, upstream, self._limits)
        try:
            reply.check_head()
        except RefusalError:
            await reply.close()
            raise
        return reply


def _way_to(upstream: Upstream) -> Hashable:
    """Upstreams share a transport if they trust the same certificates and use the same proxy."""
    return upstream.ca_file, upstream.proxy


def _explained(failure: BaseException, upstream: Upstream, limits: Limits) -> RefusalError:
    """httpx has one error for many causes, so aiohttp's own, beneath it, is looked at."""
    error = failure
    if isinstance(failure, httpx.HTTPError) and failure.__cause__:
        error = failure.__cause__
    if isinstance(error.__cause__, RefusalError):
        return error.__cause__  # raised by a body that was being streamed up
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        return _failed(upstream, "could not be reached in time (limits.connect_timeout)")
    if isinstance(error, TimeoutError) or getattr(error, "errno", None) == errno.ETIMEDOUT:
        silence = f"was silent for {limits.idle_timeout:g} s (limits.idle_timeout)"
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


def _failed(upstream: Upstream, problem: str) -> RefusalError:
    return RefusalError("upstream_failed", f"The provider {upstream.name} {problem}.")


def _refused_by_proxy(upstream: Upstream, status: int) -> RefusalError:
    return _failed(upstream, f"is behind a `proxy` that answered {status}")

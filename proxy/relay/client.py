"""One HTTP request and its response, over ASGI."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable

from starlette.types import Receive, Scope, Send

from proxy.errors import RefusalError
from proxy.relay.bodies import OpenBodies, too_large, weight_of

Headers = Iterable[tuple[bytes, bytes]]
JSON = ((b"content-type", b"application/json"),)


class ClientGoneError(Exception):
    """The client hung up, so there is nobody to answer."""


class ClientConnection:
    bodies: OpenBodies  # while a visit serves it

    def __init__(self, scope: Scope, receive: Receive, send: Send, patience: float) -> None:
        self.method: str = scope["method"]
        self.path: str = scope["raw_path"].decode("latin-1")
        self.query: str = scope["query_string"].decode("latin-1")
        self.headers = {n.decode("latin-1"): v.decode("latin-1") for n, v in scope["headers"]}
        self.own_headers: dict[str, str] = {}  # go out with any response
        self.status: int | None = None  # once the response has started
        self.ended = False
        self.on_hang_up: Callable[[], None] = lambda: None
        self._receive = receive
        self._send = send
        self._patience = patience
        self._watcher: asyncio.Task[None] | None = None

    async def chunks(self, limit: int, limit_key: str = "body_size") -> AsyncIterator[bytes]:
        """The body as it arrives. Once it has, a hang-up calls `on_hang_up`."""
        if self._declared_size() > limit:
            raise too_large(limit, limit_key)
        size, more = 0, True
        while more:
            try:
                async with asyncio.timeout(self._patience):
                    message = await self._receive()
            except TimeoutError:
                self.own_headers["connection"] = "close"
                problem = "The request's body stopped arriving (limits.client_timeout)."
                raise RefusalError("request_timeout", problem) from None
            if message["type"] == "http.disconnect":
                self.on_hang_up()
                raise ClientGoneError
            size += len(message["body"])
            if size > limit:
                raise too_large(limit, limit_key)
            more = message["more_body"]
            yield message["body"]
        self._watcher = asyncio.create_task(self._watch())

    async def body(self, limit: int) -> bytes:
        if (declared := self._declared_size()) <= limit:
            self.bodies.check(self, declared)
        chunks, size = [], 0
        async for chunk in self.chunks(limit):
            chunks.append(chunk)
            size += weight_of(chunk)
            self.weigh(size)
        return b"".join(chunks)

    def weigh(self, size: int) -> None:
        """Count a body of this size against `limits.open_bodies` until the request ends."""
        self.bodies.hold(self, size)

    def _declared_size(self) -> int:
        declared = self.headers.get("content-length", "")
        return int(declared) if declared.isdigit() else 0

    async def _watch(self) -> None:
        await self._receive()
        self.on_hang_up()

    def stop_watching(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            self._watcher = None  # its traceback will refer to this wire

    async def start(self, status: int, headers: Headers) -> None:
        own = ((name.encode(), value.encode()) for name, value in self.own_headers.items())
        await self._send(
            {"type": "http.response.start", "status": status, "headers": [*headers, *own]}
        )
        self.status = status

    async def write(self, data: bytes) -> None:
        await self._send({"type": "http.response.body", "body": data, "more_body": True})

    async def end(self, data: bytes = b"") -> None:
        self.stop_watching()
        await self._send({"type": "http.response.body", "body": data})
        self.ended = True

    async def respond(self, status: int, headers: Headers, body: bytes) -> None:
        await self.start(status, (*headers, (b"content-length", b"%d" % len(body))))
        await self.end(body)

"""The client's side of one HTTP request, over ASGI."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable

from anyio.lowlevel import checkpoint_if_cancelled
from sse_starlette.sse import AppStatus, EventSourceResponse
from starlette.types import Message, Receive, Scope, Send

from proxy.errors import RefusalError
from proxy.relay.bodies import OpenBodies, too_large, weight_of

Headers = Iterable[tuple[bytes, bytes]]
JSON = ((b"content-type", b"application/json"),)
DROPPED = "coatcheck.dropped"  # a key that the server adds to the ASGI scope
_FINDING_WEIGHT = 256  # one takes some 1,000 bytes, and a byte of a body about 5 in all
_CHUNKS_BETWEEN_CHECKS = 16
_FITS_IN_BUFFERS = 64 * 1024
_NO_BUFFERING = ((b"cache-control", b"no-cache"), (b"x-accel-buffering", b"no"))

# At shutdown, sse-starlette would end a stream as if it were complete. The server drains streams
# itself instead, and ends each unfinished one with an error event.
AppStatus.enable_automatic_graceful_drain = False


class ClientGoneError(Exception):
    """The client hung up, so there is nobody to answer."""


class _EventResponse(EventSourceResponse):
    """Sets no time limit on each chunk, which would add a tenth to its cost.

    The server itself drops a client that stops reading.
    """

    _sent = 0

    async def _send_with_timeout(self, send: Send, message: Message) -> None:
        self._sent += 1
        if not self._sent % _CHUNKS_BETWEEN_CHECKS:  # anyio cannot cancel a task that never waits
            await checkpoint_if_cancelled()
        await send(message)


class ClientConnection:
    """Reads the request and writes the response."""

    def __init__(
        self, scope: Scope, receive: Receive, send: Send, bodies: OpenBodies, patience: float
    ) -> None:
        """`patience` is how many seconds the client may pause while it sends its body."""
        self.method: str = scope["method"]
        self.scheme: str = scope["scheme"]
        self.path: str = scope["raw_path"].decode("latin-1")
        self.query: str = scope["query_string"].decode("latin-1")
        self.header_lines = [
            (n.decode("latin-1"), v.decode("latin-1")) for n, v in scope["headers"]
        ]
        self.headers = dict(self.header_lines)
        self.own_headers: dict[str, str] = {}  # go out with any response
        self.status: int | None = None  # once the response has started
        self.ended = False
        self.team = ""  # whose share of `limits.open_bodies` it uses, once that is known
        self.hung_up: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        # While a stream is open: makes the events that end it as an error.
        self.error_event: Callable[[RefusalError], bytes] | None = None
        self._scope = scope
        self._receive = receive
        self._send = send
        self._bodies = bodies
        self._patience = patience
        self.body_weight = 0  # see `weight_of`
        self._watcher: asyncio.Task[None] | None = None

    async def chunks(self, limit: int, limit_key: str = "body_size") -> AsyncIterator[bytes]:
        """The body as it arrives. Once it has, the connection is watched for a hang-up."""
        if self._declared_size() > limit:
            raise too_large(limit, limit_key)
        size, more = 0, True
        while more:
            message = await self._next_piece_of_body()
            size += len(message["body"])
            if size > limit:
                raise too_large(limit, limit_key)
            more = message["more_body"]
            yield message["body"]
        self._watcher = asyncio.create_task(self._watch())

    async def _next_piece_of_body(self) -> Message:
        try:
            async with asyncio.timeout(self._patience):
                message = await self._receive()
        except TimeoutError:
            self.own_headers["connection"] = "close"
            problem = "The request's body stopped arriving (limits.client_timeout)."
            raise RefusalError("request_timeout", problem) from None
        if message["type"] == "http.disconnect":
            self._note_hang_up()
            raise ClientGoneError
        return message

    async def body(self, limit: int, limit_key: str = "body_size") -> bytes:
        declared = self._declared_size()
        if declared <= limit:  # a larger one is refused for its own size, below
            self._bodies.check(self, self.team, declared)
        chunks, weight = [], 0
        async for chunk in self.chunks(limit, limit_key):
            chunks.append(chunk)
            weight += weight_of(chunk)
            self.weigh(weight)
        return b"".join(chunks)

    def weigh(self, size: int) -> None:
        """Count a body of this size against `limits.open_bodies` until `release`."""
        self.body_weight = size
        self._bodies.hold(self, self.team, size)

    def weigh_findings(self, count: int) -> None:
        """Values that were found take far more memory than their text does."""
        self._bodies.hold(self, self.team, self.body_weight + count * _FINDING_WEIGHT)

    @property
    def was_dropped(self) -> bool:
        """The server closed the connection, because the client had stopped reading."""
        return DROPPED in self._scope

    def release(self) -> None:
        """The request's handler has ended."""
        self._bodies.release(self, self.team)
        self._stop_watching()

    def _declared_size(self) -> int:
        declared = self.headers.get("content-length", "")
        return int(declared) if declared.isdigit() else 0

    async def _watch(self) -> None:
        await self._receive()  # after the body, the only message is that of a disconnect
        self._note_hang_up()

    def _note_hang_up(self) -> None:
        if not self.hung_up.done():
            self.hung_up.set_result(None)

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.cancel()
            self._watcher = None  # its traceback will refer to this connection

    async def _send_message(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            own = [(name.encode(), value.encode()) for name, value in self.own_headers.items()]
            await self._send({**message, "headers": [*message["headers"], *own]})
            self.status = message["status"]
        elif message.get("more_body"):
            await self._send(message)
        else:
            self._stop_watching()
            await self._send(message)
            self.ended = True

    async def start(self, status: int, headers: Headers) -> None:
        await self._send_message(
            {"type": "http.response.start", "status": status, "headers": headers}
        )

    async def write(self, data: bytes) -> None:
        await self._send_message({"type": "http.response.body", "body": data, "more_body": True})

    async def end(self, data: bytes = b"") -> None:
        await self._send_message({"type": "http.response.body", "body": data})

    async def respond(self, status: int, headers: Headers, body: bytes) -> None:
        await self.start(status, (*headers, (b"content-length", b"%d" % len(body))))
        if len(body) > _FITS_IN_BUFFERS:
            await self.write(body)
            body = b""  # sending this waits for the client, so the request stays open till then
        await self.end(body)

    async def send_events(
        self, status: int, headers: Headers, chunks: AsyncIterator[bytes]
    ) -> None:
        """Stream events of any framing as they are. If `chunks` raises, the stream stays open."""
        # No pings: some SDKs raise on a comment, and one could land inside a half-sent event.
        response = _EventResponse(chunks, status, ping=0)
        response.raw_headers = [*headers, *_NO_BUFFERING]
        self._stop_watching()  # the response watches for a hang-up itself
        await response(self._scope, self._receive, self._send_message)
        if not self.ended:
            raise ClientGoneError

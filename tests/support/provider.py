"""A provider on loopback that records what it gets and answers as a test tells it to."""

import asyncio
import inspect
import json
import re
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web

TOKEN = re.compile(r"\{\{[a-z_]+(?::\w+)?:[a-z]+_[0-9a-f]+:[0-9a-f]{12}\}\}")


@dataclass
class Received:
    method: str
    path: str  # with its query
    headers: dict
    raw: bytes
    request: web.Request = field(repr=False)
    closed: threading.Event = field(default_factory=threading.Event)  # the answer has ended

    @property
    def text(self):
        return self.raw.decode()

    @property
    def json(self):
        return json.loads(self.raw)

    @property
    def tokens(self):
        """The distinct tokens, in order."""
        return list(dict.fromkeys(TOKEN.findall(self.text)))

    def token(self, type_name):
        return next(token for token in self.tokens if token.startswith(f"{{{{{type_name}:"))


def sse(data, event=None):
    text = data if isinstance(data, str) else json.dumps(data)
    return (f"event: {event}\n" * bool(event) + f"data: {text}\n\n").encode()


class Chunks(list):
    """A stream that is not SSE."""

    def __init__(self, content_type, chunks):
        super().__init__(chunks)
        self.content_type = content_type


class Provider:
    """`answer(received)`, plain or async, returns a dict (JSON), a list or an async generator of
    bytes (a stream), or an aiohttp response."""

    def __init__(self, answer=None, ssl_context=None):
        self.answer = answer
        self.received = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.port = self._run(self._start(ssl_context))
        self.url = f"http{'s' * bool(ssl_context)}://127.0.0.1:{self.port}/v1"

    @property
    def last(self):
        return self.received[-1]

    def wait_for(self, count):
        """Until this many requests have come."""
        deadline = time.monotonic() + 20
        while len(self.received) < count:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def close(self):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _start(self, ssl_context):
        server = web.Server(self._handle, handler_cancellation=True, auto_decompress=False)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=ssl_context).start()
        return self._runner.addresses[0][1]

    async def _handle(self, request):
        """A request is recorded only once all of its body has come."""
        headers = {name.lower(): value for name, value in request.headers.items()}
        raw = await request.content.read()
        received = Received(request.method, request.raw_path, headers, raw, request)
        self.received.append(received)
        try:
            answer = self.answer(received)
            answer = await answer if inspect.isawaitable(answer) else answer
            if isinstance(answer, dict):
                return web.json_response(answer)
            if isinstance(answer, web.StreamResponse):
                return answer
            return await _stream(request, answer)
        finally:
            received.closed.set()


async def _stream(request, chunks):
    content_type = getattr(chunks, "content_type", "text/event-stream")
    response = web.StreamResponse(headers={"content-type": content_type})
    await response.prepare(request)
    if inspect.isasyncgen(chunks):
        async for chunk in chunks:
            await response.write(chunk)
    else:
        for chunk in chunks:
            await response.write(chunk)
    return response

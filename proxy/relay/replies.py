"""Brings a provider's reply back to the client. What is restored is recorded before it is sent."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from proxy.apis import jsonio
from proxy.apis.base import Api, Stream
from proxy.apis.framing import sse
from proxy.errors import RefusalError
from proxy.relay import headers
from proxy.relay.context import RequestContext
from proxy.relay.upstream import Reply, read_whole
from proxy.restoring.reply import ReplyRestorer

_NO_BUFFERING = ((b"cache-control", b"no-cache"), (b"x-accel-buffering", b"no"))
_MOST_FLAGGED = 32
_CLOSE_SECONDS = 1.0

Hook = Callable[[], Awaitable[None]]


def is_stream(reply: Reply) -> bool:
    return reply.content_type == "text/event-stream"


def flagged(restorer: ReplyRestorer) -> str:
    return ", ".join(list(restorer.unresolved)[:_MOST_FLAGGED])


async def relay(context: RequestContext, reply: Reply) -> None:
    """Unchanged and as it arrives. If the provider breaks off, so does the client's connection."""
    client = context.client
    first = await reply.content.readany()
    if reply.content.at_eof():
        return await client.respond(reply.status, headers.inbound(reply.raw_headers), first)
    await client.start(reply.status, headers.inbound(reply.raw_headers))
    await client.write(first)
    while chunk := await reply.content.readany():
        await client.write(chunk)
    return await client.end()


async def restore(
    context: RequestContext,
    reply: Reply,
    api: Api,
    stream: Stream | None,
    restorer: ReplyRestorer,
    *,
    before_send: Hook | None = None,
) -> None:
    """The reply's status and type choose how it is read, whatever the request asked for.

    `before_send` is awaited between restoring each piece of the reply and sending it.
    """
    if reply.status >= 400:
        await relay(context, reply)
    elif not is_stream(reply):
        await _restore_whole(context, reply, api, restorer, before_send)
    elif stream is None:
        raise RefusalError("upstream_failed", "The provider streamed a reply that never streams.")
    else:
        await _restore_stream(context, reply, stream, restorer, before_send)


async def settle(context: RequestContext, restorer: ReplyRestorer) -> None:
    """Record what has been decided, and flag what is unresolved."""
    await context.recorder.decisions(restorer.take_decisions())
    if restorer.unresolved:
        context.client.own_headers["x-coatcheck-unresolved"] = flagged(restorer)


async def _restore_whole(
    context: RequestContext,
    reply: Reply,
    api: Api,
    restorer: ReplyRestorer,
    before_send: Hook | None,
) -> None:
    raw = await read_whole(reply, context.runtime.limits.body_size)

    def work() -> bytes:
        body = jsonio.parse_reply(raw)
        api.restore(body, restorer)
        return jsonio.dumps(body)

    try:
        restored = await context.compute(work, len(raw))
    except RefusalError:
        restorer.forget_restores()
        await settle(context, restorer)
        raise
    await settle(context, restorer)
    if before_send:
        await before_send()
    await context.client.respond(reply.status, headers.inbound(reply.raw_headers), restored)


class _Rewriter:
    """Turns the provider's bytes into the client's, and keeps them until they are recorded."""

    def __init__(self, stream: Stream, restorer: ReplyRestorer, event_limit: int) -> None:
        self.done = False
        self.failure: RefusalError | None = None
        self._stream = stream
        self._restorer = restorer
        self._parser = sse.Parser(event_limit)

    def feed(self, chunk: bytes) -> bytes:
        out = []
        try:
            for item in self._parser.feed(chunk):
                out.append(
                    item.encode() if isinstance(item, sse.Comment) else self._stream.feed(item)
                )
                if self._stream.ended:
                    break
            if not chunk:
                out.append(self._stream.finish())
        except RefusalError as refusal:
            self.failure = refusal
            out.append(self._stream.held_text() + self._stream.error(refusal))
        self.done = not chunk or self._stream.ended or self.failure is not None
        if self.done and self._restorer.unresolved:
            out.append(self._with_flag(out.pop()))
        return b"".join(out)

    def _with_flag(self, ending: bytes) -> bytes:
        """Clients stop reading at the last event, so the closing comment goes before it."""
        comment = sse.Comment(b" X-Coatcheck-Unresolved: " + flagged(self._restorer).encode())
        before, gap, last = ending.removesuffix(b"\n\n").rpartition(b"\n\n")
        return before + gap + comment.encode() + (last and last + b"\n\n")


async def _restore_stream(
    context: RequestContext,
    reply: Reply,
    stream: Stream,
    restorer: ReplyRestorer,
    before_send: Hook | None,
) -> None:
    client = context.client
    rewriter = _Rewriter(stream, restorer, context.runtime.limits.sse_event)
    await client.start(reply.status, (*headers.inbound(reply.raw_headers), *_NO_BUFFERING))
    context.fail_stream = stream.error
    while not rewriter.done:
        chunk = await reply.content.readany()
        if stream.held:  # judging a call runs the detectors over it
            out = await context.compute(partial(rewriter.feed, chunk), stream.held // 32)
        else:
            out = rewriter.feed(chunk)
        if decisions := restorer.take_decisions():
            await context.recorder.decisions(decisions)
        if before_send:
            await before_send()
        if rewriter.done:
            await client.end(out)
        elif out:
            await client.write(out)
    if rewriter.failure:
        raise rewriter.failure
    with suppress(TimeoutError):  # only a reply read to its end leaves its connection reusable
        async with asyncio.timeout(_CLOSE_SECONDS):
            await reply.content.readany()

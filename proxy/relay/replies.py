"""Brings a provider's reply back to the client. What is restored is recorded before it is sent."""

from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import TypeVar

from proxy.apis import jsonio
from proxy.apis.base import Stream, unresolved_flag
from proxy.errors import RefusalError
from proxy.relay import own_words
from proxy.relay.context import RequestContext
from proxy.relay.model_call import ModelCall
from proxy.relay.rewriting import StreamRewriter
from proxy.relay.upstream import ProviderReply
from proxy.restoring.reply import ReplyRestorer
from proxy.runtime.scheduler import Effort

T = TypeVar("T")


async def restore(
    call: ModelCall, reply: ProviderReply, stream: Stream | None, restorer: ReplyRestorer
) -> None:
    """The reply's status and type choose how it is read, whatever the request asked for."""
    if reply.is_error or not call.api.has_model_text:
        return await relay(call.context, reply)
    await call.before_sending()  # the provider has taken the turn, even if its reply is refused
    if call.asks_for_stream and not reply.content_type:  # as from ChatGPT's backend for Codex
        reply.label_as_event_stream()
    if stream and stream.open(reply.content_type, call.context.limits.sse_event):
        return await _restore_stream(call, reply, stream, restorer)
    if reply.content_type == "text/event-stream":
        raise RefusalError("upstream_failed", "The provider streamed a reply that never streams.")
    return await _restore_whole(call, reply, restorer)


async def relay(context: RequestContext, reply: ProviderReply) -> None:
    """Unchanged and as it arrives. If the provider breaks off, so does the client's connection."""
    client = context.client
    chunk = await reply.read_chunk()
    if not chunk or len(chunk) == reply.declared_size:
        return await client.respond(reply.status, reply.headers_for_client, chunk)
    await client.start(reply.status, reply.headers_for_client)
    while chunk:
        await client.write(chunk)
        chunk = await reply.read_chunk()
    return await client.end()


async def restore_and_record(
    context: RequestContext, restorer: ReplyRestorer, work: Callable[[], T], size: int
) -> T:
    """Run work that restores a whole reply, and record what it decided, refusals included."""
    try:
        restored = await context.compute(work, size)
    except RefusalError:
        restorer.forget_restores()
        await _record_and_flag(context, restorer)
        raise
    await _record_and_flag(context, restorer)
    return restored


async def _record_and_flag(context: RequestContext, restorer: ReplyRestorer) -> None:
    await context.recorder.decisions(restorer.take_decisions())
    if restorer.unresolved:
        context.client.own_headers["x-coatcheck-unresolved"] = unresolved_flag(restorer)


async def _restore_whole(call: ModelCall, reply: ProviderReply, restorer: ReplyRestorer) -> None:
    context = call.context
    raw = await reply.read_whole(context.limits.body_size)

    def restore_body() -> bytes:
        body = jsonio.parse_reply(raw)
        call.api.restore(body, restorer)
        return jsonio.dumps(body)

    restored = await restore_and_record(context, restorer, restore_body, len(raw))
    await call.before_sending()
    await own_words.remember(call, restorer)
    await context.client.respond(reply.status, reply.headers_for_client, restored)


async def _restore_stream(
    call: ModelCall, reply: ProviderReply, stream: Stream, restorer: ReplyRestorer
) -> None:
    client = call.context.client
    rewriter = StreamRewriter(stream)
    client.error_event = rewriter.abort
    chunks = _restored_chunks(call, reply, rewriter, restorer)
    await client.send_events(reply.status, reply.headers_for_client, chunks)
    if rewriter.failure:
        raise rewriter.failure
    await reply.read_to_end()


async def _restored_chunks(
    call: ModelCall, reply: ProviderReply, rewriter: StreamRewriter, restorer: ReplyRestorer
) -> AsyncIterator[bytes]:
    context = call.context
    effort = Effort.SCAN if restorer.scans_text else Effort.PARSE
    while not rewriter.done:
        chunk = await reply.read_chunk()
        # The tool calls that are held back may be judged now, which runs the detectors over them.
        size = len(chunk) + rewriter.stream.held
        out = await context.compute(partial(rewriter.feed, chunk), size, effort)
        if decisions := restorer.take_decisions():
            await context.recorder.decisions(decisions)
        await call.before_sending()
        if rewriter.done:
            await own_words.remember(call, restorer)
            context.client.error_event = None  # nothing may follow a stream's last event
        if out:
            yield out

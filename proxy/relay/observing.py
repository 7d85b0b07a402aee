"""Observe mode: the original bytes go both ways, and the trail says what enforcing would do."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from proxy.apis import jsonio
from proxy.apis.base import Api, Stream
from proxy.apis.framing.base import Event
from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.relay import passing, pipeline, replies
from proxy.relay.context import RequestContext
from proxy.relay.model_call import ModelCall
from proxy.relay.upstream import ProviderReply
from proxy.restoring.observing import WouldBeRestorer
from proxy.runtime.scheduler import Effort
from proxy.scopes.base import request_scope


async def forward(call: ModelCall) -> None:
    context, api = call.context, call.api
    raw = await context.read_body()
    body, masked = await rehearse(call, raw)
    restorer = WouldBeRestorer(masked, context.policy)
    stream = api.stream(body, restorer, context.limits.held_tool_call)
    content, query = passing.content_headers(context), context.client.query
    async with context.call_provider(raw, content, query=query) as reply:
        if reply.is_error or stream is None:
            await replies.relay(context, reply)
        elif stream.open(reply.content_type, context.limits.sse_event):
            chunks = _watched_stream(context, reply, stream, restorer)
            await context.client.send_events(reply.status, reply.headers_for_client, chunks)
        else:
            await _watch_whole(context, reply, api, restorer)


async def rehearse(call: ModelCall, raw: bytes) -> tuple[JsonObject, MaskResult]:
    """Mask a copy of the request in a scope that stores nothing, and record the outcome."""
    context = call.context
    body: JsonObject = {}
    masked = MaskResult()
    try:
        body = await call.parse(raw)
        prompt = await context.compute(partial(call.api.read, body))
        masked = await pipeline.mask(context, prompt, request_scope(context.access))
        context.choose_scope()  # only to name it in the record, and to learn if it is refused
    except RefusalError as refusal:
        context.refuse_if(refusal)
    await context.record(masked)
    return body, masked


async def _watch_whole(
    context: RequestContext, reply: ProviderReply, api: Api, restorer: WouldBeRestorer
) -> None:
    raw = await reply.read_whole(context.limits.body_size)
    with suppress(RefusalError):
        await context.compute(lambda: api.restore(jsonio.parse_reply(raw), restorer), len(raw))
    await context.recorder.decisions(restorer.take_decisions())
    await context.client.respond(reply.status, reply.headers_for_client, raw)


async def _watched_stream(
    context: RequestContext, reply: ProviderReply, stream: Stream, restorer: WouldBeRestorer
) -> AsyncIterator[bytes]:
    def watch(chunk: bytes) -> None:
        try:
            for item in stream.framing.feed(chunk):
                if isinstance(item, Event):
                    stream.feed(item)
        except RefusalError:
            stream.ended = True  # as enforcing would have ended it

    while chunk := await reply.read_chunk():
        if not stream.ended:
            await context.compute(partial(watch, chunk), stream.held, Effort.PARSE)
            await context.recorder.decisions(restorer.take_decisions())
        yield chunk

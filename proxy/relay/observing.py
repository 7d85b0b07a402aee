"""Observe mode: the original bytes go both ways, and the trail says what enforcing would do."""

from contextlib import suppress
from functools import partial

from proxy.apis import jsonio
from proxy.apis.base import Api, Stream
from proxy.apis.framing import sse
from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult, mask_alone
from proxy.relay import headers, replies
from proxy.relay.context import Ready, RequestContext
from proxy.relay.upstream import Reply, read_whole
from proxy.restoring.observing import WouldBeRestorer
from proxy.scopes.base import choose_scope


async def rehearse(
    api: Api, context: RequestContext, raw: bytes, ready: Ready | None = None
) -> tuple[JsonObject, MaskResult]:
    """Mask a copy of the request, storing nothing, and record the outcome."""
    body: JsonObject = {}
    masked = MaskResult()
    try:
        body = await context.parse(raw, ready)
        signer = context.signer("request", context.caller.name)
        masking, masked = await context.compute(
            lambda: mask_alone(context.survey(api.read(body)), signer)
        )
        choose_scope(context)
        if refusal := context.would_refuse or masking.refusal():
            raise refusal
    except RefusalError as refusal:
        await context.recorder.refused(refusal, masked)
        context.report(masked)
    else:
        await context.record(masked)
    return body, masked


async def observe(api: Api, context: RequestContext, ready: Ready | None = None) -> None:
    raw = await context.read_body()
    body, masked = await rehearse(api, context, raw, ready)
    restorer = WouldBeRestorer(masked, context.policy)
    stream = api.stream(body, restorer, context.runtime.limits.held_tool_call)
    sent = context.client.headers
    content = {name: sent[name] for name in ("content-type", "content-encoding") if name in sent}
    async with context.call(raw, content, query=context.client.query) as reply:
        if reply.status >= 400 or stream is None:
            await replies.relay(context, reply)
        elif replies.is_stream(reply):
            await _watch_stream(context, reply, stream, restorer)
        else:
            await _watch_whole(context, reply, api, restorer)


async def _watch_whole(
    context: RequestContext, reply: Reply, api: Api, restorer: WouldBeRestorer
) -> None:
    raw = await read_whole(reply, context.runtime.limits.body_size)
    with suppress(RefusalError):
        await context.compute(lambda: api.restore(jsonio.parse_reply(raw), restorer), len(raw))
    await context.recorder.decisions(restorer.take_decisions())
    await context.client.respond(reply.status, headers.inbound(reply.raw_headers), raw)


async def _watch_stream(
    context: RequestContext, reply: Reply, stream: Stream, restorer: WouldBeRestorer
) -> None:
    parser = sse.Parser(context.runtime.limits.sse_event)

    def watch(chunk: bytes) -> None:
        try:
            for item in parser.feed(chunk):
                if isinstance(item, sse.Event):
                    stream.feed(item)
        except RefusalError:
            stream.ended = True  # as enforcing would have ended it

    await context.client.start(reply.status, headers.inbound(reply.raw_headers))
    while chunk := await reply.content.readany():
        if not stream.ended:
            await context.compute(partial(watch, chunk), stream.held // 32)
            await context.recorder.decisions(restorer.take_decisions())
        await context.client.write(chunk)
    await context.client.end()

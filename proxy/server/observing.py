"""Observe mode: the original bytes go both ways, and the trail says what enforcing would do."""

from contextlib import suppress
from functools import partial

from proxy.apis import jsonio, sse
from proxy.apis.base import Api, Stream
from proxy.apis.jsonio import JsonObject
from proxy.boundary.masking import Masked, mask_alone
from proxy.boundary.observing import WouldBeRestorer
from proxy.errors import RefusalError
from proxy.server import headers, replies
from proxy.server.exchange import Exchange, Ready
from proxy.server.scopes import choose_scope
from proxy.server.upstream import Reply, read_whole


async def rehearse(
    api: Api, exchange: Exchange, raw: bytes, ready: Ready | None = None
) -> tuple[JsonObject, Masked]:
    """Mask a copy of the request, storing nothing, and record the outcome."""
    body: JsonObject = {}
    masked = Masked()
    try:
        body = await exchange.parse(raw, ready)
        signer = exchange.signer("request", exchange.caller.name)
        masking, masked = await exchange.compute(
            lambda: mask_alone(exchange.survey(api.read(body)), signer)
        )
        choose_scope(exchange)
        if refusal := exchange.would_refuse or masking.refusal():
            raise refusal
    except RefusalError as refusal:
        await exchange.account.refused(refusal, masked)
        exchange.report(masked)
    else:
        await exchange.record(masked)
    return body, masked


async def observe(api: Api, exchange: Exchange, ready: Ready | None = None) -> None:
    raw = await exchange.read_body()
    body, masked = await rehearse(api, exchange, raw, ready)
    restorer = WouldBeRestorer(masked, exchange.policy)
    stream = api.stream(body, restorer, exchange.runtime.limits.held_tool_call)
    sent = exchange.wire.headers
    content = {name: sent[name] for name in ("content-type", "content-encoding") if name in sent}
    async with exchange.call(raw, content, query=exchange.wire.query) as reply:
        if reply.status >= 400 or stream is None:
            await replies.relay(exchange, reply)
        elif replies.is_stream(reply):
            await _watch_stream(exchange, reply, stream, restorer)
        else:
            await _watch_whole(exchange, reply, api, restorer)


async def _watch_whole(
    exchange: Exchange, reply: Reply, api: Api, restorer: WouldBeRestorer
) -> None:
    raw = await read_whole(reply, exchange.runtime.limits.body_size)
    with suppress(RefusalError):
        await exchange.compute(lambda: api.restore(jsonio.parse_reply(raw), restorer), len(raw))
    await exchange.account.decisions(restorer.take_decisions())
    await exchange.wire.respond(reply.status, headers.inbound(reply.raw_headers), raw)


async def _watch_stream(
    exchange: Exchange, reply: Reply, stream: Stream, restorer: WouldBeRestorer
) -> None:
    parser = sse.Parser(exchange.runtime.limits.sse_event)

    def watch(chunk: bytes) -> None:
        try:
            for item in parser.feed(chunk):
                if isinstance(item, sse.Event):
                    stream.feed(item)
        except RefusalError:
            stream.ended = True  # as enforcing would have ended it

    await exchange.wire.start(reply.status, headers.inbound(reply.raw_headers))
    while chunk := await reply.content.readany():
        if not stream.ended:
            await exchange.compute(partial(watch, chunk), stream.held // 32)
            await exchange.account.decisions(restorer.take_decisions())
        await exchange.wire.write(chunk)
    await exchange.wire.end()

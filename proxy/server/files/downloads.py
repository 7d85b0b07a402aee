"""A file's content. A batch's results are restored line by line as they stream down."""

from functools import partial

from proxy.apis import batches, jsonio
from proxy.apis.jsonl import Line, Lines
from proxy.boundary.destinations import Decision
from proxy.boundary.restoring import ReplyRestorer
from proxy.errors import RefusalError
from proxy.policy.policy import Policy
from proxy.server import forwarding, headers, replies
from proxy.server.exchange import Exchange
from proxy.server.files.maps import MapReader
from proxy.server.files.masker import in_bulk
from proxy.server.files.objects import admitted
from proxy.server.upstream import Reply


async def content(exchange: Exchange) -> None:
    if exchange.policy.observing:
        return await forwarding.bodiless(exchange)
    own = await admitted(exchange, "file", ask=True)
    requests = None
    if own and own.is_results and own.lines:
        requests = await exchange.runtime.stored(partial(MapReader, exchange, own.lines))
    async with exchange.call(None) as reply:
        if requests is None or reply.status >= 400:
            return await replies.relay(exchange, reply)
        return await _restore(exchange, reply, requests)


async def _restore(exchange: Exchange, reply: Reply, requests: MapReader) -> None:
    """A failure leaves the response unfinished, so that a part never looks like the whole."""
    wire, lines = exchange.wire, Lines(exchange.runtime.limits.body_size)
    more = True
    while more:
        more = bool(chunk := await reply.content.readany())
        block = lines.feed(chunk) if more else lines.finish()
        if block or not more:
            out, decisions = await in_bulk(
                exchange, partial(_restored, block, requests, exchange.policy)
            )
            await exchange.account.decisions(decisions)
            if wire.status is None:
                await wire.start(reply.status, headers.inbound(reply.raw_headers))
            await (wire.write if more else wire.end)(out)


def _restored(
    block: list[Line], requests: MapReader, policy: Policy
) -> tuple[bytes, list[Decision]]:
    results = [_restored_line(line.raw, requests, policy) for line in block]
    out = b"".join(raw + b"\n" for raw, _ in results)
    return out, [decision for _, decisions in results for decision in decisions]


def _restored_line(raw: bytes, requests: MapReader, policy: Policy) -> tuple[bytes, list[Decision]]:
    try:
        result = jsonio.parse_reply(raw)
    except RefusalError:
        return raw, []
    name = result.get("custom_id")
    if not isinstance(name, str) or (request := requests.get(name)) is None:
        return raw, []
    restorer = ReplyRestorer(request.masked, policy)
    try:
        batches.restore_result(result, request.endpoint, request.masked.note, restorer)
    except RefusalError as refusal:
        restorer.forget_restores()
        result = batches.refused_result(result, refusal)
    return jsonio.dumps(result), restorer.take_decisions()

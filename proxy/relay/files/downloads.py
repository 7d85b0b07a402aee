"""A file's content. A batch's results are restored line by line as they stream down."""

from functools import partial

from proxy.apis import jsonio
from proxy.apis.anthropic import batches as message_batches
from proxy.apis.framing.jsonl import Line, Lines
from proxy.apis.openai import batches
from proxy.errors import RefusalError
from proxy.policy.policy import Policy
from proxy.relay import replies
from proxy.relay.context import RequestContext
from proxy.relay.files.maps import MapReader, MapRef
from proxy.relay.files.masker import BULK_SIZE
from proxy.relay.files.objects import admitted
from proxy.relay.upstream import ProviderReply
from proxy.restoring.decisions import Decision
from proxy.restoring.reply import ReplyRestorer


async def content(context: RequestContext) -> None:
    own = await admitted(context, "file", ask=True)
    await restored_download(context, own.lines if own and own.is_results else None)


async def restored_download(context: RequestContext, lines: MapRef | None) -> None:
    """`lines` is the map of the requests that these results answer, if it is the caller's."""
    requests = await context.stored(partial(MapReader, context, lines)) if lines else None
    async with context.call_provider(None) as reply:
        if requests is None or reply.is_error:
            return await replies.relay(context, reply)
        return await _restore(context, reply, requests)


async def _restore(context: RequestContext, reply: ProviderReply, requests: MapReader) -> None:
    """A failure leaves the response unfinished, so that a part never looks like the whole."""
    client, lines = context.client, Lines(context.limits.body_size)
    more = True
    while more:
        chunk = await reply.read_chunk()
        more = bool(chunk)
        block = lines.feed(chunk) if more else lines.finish()
        if block or not more:
            restore_block = partial(_restored, block, requests, context.policy)
            out, decisions = await context.compute(restore_block, BULK_SIZE)
            await context.recorder.decisions(decisions)
            if client.status is None:
                await client.start(reply.status, reply.headers_for_client)
            await (client.write if more else client.end)(out)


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
    is_anthropics = request.endpoint == message_batches.ENDPOINT
    try:
        if is_anthropics:
            message_batches.restore_result(result, request.documents, restorer)
        else:
            batches.restore_result(result, request.endpoint, request.masked.note, restorer)
    except RefusalError as refusal:
        restorer.forget_restores()
        result = (message_batches if is_anthropics else batches).refused_result(result, refusal)
    return jsonio.dumps(result), restorer.take_decisions()

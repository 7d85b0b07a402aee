"""Anthropic's message batches, whose requests come in one JSON body and not in a file."""

from contextlib import suppress
from functools import partial

from proxy.apis.anthropic import Messages, batches
from proxy.apis.jsonio import JsonObject, dumps, objects
from proxy.errors import RefusalError, StorageError
from proxy.relay import passing, replies
from proxy.relay.context import RequestContext
from proxy.relay.files import downloads
from proxy.relay.files.maps import Kept, MapRef
from proxy.relay.files.masker import UploadMasker
from proxy.relay.files.objects import admitted, answer, parsed, point_results_here, respond
from proxy.relay.files.owners import Holding, Owners
from proxy.runtime.scheduler import Effort

_BLOCK = 100  # requests that share one commit to the vault and one audit record


async def create(context: RequestContext) -> None:
    batch = await context.parse(await context.read_body(is_upload=True))
    masker, owners = UploadMasker(context), Owners(context)
    try:
        requests = await _mask(masker, batch)
        encoded = await context.compute(partial(dumps, batch), effort=Effort.ENCODE)
        del batch
        async with context.call_provider(encoded) as reply:
            await answer(
                context, reply, "batch", Holding(owners.team, owners.caller, lines=requests)
            )
    except RefusalError:
        context.recorder.recorded = False  # so far, only the blocks before the refusal are
        raise
    finally:
        if not 200 <= (context.client.status or 0) < 300:
            with suppress(StorageError):
                await masker.discard()


async def observe(context: RequestContext) -> None:
    raw = await context.read_body(is_upload=True)
    try:
        batch = await context.parse(raw)
        await _mask(UploadMasker(context, stores=False), batch)
    except RefusalError as refusal:
        context.refuse_if(refusal)
        await context.record()
    content, query = passing.content_headers(context), context.client.query
    async with context.call_provider(raw, content, query=query) as reply:
        await replies.relay(context, reply)


async def observe_look_up(context: RequestContext) -> None:
    """Only `results_url` changes, or the SDK would take a team's key straight to the provider."""
    await context.read_body()
    await context.record()
    async with context.call_provider(None) as reply:
        if reply.is_error:
            return await replies.relay(context, reply)
        body = await parsed(context, reply)
    for described in (body, *objects(body.get("data"))):
        point_results_here(context, described)
    return await respond(context, reply, body)


async def results(context: RequestContext) -> None:
    own = await admitted(context, "batch", ask=False)
    await downloads.restored_download(context, own.lines if own else None)


async def delete(context: RequestContext) -> None:
    await admitted(context, "batch", ask=False)
    async with context.call_provider(None) as reply:
        await replies.relay(context, reply)


async def _mask(masker: UploadMasker, batch: JsonObject) -> MapRef:
    """Mask each request by itself, and keep what restores its result."""
    requests = await masker.context.compute(partial(batches.requests_of, batch))
    writer = masker.new_map()
    await masker.mask(batches.read_rest(batch))
    for start in range(0, len(requests) or 1, _BLOCK):
        block = enumerate(requests[start : start + _BLOCK], start)
        await masker.keep(writer, [await _mask_request(masker, *each) for each in block])
        await masker.record()
    batches.requests_of(batch)  # a name must not have become another's
    return writer.ref


async def _mask_request(masker: UploadMasker, position: int, request: JsonObject) -> Kept:
    api = Messages()
    try:
        prompt = await masker.context.compute(partial(batches.read_request, request, api))
        masked = await masker.mask(prompt, api)
    except RefusalError as refusal:
        refusal.message = f"requests[{position}]: {refusal.message}"
        raise
    documents = tuple(shifts.replaced for shifts in api.documents)
    return Kept(request["custom_id"], batches.ENDPOINT, masked, documents)

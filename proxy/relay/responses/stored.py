"""Reads and deletes the responses, conversations and items that the provider has stored."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from proxy.apis.openai.responses import Responses, StoredItems
from proxy.errors import RefusalError
from proxy.relay import headers, replies
from proxy.relay.context import RequestContext
from proxy.relay.responses.calls import ChainCall
from proxy.relay.responses.parents import addressed, state_of
from proxy.relay.responses.turn import Turn

_LONGEST_NUMBER = 18  # digits


async def read_response(context: RequestContext) -> None:
    """Retrieve or cancel it."""
    # A token may straddle the place to resume from, so the stream is asked for from its start.
    pairs = parse_qsl(headers.outbound_query(context.client.query, context.provider))
    after = dict(pairs).get("starting_after", "-1")
    is_number = after.isascii() and after.removeprefix("-").isdigit()
    if not is_number or len(after) > _LONGEST_NUMBER:
        raise RefusalError("invalid_request", "`starting_after` must be a sequence number.")
    query = urlencode([pair for pair in pairs if pair[0] != "starting_after"])
    await _read(context, Responses(starting_after=int(after)), query)


async def read_items(context: RequestContext) -> None:
    """A response's input, a conversation, or its items. Deleting an item returns the same."""
    await _read(context, StoredItems())


async def _read(
    context: RequestContext, api: Responses | StoredItems, query: str | None = None
) -> None:
    await context.read_body()
    state = await state_of(context, addressed(context))
    call = ChainCall(context, api)
    call.asks_for_stream = ("stream", "true") in parse_qsl(context.client.query)
    api.origin.note = state.note
    if state.name or state.held:  # a background response's items are first seen here
        call.linker.link_items_to(state, stored=True)
    if isinstance(api, StoredItems):
        state = replace(state, json_output=False)
    restorer = await Turn(context, state, storing=False).recall()
    await context.record()
    stream = api.stream({}, restorer, context.limits.held_tool_call)
    async with context.call_provider(None, query=query) as reply:
        await replies.restore(call, reply, stream, restorer)


async def delete(context: RequestContext) -> None:
    await context.read_body()
    reference = addressed(context)
    await state_of(context, reference)  # refuses another team's
    await context.record()
    async with context.call_provider(None) as reply:
        if not reply.is_error:
            await context.stored(lambda: context.vault.delete_link(reference.kind, reference.name))
        await replies.relay(context, reply)

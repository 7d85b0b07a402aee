"""The handlers of the Responses and Conversations routes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl, urlencode

from proxy.apis import jsonio
from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.responses import Compaction, Responses, StoredItems
from proxy.apis.openai.responses.references import Reference, continued, names_of, unreadable_items
from proxy.apis.openai.responses.reply import Origin, echoed_fields
from proxy.errors import RefusalError
from proxy.relay import forwarding, headers, replies
from proxy.relay.context import RequestContext
from proxy.relay.observing import observe
from proxy.relay.responses.ancestry import ancestry, trace_of
from proxy.relay.responses.linking import Linker
from proxy.relay.responses.scope import new_log_name
from proxy.relay.responses.trace import ChainState
from proxy.relay.responses.turn import Turn
from proxy.restoring.reply import ReplyRestorer


async def create(context: RequestContext) -> None:
    await _respond(context, Responses())


async def compact(context: RequestContext) -> None:
    await _respond(context, Compaction())


async def count_tokens(context: RequestContext) -> None:
    await _respond(context, Responses(), counting=True)


async def _respond(context: RequestContext, api: Responses, *, counting: bool = False) -> None:
    if context.policy.observing:
        return await observe(api, context)
    body = await context.parse(await context.read_body())
    source = continued(body)
    parent = await ancestry(context, source, unreadable_items(body))
    conversation = source if source and source.kind == "conversation" else None
    storing = not counting and (conversation is not None or body.get("store") is not False)
    turn = Turn(context, replace(parent, pseudonyms=[]), storing=storing)
    restorer = await _mask(context, turn, api, body, api.origin)

    trace, linker = turn.trace, Linker(context)
    if conversation and storing:
        linker.add(conversation, replace(_as_conversation(trace), pseudonyms=parent.pseudonyms))
    if storing:
        api.origin.on_object = partial(linker.add_response, trace)
    api.origin.on_item = partial(linker.add_item, trace, stored=storing)
    return await _send(context, api, body, restorer, linker)


async def write_conversation(context: RequestContext) -> None:
    """Create one, change its metadata, or add items to it."""
    api, linker = StoredItems(), Linker(context)
    if context.policy.observing:
        return await observe(api, context)
    body = await context.parse(await context.read_body())
    conversation = _addressed(context) if context.params else None
    parent = await ancestry(context, conversation, unreadable_items(body))
    if conversation is None:
        parent = _opening(parent)
    turn = Turn(context, parent, storing=True)
    restorer = await _mask(context, turn, api, body, api.origin)

    def link(created: JsonObject) -> None:
        for name in names_of(created):
            linker.add(Reference("conversation", name), _as_conversation(turn.trace))

    link({"id": conversation and conversation.name})
    api.origin.on_object = link
    return await _send(context, api, body, restorer, linker)


def _opening(parent: ChainState) -> ChainState:
    """A conversation's log is its own, so an item from another chain brings no map with it."""
    if parent.scope != "chain":
        return parent
    foreign = bool(parent.name or parent.held)
    hashed = parent.hashed or foreign
    return _as_conversation(replace(parent, name="", counters={}, hashed=hashed))


def _as_conversation(trace: ChainState) -> ChainState:
    if trace.scope == "chain":
        trace = replace(trace, name=trace.name or new_log_name(), position=None, borrowed=True)
    return replace(trace, json_output=False, forced_tool=None)


async def _mask(
    context: RequestContext, turn: Turn, api: Api, body: JsonObject, origin: Origin
) -> ReplyRestorer:
    sent = echoed_fields(body)
    restorer = await turn.mask(api, body)
    changed = {name for name, masked in echoed_fields(body).items() if masked != sent[name]}
    origin.untouched = frozenset(name for name in sent if body.get(name)) - changed
    origin.note, origin.sent = turn.trace.note, {name: jsonio.loads(sent[name]) for name in changed}
    return restorer


async def _send(
    context: RequestContext, api: Api, body: JsonObject, restorer: ReplyRestorer, linker: Linker
) -> None:
    stream = api.stream(body, restorer, context.runtime.limits.held_tool_call)
    encoded = await context.compute(lambda: jsonio.dumps(body), context.size // 64)
    body.clear()
    async with context.call(encoded) as reply:
        del encoded  # a long stream need not keep the request
        if reply.status < 400:  # a conversation now has this turn, even if its reply is refused
            await linker.write()
        await replies.restore(context, reply, api, stream, restorer, before_send=linker.write)


async def read_response(context: RequestContext) -> None:
    """Retrieve or cancel it."""
    if context.policy.observing:
        return await forwarding.bodiless(context)
    # A token may straddle the place to resume from, so the stream is asked for from its start.
    pairs = parse_qsl(headers.outbound_query(context.client.query))
    after = dict(pairs).get("starting_after", "-1")
    if not (after.isascii() and after.removeprefix("-").isdigit() and len(after) < 19):
        raise RefusalError("invalid_request", "`starting_after` must be a sequence number.")
    query = urlencode([pair for pair in pairs if pair[0] != "starting_after"])
    return await _read(context, partial(Responses, starting_after=int(after)), query)


async def read_items(context: RequestContext) -> None:
    """A response's input, a conversation, or its items. Deleting an item returns the same."""
    if context.policy.observing:
        return await forwarding.bodiless(context)
    return await _read(context, StoredItems)


async def _read(
    context: RequestContext, reader: Callable[[Origin], Api], query: str | None = None
) -> None:
    await context.read_body()
    trace = await trace_of(context, _addressed(context))
    origin, linker = Origin(trace.note), Linker(context)
    if trace.name or trace.held:  # a background response's items are first seen here
        origin.on_item = partial(linker.add_item, trace, stored=True)
    api = reader(origin)
    if isinstance(api, StoredItems):
        trace = replace(trace, json_output=False)
    restorer = await Turn(context, trace, storing=False).recall()
    stream = api.stream({}, restorer, context.runtime.limits.held_tool_call)
    async with context.call(None, query=query) as reply:
        await replies.restore(context, reply, api, stream, restorer, before_send=linker.write)


async def delete(context: RequestContext) -> None:
    if context.policy.observing:
        return await forwarding.bodiless(context)
    await context.read_body()
    reference, vault = _addressed(context), context.runtime.state.vault
    await trace_of(context, reference)  # refuses another team's
    await context.recorder.request(context.recorder.request_record())
    async with context.call(None) as reply:
        if reply.status < 300:
            await context.runtime.stored(lambda: vault.delete_link(reference.kind, reference.name))
        return await replies.relay(context, reply)


def _addressed(context: RequestContext) -> Reference:
    if "response_id" in context.params:
        return Reference("response", context.params["response_id"])
    return Reference("conversation", context.params["conversation_id"])

"""The handlers of the Responses and Conversations routes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl, urlencode

from proxy.apis import jsonio
from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.apis.responses import Compaction, Responses, StoredItems
from proxy.apis.responses.references import Reference, continued, names_of, unreadable_items
from proxy.apis.responses.reply import Origin, echoed_fields
from proxy.boundary.restoring import ReplyRestorer
from proxy.errors import RefusalError
from proxy.server import forwarding, headers, replies
from proxy.server.exchange import Exchange
from proxy.server.observing import observe
from proxy.server.responses.ancestry import ancestry, trace_of
from proxy.server.responses.linking import Linker
from proxy.server.responses.scope import new_log_name
from proxy.server.responses.trace import Trace
from proxy.server.responses.turn import Turn


async def create(exchange: Exchange) -> None:
    await _respond(exchange, Responses())


async def compact(exchange: Exchange) -> None:
    await _respond(exchange, Compaction())


async def count_tokens(exchange: Exchange) -> None:
    await _respond(exchange, Responses(), counting=True)


async def _respond(exchange: Exchange, api: Responses, *, counting: bool = False) -> None:
    if exchange.policy.observing:
        return await observe(api, exchange)
    body = await exchange.parse(await exchange.read_body())
    source = continued(body)
    parent = await ancestry(exchange, source, unreadable_items(body))
    conversation = source if source and source.kind == "conversation" else None
    storing = not counting and (conversation is not None or body.get("store") is not False)
    turn = Turn(exchange, replace(parent, pseudonyms=[]), storing=storing)
    restorer = await _mask(exchange, turn, api, body, api.origin)

    trace, linker = turn.trace, Linker(exchange)
    if conversation and storing:
        linker.add(conversation, replace(_as_conversation(trace), pseudonyms=parent.pseudonyms))
    if storing:
        api.origin.on_object = partial(linker.add_response, trace)
    api.origin.on_item = partial(linker.add_item, trace, stored=storing)
    return await _send(exchange, api, body, restorer, linker)


async def write_conversation(exchange: Exchange) -> None:
    """Create one, change its metadata, or add items to it."""
    api, linker = StoredItems(), Linker(exchange)
    if exchange.policy.observing:
        return await observe(api, exchange)
    body = await exchange.parse(await exchange.read_body())
    conversation = _addressed(exchange) if exchange.params else None
    parent = await ancestry(exchange, conversation, unreadable_items(body))
    if conversation is None:
        parent = _opening(parent)
    turn = Turn(exchange, parent, storing=True)
    restorer = await _mask(exchange, turn, api, body, api.origin)

    def link(created: JsonObject) -> None:
        for name in names_of(created):
            linker.add(Reference("conversation", name), _as_conversation(turn.trace))

    link({"id": conversation and conversation.name})
    api.origin.on_object = link
    return await _send(exchange, api, body, restorer, linker)


def _opening(parent: Trace) -> Trace:
    """A conversation's log is its own, so an item from another chain brings no map with it."""
    if parent.scope != "chain":
        return parent
    foreign = bool(parent.name or parent.held)
    hashed = parent.hashed or foreign
    return _as_conversation(replace(parent, name="", counters={}, hashed=hashed))


def _as_conversation(trace: Trace) -> Trace:
    if trace.scope == "chain":
        trace = replace(trace, name=trace.name or new_log_name(), position=None, borrowed=True)
    return replace(trace, json_output=False, forced_tool=None)


async def _mask(
    exchange: Exchange, turn: Turn, api: Api, body: JsonObject, origin: Origin
) -> ReplyRestorer:
    sent = echoed_fields(body)
    restorer = await turn.mask(api, body)
    changed = {name for name, masked in echoed_fields(body).items() if masked != sent[name]}
    origin.untouched = frozenset(name for name in sent if body.get(name)) - changed
    origin.note, origin.sent = turn.trace.note, {name: jsonio.loads(sent[name]) for name in changed}
    return restorer


async def _send(
    exchange: Exchange, api: Api, body: JsonObject, restorer: ReplyRestorer, linker: Linker
) -> None:
    stream = api.stream(body, restorer, exchange.runtime.limits.held_tool_call)
    encoded = await exchange.compute(lambda: jsonio.dumps(body), exchange.size // 64)
    body.clear()
    async with exchange.call(encoded) as reply:
        del encoded  # a long stream need not keep the request
        if reply.status < 400:  # a conversation now has this turn, even if its reply is refused
            await linker.write()
        await replies.restore(exchange, reply, api, stream, restorer, before_send=linker.write)


async def read_response(exchange: Exchange) -> None:
    """Retrieve or cancel it."""
    if exchange.policy.observing:
        return await forwarding.bodiless(exchange)
    # A token may straddle the place to resume from, so the stream is asked for from its start.
    pairs = parse_qsl(headers.outbound_query(exchange.wire.query))
    after = dict(pairs).get("starting_after", "-1")
    if not (after.isascii() and after.removeprefix("-").isdigit() and len(after) < 19):
        raise RefusalError("invalid_request", "`starting_after` must be a sequence number.")
    query = urlencode([pair for pair in pairs if pair[0] != "starting_after"])
    return await _read(exchange, partial(Responses, starting_after=int(after)), query)


async def read_items(exchange: Exchange) -> None:
    """A response's input, a conversation, or its items. Deleting an item returns the same."""
    if exchange.policy.observing:
        return await forwarding.bodiless(exchange)
    return await _read(exchange, StoredItems)


async def _read(
    exchange: Exchange, reader: Callable[[Origin], Api], query: str | None = None
) -> None:
    await exchange.read_body()
    trace = await trace_of(exchange, _addressed(exchange))
    origin, linker = Origin(trace.note), Linker(exchange)
    if trace.name or trace.held:  # a background response's items are first seen here
        origin.on_item = partial(linker.add_item, trace, stored=True)
    api = reader(origin)
    if isinstance(api, StoredItems):
        trace = replace(trace, json_output=False)
    restorer = await Turn(exchange, trace, storing=False).recall()
    stream = api.stream({}, restorer, exchange.runtime.limits.held_tool_call)
    async with exchange.call(None, query=query) as reply:
        await replies.restore(exchange, reply, api, stream, restorer, before_send=linker.write)


async def delete(exchange: Exchange) -> None:
    if exchange.policy.observing:
        return await forwarding.bodiless(exchange)
    await exchange.read_body()
    reference, vault = _addressed(exchange), exchange.runtime.state.vault
    await trace_of(exchange, reference)  # refuses another team's
    await exchange.account.request(exchange.account.request_record())
    async with exchange.call(None) as reply:
        if reply.status < 300:
            await exchange.runtime.stored(lambda: vault.delete_link(reference.kind, reference.name))
        return await replies.relay(exchange, reply)


def _addressed(exchange: Exchange) -> Reference:
    if "response_id" in exchange.params:
        return Reference("response", exchange.params["response_id"])
    return Reference("conversation", exchange.params["conversation_id"])

"""The provider's descriptions of files and batches: creating, listing, retrieving, deleting."""

from contextlib import suppress
from copy import copy
from dataclasses import replace

from proxy.apis import batches, jsonio
from proxy.apis.jsonio import JsonObject
from proxy.boundary.destinations import Decision
from proxy.boundary.restoring import ReplyRestorer
from proxy.errors import RefusalError
from proxy.server import forwarding, headers, replies
from proxy.server.exchange import Exchange
from proxy.server.files.maps import LABELS, MapReader
from proxy.server.files.masker import Job, Masker
from proxy.server.files.owners import Holding, Kind, Owners
from proxy.server.observing import observe
from proxy.server.upstream import Reply, read_whole

_MOST_SKIPPED_PAGES = 100


async def create_batch(exchange: Exchange) -> None:
    api = batches.CreateBatch()
    if exchange.policy.observing:
        return await observe(api, exchange)
    body = await exchange.parse(await exchange.read_body())
    owners, masker = Owners(exchange), Masker(exchange)
    file = await exchange.runtime.stored(lambda: owners.get("file", body.get("input_file_id")))
    own = owners.admit("file", file)
    labels = await masker.step(lambda: masker.keep_labels(*masker.mask([Job(api.read(body))])))
    holding = Holding(owners.team, owners.caller, labels, own.lines if own else None)
    async with exchange.call(jsonio.dumps(body)) as reply:
        return await answer(exchange, reply, "batch", holding)


async def retrieve(kind: Kind, exchange: Exchange) -> None:
    """Also cancels a batch, which answers with its description."""
    if exchange.policy.observing:
        return await forwarding.bodiless(exchange)
    await admitted(exchange, kind, ask=False)
    async with exchange.call(None) as reply:
        return await answer(exchange, reply, kind)


async def delete_file(exchange: Exchange) -> None:
    """Its maps stay until they expire: apps delete a batch's input before they read its results."""
    if exchange.policy.observing:
        return await forwarding.bodiless(exchange)
    await admitted(exchange, "file", ask=True)
    vault = exchange.runtime.state.vault
    async with exchange.call(None) as reply:
        if reply.status < 400:
            await exchange.runtime.stored(lambda: vault.delete_link("file", exchange.params["id"]))
        return await replies.relay(exchange, reply)


async def list_all(kind: Kind, exchange: Exchange) -> None:
    if exchange.policy.observing:
        return await forwarding.bodiless(exchange)
    await exchange.read_body()
    await exchange.account.request(exchange.account.request_record())
    query = headers.outbound_query(exchange.wire.query)
    for _ in range(_MOST_SKIPPED_PAGES):
        async with exchange.call(None, query=query) as reply:
            if reply.status >= 400:
                return await replies.relay(exchange, reply)
            page = await _parsed(exchange, reply)
        listed = jsonio.objects(page.get("data"))
        page["data"] = shown = await _visible(exchange, kind, listed)
        # SDKs go on from the last item of a page, and so stop at one that has been emptied.
        if shown or not (listed and page.get("has_more")):
            break
        query = batches.next_query(query, page.get("next_page"), listed, exchange.family)
    else:
        problem = f"The provider lists over {_MOST_SKIPPED_PAGES} pages of other teams' objects"
        raise RefusalError("invalid_request", f"{problem} in a row; ask with a larger `limit`.")
    for key, at in (("first_id", 0), ("last_id", -1)):
        if key in page:
            page[key] = shown[at].get("id") if shown else None
    return await _respond(exchange, reply, page)


async def admitted(exchange: Exchange, kind: Kind, *, ask: bool) -> Holding | None:
    """Let a request for one object go on, unless it is another team's. Returns it if it is own.

    With `ask`, the provider is asked about an unknown file, which may be a known batch's results.
    """
    await exchange.read_body()
    owners, stored = Owners(exchange), exchange.runtime.stored
    holding = await stored(lambda: owners.get(kind, exchange.params["id"]))
    own = owners.admit(kind, holding)
    await exchange.account.request(exchange.account.request_record())
    if holding is None and ask and (described := await _describe(exchange)):
        holding = await stored(lambda: owners.learn(kind, described))
        own = owners.admit(kind, holding)
    return own


async def _describe(exchange: Exchange) -> JsonObject | None:
    wire = copy(exchange.wire)
    wire.method = "GET"
    look_up = replace(exchange, wire=wire, target=exchange.target.removesuffix("/content"))
    async with look_up.call(None) as reply:
        if reply.status == 429 or reply.status >= 500:
            problem = f"The provider answered {reply.status} when asked whose this file is."
            raise RefusalError("upstream_failed", problem)
        with suppress(RefusalError):
            return await _parsed(exchange, reply)
    return None


async def answer(
    exchange: Exchange, reply: Reply, kind: Kind, created: Holding | None = None
) -> None:
    if reply.status >= 400:
        return await replies.relay(exchange, reply)
    described, owners = await _parsed(exchange, reply), Owners(exchange)
    if created:
        await exchange.runtime.stored(lambda: owners.put(kind, described.get("id"), created))
    if not await _visible(exchange, kind, [described]):
        raise owners.refusal(kind)
    return await _respond(exchange, reply, described)


async def _visible(exchange: Exchange, kind: Kind, listed: list[JsonObject]) -> list[JsonObject]:
    """Those that are no other team's, with the caller's own names and metadata restored."""
    owners = Owners(exchange)
    decisions: list[Decision] = []

    def is_visible(described: JsonObject) -> bool:
        holding = owners.learn(kind, described)
        if owners.is_foreign(holding):
            return False
        own = owners.admit(kind, holding)
        if own and own.labels and (kept := MapReader(exchange, own.labels).get(LABELS)):
            restorer = ReplyRestorer(kept.masked, exchange.policy)
            batches.restore_labels(described, restorer)
            decisions.extend(restorer.take_decisions())
        return True

    visible = await exchange.runtime.stored(lambda: list(filter(is_visible, listed)))
    await exchange.account.decisions(decisions)
    return visible


async def _parsed(exchange: Exchange, reply: Reply) -> JsonObject:
    raw = await read_whole(reply, exchange.runtime.limits.body_size)
    return await exchange.compute(lambda: jsonio.parse_reply(raw), len(raw) // 32)


async def _respond(exchange: Exchange, reply: Reply, body: JsonObject) -> None:
    sent = headers.inbound(reply.raw_headers)
    await exchange.wire.respond(reply.status, sent, jsonio.dumps(body))

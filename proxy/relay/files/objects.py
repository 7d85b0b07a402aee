"""The provider's descriptions of files and batches: creating, listing, retrieving, deleting."""

from contextlib import suppress
from urllib.parse import quote

from proxy.apis import jsonio
from proxy.apis.jsonio import JsonObject
from proxy.apis.openai import batches
from proxy.errors import RefusalError
from proxy.relay import headers, observing, replies
from proxy.relay.context import RequestContext
from proxy.relay.files.maps import LABELS, MapReader
from proxy.relay.files.masker import UploadMasker
from proxy.relay.files.owners import Holding, Kind, Owners
from proxy.relay.model_call import ModelCall
from proxy.relay.upstream import ProviderReply
from proxy.restoring.decisions import Decision
from proxy.restoring.reply import ReplyRestorer
from proxy.runtime.scheduler import Effort

_MOST_SKIPPED_PAGES = 100


async def observe_batch(context: RequestContext) -> None:
    await observing.forward(ModelCall(context, batches.CreateBatch()))


async def create_batch(context: RequestContext) -> None:
    body = await context.parse(await context.read_body())
    owners, masker = Owners(context), UploadMasker(context)
    file = await context.stored(lambda: owners.get("file", body.get("input_file_id")))
    own = owners.admit("file", file)
    labels = await masker.keep_labels(await masker.mask(batches.CreateBatch().read(body)))
    await masker.record()
    holding = Holding(owners.team, owners.caller, labels, own.lines if own else None)
    async with context.call_provider(jsonio.dumps(body)) as reply:
        return await answer(context, reply, "batch", holding)


async def retrieve(kind: Kind, context: RequestContext) -> None:
    """Also cancels a batch, which answers with its description."""
    await admitted(context, kind, ask=False)
    async with context.call_provider(None) as reply:
        return await answer(context, reply, kind)


async def delete_file(context: RequestContext) -> None:
    """Its maps stay until they expire: apps delete a batch's input before they read its results."""
    await admitted(context, "file", ask=True)
    vault = context.vault
    async with context.call_provider(None) as reply:
        if not reply.is_error:
            await context.stored(lambda: vault.delete_link("file", context.params["id"]))
        return await replies.relay(context, reply)


async def list_all(kind: Kind, context: RequestContext) -> None:
    await context.read_body()
    await context.record()
    query = headers.outbound_query(context.client.query, context.provider)
    for _ in range(_MOST_SKIPPED_PAGES):
        async with context.call_provider(None, query=query) as reply:
            if reply.is_error:
                return await replies.relay(context, reply)
            page = await parsed(context, reply)
        listed = jsonio.objects(page.get("data"))
        page["data"] = shown = await _visible(context, kind, listed)
        # SDKs go on from the last item of a page, and so stop at one that has been emptied.
        if shown or not (listed and page.get("has_more")):
            break
        query = batches.next_query(query, page.get("next_page"), listed, context.provider.name)
    else:
        problem = f"The provider lists over {_MOST_SKIPPED_PAGES} pages of other teams' objects"
        raise RefusalError("invalid_request", f"{problem} in a row; ask with a larger `limit`.")
    for key, at in (("first_id", 0), ("last_id", -1)):
        if key in page:
            page[key] = shown[at].get("id") if shown else None
    return await respond(context, reply, page)


async def admitted(context: RequestContext, kind: Kind, *, ask: bool) -> Holding | None:
    """Let a request for one object go on, unless it is another team's. Returns it if it is own.

    With `ask`, the provider is asked about an unknown file, which may be a known batch's results.
    """
    await context.read_body()
    owners, stored = Owners(context), context.stored
    holding = await stored(lambda: owners.get(kind, context.params["id"]))
    own = owners.admit(kind, holding)
    await context.record()
    if holding is None and ask and (described := await _describe(context)):
        holding = await stored(lambda: owners.learn(kind, described))
        own = owners.admit(kind, holding)
    return own


async def _describe(context: RequestContext) -> JsonObject | None:
    description = context.target.removesuffix("/content")
    async with context.call_provider(None, method="GET", target=description) as reply:
        if reply.status == 429 or reply.status >= 500:
            problem = f"The provider answered {reply.status} when asked whose this file is."
            raise RefusalError("upstream_failed", problem)
        with suppress(RefusalError):
            return await parsed(context, reply)
    return None


async def answer(
    context: RequestContext, reply: ProviderReply, kind: Kind, created: Holding | None = None
) -> None:
    if reply.is_error:
        return await replies.relay(context, reply)
    described, owners = await parsed(context, reply), Owners(context)
    if created:
        await context.stored(lambda: owners.put(kind, described.get("id"), created))
    if not await _visible(context, kind, [described]):
        raise owners.refusal(kind)
    return await respond(context, reply, described)


async def _visible(
    context: RequestContext, kind: Kind, listed: list[JsonObject]
) -> list[JsonObject]:
    """Those that are no other team's, with the caller's own names and metadata restored."""
    owners = Owners(context)
    decisions: list[Decision] = []

    def is_visible(described: JsonObject) -> bool:
        holding = owners.learn(kind, described)
        if owners.is_foreign(holding):
            return False
        point_results_here(context, described)
        own = owners.admit(kind, holding)
        if own and own.labels and (kept := MapReader(context, own.labels).get(LABELS)):
            restorer = ReplyRestorer(kept.masked, context.policy)
            batches.restore_labels(described, restorer)
            decisions.extend(restorer.take_decisions())
        return True

    visible = await context.stored(lambda: list(filter(is_visible, listed)))
    await context.recorder.decisions(decisions)
    return visible


def point_results_here(context: RequestContext, described: JsonObject) -> None:
    """Anthropic's SDKs follow a batch's `results_url`, whatever their base URL is."""
    if not described.get("results_url"):
        return
    client = context.client
    # A load balancer may know the proxy by another name. Only this client sees the result.
    scheme = client.headers.get("x-forwarded-proto", client.scheme).partition(",")[0].strip()
    host = client.headers.get("x-forwarded-host") or client.headers.get("host", "")
    team_prefix = "/".join(client.path.split("/")[:3]) if client.path.startswith("/teams/") else ""
    base_url = f"{scheme}://{host.partition(',')[0].strip()}{team_prefix}"
    name = quote(str(described.get("id")), safe="")
    described["results_url"] = f"{base_url}/v1/messages/batches/{name}/results"


async def parsed(context: RequestContext, reply: ProviderReply) -> JsonObject:
    raw = await reply.read_whole(context.limits.body_size)
    return await context.compute(lambda: jsonio.parse_reply(raw), len(raw), Effort.PARSE)


async def respond(context: RequestContext, reply: ProviderReply, body: JsonObject) -> None:
    await context.client.respond(reply.status, reply.headers_for_client, jsonio.dumps(body))

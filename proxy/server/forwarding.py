"""The ways in which a request goes to its provider."""

from collections.abc import Callable

from proxy.apis import jsonio
from proxy.apis.base import Api, Stream
from proxy.boundary.restoring import ReplyRestorer
from proxy.errors import RefusalError
from proxy.server import replies
from proxy.server.exchange import Exchange, Ready
from proxy.server.observing import observe
from proxy.server.scopes import Scope, choose_scope
from proxy.server.upstream import Payload

_CONTENT_HEADERS = ("content-type", "content-encoding", "content-length")


async def masked(
    api: Api,
    exchange: Exchange,
    *,
    choose: Callable[[Exchange], Scope] = choose_scope,
    ready: Ready | None = None,
) -> None:
    """Mask the request, send it on, and restore the reply."""
    if exchange.policy.observing:
        return await observe(api, exchange, ready)
    body, stream, restorer = await _prepare(api, exchange, choose(exchange), ready)
    async with exchange.call(body) as reply:
        del body  # a long stream need not keep it
        if not api.has_model_text:
            return await replies.relay(exchange, reply)
        return await replies.restore(exchange, reply, api, stream, restorer)


async def _prepare(
    api: Api, exchange: Exchange, scope: Scope, ready: Ready | None
) -> tuple[bytes, Stream | None, ReplyRestorer]:
    body = await exchange.parse(await exchange.read_body(), ready)
    result = await scope.mask(lambda: api.read(body), api)
    encoded = await exchange.compute(lambda: jsonio.dumps(body), exchange.size // 64)
    await exchange.record(result)
    restorer = ReplyRestorer(result, exchange.policy)
    return encoded, api.stream(body, restorer, exchange.runtime.limits.held_tool_call), restorer


async def bodiless(exchange: Exchange) -> None:
    """A look-up, such as the list of models. Any body is dropped, since it is not scanned."""
    await exchange.read_body()
    await exchange.account.request(exchange.account.request_record())
    async with exchange.call(None) as reply:
        await replies.relay(exchange, reply)


async def unread(exchange: Exchange, would_refuse: RefusalError | None = None) -> None:
    """A route that the policy passes, or only observes: both bodies go through as they are."""
    wire, account = exchange.wire, exchange.account
    if would_refuse:
        await account.refused(would_refuse)
    else:
        await account.request(account.request_record(action="passed_unread"))
    content = {name: wire.headers[name] for name in _CONTENT_HEADERS if name in wire.headers}
    body: Payload
    if "content-length" in content or "transfer-encoding" in wire.headers:
        body = wire.chunks(exchange.runtime.limits.upload_size, "upload_size")
    else:
        body = await exchange.read_body()
    async with exchange.call(body, content, query=wire.query) as reply:
        await replies.relay(exchange, reply)

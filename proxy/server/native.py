"""`/coatcheck/v1/tokenize` and `/restore`: both boundaries, without a model call."""

import secrets

from proxy.apis import jsonio, native
from proxy.apis.jsonio import JsonObject
from proxy.boundary.restoring import ReplyRestorer
from proxy.errors import RefusalError
from proxy.server import replies
from proxy.server.exchange import Exchange
from proxy.server.observing import rehearse
from proxy.server.scopes import Scope, SessionScope, choose_scope
from proxy.server.wire import JSON


async def tokenize(exchange: Exchange) -> None:
    raw = await exchange.read_body()
    body = await exchange.parse(raw)
    payload = native.payload_of(body)
    if exchange.policy.observing:
        await rehearse(native.Native(), exchange, raw)
        return await _answer(exchange, payload, None)
    scope = choose_scope(exchange, body.get("session") or f"s-{secrets.token_hex(16)}")
    await exchange.record(await scope.mask(lambda: native.Native().read(payload), None))
    return await _answer(exchange, payload, scope)


async def restore(exchange: Exchange) -> None:
    body = await exchange.parse(await exchange.read_body())
    payload, tool = native.payload_of(body), native.tool_of(body)
    scope = choose_scope(exchange, body.get("session"))
    recalled = await scope.recall(native.Native().read(payload).texts())
    await exchange.record(recalled)
    restorer = ReplyRestorer(recalled, exchange.policy)
    try:
        await exchange.compute(lambda: native.restore(payload, tool, restorer))
    except RefusalError:
        await replies.settle(exchange, restorer)
        raise
    await replies.settle(exchange, restorer)
    await _answer(exchange, payload, scope)


async def _answer(exchange: Exchange, payload: JsonObject, scope: Scope | None) -> None:
    session = scope.log.name if isinstance(scope, SessionScope) else None
    await exchange.wire.respond(200, JSON, jsonio.dumps({**payload, "session": session or None}))

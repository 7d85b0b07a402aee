"""`/coatcheck/v1/tokenize` and `/restore`: both boundaries, without a model call."""

import secrets

from proxy.apis import jsonio, native
from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError
from proxy.relay import replies
from proxy.relay.client import JSON
from proxy.relay.context import RequestContext
from proxy.relay.observing import rehearse
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.base import Scope, SessionScope, choose_scope


async def tokenize(context: RequestContext) -> None:
    raw = await context.read_body()
    body = await context.parse(raw)
    payload = native.payload_of(body)
    if context.policy.observing:
        await rehearse(native.Native(), context, raw)
        return await _answer(context, payload, None)
    scope = choose_scope(context, body.get("session") or f"s-{secrets.token_hex(16)}")
    await context.record(await scope.mask(lambda: native.Native().read(payload), None))
    return await _answer(context, payload, scope)


async def restore(context: RequestContext) -> None:
    body = await context.parse(await context.read_body())
    payload, tool = native.payload_of(body), native.tool_of(body)
    scope = choose_scope(context, body.get("session"))
    recalled = await scope.recall(native.Native().read(payload).texts())
    await context.record(recalled)
    restorer = ReplyRestorer(recalled, context.policy)
    try:
        await context.compute(lambda: native.restore(payload, tool, restorer))
    except RefusalError:
        await replies.settle(context, restorer)
        raise
    await replies.settle(context, restorer)
    await _answer(context, payload, scope)


async def _answer(context: RequestContext, payload: JsonObject, scope: Scope | None) -> None:
    session = scope.log.name if isinstance(scope, SessionScope) else None
    await context.client.respond(200, JSON, jsonio.dumps({**payload, "session": session or None}))

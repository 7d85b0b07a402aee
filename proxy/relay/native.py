"""`/coatcheck/v1/tokenize` and `/restore`: masking and restoring, without a model call."""

import secrets
from functools import partial

from proxy.apis import jsonio, native
from proxy.apis.jsonio import JsonObject
from proxy.relay import observing, pipeline, replies
from proxy.relay.client import JSON
from proxy.relay.context import RequestContext
from proxy.relay.model_call import ModelCall
from proxy.relay.route import Route
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.base import Scope
from proxy.scopes.session import SessionScope

_API = native.Native()


async def _tokenize(context: RequestContext) -> None:
    body = await context.parse(await context.read_body())
    payload = native.payload_of(body)
    scope = context.choose_scope(body.get("session") or f"s-{secrets.token_hex(16)}")
    prompt = await context.compute(partial(_API.read, payload))
    await context.record(await pipeline.mask(context, prompt, scope))
    await _answer(context, payload, scope)


async def _observe_tokenize(context: RequestContext) -> None:
    raw = await context.read_body()
    payload = native.payload_of(await context.parse(raw))
    await observing.rehearse(ModelCall(context, _API), raw)
    await _answer(context, payload, None)


async def _restore(context: RequestContext) -> None:
    body = await context.parse(await context.read_body())
    payload, tool = native.payload_of(body), native.tool_of(body)
    scope = context.choose_scope(body.get("session"))
    recalled = await scope.recall(_API.read(payload).texts())
    await context.record(recalled)
    restorer = ReplyRestorer(recalled, context.policy)
    restore_payload = partial(native.restore, payload, tool, restorer)
    await replies.restore_and_record(context, restorer, restore_payload, context.size)
    await _answer(context, payload, scope)


async def _answer(context: RequestContext, payload: JsonObject, scope: Scope | None) -> None:
    session = scope.name if isinstance(scope, SessionScope) else None
    await context.client.respond(200, JSON, jsonio.dumps({**payload, "session": session or None}))


ROUTES = (
    Route("POST /coatcheck/v1/tokenize", _tokenize, _observe_tokenize),
    Route("POST /coatcheck/v1/restore", _restore, _restore),
)

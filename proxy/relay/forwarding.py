"""The ways in which a request goes to its provider."""

from collections.abc import Callable

from proxy.apis import jsonio
from proxy.apis.base import Api, Stream
from proxy.errors import RefusalError
from proxy.relay import replies
from proxy.relay.context import Ready, RequestContext
from proxy.relay.observing import observe
from proxy.relay.upstream import Payload
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.base import Scope, choose_scope

_CONTENT_HEADERS = ("content-type", "content-encoding", "content-length")


async def masked(
    api: Api,
    context: RequestContext,
    *,
    choose: Callable[[RequestContext], Scope] = choose_scope,
    ready: Ready | None = None,
) -> None:
    """Mask the request, send it on, and restore the reply."""
    if context.policy.observing:
        return await observe(api, context, ready)
    body, stream, restorer = await _prepare(api, context, choose(context), ready)
    async with context.call(body) as reply:
        del body  # a long stream need not keep it
        if not api.has_model_text:
            return await replies.relay(context, reply)
        return await replies.restore(context, reply, api, stream, restorer)


async def _prepare(
    api: Api, context: RequestContext, scope: Scope, ready: Ready | None
) -> tuple[bytes, Stream | None, ReplyRestorer]:
    body = await context.parse(await context.read_body(), ready)
    result = await scope.mask(lambda: api.read(body), api)
    encoded = await context.compute(lambda: jsonio.dumps(body), context.size // 64)
    await context.record(result)
    restorer = ReplyRestorer(result, context.policy)
    return encoded, api.stream(body, restorer, context.runtime.limits.held_tool_call), restorer


async def bodiless(context: RequestContext) -> None:
    """A look-up, such as the list of models. Any body is dropped, since it is not scanned."""
    await context.read_body()
    await context.recorder.request(context.recorder.request_record())
    async with context.call(None) as reply:
        await replies.relay(context, reply)


async def unread(context: RequestContext, would_refuse: RefusalError | None = None) -> None:
    """A route that the policy passes, or only observes: both bodies go through as they are."""
    client, recorder = context.client, context.recorder
    if would_refuse:
        await recorder.refused(would_refuse)
    else:
        await recorder.request(recorder.request_record(action="passed_unread"))
    content = {name: client.headers[name] for name in _CONTENT_HEADERS if name in client.headers}
    body: Payload
    if "content-length" in content or "transfer-encoding" in client.headers:
        body = client.chunks(context.runtime.limits.upload_size, "upload_size")
    else:
        body = await context.read_body()
    async with context.call(body, content, query=client.query) as reply:
        await replies.relay(context, reply)

"""Requests that go to their provider with nothing masked."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlencode

from proxy.config.caller import TEAM_KEY_PREFIX
from proxy.errors import RefusalError
from proxy.relay import headers, replies
from proxy.relay.context import RequestContext
from proxy.relay.upstream import Payload

_CONTENT_HEADERS = ("content-type", "content-encoding", "content-length")
_LONGEST_FILTERS = 4096  # characters; each filter is scanned by itself


def content_headers(context: RequestContext) -> Mapping[str, str]:
    """Those that describe the client's body, for sending it on as it is."""
    sent = context.client.headers
    return {name: sent[name] for name in _CONTENT_HEADERS if name in sent}


async def look_up(context: RequestContext) -> None:
    """Any body is dropped, since it is not scanned."""
    await context.read_body()
    await context.record()
    async with context.call_provider(None) as reply:
        await replies.relay(context, reply)


async def list_models(context: RequestContext) -> None:
    """Each server has filters of its own for this list. Those that hold no value go on."""
    await context.read_body()
    if len(context.client.query) > _LONGEST_FILTERS:
        problem = f"The query is over {_LONGEST_FILTERS} characters long."
        raise RefusalError("invalid_request", problem)
    await context.record()
    pairs = parse_qsl(context.client.query)
    query = urlencode([pair for pair in pairs if await _may_leave(context, *pair)])
    async with context.call_provider(None, query=query) as reply:
        await replies.relay(context, reply)


async def _may_leave(context: RequestContext, name: str, value: str) -> bool:
    if headers.is_own_parameter(name, context.provider):
        return True
    if value.startswith(TEAM_KEY_PREFIX):
        return False
    return context.policy.observing or not await context.holds_value(f"{name}={value}")


async def unread(context: RequestContext, would_refuse: RefusalError | None = None) -> None:
    """A route that the policy passes, or only observes: both bodies go through as they are."""
    client, recorder = context.client, context.recorder
    if would_refuse:
        await recorder.refused(would_refuse)
    else:
        await recorder.request(recorder.request_record(action="passed_unread"))
    body: Payload
    has_body = "content-length" in client.headers or "transfer-encoding" in client.headers
    if has_body and not context.provider.signs_requests:
        body = client.chunks(context.limits.upload_size, "upload_size")
    else:
        body = await context.read_body()
    async with context.call_provider(body, content_headers(context), query=client.query) as reply:
        await replies.relay(context, reply)

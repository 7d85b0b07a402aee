"""Requests that go to their provider with nothing masked."""

from collections.abc import Mapping

from proxy.errors import RefusalError
from proxy.relay import replies
from proxy.relay.context import RequestContext
from proxy.relay.upstream import Payload

_CONTENT_HEADERS = ("content-type", "content-encoding", "content-length")


def content_headers(context: RequestContext) -> Mapping[str, str]:
    """Those that describe the client's body, for sending it on as it is."""
    sent = context.client.headers
    return {name: sent[name] for name in _CONTENT_HEADERS if name in sent}


async def look_up(context: RequestContext) -> None:
    """Such as the list of models. Any body is dropped, since it is not scanned."""
    await context.read_body()
    await context.record()
    async with context.call_provider(None) as reply:
        await replies.relay(context, reply)


async def unread(context: RequestContext, would_refuse: RefusalError | None = None) -> None:
    """A route that the policy passes, or only observes: both bodies go through as they are."""
    client, recorder = context.client, context.recorder
    if would_refuse:
        await recorder.refused(would_refuse)
    else:
        await recorder.request(recorder.request_record(action="passed_unread"))
    body: Payload
    if "content-length" in client.headers or "transfer-encoding" in client.headers:
        body = client.chunks(context.limits.upload_size, "upload_size")
    else:
        body = await context.read_body()
    async with context.call_provider(body, content_headers(context), query=client.query) as reply:
        await replies.relay(context, reply)

"""`POST /v1/files`. A refusal breaks the call off before the form's end, so no file is kept."""

from collections.abc import AsyncIterator
from contextlib import closing, suppress

from proxy.errors import RefusalError, StorageError
from proxy.relay import passing, replies
from proxy.relay.client import ClientGoneError
from proxy.relay.context import RequestContext
from proxy.relay.files import objects
from proxy.relay.files.form import MaskedForm
from proxy.relay.files.masker import UploadMasker
from proxy.relay.files.owners import Holding, Owners
from proxy.relay.upstream import Payload

_SENT_WHOLE = 4 * 1024 * 1024  # a smaller upload is judged in full before the provider is called


class _Body:
    """The masked form. It remembers why it stopped, which the HTTP client would obscure."""

    def __init__(self, context: RequestContext, form: MaskedForm) -> None:
        self.failure: Exception | None = None
        self.complete = False
        self._pieces = self._masked(context, form)

    async def payload(self) -> Payload:
        start = bytearray()
        async for piece in self._pieces:
            start += piece
            if len(start) > _SENT_WHOLE:
                return self._continued(bytes(start))
        return bytes(start)

    async def _continued(self, start: bytes) -> AsyncIterator[bytes]:
        yield start
        try:
            async for piece in self._pieces:
                if piece:
                    yield piece
        except Exception as error:
            self.failure = error
            raise

    async def _masked(self, context: RequestContext, form: MaskedForm) -> AsyncIterator[bytes]:
        async for chunk in _chunks(context):
            async for piece in form.feed(chunk):
                yield piece
        async for piece in form.finish():
            yield piece
        self.complete = True


def _chunks(context: RequestContext) -> AsyncIterator[bytes]:
    return context.client.chunks(context.limits.upload_size, "upload_size")


async def upload(context: RequestContext) -> None:
    masker = UploadMasker(context)
    with closing(MaskedForm(masker, context.client.headers)) as form:
        body = _Body(context, form)
        try:
            return await _send(context, form, body)
        except (RefusalError, ClientGoneError) as error:
            if not body.complete:
                context.recorder.recorded = False  # so far, only the blocks before it are
            raise body.failure or error from None
        finally:
            if not body.complete or (context.client.status or 0) >= 400:
                with suppress(StorageError):
                    await masker.discard()


async def _send(context: RequestContext, form: MaskedForm, body: _Body) -> None:
    async with context.call_provider(
        await body.payload(), {"content-type": form.content_type}
    ) as reply:
        if reply.is_error:
            return await replies.relay(context, reply)
        if not body.complete:
            raise RefusalError("upstream_failed", "The provider answered before the upload's end.")
        owners = Owners(context)
        holding = Holding(owners.team, owners.caller, form.labels, form.lines, masked=form.masked)
        return await objects.answer(context, reply, "file", holding)


async def observe(context: RequestContext) -> None:
    content, query = passing.content_headers(context), context.client.query
    async with context.call_provider(_rehearsed(context), content, query=query) as reply:
        await replies.relay(context, reply)


async def _rehearsed(context: RequestContext) -> AsyncIterator[bytes]:
    """The original bytes, with a copy masked for the trail. The last wait for its last record."""
    chunks, held = _chunks(context), b""
    arriving = False  # a refusal then means that the body is broken, not that enforcing would stop
    try:
        with closing(
            MaskedForm(UploadMasker(context, stores=False), context.client.headers)
        ) as form:
            arriving = True
            async for chunk in chunks:
                arriving = False
                yield held
                held = chunk
                async for _ in form.feed(chunk):
                    pass
                arriving = True
            arriving = False
            async for _ in form.finish():
                pass
    except RefusalError as refusal:
        if arriving:
            raise
        await context.recorder.refused(refusal)
    yield held
    async for chunk in chunks:
        yield chunk

"""`POST /v1/files`. A refusal breaks the call off before the form's end, so no file is kept."""

from collections.abc import AsyncIterator
from contextlib import closing, suppress

from proxy.errors import RefusalError, StorageError
from proxy.server import replies
from proxy.server.exchange import Exchange
from proxy.server.files import objects
from proxy.server.files.form import MaskedForm
from proxy.server.files.masker import Masker
from proxy.server.files.owners import Holding, Owners
from proxy.server.upstream import Payload
from proxy.server.wire import ClientGoneError

_SENT_WHOLE = 4 * 1024 * 1024  # a smaller upload is judged in full before the provider is called


class _Body:
    """The masked form. It remembers why it stopped, which the HTTP client would obscure."""

    def __init__(self, exchange: Exchange, form: MaskedForm) -> None:
        self.failure: Exception | None = None
        self.complete = False
        self._pieces = self._masked(exchange, form)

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

    async def _masked(self, exchange: Exchange, form: MaskedForm) -> AsyncIterator[bytes]:
        async for chunk in _chunks(exchange):
            async for piece in form.feed(chunk):
                yield piece
        async for piece in form.finish():
            yield piece
        self.complete = True


def _chunks(exchange: Exchange) -> AsyncIterator[bytes]:
    return exchange.wire.chunks(exchange.runtime.limits.upload_size, "upload_size")


async def upload(exchange: Exchange) -> None:
    if exchange.policy.observing:
        return await _observe(exchange)
    masker = Masker(exchange)
    with closing(MaskedForm(masker, exchange.wire.headers)) as form:
        body = _Body(exchange, form)
        try:
            return await _send(exchange, form, body)
        except (RefusalError, ClientGoneError) as error:
            if not body.complete:
                exchange.account.recorded = False  # so far, only the blocks before it are
            raise body.failure or error from None
        finally:
            if not body.complete or (exchange.wire.status or 0) >= 400:
                with suppress(StorageError):
                    await masker.discard()


async def _send(exchange: Exchange, form: MaskedForm, body: _Body) -> None:
    async with exchange.call(await body.payload(), {"content-type": form.content_type}) as reply:
        if reply.status >= 400:
            return await replies.relay(exchange, reply)
        if not body.complete:
            raise RefusalError("upstream_failed", "The provider answered before the upload's end.")
        owners = Owners(exchange)
        holding = Holding(owners.team, owners.caller, form.labels, form.lines)
        return await objects.answer(exchange, reply, "file", holding)


async def _observe(exchange: Exchange) -> None:
    sent = exchange.wire.headers
    names = ("content-type", "content-encoding", "content-length")
    content = {name: sent[name] for name in names if name in sent}
    async with exchange.call(_rehearsed(exchange), content, query=exchange.wire.query) as reply:
        await replies.relay(exchange, reply)


async def _rehearsed(exchange: Exchange) -> AsyncIterator[bytes]:
    """The original bytes, with a copy masked for the trail. The last wait for its last record."""
    chunks, held = _chunks(exchange), b""
    arriving = False  # a refusal then means that the body is broken, not that enforcing would stop
    try:
        with closing(MaskedForm(Masker(exchange), exchange.wire.headers)) as form:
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
        await exchange.account.refused(refusal)
    yield held
    async for chunk in chunks:
        yield chunk

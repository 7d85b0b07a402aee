"""Takes each prompt of an upload through the pipeline by itself, and records them in blocks."""

import asyncio
from functools import partial
from typing import Final

from proxy.apis.base import Api
from proxy.apis.prompt import Prompt
from proxy.masking.cache import SpanCache
from proxy.masking.conversations import ConversationCache
from proxy.masking.plan import MaskResult
from proxy.relay import pipeline
from proxy.relay.context import RequestContext
from proxy.relay.files.maps import LABELS, Kept, MapRef, MapWriter
from proxy.scopes.base import Scope, request_scope
from proxy.scopes.choosing import named_corpus

BULK_SIZE: Final = 2**30  # scheduled as this large, no step of an upload delays a short request
_CACHED = 5000  # enough for the prompts that lines share; the worker's own cache is left to chats


class UploadMasker:
    """Masks in the corpus that the request names or, whatever session it names, in request scope.

    Nothing that it has masked may leave before `record` has returned.
    """

    def __init__(self, context: RequestContext, *, stores: bool = True) -> None:
        """Without `stores`, as in observe mode, the vault is not written to."""
        self.context = context
        corpus = named_corpus(context.access, context.client.headers)
        self.corpus = corpus.name if corpus else None
        self.scope = corpus or request_scope(context.access)
        context.recorder.scope = self.scope.kind
        if not stores:
            self.scope = Scope(self.scope.numbering)
        context.size, context.span_cache = BULK_SIZE, SpanCache(_CACHED)
        context.conversations = ConversationCache(capacity=0)  # no line has a next turn
        self._stores = stores
        self._unrecorded = MaskResult()
        self._total = MaskResult()
        self._maps: list[MapWriter] = []

    async def mask(
        self, prompt: Prompt, api: Api | None = None, scope: Scope | None = None
    ) -> MaskResult:
        """Mask the prompt's body in place. A corpus wins over `scope`."""
        if self.corpus or scope is None:
            scope = self.scope
        # A short line costs less to mask than to hand to a thread at each step.
        self.context.size = BULK_SIZE if prompt.media else sum(map(len, prompt.texts()))
        masked = await pipeline.mask(self.context, prompt, scope, api)
        self.context.size = BULK_SIZE
        await asyncio.sleep(0)  # other requests go on between two lines
        # Each line counts from `p_001`, so only the cap tells their tokens apart.
        entries = masked.shown.values()
        self._unrecorded.shown |= {f"{entry.label} {entry.cap}": entry for entry in entries}
        self._unrecorded.unnamed += masked.unnamed
        self._unrecorded.counts.update(masked.counts)
        self._unrecorded.attachments += masked.attachments
        self._unrecorded.unread.update(masked.unread)
        return masked

    async def record(self) -> None:
        """Record what was masked since the last record, as one request."""
        block, self._unrecorded = self._unrecorded, MaskResult()
        await self.context.record(block)
        self._total.counts.update(block.counts)
        self.context.report_counts(self._total)
        self.context.recorder.body_arrived()  # the next record times the next block

    def pseudonym(self, name: str) -> str:
        return self.scope.numbering.signer.pseudonym(name)

    def conceal(self, name: str, masked: MaskResult, suffix: str = "") -> str:
        """A stand-in for a name that holds a value. Unlike tokens, it is short and unique."""
        pseudonym = self.pseudonym(name) + suffix
        masked.pseudonyms[pseudonym] = name
        return pseudonym

    def new_map(self) -> MapWriter:
        self._maps.append(MapWriter(self.context, self.corpus))
        return self._maps[-1]

    async def keep(self, writer: MapWriter, requests: list[Kept]) -> None:
        if self._stores and requests:
            await self.context.compute(partial(writer.add, requests))

    async def keep_labels(self, masked: MaskResult) -> MapRef | None:
        """The map of a file's name or a batch's metadata, if anything in it was hidden."""
        if not (masked.shown or masked.pseudonyms):
            return None
        writer = self.new_map()
        await self.keep(writer, [Kept(LABELS, "", masked)])
        return writer.ref

    async def discard(self) -> None:
        for writer in self._maps:
            await self.context.stored(writer.discard)

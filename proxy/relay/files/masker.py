"""Masks many requests at once, each by itself, with one commit for all of them."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from proxy.apis.base import Api
from proxy.apis.framing.jsonl import at_line
from proxy.apis.prompt import Prompt
from proxy.masking.cache import SpanCache
from proxy.masking.plan import MaskPlan, MaskResult, id_style
from proxy.masking.scan import PromptScan
from proxy.masking.token_map import TokenMap
from proxy.relay.context import RequestContext
from proxy.relay.files.maps import LABELS, Kept, MapRef, MapWriter
from proxy.scopes.base import carried_entries, corpus_of
from proxy.tokens.entry import Entry
from proxy.tokens.minting import IdStyle, Minter, Signer
from proxy.vault.types import ScopeId

T = TypeVar("T")

_CACHED = 5000  # enough for the prompts that lines share; the worker's own cache is left to chats


class Numbering(NamedTuple):
    signer: Signer
    style: IdStyle


class Job(NamedTuple):
    prompt: Prompt
    api: Api | None = None  # tells the model about tokens
    line: int | None = None
    numbering: Numbering | None = None  # if not the caller's usual one


async def in_bulk(context: RequestContext, work: Callable[[], T]) -> T:
    """Run a step of a long job where large scans run, so that it delays no short one."""
    return await context.runtime.off_loop(work, sys.maxsize)


class Masker:
    """In the corpus that the request names or, whatever session it names, in request scope."""

    def __init__(self, context: RequestContext) -> None:
        self.context = context
        self.corpus = corpus_of(context)
        self.own = Numbering(
            context.signer("request", context.caller.name), id_style(context.policy)
        )
        self._scope = None
        self._stores = not context.policy.observing
        self._vault = context.runtime.state.vault
        self._cache = SpanCache(_CACHED)
        self._unrecorded: list[MaskResult] = []
        self._total = MaskResult()
        self._maps: list[MapWriter] = []
        if self.corpus:
            self._scope = ScopeId(context.caller.team.name, "corpus", self.corpus)
            self.own = Numbering(context.signer("corpus", self.corpus), "hash")
            context.recorder.scope = "corpus"

    async def step(self, work: Callable[[], T]) -> T:
        """Run work that masks, and record what it masked before its result can leave."""
        recorder = self.context.recorder
        recorder.body_arrived()
        result, record = await in_bulk(
            self.context, lambda: (work(), recorder.request_record(self._summed()))
        )
        await recorder.request(record)
        self.context.report(self._total)
        return result

    def mask(self, jobs: Sequence[Job]) -> list[MaskResult]:
        """Masks each body in place. Call it inside `step`."""
        numbered = [self._number(job) for job in jobs]
        minted = [entry for _, entries, _ in numbered for entry in entries]
        if self._scope and self._stores and minted:
            minted = self._vault.intern(self._scope, minted)
        stored, results = iter(minted), []
        for job, (masking, entries, carried) in zip(jobs, numbered, strict=True):
            own = [next(stored) for _ in entries]
            results.append(masking.apply(own, self._numbering(job).signer, job.api, carried))
        self._unrecorded += results
        return results

    def conceal(self, name: str, masked: MaskResult, suffix: str = "") -> str:
        """A stand-in for a name that holds a value. Unlike tokens, it is short and unique."""
        pseudonym = self.own.signer.pseudonym(name) + suffix
        masked.pseudonyms[pseudonym] = name
        return pseudonym

    def new_map(self) -> MapWriter:
        self._maps.append(MapWriter(self.context, self.corpus))
        return self._maps[-1]

    def keep(self, writer: MapWriter, requests: list[Kept]) -> None:
        if self._stores and requests:
            writer.add(requests)

    def keep_labels(self, masked: MaskResult) -> MapRef | None:
        """The map of a file's name or a batch's metadata, if anything in it was hidden."""
        if not (masked.shown or masked.pseudonyms):
            return None
        writer = self.new_map()
        self.keep(writer, [Kept(LABELS, "", masked)])
        return writer.ref

    async def discard(self) -> None:
        for writer in self._maps:
            await self.context.runtime.stored(writer.discard)

    def _numbering(self, job: Job) -> Numbering:
        return self.own if self.corpus else job.numbering or self.own

    def _number(self, job: Job) -> tuple[MaskPlan, list[Entry], list[Entry]]:
        deadline = time.monotonic() + self.context.runtime.limits.scan_timeout
        with at_line(job.line):
            survey = PromptScan(job.prompt, self.context.policy, self._cache, deadline=deadline)
            corpus = self._scope
            carried = carried_entries(self._vault, corpus, job.prompt.texts()) if corpus else []
            memory = TokenMap(carried)
            masking = MaskPlan(survey, memory)
            if refusal := masking.refusal():
                raise refusal
        minter = Minter(*self._numbering(job), {}, memory.labels)
        return masking, masking.mint(minter), carried

    def _summed(self) -> MaskResult:
        """What was masked since the last record, as one request."""
        summed = MaskResult()
        for masked in self._unrecorded:
            summed.shown |= {f"{e.label} {e.cap}": e for e in masked.shown.values()}
            summed.unnamed += masked.unnamed
            summed.counts.update(masked.counts)
        self._unrecorded.clear()
        self._total.counts.update(summed.counts)
        return summed

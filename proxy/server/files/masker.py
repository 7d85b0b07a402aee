"""Masks many requests at once, each by itself, with one commit for all of them."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from proxy.apis.base import Api
from proxy.apis.jsonl import at_line
from proxy.apis.prompt import Prompt
from proxy.boundary.cache import SpanCache
from proxy.boundary.masking import Masked, Masking, id_style
from proxy.boundary.memory import Memory
from proxy.boundary.survey import Survey
from proxy.server.exchange import Exchange
from proxy.server.files.maps import LABELS, Kept, MapRef, MapWriter
from proxy.server.scopes import carried_entries, corpus_of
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


async def in_bulk(exchange: Exchange, work: Callable[[], T]) -> T:
    """Run a step of a long job where large scans run, so that it delays no short one."""
    return await exchange.runtime.off_loop(work, sys.maxsize)


class Masker:
    """In the corpus that the request names or, whatever session it names, in request scope."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        self.corpus = corpus_of(exchange)
        self.own = Numbering(
            exchange.signer("request", exchange.caller.name), id_style(exchange.policy)
        )
        self._scope = None
        self._stores = not exchange.policy.observing
        self._vault = exchange.runtime.state.vault
        self._cache = SpanCache(_CACHED)
        self._unrecorded: list[Masked] = []
        self._total = Masked()
        self._maps: list[MapWriter] = []
        if self.corpus:
            self._scope = ScopeId(exchange.caller.team.name, "corpus", self.corpus)
            self.own = Numbering(exchange.signer("corpus", self.corpus), "hash")
            exchange.account.scope = "corpus"

    async def step(self, work: Callable[[], T]) -> T:
        """Run work that masks, and record what it masked before its result can leave."""
        account = self.exchange.account
        account.body_arrived()
        result, record = await in_bulk(
            self.exchange, lambda: (work(), account.request_record(self._summed()))
        )
        await account.request(record)
        self.exchange.report(self._total)
        return result

    def mask(self, jobs: Sequence[Job]) -> list[Masked]:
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

    def conceal(self, name: str, masked: Masked, suffix: str = "") -> str:
        """A stand-in for a name that holds a value. Unlike tokens, it is short and unique."""
        pseudonym = self.own.signer.pseudonym(name) + suffix
        masked.pseudonyms[pseudonym] = name
        return pseudonym

    def new_map(self) -> MapWriter:
        self._maps.append(MapWriter(self.exchange, self.corpus))
        return self._maps[-1]

    def keep(self, writer: MapWriter, requests: list[Kept]) -> None:
        if self._stores and requests:
            writer.add(requests)

    def keep_labels(self, masked: Masked) -> MapRef | None:
        """The map of a file's name or a batch's metadata, if anything in it was hidden."""
        if not (masked.shown or masked.pseudonyms):
            return None
        writer = self.new_map()
        self.keep(writer, [Kept(LABELS, "", masked)])
        return writer.ref

    async def discard(self) -> None:
        for writer in self._maps:
            await self.exchange.runtime.stored(writer.discard)

    def _numbering(self, job: Job) -> Numbering:
        return self.own if self.corpus else job.numbering or self.own

    def _number(self, job: Job) -> tuple[Masking, list[Entry], list[Entry]]:
        deadline = time.monotonic() + self.exchange.runtime.limits.scan_timeout
        with at_line(job.line):
            survey = Survey(job.prompt, self.exchange.policy, self._cache, deadline=deadline)
            corpus = self._scope
            carried = carried_entries(self._vault, corpus, job.prompt.texts()) if corpus else []
            memory = Memory(carried)
            masking = Masking(survey, memory)
            if refusal := masking.refusal():
                raise refusal
        minter = Minter(*self._numbering(job), {}, memory.labels)
        return masking, masking.mint(minter), carried

    def _summed(self) -> Masked:
        """What was masked since the last record, as one request."""
        summed = Masked()
        for masked in self._unrecorded:
            summed.shown |= {f"{e.label} {e.cap}": e for e in masked.shown.values()}
            summed.unnamed += masked.unnamed
            summed.counts.update(masked.counts)
        self._unrecorded.clear()
        self._total.counts.update(summed.counts)
        return summed

"""Where a request's tokens live: in the request alone, in a session or in a corpus."""

import re
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial

from proxy.apis.base import Api
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError, StorageError
from proxy.masking.plan import MaskPlan, MaskResult, id_style
from proxy.masking.scan import PromptScan
from proxy.masking.token_map import TokenMap
from proxy.relay.context import RequestContext
from proxy.scopes.cache import CachedLog
from proxy.tokens.entry import Entry
from proxy.tokens.minting import IdStyle, Minter, Signer
from proxy.tokens.syntax import held_tokens
from proxy.vault.types import NO_LOG, Cursor, ScopeId
from proxy.vault.vault import Vault

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:@=+-]{0,199}")
_NAME_RULE = "up to 200 letters, digits and _.:@=+-, starting with a letter or digit"
_ATTEMPTS = 100  # some worker wins each round, so this outlasts any real contention


class Scope:
    """The request scope: nothing is recalled and nothing is stored."""

    kind = "request"
    reserved: Iterable[str] = ()  # short tokens that the client's earlier text already uses

    def __init__(
        self, context: RequestContext, signer: Signer, style: IdStyle | None = None
    ) -> None:
        self._context = context
        self._signer = signer
        self._style = style or id_style(context.policy)

    async def mask(self, read: Callable[[], Prompt], api: Api | None) -> MaskResult:
        """Mask the prompt's body in place, once its new entries are stored."""

        def work() -> MaskResult:
            _, masking, minted = self._number(self._context.survey(read()), TokenMap())
            return masking.apply(minted, self._signer, api)

        return await self._context.compute(work)

    async def recall(self, texts: list[str]) -> MaskResult:
        """What restoring may draw on for texts that hold tokens, with nothing masked."""
        return MaskResult()

    def _number(
        self, survey: PromptScan, memory: TokenMap, *, redacted_too: bool = False
    ) -> tuple[Minter, MaskPlan, list[Entry]]:
        masking = MaskPlan(survey, memory)
        if refusal := masking.refusal():
            raise refusal
        minter = Minter(self._signer, self._style, memory.counters, memory.labels)
        for token in self.reserved:
            minter.reserve(token)
        return minter, masking, masking.mint(minter, redacted_too=redacted_too)


def carried_entries(vault: Vault, corpus: ScopeId, texts: list[str]) -> list[Entry]:
    """The corpus's entries whose exact tokens these texts hold. Blocks."""
    ids = {held.token: held.id for text in texts for held in held_tokens(text)}
    found = vault.lookup(corpus, set(ids.values())) if ids else []
    return [entry for entry in found if entry.token in ids]


class CorpusScope(Scope):
    kind = "corpus"

    def __init__(self, context: RequestContext, name: str) -> None:
        super().__init__(context, context.signer("corpus", name), "hash")
        self.name = name
        self._id = ScopeId(context.caller.team.name, "corpus", name)
        self._vault = context.runtime.state.vault

    async def mask(self, read: Callable[[], Prompt], api: Api | None) -> MaskResult:
        context = self._context
        survey = await context.compute(lambda: context.survey(read()))
        carried = await self._carried(survey.prompt.texts())
        _, masking, minted = await context.compute(lambda: self._number(survey, TokenMap(carried)))
        if minted:
            minted = await context.runtime.stored(lambda: self._vault.intern(self._id, minted))
        return await context.compute(lambda: masking.apply(minted, self._signer, api, carried))

    async def recall(self, texts: list[str]) -> MaskResult:
        return MaskResult(shown={entry.token: entry for entry in await self._carried(texts)})

    async def _carried(self, texts: list[str]) -> list[Entry]:
        look_up = partial(carried_entries, self._vault, self._id, texts)
        any_tokens = any("{{" in text for text in texts)
        return await self._context.runtime.stored(look_up) if any_tokens else []


class LogScope(Scope):
    """A scope whose entries are an append-only log in the vault, which each worker follows."""

    def __init__(
        self,
        context: RequestContext,
        log: ScopeId,
        signer: Signer,
        ttl: float,
        style: IdStyle | None = None,
    ) -> None:
        super().__init__(context, signer, style)
        self.log = log
        self.cursor = NO_LOG  # where the log ended after this request
        self._ttl = ttl
        self._upto: int | None = None  # where to stop reading the log
        self._vault = context.runtime.state.vault

    def _carried(self, memory: TokenMap, texts: list[str]) -> list[Entry]:
        raise NotImplementedError

    async def mask(self, read: Callable[[], Prompt], api: Api | None) -> MaskResult:
        context = self._context
        survey = await context.compute(lambda: context.survey(read()))
        async with self._copy() as copy:
            masking, minted = await self._extend(copy, survey)
            memory = copy.memory

            def apply() -> MaskResult:
                carried = self._carried(memory, survey.prompt.texts())
                return masking.apply(minted, self._signer, api, carried)

            masked = await context.compute(apply)
        masked.session = memory.by_token
        return masked

    async def recall(self, texts: list[str]) -> MaskResult:
        async with self._copy() as copy:
            await self._catch_up(copy)
            carried = await self._context.compute(lambda: self._carried(copy.memory, texts))
            return MaskResult({entry.token: entry for entry in carried}, copy.memory.by_token)

    def _copy_of_log(self) -> CachedLog:
        return self._context.runtime.copies.of(self.log)

    @asynccontextmanager
    async def _copy(self) -> AsyncIterator[CachedLog]:
        copy = self._copy_of_log()
        async with copy.lock:
            try:
                yield copy
            except RefusalError:
                raise
            except BaseException:
                copy.memory, copy.cursor = TokenMap(), None  # a thread may still be changing it
                raise
            finally:
                self._context.runtime.copies.weigh(self.log)

    async def _catch_up(self, copy: CachedLog) -> None:
        def read(memory: TokenMap, cursor: Cursor | None) -> tuple[TokenMap, Cursor]:
            changes = self._vault.read(self.log, cursor, self._ttl, self._upto)
            memory = TokenMap() if changes.reset else memory
            memory.add(changes.entries)
            memory.counters = changes.counters
            memory.indexes()
            return memory, changes.cursor

        stored = self._context.runtime.stored
        copy.memory, self.cursor = await stored(partial(read, copy.memory, copy.cursor))
        copy.cursor = self.cursor

    async def _extend(self, copy: CachedLog, survey: PromptScan) -> tuple[MaskPlan, list[Entry]]:
        """Number the new values and append them; if another worker was first, number them anew."""
        for _ in range(_ATTEMPTS):
            await self._catch_up(copy)
            number = partial(self._number, survey, copy.memory, redacted_too=True)
            minter, masking, minted = await self._context.compute(number)
            if not minted or await self._store(copy, minted, minter.counters):
                return masking, minted
        raise StorageError("Too many requests are adding values to this session at once.")

    async def _store(self, copy: CachedLog, minted: list[Entry], counters: dict[str, int]) -> bool:
        """Append these entries, unless the log has changed since it was read."""
        append = partial(self._vault.append, self.log, self.cursor, minted, counters, self._ttl)
        if cursor := await self._context.runtime.stored(append):
            copy.memory.add(minted)
            copy.cursor = self.cursor = cursor
        return cursor is not None


class SessionScope(LogScope):
    kind = "session"

    def __init__(self, context: RequestContext, name: str) -> None:
        """The session of `tokens.scope: key` has an empty name."""
        caller = context.caller
        log = ScopeId(caller.team.name, "session", name, caller.name)
        signer = context.signer("session", caller.name, name)
        super().__init__(context, log, signer, context.policy.tokens.ttl)
        self.name = name

    def _carried(self, memory: TokenMap, texts: list[str]) -> list[Entry]:
        # A short token can be guessed, and a key's one session may serve many people.
        return memory.carried_by(texts, short_too=bool(self.log.name) and self._style == "short")


def request_scope(context: RequestContext) -> Scope:
    return Scope(context, context.signer("request", context.caller.name))


def corpus_of(context: RequestContext) -> str | None:
    policy = context.policy
    name: str | None = context.client.headers.get("x-coatcheck-corpus", policy.tokens.corpus)
    if name is None:
        return None
    if name != policy.tokens.corpus and not (_NAME.fullmatch(name) and policy.allows_corpus(name)):
        problem = f"X-Coatcheck-Corpus is not one of the `corpora` of policy {policy.name}."
        raise RefusalError("unknown_corpus", problem)
    if not context.caller.team.keys:
        raise RefusalError("unknown_corpus", "A corpus needs a team with `keys`.")
    if policy.tokens.style == "short":
        problem = "A corpus cannot be used with `tokens.style: short`, whose tokens can be guessed."
        raise RefusalError("invalid_request", problem)
    return name


def choose_scope(context: RequestContext, fallback_session: object = None) -> Scope:
    """The scope that the headers or the policy name. `fallback_session` stands in for a header."""
    session = context.client.headers.get("x-coatcheck-session", fallback_session)
    if session is not None and not (isinstance(session, str) and _NAME.fullmatch(session)):
        raise RefusalError(
            "invalid_request", f"A session's name (X-Coatcheck-Session) is {_NAME_RULE}."
        )
    scope: Scope
    if corpus := corpus_of(context):
        scope = CorpusScope(context, corpus)
    elif session or context.policy.tokens.scope == "key":
        scope = SessionScope(context, session or "")
    else:
        scope = request_scope(context)
    context.recorder.scope = scope.kind
    return scope

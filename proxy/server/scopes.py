"""Where a request's tokens live: in the request alone, in a session or in a corpus."""

import re
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial

from proxy.apis.base import Api
from proxy.apis.prompt import Prompt
from proxy.boundary.masking import Masked, Masking, id_style
from proxy.boundary.memory import Memory
from proxy.boundary.survey import Survey
from proxy.errors import RefusalError, StorageError
from proxy.server.copies import Copy
from proxy.server.exchange import Exchange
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

    def __init__(self, exchange: Exchange, signer: Signer, style: IdStyle | None = None) -> None:
        self._exchange = exchange
        self._signer = signer
        self._style = style or id_style(exchange.policy)

    async def mask(self, read: Callable[[], Prompt], api: Api | None) -> Masked:
        """Mask the prompt's body in place, once its new entries are stored."""

        def work() -> Masked:
            _, masking, minted = self._number(self._exchange.survey(read()), Memory())
            return masking.apply(minted, self._signer, api)

        return await self._exchange.compute(work)

    async def recall(self, texts: list[str]) -> Masked:
        """What restoring may draw on for texts that hold tokens, with nothing masked."""
        return Masked()

    def _number(
        self, survey: Survey, memory: Memory, *, redacted_too: bool = False
    ) -> tuple[Minter, Masking, list[Entry]]:
        masking = Masking(survey, memory)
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

    def __init__(self, exchange: Exchange, name: str) -> None:
        super().__init__(exchange, exchange.signer("corpus", name), "hash")
        self.name = name
        self._id = ScopeId(exchange.caller.team.name, "corpus", name)
        self._vault = exchange.runtime.state.vault

    async def mask(self, read: Callable[[], Prompt], api: Api | None) -> Masked:
        exchange = self._exchange
        survey = await exchange.compute(lambda: exchange.survey(read()))
        carried = await self._carried(survey.prompt.texts())
        _, masking, minted = await exchange.compute(lambda: self._number(survey, Memory(carried)))
        if minted:
            minted = await exchange.runtime.stored(lambda: self._vault.intern(self._id, minted))
        return await exchange.compute(lambda: masking.apply(minted, self._signer, api, carried))

    async def recall(self, texts: list[str]) -> Masked:
        return Masked(shown={entry.token: entry for entry in await self._carried(texts)})

    async def _carried(self, texts: list[str]) -> list[Entry]:
        look_up = partial(carried_entries, self._vault, self._id, texts)
        any_tokens = any("{{" in text for text in texts)
        return await self._exchange.runtime.stored(look_up) if any_tokens else []


class LogScope(Scope):
    """A scope whose entries are an append-only log in the vault, which each worker follows."""

    def __init__(
        self,
        exchange: Exchange,
        log: ScopeId,
        signer: Signer,
        ttl: float,
        style: IdStyle | None = None,
    ) -> None:
        super().__init__(exchange, signer, style)
        self.log = log
        self.cursor = NO_LOG  # where the log ended after this request
        self._ttl = ttl
        self._upto: int | None = None  # where to stop reading the log
        self._vault = exchange.runtime.state.vault

    def _carried(self, memory: Memory, texts: list[str]) -> list[Entry]:
        raise NotImplementedError

    async def mask(self, read: Callable[[], Prompt], api: Api | None) -> Masked:
        exchange = self._exchange
        survey = await exchange.compute(lambda: exchange.survey(read()))
        async with self._copy() as copy:
            masking, minted = await self._extend(copy, survey)
            memory = copy.memory

            def apply() -> Masked:
                carried = self._carried(memory, survey.prompt.texts())
                return masking.apply(minted, self._signer, api, carried)

            masked = await exchange.compute(apply)
        masked.session = memory.by_token
        return masked

    async def recall(self, texts: list[str]) -> Masked:
        async with self._copy() as copy:
            await self._catch_up(copy)
            carried = await self._exchange.compute(lambda: self._carried(copy.memory, texts))
            return Masked({entry.token: entry for entry in carried}, copy.memory.by_token)

    def _copy_of_log(self) -> Copy:
        return self._exchange.runtime.copies.of(self.log)

    @asynccontextmanager
    async def _copy(self) -> AsyncIterator[Copy]:
        copy = self._copy_of_log()
        async with copy.lock:
            try:
                yield copy
            except RefusalError:
                raise
            except BaseException:
                copy.memory, copy.cursor = Memory(), None  # a thread may still be changing it
                raise
            finally:
                self._exchange.runtime.copies.weigh(self.log)

    async def _catch_up(self, copy: Copy) -> None:
        def read(memory: Memory, cursor: Cursor | None) -> tuple[Memory, Cursor]:
            changes = self._vault.read(self.log, cursor, self._ttl, self._upto)
            memory = Memory() if changes.reset else memory
            memory.add(changes.entries)
            memory.counters = changes.counters
            memory.indexes()
            return memory, changes.cursor

        stored = self._exchange.runtime.stored
        copy.memory, self.cursor = await stored(partial(read, copy.memory, copy.cursor))
        copy.cursor = self.cursor

    async def _extend(self, copy: Copy, survey: Survey) -> tuple[Masking, list[Entry]]:
        """Number the new values and append them; if another worker was first, number them anew."""
        for _ in range(_ATTEMPTS):
            await self._catch_up(copy)
            number = partial(self._number, survey, copy.memory, redacted_too=True)
            minter, masking, minted = await self._exchange.compute(number)
            if not minted or await self._store(copy, minted, minter.counters):
                return masking, minted
        raise StorageError("Too many requests are adding values to this session at once.")

    async def _store(self, copy: Copy, minted: list[Entry], counters: dict[str, int]) -> bool:
        """Append these entries, unless the log has changed since it was read."""
        append = partial(self._vault.append, self.log, self.cursor, minted, counters, self._ttl)
        if cursor := await self._exchange.runtime.stored(append):
            copy.memory.add(minted)
            copy.cursor = self.cursor = cursor
        return cursor is not None


class SessionScope(LogScope):
    kind = "session"

    def __init__(self, exchange: Exchange, name: str) -> None:
        """The session of `tokens.scope: key` has an empty name."""
        caller = exchange.caller
        log = ScopeId(caller.team.name, "session", name, caller.name)
        signer = exchange.signer("session", caller.name, name)
        super().__init__(exchange, log, signer, exchange.policy.tokens.ttl)
        self.name = name

    def _carried(self, memory: Memory, texts: list[str]) -> list[Entry]:
        # A short token can be guessed, and a key's one session may serve many people.
        return memory.carried_by(texts, short_too=bool(self.log.name) and self._style == "short")


def request_scope(exchange: Exchange) -> Scope:
    return Scope(exchange, exchange.signer("request", exchange.caller.name))


def corpus_of(exchange: Exchange) -> str | None:
    policy = exchange.policy
    name: str | None = exchange.wire.headers.get("x-coatcheck-corpus", policy.tokens.corpus)
    if name is None:
        return None
    if name != policy.tokens.corpus and not (_NAME.fullmatch(name) and policy.allows_corpus(name)):
        problem = f"X-Coatcheck-Corpus is not one of the `corpora` of policy {policy.name}."
        raise RefusalError("unknown_corpus", problem)
    if not exchange.caller.team.keys:
        raise RefusalError("unknown_corpus", "A corpus needs a team with `keys`.")
    if policy.tokens.style == "short":
        problem = "A corpus cannot be used with `tokens.style: short`, whose tokens can be guessed."
        raise RefusalError("invalid_request", problem)
    return name


def choose_scope(exchange: Exchange, fallback_session: object = None) -> Scope:
    """The scope that the headers or the policy name. `fallback_session` stands in for a header."""
    session = exchange.wire.headers.get("x-coatcheck-session", fallback_session)
    if session is not None and not (isinstance(session, str) and _NAME.fullmatch(session)):
        raise RefusalError(
            "invalid_request", f"A session's name (X-Coatcheck-Session) is {_NAME_RULE}."
        )
    scope: Scope
    if corpus := corpus_of(exchange):
        scope = CorpusScope(exchange, corpus)
    elif session or exchange.policy.tokens.scope == "key":
        scope = SessionScope(exchange, session or "")
    else:
        scope = request_scope(exchange)
    exchange.account.scope = scope.kind
    return scope

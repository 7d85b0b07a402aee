"""One request's step along a chain: its scope, what it may restore, and the state it leaves."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from proxy.apis.prompt import Prompt, Slot
from proxy.masking.plan import MaskResult
from proxy.relay.context import RequestContext
from proxy.relay.responses import pseudonyms, wording
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.base import Scope
from proxy.scopes.chain import ChainScope
from proxy.scopes.chain_state import ChainState
from proxy.scopes.choosing import CORPUS_HEADER, SESSION_HEADER
from proxy.scopes.corpus import CorpusScope
from proxy.scopes.session import SessionScope
from proxy.tokens.entry import Entry
from proxy.tokens.syntax import HASH_ID_LENGTH


class Turn:
    """Takes the state of what a request goes on from, and makes that of its reply."""

    _scope: Scope  # once it is chosen

    def __init__(self, context: RequestContext, parent: ChainState, *, storing: bool) -> None:
        self.state = parent
        self.storing = storing
        self._context = context
        self._access = context.access
        self._digest = self._access.signer("links", context.caller.name).pseudonym

    def choose_scope(self) -> Scope:
        """The one that a header names, else the chain's own, else the policy's."""
        context, state = self._context, self.state
        chosen = context.choose_scope()
        has_begun = state.scope != "chain" or bool(state.counters or state.held or state.position)
        is_named = any(name in context.client.headers for name in (SESSION_HEADER, CORPUS_HEADER))
        inherits = chosen.kind == "request" or (has_begun and not is_named)
        scope = (self._own_scope() if inherits else None) or chosen
        if isinstance(scope, CorpusScope | SessionScope):
            has_moved = has_begun and (scope.kind, scope.name) != (state.scope, state.name)
            self._restart_in(scope, doubtful=has_moved)
        elif not isinstance(scope, ChainScope):  # its corpus has been withdrawn
            self.state = replace(state, scope="chain", name="", hashed=True)
            scope = ChainScope(self._access, self.state, storing=self.storing)
        is_stateless = isinstance(scope, ChainScope) and not (self.storing or self.state.name)
        context.recorder.scope = "request" if is_stateless else scope.kind
        reserved = [word.upper() for word in self.state.look_alikes]
        scope.numbering = scope.numbering._replace(reserved=reserved)
        self._scope = scope
        return scope

    def add_earlier_tokens(self, prompt: Prompt) -> None:
        """The model will see the tokens of the stored turns, as if the request held them."""
        prompt.signed.append(self._held_text())
        prompt.agentic |= bool(self.state.held)

    async def complete(self, masked: MaskResult) -> None:
        """Add what the stored turns show to `masked`, and store this turn's identifiers."""
        self._show_held(masked, self._scope)
        if self.storing and masked.pseudonyms:
            await self._access.stored(partial(pseudonyms.keep, self._access, masked.pseudonyms))
        await self._recall_identifiers(masked)

    async def finish(self, masked: MaskResult, slots: Sequence[Slot]) -> ReplyRestorer:
        """Move `state` past this turn, whose texts were in `slots`."""
        self._advance(masked)
        restorer = self._restorer(masked)
        if self.storing:
            policy = self._context.policy
            remember = partial(wording.remember, self.state, slots, masked, policy, self._digest)
            self.state = await self._context.compute(remember)
        return restorer

    async def recall(self) -> ReplyRestorer:
        """For a stored object that is read again. Only its own scope applies, not the headers'."""
        masked = MaskResult()
        if scope := self._own_scope():
            self._context.recorder.scope = scope.kind
            masked = await scope.recall([self._held_text()])
            self._show_held(masked, scope)
        masked.json_output, masked.forced_tool = self.state.json_output, self.state.forced_tool
        await self._recall_identifiers(masked)
        return self._restorer(masked)

    async def _recall_identifiers(self, masked: MaskResult) -> None:
        if missing := set(self.state.pseudonyms) - masked.pseudonyms.keys():
            recall = partial(pseudonyms.recall, self._access, missing)
            masked.pseudonyms |= await self._access.stored(recall)

    def _held_text(self) -> str:
        return " ".join(self.state.held)

    def _own_scope(self) -> Scope | None:
        access, state, policy = self._access, self.state, self._context.policy
        if state.scope == "chain":
            return ChainScope(access, state, storing=self.storing)
        if state.scope == "session":
            return SessionScope(access, state.name)
        still_allowed = state.name == policy.tokens.corpus or policy.allows_corpus(state.name)
        return CorpusScope(access, state.name) if still_allowed else None

    def _restart_in(self, scope: CorpusScope | SessionScope, *, doubtful: bool) -> None:
        self.state = replace(
            self.state,
            scope="corpus" if isinstance(scope, CorpusScope) else "session",
            name=scope.name,
            position=0,
            counters={},
            doubtful=self.state.doubtful or doubtful,
        )

    def _show_held(self, masked: MaskResult, scope: Scope) -> None:
        if isinstance(scope, ChainScope):
            masked.session = {}  # the worker's copy of the log, which another branch may extend
        for token in self.state.held:
            if entry := masked.session.get(token):
                masked.shown.setdefault(token, entry)

    def _advance(self, masked: MaskResult) -> None:
        scope = self._scope
        is_in_log = isinstance(scope, ChainScope) and self.storing
        shown = {} if is_in_log else {token: entry.cap for token, entry in masked.shown.items()}
        self.state = replace(
            scope.state if isinstance(scope, ChainScope) else self.state,
            held=shown | self.state.held,
            pseudonyms=list(masked.pseudonyms) if self.storing else [],
            note=masked.note,
            json_output=masked.json_output,
            forced_tool=masked.forced_tool,
        )

    def _restorer(self, masked: MaskResult) -> ReplyRestorer:
        """A token that may mean two values resolves only by its cap, or, without one, never."""
        held, exact_only = self.state.held, {}
        for token, entry in list(masked.shown.items()):
            if held.get(token, entry.cap) != entry.cap:
                del masked.shown[token]
            elif self.state.doubtful and _has_counter_id(entry):
                exact_only[token] = masked.shown.pop(token)
        if exact_only:
            masked.session = {**masked.session, **exact_only}
        return wording.chain_restorer(masked, self._context.policy, self.state, self._digest)


def _has_counter_id(entry: Entry) -> bool:
    return entry.id != entry.token and len(entry.id.rpartition("_")[2]) < HASH_ID_LENGTH

"""One request's step along a chain: its scope, what it may restore, and the trace it leaves."""

from dataclasses import replace

from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.apis.prompt import Prompt, Slot
from proxy.masking.plan import MaskResult
from proxy.relay.context import RequestContext
from proxy.relay.responses import pseudonyms, wording
from proxy.relay.responses.scope import ChainScope
from proxy.relay.responses.trace import ChainState
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.base import CorpusScope, Scope, SessionScope, choose_scope
from proxy.tokens.entry import Entry
from proxy.tokens.syntax import HASH_ID_LENGTH

_SCOPE_HEADERS = ("x-coatcheck-session", "x-coatcheck-corpus")


class Turn:
    def __init__(self, context: RequestContext, parent: ChainState, *, storing: bool) -> None:
        self.trace = parent
        self._context = context
        self._storing = storing
        self._digest = context.signer("links", context.caller.name).pseudonym

    async def mask(self, api: Api, body: JsonObject) -> ReplyRestorer:
        """Mask the body in place. On return its values are stored and its record is written."""
        context, scope = self._context, self._choose_scope()
        scope.reserved = [word.upper() for word in self.trace.look_alikes]
        slots: list[Slot] = []

        def read() -> Prompt:
            prompt = api.read(body)
            prompt.signed.append(self._held_text())
            prompt.agentic |= bool(self.trace.held)
            slots.extend(prompt.slots)
            return prompt

        masked = await scope.mask(read, api)
        self._show_held(masked, scope)
        if self._storing and masked.pseudonyms:
            await context.runtime.stored(lambda: pseudonyms.keep(context, masked.pseudonyms))
        await self._recall_identifiers(masked)
        await context.record(masked)
        self._advance(scope, masked)
        restorer = self._restorer(masked)
        if self._storing:
            self.trace = await context.compute(
                lambda: wording.remember(self.trace, slots, masked, context.policy, self._digest)
            )
        return restorer

    async def recall(self) -> ReplyRestorer:
        """For a stored object that is read again. Only its own scope applies, not the headers'."""
        context, trace = self._context, self.trace
        masked = MaskResult()
        if scope := self._own_scope():
            context.recorder.scope = scope.kind
            masked = await scope.recall([self._held_text()])
            self._show_held(masked, scope)
        masked.json_output, masked.forced_tool = trace.json_output, trace.forced_tool
        await self._recall_identifiers(masked)
        await context.recorder.request(context.recorder.request_record())
        return self._restorer(masked)

    async def _recall_identifiers(self, masked: MaskResult) -> None:
        context = self._context
        if names := set(self.trace.pseudonyms) - masked.pseudonyms.keys():
            masked.pseudonyms |= await context.runtime.stored(
                lambda: pseudonyms.recall(context, names)
            )

    def _held_text(self) -> str:
        return " ".join(self.trace.held)

    def _own_scope(self) -> Scope | None:
        context, trace, policy = self._context, self.trace, self._context.policy
        if trace.scope == "chain":
            return ChainScope(context, trace, storing=self._storing)
        if trace.scope == "session":
            return SessionScope(context, trace.name)
        still_allowed = trace.name == policy.tokens.corpus or policy.allows_corpus(trace.name)
        return CorpusScope(context, trace.name) if still_allowed else None

    def _choose_scope(self) -> Scope:
        """The one that a header names, else the chain's own, else the policy's."""
        context, trace = self._context, self.trace
        chosen = choose_scope(context)
        begun = trace.scope != "chain" or bool(trace.counters or trace.held or trace.position)
        named = any(name in context.client.headers for name in _SCOPE_HEADERS)
        inherited = chosen.kind == "request" or (begun and not named)
        scope = (self._own_scope() if inherited else None) or chosen
        if isinstance(scope, CorpusScope | SessionScope):
            moved = begun and (scope.kind, scope.name) != (trace.scope, trace.name)
            self._restart(scope, doubtful=moved)
        elif not isinstance(scope, ChainScope):  # its corpus has been withdrawn
            self.trace = replace(trace, scope="chain", name="", hashed=True)
            scope = ChainScope(context, self.trace, storing=self._storing)
        stateless = isinstance(scope, ChainScope) and not (self._storing or self.trace.name)
        context.recorder.scope = "request" if stateless else scope.kind
        return scope

    def _restart(self, scope: CorpusScope | SessionScope, *, doubtful: bool) -> None:
        self.trace = replace(
            self.trace,
            scope="corpus" if isinstance(scope, CorpusScope) else "session",
            name=scope.name,
            position=0,
            counters={},
            doubtful=self.trace.doubtful or doubtful,
        )

    def _show_held(self, masked: MaskResult, scope: Scope) -> None:
        if isinstance(scope, ChainScope):
            masked.session = {}  # the worker's copy of the log, which a sibling may yet extend
        for token in self.trace.held:
            if entry := masked.session.get(token):
                masked.shown.setdefault(token, entry)

    def _advance(self, scope: Scope, masked: MaskResult) -> None:
        logged = isinstance(scope, ChainScope) and self._storing
        shown = {} if logged else {token: entry.cap for token, entry in masked.shown.items()}
        self.trace = replace(
            scope.trace if isinstance(scope, ChainScope) else self.trace,
            held=shown | self.trace.held,
            pseudonyms=list(masked.pseudonyms) if self._storing else [],
            note=masked.note,
            json_output=masked.json_output,
            forced_tool=masked.forced_tool,
        )

    def _restorer(self, masked: MaskResult) -> ReplyRestorer:
        """A token that may mean two values resolves only by its cap, or, without one, never."""
        held, exact_only = self.trace.held, {}
        for token, entry in list(masked.shown.items()):
            if held.get(token, entry.cap) != entry.cap:
                del masked.shown[token]
            elif self.trace.doubtful and _has_counter_id(entry):
                exact_only[token] = masked.shown.pop(token)
        if exact_only:
            masked.session = {**masked.session, **exact_only}
        return wording.ChainRestorer(masked, self._context.policy, self.trace, self._digest)


def _has_counter_id(entry: Entry) -> bool:
    return entry.id != entry.token and len(entry.id.rpartition("_")[2]) < HASH_ID_LENGTH

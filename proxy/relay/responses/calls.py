"""What the pipeline does besides for Responses, whose earlier turns the provider may hold."""

from dataclasses import replace

from proxy.apis import jsonio
from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.responses import Responses, StoredItems
from proxy.apis.openai.responses.references import continued, unreadable_items
from proxy.apis.openai.responses.reply import echoed_fields
from proxy.apis.prompt import Prompt
from proxy.masking.plan import MaskResult
from proxy.relay.context import RequestContext
from proxy.relay.model_call import ModelCall
from proxy.relay.responses.linking import Linker
from proxy.relay.responses.parents import addressed, parent_state
from proxy.relay.responses.turn import Turn
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.base import Scope
from proxy.scopes.chain import new_log_name
from proxy.scopes.chain_state import ChainState


class ChainCall(ModelCall):
    """A call whose reply holds ids that later requests can name."""

    api: Responses | StoredItems

    def __init__(self, context: RequestContext, api: Responses | StoredItems) -> None:
        super().__init__(context, api)
        self.linker = Linker(context, api.origin)

    async def before_sending(self) -> None:
        await self.linker.write()


class _TurnCall(ChainCall):
    """A call that adds a turn to a chain. A subclass starts the turn as it chooses the scope."""

    _turn: Turn
    _prompt: Prompt  # from when it is read until the restorer is made
    _echoed: dict[str, bytes]  # the fields that a reply repeats, as the client sent them

    def read_prompt(self, body: JsonObject) -> Prompt:
        self._echoed = echoed_fields(body)
        self._prompt = self.api.read(body)
        self._turn.add_earlier_tokens(self._prompt)
        return self._prompt

    async def before_recording(self, masked: MaskResult) -> None:
        await self._turn.complete(masked)

    async def restorer_for(self, masked: MaskResult) -> ReplyRestorer:
        restorer = await self._turn.finish(masked, self._prompt.slots)
        self._describe_origin(self._prompt.body)
        del self._prompt, self._echoed  # a long stream need not keep its request in memory
        self._link_reply_to(self._turn.state)
        return restorer

    def _describe_origin(self, masked_body: JsonObject) -> None:
        origin, sent = self.api.origin, self._echoed
        changed = {name for name, now in echoed_fields(masked_body).items() if now != sent[name]}
        origin.note = self._turn.state.note
        origin.sent = {name: jsonio.loads(sent[name]) for name in changed}
        origin.untouched = frozenset(name for name in sent if masked_body.get(name)) - changed

    def _link_reply_to(self, state: ChainState) -> None:
        raise NotImplementedError


class ResponseCall(_TurnCall):
    """Creates or compacts a response."""

    _may_store = True

    async def choose_scope(self, body: JsonObject) -> Scope:
        source = continued(body)
        self._parent = await parent_state(self.context, source, unreadable_items(body))
        self._conversation = source if source and source.kind == "conversation" else None
        provider_stores_it = self._conversation is not None or body.get("store") is not False
        storing = self._may_store and provider_stores_it
        self._turn = Turn(self.context, replace(self._parent, pseudonyms=[]), storing=storing)
        return self._turn.choose_scope()

    def _link_reply_to(self, state: ChainState) -> None:
        storing = self._turn.storing
        if storing and self._conversation:
            own = replace(_as_conversation(state), pseudonyms=self._parent.pseudonyms)
            self.linker.add(self._conversation, own)
        if storing:
            self.linker.link_object_to("response", state)
        self.linker.link_items_to(state, stored=storing)


class CountingCall(ResponseCall):
    """Counts a request's input tokens, which leaves nothing with the provider."""

    _may_store = False


class ConversationCall(_TurnCall):
    """Creates a conversation, changes its metadata, or adds items to it."""

    async def choose_scope(self, body: JsonObject) -> Scope:
        self._existing = addressed(self.context) if self.context.params else None
        parent = await parent_state(self.context, self._existing, unreadable_items(body))
        start = parent if self._existing else _opening(parent)
        self._turn = Turn(self.context, start, storing=True)
        return self._turn.choose_scope()

    def _link_reply_to(self, state: ChainState) -> None:
        state = _as_conversation(state)
        if self._existing:
            self.linker.add(self._existing, state)
        self.linker.link_object_to("conversation", state)


def _opening(parent: ChainState) -> ChainState:
    """A conversation's log is its own, so an item from another chain brings no map with it."""
    if parent.scope != "chain":
        return parent
    has_other_chains_tokens = bool(parent.name or parent.held)
    hashed = parent.hashed or has_other_chains_tokens
    return _as_conversation(replace(parent, name="", counters={}, hashed=hashed))


def _as_conversation(state: ChainState) -> ChainState:
    if state.scope == "chain":
        state = replace(state, name=state.name or new_log_name(), position=None, borrowed=True)
    return replace(state, json_output=False, forced_tool=None)

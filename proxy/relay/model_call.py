"""The steps of the pipeline that differ from one route to another."""

from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.apis.prompt import Prompt
from proxy.masking.plan import MaskResult
from proxy.relay.context import RequestContext
from proxy.restoring.reply import ReplyRestorer
from proxy.scopes.base import Scope, embeddings_scope
from proxy.scopes.choosing import named_corpus


class ModelCall:
    """One request that carries a prompt. Chat and Messages need no more than these defaults."""

    def __init__(self, context: RequestContext, api: Api) -> None:
        self.context = context
        self.api = api
        self.asks_for_stream = False
        api.at_path(context.params)

    async def parse(self, raw: bytes) -> JsonObject:
        body = await self.context.parse(raw)
        self.asks_for_stream = body.get("stream") is True
        return body

    async def choose_scope(self, body: JsonObject) -> Scope:
        context = self.context
        if not self.api.is_embedding:
            return context.choose_scope()
        # Never a caller's or a session's: tokens must agree throughout an index.
        corpus = named_corpus(context.access, context.client.headers)
        scope = corpus or embeddings_scope(context.access)
        context.recorder.scope = scope.kind
        return scope

    def read_prompt(self, body: JsonObject) -> Prompt:
        return self.api.read(body)

    async def before_recording(self, masked: MaskResult) -> None:
        """Add to `masked` what else the model will see, and store what else must be stored."""

    async def restorer_for(self, masked: MaskResult) -> ReplyRestorer:
        return ReplyRestorer(masked, self.context.policy)

    async def before_sending(self) -> None:
        """Store what must be stored before the client sees the next piece of the reply."""

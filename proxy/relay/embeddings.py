"""Embeddings and Completions, whose input may be token ids in place of text."""

from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.completions import Completions
from proxy.apis.openai.embeddings import Embeddings
from proxy.relay.model_call import ModelCall
from proxy.relay.route import model_route
from proxy.relay.vocabularies import decode_token_ids
from proxy.scopes.base import Scope, embeddings_scope
from proxy.scopes.choosing import named_corpus

_LANGCHAIN_FALLBACK = "cl100k_base"  # what it encodes with when tiktoken does not know the model


class _EmbeddingsCall(ModelCall):
    async def parse(self, raw: bytes) -> JsonObject:
        body = await super().parse(raw)
        await decode_token_ids(self.context, body, "input", _LANGCHAIN_FALLBACK)
        return body

    async def choose_scope(self, body: JsonObject) -> Scope:
        """Never a caller's or a session's: tokens must agree throughout an index."""
        context = self.context
        corpus = named_corpus(context.access, context.client.headers)
        scope = corpus or embeddings_scope(context.access)
        context.recorder.scope = scope.kind
        return scope


class _CompletionsCall(ModelCall):
    async def parse(self, raw: bytes) -> JsonObject:
        body = await super().parse(raw)
        await decode_token_ids(self.context, body, "prompt", fallback=None)
        return body


ROUTES = (
    model_route("POST /v1/embeddings", Embeddings, _EmbeddingsCall),
    model_route("POST /v1/completions", Completions, _CompletionsCall),
)

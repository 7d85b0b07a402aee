"""Embeddings and Completions, whose input may be token ids in place of text."""

from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.completions import Completions
from proxy.apis.openai.embeddings import Embeddings
from proxy.relay.model_call import ModelCall
from proxy.relay.route import model_route
from proxy.relay.vocabularies import decode_token_ids

_LANGCHAIN_FALLBACK = "cl100k_base"  # what it encodes with when tiktoken does not know the model


class _EmbeddingsCall(ModelCall):
    async def parse(self, raw: bytes) -> JsonObject:
        body = await super().parse(raw)
        await decode_token_ids(self.context, body, "input", _LANGCHAIN_FALLBACK)
        return body


class _CompletionsCall(ModelCall):
    async def parse(self, raw: bytes) -> JsonObject:
        body = await super().parse(raw)
        await decode_token_ids(self.context, body, "prompt", fallback=None)
        return body


ROUTES = (
    model_route("POST /v1/embeddings", Embeddings, _EmbeddingsCall),
    model_route("POST /v1/completions", Completions, _CompletionsCall),
)

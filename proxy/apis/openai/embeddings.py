"""Embeddings."""

from proxy.apis import walk
from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.apis.openai import tokenids
from proxy.apis.openai.chat.request import SERVER_IDENTIFIERS
from proxy.apis.prompt import Prompt

_REQUEST = walk.fields(
    {"input": tokenids.texts, "user": walk.identifier, **SERVER_IDENTIFIERS},
    kept="model dimensions",
)


class Embeddings(Api):
    """Texts in, vectors out."""

    has_model_text = False
    is_embedding = True

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(_REQUEST, body)

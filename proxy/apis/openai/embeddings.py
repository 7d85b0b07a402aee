"""Embeddings."""

from proxy.apis import walk
from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.apis.openai import tokenids
from proxy.apis.prompt import Prompt

_REQUEST = walk.fields({"input": tokenids.texts, "user": walk.identifier}, kept="model dimensions")


class Embeddings(Api):
    has_model_text = False

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(_REQUEST, body)

"""Reranking, as Cohere, Jina, Voyage and vLLM spell it."""

from proxy.apis import walk
from proxy.apis.base import Api, Restorer, restore_strings
from proxy.apis.jsonio import JsonObject, objects
from proxy.apis.openai.chat.request import CONTENT, SERVER_IDENTIFIERS
from proxy.apis.prompt import Prompt
from proxy.apis.walk import each, fields, having, keep, message, text
from proxy.apis.walk_media import media_url

_WITH_MEDIA = fields({"text": text, "image": media_url("image"), "content": CONTENT})
_DOCUMENT = message(
    having("image", _WITH_MEDIA, otherwise=having("content", _WITH_MEDIA, otherwise=text))
)
_REQUEST = fields(
    {
        "query": _DOCUMENT,
        "documents": each(_DOCUMENT, otherwise=_DOCUMENT),
        "rank_fields": each(keep),
        "user": walk.identifier,
        **SERVER_IDENTIFIERS,
    },
    kept="model top_n top_k",
)


class Rerank(Api):
    """A query and its documents share their tokens, so a value still matches itself."""

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(_REQUEST, body)

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        for result in (*objects(reply.get("results")), *objects(reply.get("data"))):
            if "document" in result:
                result["document"] = restore_strings(result["document"], restorer)

"""Moderations."""

from proxy.apis import walk
from proxy.apis.base import Api
from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.parts import chat_parts
from proxy.apis.prompt import Prompt
from proxy.apis.walk import each, fields, message, text
from proxy.apis.walk_media import media_url, part

_IMAGE = media_url("image")
_TEXT_OR_IMAGE = fields(
    {"text": text, "image_url": fields({"url": _IMAGE}, otherwise=_IMAGE)},
    kept="type",
    otherwise=text,
)
_PART = message(part(_TEXT_OR_IMAGE, chat_parts))
_REQUEST = fields({"input": each(_PART, otherwise=_PART)}, kept="model")


class Moderations(Api):
    """Texts and images in, scores out."""

    has_model_text = False

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(_REQUEST, body)

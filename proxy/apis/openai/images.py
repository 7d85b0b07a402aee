"""Image generation. The prompt is masked; the picture that comes back is not read."""

from proxy.apis import jsonio, walk
from proxy.apis.base import Api, Restorer, Stream, cut_off, restore_text
from proxy.apis.framing.base import Event
from proxy.apis.jsonio import JsonObject, objects
from proxy.apis.openai.errors import error_body
from proxy.apis.openai.responses.tools import IMAGE_SETTINGS, REASONING
from proxy.apis.prompt import Prompt
from proxy.apis.walk import fields, identifier, message, setting, text
from proxy.apis.walk_media import media_url
from proxy.errors import RefusalError

_REQUEST = fields(
    {
        "prompt": message(text),
        "image": media_url("image"),  # some compatible servers take one to start from
        "user": identifier,
        "safety_identifier": identifier,
        "svg": fields({"reasoning": REASONING}, kept="model"),
        **IMAGE_SETTINGS,
        **dict.fromkeys(("style", "moderation", "complexity"), setting),
    },
    kept="model n seed stream",
)


class ImageGeneration(Api):
    """It has no place for the note, which would end up in the picture."""

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(_REQUEST, body)

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        for image in objects(reply.get("data")):
            restore_text(image, "revised_prompt", restorer)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream:
        return _ImageStream(restorer, held_limit)


class _ImageStream(Stream):
    """Partial pictures, then each finished one."""

    _has_finished = False

    def feed(self, event: Event) -> bytes:
        if event.name == b"error" or event.data.strip() == b"[DONE]":
            self.ended = True
            return self.framing.encode(event)
        data = jsonio.parse_reply(event.data)
        self.ended = bool(data.get("error"))
        self._has_finished = str(data.get("type")).endswith(".completed")
        if "revised_prompt" in data:
            restore_text(data, "revised_prompt", self.restorer)
            event = event._replace(data=jsonio.dumps(data))
        return self.framing.encode(event)

    def finish(self) -> bytes:
        if not self._has_finished:
            raise cut_off()
        return b""

    def held_text(self) -> bytes:
        return b""

    def error(self, refusal: RefusalError) -> bytes:
        return self.framing.encode(Event(jsonio.dumps(error_body(refusal)), b"error"))

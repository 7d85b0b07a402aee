"""InvokeModel, whose body is the model's own. Anthropic's is a Messages request."""

import base64
from collections.abc import Mapping
from urllib.parse import unquote

from proxy.apis import jsonio
from proxy.apis.anthropic import Messages
from proxy.apis.anthropic.stream import MessageStream
from proxy.apis.base import Restorer, Stream
from proxy.apis.bedrock.errors import error_event
from proxy.apis.framing.base import Comment, Event
from proxy.apis.framing.eventstream import FAILURE, EventStream, damaged
from proxy.apis.jsonio import JsonObject
from proxy.apis.media import decode_base64
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

_CHUNK = b"chunk"


class _Chunks(EventStream):
    """Each `chunk` frame holds one of the model's own events, as base64."""

    def feed(self, chunk: bytes) -> list[Event | Comment]:
        frames = (item for item in super().feed(chunk) if isinstance(item, Event))
        return [_unwrapped(frame) for frame in frames if frame.name in (_CHUNK, FAILURE)]

    def encode(self, event: Event) -> bytes:
        if event.name == FAILURE:
            return super().encode(event)
        payload = jsonio.dumps({"bytes": base64.b64encode(event.data).decode()})
        return super().encode(Event(payload, _CHUNK))


def _unwrapped(frame: Event) -> Event:
    if frame.name == FAILURE:
        return frame
    try:
        return Event(decode_base64(str(jsonio.parse_reply(frame.data).get("bytes"))))
    except ValueError:
        raise damaged() from None


class _InvokeStream(MessageStream):
    framings = (_Chunks,)

    def error(self, refusal: RefusalError) -> bytes:
        return self.framing.encode(error_event(refusal))


class InvokeModel(Messages):
    """Any other model's body is refused, since its media and its reply could be anywhere."""

    _model = ""

    def at_path(self, params: Mapping[str, str]) -> None:
        self._model = unquote(params["model"]).rpartition("/")[2]  # an ARN ends in the name

    def read(self, body: JsonObject) -> Prompt:
        if not ("anthropic_version" in body and "messages" in body):
            raise RefusalError(
                "not_inspectable",
                f"Coatcheck cannot scan this InvokeModel body for {self._model}: it reads only "
                "Anthropic's Messages there. Call the model with Converse, or list its route "
                "under `pass_routes` to send it unread.",
            )
        return super().read(body)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream:
        return _InvokeStream(restorer, held_limit, self.documents)

"""Legacy Completions. A prompt goes to the model as it is, so there is no place for a note."""

from collections import defaultdict

from proxy.apis import walk
from proxy.apis.base import Api, Restorer, Stream, TextChannel, restore_text
from proxy.apis.framing.base import Event
from proxy.apis.jsonio import JsonObject, objects
from proxy.apis.openai import tokenids
from proxy.apis.openai.chat.request import SERVER_IDENTIFIERS, asks_for_json
from proxy.apis.openai.chat.stream import ChunkStream, header_of, index_of
from proxy.apis.prompt import Prompt
from proxy.apis.walk_media import media

_REQUEST = walk.fields(
    {
        "structured_outputs": walk.fields({"json": walk.schema(always_binding=True)}),
        "guided_json": walk.schema(always_binding=True),
        "prompt": tokenids.texts,
        "suffix": walk.text,
        "prompt_embeds": media("vectors"),
        "user": walk.identifier,
        **SERVER_IDENTIFIERS,
        "stream_options": walk.fields({}, kept="include_usage"),
    },
    kept="model stream seed n best_of echo logprobs max_tokens temperature top_p "
    "presence_penalty frequency_penalty",
)


class Completions(Api):
    """A text in, its continuations out."""

    def read(self, body: JsonObject) -> Prompt:
        prompt = walk.read(_REQUEST, body)
        prompt.json_output = asks_for_json(body)
        return prompt

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:
        for choice in objects(reply.get("choices")):
            restore_text(choice, "text", restorer)

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream:
        prompts, each = body.get("prompt"), body.get("n")
        count = len(prompts) if isinstance(prompts, list) else 1
        return _CompletionStream(restorer, held_limit, count * (each if type(each) is int else 1))


class _CompletionStream(ChunkStream):
    def __init__(self, restorer: Restorer, held_limit: int, expected_choices: int) -> None:
        super().__init__(restorer, held_limit, expected_choices)
        self._channels: dict[int, TextChannel] = defaultdict(restorer.channel)

    def _rewrite(self, event: Event, chunk: JsonObject, choices: list[JsonObject]) -> bytes:
        if choices and not self._header.get("id"):
            self._header = header_of(chunk, "text_completion")
        changed = False
        for choice in choices:
            channel = self._channels[index_of(choice)]
            text = choice["text"] if isinstance(choice.get("text"), str) else ""
            restored = channel.flush(text) if choice.get("finish_reason") else channel.feed(text)
            if restored != text:
                choice["text"], changed = restored, True
        return self.encode(chunk, event.name) if changed else self.framing.encode(event)

    def held_text(self) -> bytes:
        choices = [
            {"index": index, "text": tail, "logprobs": None, "finish_reason": None}
            for index, channel in self._channels.items()
            if (tail := channel.flush())
        ]
        return self._event(choices)

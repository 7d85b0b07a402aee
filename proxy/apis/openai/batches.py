"""Batches: the request that starts one, the lines of its input, and those of its results."""

from typing import Any, Final
from urllib.parse import parse_qsl, urlencode

from proxy.apis import walk
from proxy.apis.base import Api, Restorer, restore_strings, restore_text
from proxy.apis.jsonio import JsonObject, member
from proxy.apis.openai.chat import Chat
from proxy.apis.openai.completions import Completions
from proxy.apis.openai.embeddings import Embeddings
from proxy.apis.openai.images import ImageGeneration
from proxy.apis.openai.moderations import Moderations
from proxy.apis.openai.responses import Responses
from proxy.apis.openai.responses.reply import Origin
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

ENDPOINTS: Final[dict[str, Api]] = {
    "/v1/chat/completions": Chat(),
    "/v1/responses": Responses(),
    "/v1/embeddings": Embeddings(),
    "/v1/completions": Completions(),
    "/v1/moderations": Moderations(),
    "/v1/images/generations": ImageGeneration(),
}

_CREATE = walk.fields(
    {"metadata": walk.metadata, "output_expires_after": walk.fields({}, kept="seconds")},
    kept="input_file_id",
)


_ENVELOPE = walk.fields(dict.fromkeys(("custom_id", "method", "url", "body"), walk.read_apart))


class CreateBatch(Api):
    """Starts a batch from a file that was masked when it was uploaded."""

    def read(self, body: JsonObject) -> Prompt:
        return walk.read(_CREATE, body)


def endpoint_of(line: JsonObject) -> str:
    """The route that a well-formed line calls. Azure's lines leave out `/v1`."""
    for name, kind, shape in (
        ("custom_id", str, "a string"),
        ("url", str, "a string, such as /v1/chat/completions"),
        ("body", dict, "an object"),
    ):
        if not isinstance(line.get(name), kind) or line[name] == "":
            raise RefusalError("invalid_request", f"It needs `{name}`, {shape}.")
    if str(line.get("method", "POST")).upper() != "POST":
        raise RefusalError("invalid_request", "Its `method` must be POST.")
    return "/v1/" + str(line["url"]).strip("/").removeprefix("v1/")


def read_line(line: JsonObject, api: Api | None) -> Prompt:
    """All but `custom_id`. With no `api`, the body goes unread."""
    prompt = api.read(line["body"]) if api else Prompt(line["body"])
    _ENVELOPE(prompt, [line], 0)
    return prompt


def restore_result(line: JsonObject, endpoint: str, note: str | None, restorer: Restorer) -> None:
    """Restore a line of an output or error file. Raises RefusalError for a refused tool call."""
    line["custom_id"] = restorer.identifier(line["custom_id"])
    body = member(line, "response", "body")
    for error in (line.get("error"), member(body, "error")):
        restore_text(error, "message", restorer)
    api = ENDPOINTS.get(endpoint)
    if isinstance(api, Responses):  # it echoes the instructions, which the note was added to
        api = Responses(Origin(note))
    if api and isinstance(body, dict):
        api.restore(body, restorer)


def refused_result(line: JsonObject, refusal: RefusalError) -> JsonObject:
    return line | {"response": None, "error": {"code": refusal.code, "message": refusal.message}}


def restore_labels(described: JsonObject, restorer: Restorer) -> None:
    """Restore what the client called a file or a batch, in the provider's description of it."""
    for name in ("filename", "metadata"):
        if name in described:
            described[name] = restore_strings(described[name], restorer)


def next_query(query: str, cursor: Any, listed: list[JsonObject], provider: str) -> str:
    """The query for the page of a list that follows these items. `cursor` is its `next_page`."""
    asked = dict(parse_qsl(query))
    if provider == "openai":
        name, value = "after", listed[-1].get("id")
    elif "before_id" in asked:
        name, value = "before_id", listed[0].get("id")
    elif cursor and "after_id" not in asked:
        name, value = "page", cursor
    else:
        name, value = "after_id", listed[-1].get("id")
    return urlencode(asked | {name: str(value)})

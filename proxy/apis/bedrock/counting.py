"""CountTokens, which wraps a Converse request, or an InvokeModel body as base64."""

import base64
from collections.abc import Mapping

from proxy.apis import jsonio
from proxy.apis.base import Api
from proxy.apis.bedrock.converse import Converse
from proxy.apis.bedrock.invoke import InvokeModel
from proxy.apis.jsonio import JsonObject, member
from proxy.apis.media import decode_base64
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError


class CountTokens(Api):
    """The wrapped request is masked as it would be sent. Nothing beside it goes on."""

    has_model_text = False
    most_unions = Converse.most_unions

    def __init__(self) -> None:
        self._invoke = InvokeModel()
        self._api: Api = self._invoke
        self._counted: JsonObject = {}

    def at_path(self, params: Mapping[str, str]) -> None:
        self._invoke.at_path(params)

    def read(self, body: JsonObject) -> Prompt:
        converse = member(body, "input", "converse")
        if isinstance(converse, dict):
            self._api, self._counted = Converse(), converse
        else:
            self._counted = _decoded(member(body, "input", "invokeModel", "body"))
        return self._api.read(self._counted)

    def add_note(self, body: JsonObject, note: str) -> None:
        self._api.add_note(self._counted, note)

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:
        self._api.add_user_note(self._counted, note, start)

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:
        self._api.add_legends(self._counted, legends)

    def encode(self, body: JsonObject) -> bytes:
        if self._api is not self._invoke:
            return jsonio.dumps({"input": {"converse": self._counted}})
        encoded = base64.b64encode(jsonio.dumps(self._counted)).decode()
        return jsonio.dumps({"input": {"invokeModel": {"body": encoded}}})


def _decoded(encoded: object) -> JsonObject:
    try:
        if isinstance(encoded, str):
            return jsonio.parse_request(decode_base64(encoded))
    except ValueError:
        pass
    problem = "`input` needs `converse`, or `invokeModel` with a `body` in base64."
    raise RefusalError("invalid_request", problem)

"""Google: the Gemini API, and Gemini and Claude on Vertex AI."""

import re
from collections.abc import Iterator

from proxy.apis.anthropic import Messages
from proxy.apis.gemini import CountTokens, Embed, Generate, Predict, StreamGenerate
from proxy.apis.gemini.errors import error_body
from proxy.apis.provider import Endpoint, ErrorReply, Headers, Provider
from proxy.errors import RefusalError

_VERSION = r"v1(?:alpha|beta1?)?"
_LOCATION = r"global|us|eu|[a-z]{2,20}-[a-z]{2,20}[0-9]{1,2}"
_IN_LOCATION = "projects/{project}/locations/{location}"
_MODELS = (
    "models/{model}",
    "tunedModels/{model}",
    "publishers/google/models/{model}",  # Vertex with an API key
    f"{_IN_LOCATION}/publishers/google/models/{{model}}",
    f"{_IN_LOCATION}/endpoints/{{model}}",
)
_CLAUDE = f"{_IN_LOCATION}/publishers/anthropic/models/{{model}}"
_METHODS = {
    "generateContent": Generate,
    "streamGenerateContent": StreamGenerate,
    "countTokens": CountTokens,
    "embedContent": Embed,
    "batchEmbedContents": Embed,
    "predict": Predict,
}
_OWN_PATH = re.compile(r"/(?:upload/v1|v1alpha|v1beta|v1/(?:projects|publishers)/)")
_VERTEX_PATH = re.compile(rf"/{_VERSION}/(?:publishers|projects/[^/]+/locations/({_LOCATION}))/")
_VERSION_SUFFIX = re.compile(rf"/{_VERSION}(?:/openai)?$")


def _endpoints() -> Iterator[Endpoint]:
    for model in _MODELS:
        for method, api in _METHODS.items():
            yield Endpoint(f"POST /{{version}}/{model}:{method}", api)
    for method in ("rawPredict", "streamRawPredict"):
        yield Endpoint(f"POST /{{version}}/{_CLAUDE}:{method}", Messages)


class Gemini(Provider):
    """Its paths hold their version, which replaces any that the upstream's URL ends in."""

    name = "gemini"
    default_url = "https://generativelanguage.googleapis.com"
    variables = (
        ("GOOGLE_GEMINI_BASE_URL", ""),
        ("GOOGLE_VERTEX_BASE_URL", ""),
        ("ANTHROPIC_VERTEX_BASE_URL", "/v1"),
    )
    endpoints = tuple(_endpoints())
    model_lists = ("GET /v1beta/models", "GET /v1beta/models/{model}")
    path_parts = (("version", _VERSION), ("location", _LOCATION), ("model", r"[\w.@-]{1,200}"))

    key_headers = ("x-goog-api-key", *Provider.key_headers)
    key_parameter = "key"
    request_headers = frozenset(
        (
            *("x-goog-user-project", "x-server-timeout"),
            *("x-vertex-ai-llm-request-type", "x-vertex-ai-llm-shared-request-type"),
        )
    )
    query_keys = frozenset(("alt", "$alt", "pageSize", "pageToken"))

    def claims(self, path: str, headers: Headers) -> bool:
        has_only_googles_key = headers.keys() & self.key_headers == {"x-goog-api-key"}
        is_for_provider = not path.startswith("/coatcheck/")
        return bool(_OWN_PATH.match(path)) or (has_only_googles_key and is_for_provider)

    def shares(self, route_name: str) -> bool:
        return route_name.startswith("GET /v1/models")

    def url_for(self, base_url: str | None, path: str) -> str:
        if base_url:
            return _VERSION_SUFFIX.sub("", base_url) + path
        vertex = _VERTEX_PATH.match(path)
        return (f"https://{_vertex_host(vertex[1])}" if vertex else self.default_url) + path

    def key_header(self, key: str, url: str, path: str) -> Headers:
        return {"x-goog-api-key": key}

    def error_reply(self, refusal: RefusalError) -> ErrorReply:
        body = error_body(refusal)
        return ErrorReply(body["error"]["code"], body, {})


def _vertex_host(location: str | None) -> str:
    if location in (None, "global"):
        return "aiplatform.googleapis.com"
    if location in ("us", "eu"):
        return f"aiplatform.{location}.rep.googleapis.com"
    return f"{location}-aiplatform.googleapis.com"

"""OpenAI, Azure OpenAI, and the many servers that speak their APIs."""

import re
from urllib.parse import urlsplit

from proxy.apis.openai.chat import Chat
from proxy.apis.openai.errors import error_body
from proxy.apis.openai.images import ImageGeneration
from proxy.apis.openai.moderations import Moderations
from proxy.apis.openai.rerank import Rerank
from proxy.apis.provider import Endpoint, ErrorReply, Headers, Provider, retry_advice
from proxy.errors import RefusalError

_AZURE_PREFIX = "/openai/"
_AZURE_HOSTS = (".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")
_API_SUFFIX = re.compile(r"(?:/openai(?:/v1|/deployments/[^/]+)?|/v1)$")


class OpenAi(Provider):
    """Its routes that keep state or decode token ids have handlers of their own, in relay/."""

    name = "openai"
    default_url = "https://api.openai.com/v1"
    variables = (("OPENAI_BASE_URL", "/v1"), ("OPENAI_API_BASE", "/v1"))  # LlamaIndex's
    endpoints = (
        Endpoint("POST /v1/chat/completions", Chat),
        Endpoint("POST /v1/moderations", Moderations),
        Endpoint("POST /v1/rerank", Rerank),
        Endpoint("POST /v1/images/generations", ImageGeneration),
    )
    model_lists = ("GET /v1/models", "GET /v1/models/{model}")

    def url_for(self, base_url: str | None, path: str) -> str:
        base_url = base_url or self.default_url
        if path.startswith(_AZURE_PREFIX):
            return _azure_url(base_url, path)
        base = urlsplit(base_url)
        if base.path in ("", "/openai") and _is_azure_host(base_url):
            base_url = base._replace(path="/openai/v1").geturl()
        return base_url + path.removeprefix("/v1")

    def key_header(self, key: str, url: str, path: str) -> Headers:
        if path.startswith(_AZURE_PREFIX) or _is_azure_host(url):
            return {"api-key": key}
        return {"authorization": f"Bearer {key}"}

    def error_reply(self, refusal: RefusalError) -> ErrorReply:
        return ErrorReply(refusal.status, error_body(refusal), retry_advice(refusal))


def _azure_url(base_url: str, path: str) -> str:
    """Azure's paths are whole, so they replace whatever of them the base URL ends in."""
    base = urlsplit(base_url)
    if base.hostname == "api.openai.com":  # the default, which must not get an Azure key
        raise RefusalError(
            "unknown_route",
            "This is an Azure OpenAI path, but the upstream is OpenAI. Name your resource "
            "with --upstream https://RESOURCE.openai.azure.com, or as the upstream's `url`.",
        )
    return base._replace(path=_API_SUFFIX.sub("", base.path)).geturl() + path


def _is_azure_host(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith(_AZURE_HOSTS)

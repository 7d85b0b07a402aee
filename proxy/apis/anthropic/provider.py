"""Anthropic's own API."""

from proxy.apis.anthropic import Messages
from proxy.apis.anthropic.errors import error_body
from proxy.apis.provider import Endpoint, ErrorReply, Headers, Provider, retry_advice
from proxy.errors import RefusalError

_OAUTH_PREFIX = "sk-ant-oat"  # such a token works only as a bearer


class Anthropic(Provider):
    """It shares the routes of models and files with OpenAI, and is told apart by a header."""

    name = "anthropic"
    default_url = "https://api.anthropic.com/v1"
    variables = (("ANTHROPIC_BASE_URL", ""), ("ANTHROPIC_API_BASE", ""))  # LiteLLM prefers it
    endpoints = (
        Endpoint("POST /v1/messages", Messages),
        Endpoint("POST /v1/messages/count_tokens", Messages),
    )

    def claims(self, path: str, headers: Headers) -> bool:
        return "anthropic-version" in headers

    def url_for(self, base_url: str | None, path: str) -> str:
        """Its SDKs take a base URL without `/v1`, so both spellings are in use."""
        root = (base_url or self.default_url).removesuffix("/v1")
        return f"{root}/v1{path.removeprefix('/v1')}"

    def key_header(self, key: str, url: str, path: str) -> Headers:
        if key.startswith(_OAUTH_PREFIX):
            return {"authorization": f"Bearer {key}"}
        return {"x-api-key": key}

    def error_reply(self, refusal: RefusalError) -> ErrorReply:
        return ErrorReply(refusal.status, error_body(refusal), retry_advice(refusal))

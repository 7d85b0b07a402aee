"""Amazon Bedrock. Its requests are signed in relay/aws/, which also fills in the region."""

from proxy.apis.bedrock.authorization import claim_in
from proxy.apis.bedrock.converse import Converse
from proxy.apis.bedrock.counting import CountTokens
from proxy.apis.bedrock.errors import error_reply
from proxy.apis.bedrock.invoke import InvokeModel
from proxy.apis.provider import Endpoint, ErrorReply, Headers, Provider
from proxy.errors import RefusalError

_SETTINGS = (
    *("accept", "trace", "guardrailidentifier", "guardrailversion"),
    *("performanceconfig-latency", "service-tier", "projectidentifier", "request-metadata"),
)
# An access key id is no secret. No header can hold this, so nobody becomes the caller of a signed
# request by sending its id as a key.
_SIGNED = "\0signed"


class Bedrock(Provider):
    """The model is in the path, as a name or as an ARN with its colons and slashes escaped."""

    name = "bedrock"
    default_url = "https://bedrock-runtime.{region}.amazonaws.com"
    variables = (("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", ""), ("ANTHROPIC_BEDROCK_BASE_URL", ""))
    endpoints = (
        Endpoint("POST /model/{model}/converse", Converse),
        Endpoint("POST /model/{model}/converse-stream", Converse),
        Endpoint("POST /model/{model}/invoke", InvokeModel),
        Endpoint("POST /model/{model}/invoke-with-response-stream", InvokeModel),
        Endpoint("POST /model/{model}/count-tokens", CountTokens),
    )
    path_parts = (("model", r"\w(?:[\w.:/-]|%3[Aa]|%2[Ff]){0,2047}"),)

    signs_requests = True
    request_headers = frozenset(f"x-amzn-bedrock-{name}" for name in _SETTINGS)
    reply_header_prefixes = ("x-amzn-requestid", "x-amzn-errortype", "x-amzn-bedrock-")

    def claims(self, path: str, headers: Headers) -> bool:
        return path.startswith(("/model/", "/guardrail", "/async-invoke"))

    def credentials(self, headers: Headers) -> list[str]:
        """A signature differs with every request, so its access key id stands for it."""
        claim = claim_in(headers.get("authorization", ""))
        if claim is None:
            return super().credentials(headers)
        return [*super().credentials({**headers, "authorization": claim.access_key}), _SIGNED]

    def url_for(self, base_url: str | None, path: str) -> str:
        """`--upstream` serves every family, and is usually written with OpenAI's `/v1`."""
        return (base_url or self.default_url).removesuffix("/v1") + path

    def key_header(self, key: str, url: str, path: str) -> Headers:
        return {"authorization": f"Bearer {key}"}

    def error_reply(self, refusal: RefusalError) -> ErrorReply:
        return error_reply(refusal)

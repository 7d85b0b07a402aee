"""A refusal as one of Bedrock's exceptions."""

from proxy.apis import jsonio
from proxy.apis.framing import eventstream
from proxy.apis.framing.base import Event
from proxy.apis.provider import ErrorReply
from proxy.errors import RefusalError

_EXCEPTION_BY_STATUS = {
    401: "UnrecognizedClientException",
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    408: "ModelTimeoutException",
    429: "ThrottlingException",
    500: "InternalServerException",
    502: "ServiceUnavailableException",
    503: "ServiceUnavailableException",
    504: "ServiceUnavailableException",
}
_MODEL_ERROR = 424


def error_reply(refusal: RefusalError) -> ErrorReply:
    status, name = refusal.status, _EXCEPTION_BY_STATUS.get(refusal.status, "ValidationException")
    if refusal.is_final:  # AWS's SDKs retry any 5xx
        status, name = _MODEL_ERROR, "ModelErrorException"
    body = {"message": refusal.message, "reason": refusal.code}
    return ErrorReply(status, body, {"x-amzn-errortype": name})


def error_event(refusal: RefusalError) -> Event:
    """A stream has fewer exceptions to choose from."""
    name = "modelStreamErrorException" if refusal.status >= 500 else "validationException"
    return eventstream.exception(name, jsonio.dumps(error_reply(refusal).body))

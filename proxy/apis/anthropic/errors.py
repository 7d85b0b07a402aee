"""A refusal in Anthropic's error shape."""

from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.errors import error_type
from proxy.errors import RefusalError

_OWN_TYPE_BY_STATUS = {404: "not_found_error", 413: "request_too_large", 504: "timeout_error"}


def error_body(refusal: RefusalError) -> JsonObject:
    kind = _OWN_TYPE_BY_STATUS.get(refusal.status) or error_type(refusal.status)
    error = {"message": refusal.message, "type": kind, "code": refusal.code}
    return {"type": "error", "error": error}

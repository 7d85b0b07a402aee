"""A refusal in each API family's error shape."""

from proxy.apis.base import Family
from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError

_TYPE_BY_STATUS = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_ANTHROPIC_TYPE_BY_STATUS = {404: "not_found_error", 413: "request_too_large", 504: "timeout_error"}


def error_body(refusal: RefusalError, family: Family = "openai") -> JsonObject:
    kind = _TYPE_BY_STATUS.get(refusal.status)
    kind = kind or ("api_error" if refusal.status >= 500 else "invalid_request_error")
    error = {"message": refusal.message, "type": kind, "code": refusal.code}
    if family == "openai":
        return {"error": {**error, "param": None}}
    error["type"] = _ANTHROPIC_TYPE_BY_STATUS.get(refusal.status, kind)
    return {"type": "error", "error": error}

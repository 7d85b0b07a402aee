"""A refusal in OpenAI's error shape, which Coatcheck's own routes use too."""

from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError

_TYPE_BY_STATUS = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


def error_type(status: int) -> str:
    return _TYPE_BY_STATUS.get(status, "api_error" if status >= 500 else "invalid_request_error")


def error_body(refusal: RefusalError) -> JsonObject:
    kind = error_type(refusal.status)
    error = {"message": refusal.message, "type": kind, "code": refusal.code, "param": None}
    return {"error": error}

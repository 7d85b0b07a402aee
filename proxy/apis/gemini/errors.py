"""A refusal in Google's error shape."""

from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError

_NAME_BY_STATUS = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}
_ERROR_INFO = "type.googleapis.com/google.rpc.ErrorInfo"


def error_body(refusal: RefusalError) -> JsonObject:
    status, name = refusal.status, _NAME_BY_STATUS.get(refusal.status, "INVALID_ARGUMENT")
    if refusal.is_final:  # Google's SDKs decide by the status alone whether to retry
        status, name = 400, "FAILED_PRECONDITION"
    info = {"@type": _ERROR_INFO, "reason": refusal.code, "domain": "coatcheck"}
    error = {"code": status, "message": refusal.message, "status": name, "details": [info]}
    return {"error": error}

"""The exception tree. No message here may quote a value from a request or a reply."""

from typing import Final


class CoatcheckError(Exception):
    """A failure whose message is safe and useful to show as it is."""


class SetupError(CoatcheckError):
    """A config, policy, key or model that cannot be used; the message says how to fix it."""


class StorageError(CoatcheckError):
    """The database cannot be read or written just now."""


STATUS_BY_CODE: Final = {
    "invalid_request": 400,
    "invalid_token": 400,
    "not_inspectable": 400,
    "unknown_chain": 400,
    "unknown_corpus": 400,
    "unknown_field": 400,
    "invalid_api_key": 401,
    "admin_only": 403,
    "blocked_by_policy": 403,
    "tool_not_authorized": 403,
    "unsafe_value": 403,
    "unknown_route": 404,
    "request_timeout": 408,
    "request_too_large": 413,
    "unsupported_encoding": 415,
    "upgrade_refused": 426,
    "rate_limited": 429,
    "internal_error": 500,
    "upstream_failed": 502,
    "detector_failed": 503,
    "overloaded": 503,
    "shutting_down": 503,
    "storage_unavailable": 503,
    "upstream_timeout": 504,
}


class RefusalError(CoatcheckError):
    """A request or reply that goes no further. The client gets it in its API's error shape."""

    def __init__(self, code: str, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = STATUS_BY_CODE[code]
        self.message = message
        self.retry_after = retry_after
        self.is_final = False  # a retry would be paid for, and would fail in the same way
        self.as_reply: str | None = None  # the assistant's text in its place: `refusals: reply`
        self.blocked: list[tuple[str, str]] = []  # types and values, for the trail to fingerprint

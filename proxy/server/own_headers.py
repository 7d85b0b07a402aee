"""The `X-Coatcheck-*` headers of a request, which are for Coatcheck and never leave it."""

from proxy.errors import RefusalError
from proxy.relay.context import RequestContext

_PREFIX = "x-coatcheck-"


def apply_own_headers(context: RequestContext) -> None:
    """Check them, and add the request's own types to its policy."""
    try:
        _refuse_repeats(context.client.header_lines)
        if types := context.client.headers.get("x-coatcheck-types"):
            context.policy = context.policy.with_types(_as_text(types))
            context.recorder.has_request_types = True
    except RefusalError as refusal:
        context.refuse_if(refusal)


def _refuse_repeats(header_lines: list[tuple[str, str]]) -> None:
    """Obeying one of two would leak the other's terms, or put values in the wrong scope."""
    names = [name for name, _ in header_lines if name.startswith(_PREFIX)]
    if len(set(names)) < len(names):
        problem = "The request has an X-Coatcheck-* header more than once. Send each only once."
        raise RefusalError("invalid_request", problem)


def _as_text(header: str) -> str:
    try:
        return header.encode("latin-1").decode()
    except UnicodeDecodeError:
        problem = "X-Coatcheck-Types is not UTF-8; write other characters as \\u escapes."
        raise RefusalError("invalid_request", problem) from None

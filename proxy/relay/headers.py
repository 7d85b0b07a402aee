"""Which headers cross the proxy. Both ways it is a list of those that may."""

from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, urlencode

from proxy.apis.base import Family
from proxy.config.caller import KEY_HEADERS, TEAM_KEY_PREFIX
from proxy.config.loading import Upstream
from proxy.relay.targets import is_azure

_ANTHROPIC_OAUTH_PREFIX = "sk-ant-oat"  # such a token works only as a bearer
_OUTBOUND = frozenset(
    (
        *("accept", "idempotency-key", "x-codex-turn-state"),
        *("openai-organization", "openai-project", "openai-beta"),
        *("anthropic-version", "anthropic-beta"),
        *("anthropic-workspace-id", "anthropic-user-profile-id"),
    )
)
# Of those, the ones whose text is the client's own, and so may hold a value.
FREE_TEXT = frozenset(("idempotency-key", "anthropic-user-profile-id"))
_INBOUND = frozenset(
    (
        *("content-type", "content-disposition", "www-authenticate"),
        *("x-request-id", "request-id", "apim-request-id", "x-ms-region"),
        *("retry-after", "retry-after-ms", "x-should-retry"),
    )
)
_INBOUND_PREFIXES = ("x-ratelimit-", "ratelimit", "anthropic-ratelimit-", "openai-", "x-codex-")
_QUERY_KEYS = frozenset(
    (
        *("api-version", "beta", "client_version", "purpose"),
        *("after", "after_id", "before", "before_id", "limit", "order"),
        *("page", "ids[]", "scope_id"),
        *("include", "include[]", "include_obfuscation", "starting_after", "stream"),
    )
)


def outbound(
    headers: Mapping[str, str], upstream: Upstream, family: Family, target: str
) -> dict[str, str]:
    hop_only = headers.get("connection", "").lower().replace(" ", "").split(",")
    sent = {n: value for n, value in headers.items() if n in _OUTBOUND and n not in hop_only}
    if upstream.api_key is None:
        own = {name: headers[name] for name in KEY_HEADERS if name in headers}
        return sent | {name: key for name, key in own.items() if TEAM_KEY_PREFIX not in key[:16]}
    key = upstream.api_key.get_secret_value()
    if family == "anthropic" and not key.startswith(_ANTHROPIC_OAUTH_PREFIX):
        return sent | {"x-api-key": key}
    if is_azure(upstream, target):
        return sent | {"api-key": key}
    return sent | {"authorization": f"Bearer {key}"}


def inbound(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    named = ((name.decode("latin-1").lower(), value) for name, value in headers)
    return [(n.encode(), v) for n, v in named if n in _INBOUND or n.startswith(_INBOUND_PREFIXES)]


def outbound_query(query: str) -> str:
    """Only the APIs' own parameters, since a query is not scanned."""
    return query and urlencode([pair for pair in parse_qsl(query) if pair[0] in _QUERY_KEYS])

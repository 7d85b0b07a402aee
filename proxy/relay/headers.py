"""Which headers cross the proxy. Both ways it is a list of those that may."""

from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, urlencode

from proxy.apis.provider import Provider
from proxy.apis.providers import PROVIDERS
from proxy.config.caller import TEAM_KEY_PREFIX
from proxy.config.loading import Upstream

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
_INBOUND_PREFIXES = (
    *("x-ratelimit-", "ratelimit", "anthropic-ratelimit-", "openai-", "x-codex-"),
    *(prefix for provider in PROVIDERS.values() for prefix in provider.reply_header_prefixes),
)
_QUERY_KEYS = frozenset(
    (
        *("api-version", "beta", "client_version", "purpose"),
        *("after", "after_id", "before", "before_id", "limit", "order"),
        *("page", "ids[]", "scope_id"),
        *("include", "include[]", "include_obfuscation", "starting_after", "stream"),
    )
)


def outbound(headers: Mapping[str, str], provider: Provider) -> dict[str, str]:
    """The client's headers that go on, but for its keys."""
    hop_only = headers.get("connection", "").lower().replace(" ", "").split(",")
    return {
        name: value
        for name, value in headers.items()
        if (name in _OUTBOUND or name in provider.request_headers) and name not in hop_only
    }


def keys_for(
    headers: Mapping[str, str], upstream: Upstream, provider: Provider, path: str
) -> Mapping[str, str]:
    """The upstream's key if Coatcheck holds one, or else the client's own."""
    if upstream.api_key:
        return provider.key_header(upstream.api_key.get_secret_value(), upstream.url, path)
    own = {name: headers[name] for name in provider.key_headers if name in headers}
    return {name: key for name, key in own.items() if TEAM_KEY_PREFIX not in key[:16]}


def inbound(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    named = ((name.decode("latin-1").lower(), value) for name, value in headers)
    return [(n.encode(), v) for n, v in named if n in _INBOUND or n.startswith(_INBOUND_PREFIXES)]


def outbound_query(query: str, provider: Provider) -> str:
    """Only the APIs' own parameters, since a query is not scanned."""
    pairs = parse_qsl(query) if query else []
    return urlencode([(name, value) for name, value in pairs if is_own_parameter(name, provider)])


def is_own_parameter(name: str, provider: Provider) -> bool:
    return name in _QUERY_KEYS or name in provider.query_keys

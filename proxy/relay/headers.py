"""Which headers cross the proxy. Both ways it is a list of those that may."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, urlencode

from proxy.apis import jsonio
from proxy.apis.provider import Provider
from proxy.apis.providers import PROVIDERS
from proxy.config.caller import TEAM_KEY_PREFIX
from proxy.config.forwarding import is_listed
from proxy.config.loading import Upstream
from proxy.errors import RefusalError

_AS_THEY_ARE = frozenset(
    (
        *("accept", "x-codex-turn-state", "chatgpt-account-id"),
        *("openai-organization", "openai-project", "openai-beta"),
        *("anthropic-version", "anthropic-beta", "anthropic-workspace-id"),
    )
)
# The text of these is the client's own, and so may hold a value.
_FREE_TEXT = frozenset(
    (
        *("idempotency-key", "anthropic-user-profile-id", "x-client-request-id"),
        *("session-id", "thread-id", "originator", "version", "x-openai-subagent"),  # Codex
        *("x-codex-beta-features", "x-codex-routing-hint", "x-openai-fedramp"),
        *("x-claude-code-session-id", "x-app"),  # Claude Code
        *("x-session-id", "x-session-affinity"),  # opencode
    )
)
_FREE_TEXT_PREFIX = "x-openai-internal-"
# An agent draws its session's id at random. It is also the body's cache key, which is hashed, but
# the provider routes by the header.
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_RANDOM_IDS = {
    **dict.fromkeys(("session-id", "thread-id", "x-client-request-id"), _UUID),
    "x-claude-code-session-id": _UUID,
    **dict.fromkeys(("x-session-id", "x-session-affinity"), re.compile(r"ses_[0-9A-Za-z]{26}")),
}
# An operator who forwards a header with such a name means a gateway to get the secret in it.
_NAMES_A_CREDENTIAL = re.compile(r"auth|key|token|secret|jwt|cookie")
JSON_LABELS = frozenset(("x-amzn-bedrock-request-metadata",))
_MOST_LABELS = 64  # four times what Bedrock takes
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


def outbound(headers: Mapping[str, str], provider: Provider, upstream: Upstream) -> dict[str, str]:
    """The client's headers that go on, but for its keys."""
    hop_only = headers.get("connection", "").lower().replace(" ", "").split(",")
    return {
        name: value
        for name, value in headers.items()
        if _goes_on(name, provider, upstream) and name not in hop_only
    }


def _goes_on(name: str, provider: Provider, upstream: Upstream) -> bool:
    return (
        name in _AS_THEY_ARE
        or name in provider.request_headers
        or name in _FREE_TEXT
        or name.startswith(_FREE_TEXT_PREFIX)
        or is_listed(name, upstream.forward_headers)
    )


def is_free_text(name: str, value: str, provider: Provider) -> bool:
    """Whether an outbound header must be searched for values."""
    if name in _RANDOM_IDS and _RANDOM_IDS[name].fullmatch(value):
        return False
    if name in _FREE_TEXT or name.startswith(_FREE_TEXT_PREFIX):
        return True
    is_protocol = name in _AS_THEY_ARE or name in provider.request_headers
    return not is_protocol and not _NAMES_A_CREDENTIAL.search(name)


def keys_for(
    headers: Mapping[str, str], upstream: Upstream, provider: Provider, path: str
) -> Mapping[str, str]:
    """The upstream's key if Coatcheck holds one, or else the client's own."""
    if upstream.api_key:
        return provider.key_header(upstream.api_key.get_secret_value(), upstream.url, path)
    own = {name: headers[name] for name in provider.key_headers if name in headers}
    return {name: key for name, key in own.items() if TEAM_KEY_PREFIX not in key[:16]}


def labels_in(header: str) -> dict[str, str]:
    """The pairs of a header in `JSON_LABELS`."""
    try:
        labels = jsonio.loads(header)
    except (ValueError, RecursionError):
        labels = None
    texts = (*labels, *labels.values()) if isinstance(labels, dict) else (None,)
    if len(texts) > 2 * _MOST_LABELS or not all(isinstance(t, str) and t.isascii() for t in texts):
        problem = f"A metadata header must be a JSON object of up to {_MOST_LABELS} ASCII strings."
        raise RefusalError("invalid_request", problem)
    return dict(labels)


def with_key_from_query(headers: dict[str, str], query: str, provider: Provider) -> str:
    """Move a key from the query to its header, where it is treated as one. Returns the rest."""
    pairs = parse_qsl(query, encoding="latin-1") if provider.key_parameter else []
    keys = [value for name, value in pairs if name == provider.key_parameter]
    if not keys:
        return query
    if not (keys[0].isascii() and keys[0].isprintable()):
        raise RefusalError("invalid_api_key", "The key in the query is not plain ASCII.")
    headers.setdefault(provider.key_headers[0], keys[0])
    others = [(name, value) for name, value in pairs if name != provider.key_parameter]
    return urlencode(others, encoding="latin-1")


def inbound(headers: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    named = ((name.decode("latin-1").lower(), value) for name, value in headers)
    return [(n.encode(), v) for n, v in named if n in _INBOUND or n.startswith(_INBOUND_PREFIXES)]


def outbound_query(query: str, provider: Provider) -> str:
    """Only the APIs' own parameters, since a query is not scanned."""
    pairs = parse_qsl(query) if query else []
    return urlencode([(name, value) for name, value in pairs if is_own_parameter(name, provider)])


def is_own_parameter(name: str, provider: Provider) -> bool:
    return name in _QUERY_KEYS or name in provider.query_keys

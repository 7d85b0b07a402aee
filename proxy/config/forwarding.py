"""An upstream's `forward_headers`: further request headers that a gateway needs."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from proxy.apis.providers import PROVIDERS
from proxy.policy.values import as_list, text

_PATTERN = re.compile(r"[a-z0-9_.-]+\*?")
_OWN_PREFIX = "x-coatcheck-"
# These describe one connection or a body that masking changes, or they may hold a team's key.
_SET_BY_COATCHECK = (
    *("host", "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"),
    *("content-type", "content-length", "content-encoding", "accept-encoding", "expect"),
    *("proxy-authorization", _OWN_PREFIX),
    *(name for provider in PROVIDERS.values() for name in provider.key_headers),
)


def header_patterns(value: object) -> tuple[str, ...]:
    """Names in any letter case, each of which may end in `*`."""
    patterns = tuple(text(item).lower() for item in as_list(value))
    for pattern in patterns:
        if not _PATTERN.fullmatch(pattern):
            raise ValueError("expected names of headers, such as [x-gateway-route, helicone-*]")
        if not is_forwardable(pattern):
            raise ValueError(f"'{pattern}' covers a header that Coatcheck sets or keeps itself")
    return patterns


def is_forwardable(pattern: str) -> bool:
    covers_reserved = any(fnmatchcase(name, pattern) for name in _SET_BY_COATCHECK)
    return not covers_reserved and not pattern.startswith(_OWN_PREFIX)


def is_listed(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)

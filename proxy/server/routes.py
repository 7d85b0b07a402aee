"""The routes that Coatcheck knows. Any other is refused unless the policy passes it."""

import re
from functools import partial
from typing import NamedTuple

from proxy.apis.chat import Chat
from proxy.server import files, forwarding, native, responses
from proxy.server.route import Route

_ROUTES = (
    Route("POST /v1/chat/completions", partial(forwarding.masked, Chat())),
    Route("GET /v1/models", forwarding.bodiless),
    Route("POST /coatcheck/v1/tokenize", native.tokenize),
    Route("POST /coatcheck/v1/restore", native.restore),
    *responses.ROUTES,
    *files.ROUTES,
)
_PATTERNS = [
    (re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>\\w[\\w.:-]{0,199})", route.name), re.ASCII), route)
    for route in _ROUTES
]
_TEAM_PREFIX = re.compile(r"/teams/([^/]+)(/.*)")


class Address(NamedTuple):
    """What a request's path says."""

    team: str | None
    path: str  # as the routes and a policy's `pass_routes` spell it
    target: str  # the path below the upstream's base URL
    route: Route | None
    params: dict[str, str]


def address_of(method: str, path: str) -> Address:
    team = None
    if prefixed := _TEAM_PREFIX.fullmatch(path):
        team, path = prefixed.groups()
    path = path.rstrip("/")
    for pattern, route in _PATTERNS:
        if match := pattern.fullmatch(f"{method} {path}"):
            return Address(team, path, path.removeprefix("/v1"), route, match.groupdict())
    return Address(team, path, path.removeprefix("/v1"), None, {})

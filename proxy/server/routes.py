"""The routes that Coatcheck knows. Any other is refused unless the policy passes it."""

import re
from typing import NamedTuple

from proxy.apis.anthropic import Messages
from proxy.apis.openai.chat import Chat
from proxy.apis.openai.moderations import Moderations
from proxy.relay import embeddings, files, native, responses
from proxy.relay.passing import look_up
from proxy.relay.route import Route, model_route
from proxy.relay.targets import climbs

_ROUTES = (
    model_route("POST /v1/chat/completions", Chat),
    model_route("POST /v1/messages", Messages, family="anthropic"),
    model_route("POST /v1/messages/count_tokens", Messages, family="anthropic"),
    model_route("POST /v1/moderations", Moderations),
    Route("GET /v1/models", look_up, look_up),
    Route("GET /v1/models/{model}", look_up, look_up),
    *native.ROUTES,
    *embeddings.ROUTES,
    *responses.ROUTES,
    *files.ROUTES,
)
_ID = r"\w[\w.:=-]{0,199}"
_MODEL = r"(?:[\w.:@/+=~-]|%[0-9A-Fa-f]{2}){1,400}"  # such as `org/name:tag`, escaped or not
_TEAM_PREFIX = re.compile(r"/teams/([^/]+)(/.*)")
_AZURE_PATH = re.compile(rf"/openai(?:/v1|/deployments/{_ID})?(/.+)", re.ASCII)


def _pattern(route: Route) -> re.Pattern[str]:
    def group(part: re.Match[str]) -> str:
        return f"(?P<{part[1]}>{_MODEL if part[1] == 'model' else _ID})"

    return re.compile(re.sub(r"\{(\w+)\}", group, route.name), re.ASCII)


_PATTERNS = [(_pattern(route), route) for route in _ROUTES]


class Address(NamedTuple):
    """What a request's path says."""

    team: str | None
    path: str  # as the routes and a policy's `pass_routes` spell it
    target: str  # the path below the upstream's base URL; Azure's are whole, from `/openai/` on
    route: Route | None
    params: dict[str, str]


def address_of(method: str, path: str) -> Address:
    team = None
    if prefixed := _TEAM_PREFIX.fullmatch(path):
        team, path = prefixed.groups()
    path = path.rstrip("/")
    target = path.removeprefix("/v1")
    if azure := _AZURE_PATH.fullmatch(path):
        path = f"/v1{azure[1]}"
    for pattern, route in _PATTERNS:
        if (match := pattern.fullmatch(f"{method} {path}")) and not climbs(target):
            return Address(team, path, target, route, match.groupdict())
    return Address(team, path, target, None, {})

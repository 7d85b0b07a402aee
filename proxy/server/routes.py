"""The routes that Coatcheck knows. Any other is refused unless the policy passes it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.apis.provider import Provider
from proxy.apis.providers import PROVIDERS
from proxy.relay import embeddings, native, responses
from proxy.relay.files.routes import ROUTES as FILE_ROUTES
from proxy.relay.passing import list_models
from proxy.relay.route import Route, model_route
from proxy.relay.targets import climbs


def _routes_of(provider: Provider) -> Iterator[Route]:
    for name, new_api in provider.endpoints:
        yield model_route(name, new_api, provider=provider)
    for name in provider.model_lists:
        yield Route(name, list_models, list_models, provider)


_ROUTES = (
    *(route for provider in PROVIDERS.values() for route in _routes_of(provider)),
    *native.ROUTES,
    *embeddings.ROUTES,
    *responses.ROUTES,
    *FILE_ROUTES,
)
_ID = r"\w[\w.:=-]{0,199}"
_MODEL = r"(?:[\w.:@/+=~-]|%[0-9A-Fa-f]{2}){1,400}"  # such as `org/name:tag`, escaped or not
_TEAM_PREFIX = re.compile(r"/teams/([^/]+)(/.*)")
_AZURE_PATH = re.compile(rf"/openai(?:/v1|/deployments/{_ID})?(/.+)", re.ASCII)


def _pattern(route: Route) -> re.Pattern[str]:
    patterns = {"model": _MODEL, **dict(route.provider.path_parts)}

    def group(part: re.Match[str]) -> str:
        return f"(?P<{part[1]}>{patterns.get(part[1], _ID)})"

    return re.compile(re.sub(r"\{(\w+)\}", group, route.name), re.ASCII)


_PATTERNS = [(_pattern(route), route) for route in _ROUTES]


class Address(NamedTuple):
    """What a request's path says."""

    team: str | None
    path: str  # as the routes and a policy's `pass_routes` spell it
    target: str  # as the client spelt it, which differs for Azure
    route: Route | None
    params: dict[str, str]


def address_of(method: str, path: str) -> Address:
    team = None
    if prefixed := _TEAM_PREFIX.fullmatch(path):
        team, path = prefixed.groups()
    path = target = path.rstrip("/")
    if azure := _AZURE_PATH.fullmatch(path):
        path = f"/v1{azure[1]}"
    # Some SDKs take `/v1` to be part of the base URL, and so leave it out of their paths.
    for version in ("", "/v1"):
        for pattern, route in _PATTERNS:
            match = pattern.fullmatch(f"{method} {version}{path}")
            if match and not climbs(target):
                return Address(team, version + path, version + target, route, match.groupdict())
    return Address(team, path, target, None, {})

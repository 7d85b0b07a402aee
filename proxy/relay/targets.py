"""Where a request is going."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from proxy.apis.provider import Provider
from proxy.config.loading import Team, Upstream
from proxy.errors import RefusalError

# Servers differ in what they decode, and in what ends a segment, before they resolve `..`.
_CLIMBS = re.compile(r"(?:^|[/\\])\.\.(?:$|[/\\;?#\s])|%(?:25|2e|2f|5c)", re.IGNORECASE)


class Target(NamedTuple):
    """What a request asks for, whichever upstream its team has there."""

    provider: Provider
    path: str  # as the client sent it, less any `/teams/NAME`
    params: Mapping[str, str]  # the named parts of the route's path
    is_known: bool = True  # it is one of Coatcheck's routes


def climbs(path: str) -> bool:
    return bool(_CLIMBS.search(unquote(path)))


def upstream_of(team: Team, provider: Provider) -> Upstream:
    upstream = team.upstreams.get(provider.name)
    if upstream is None:
        problem = f"Team {team.name} has no `upstream` for the {provider.name} APIs."
        raise RefusalError("unknown_route", problem)
    return upstream


def url_of(upstream: Upstream, provider: Provider, path: str) -> str:
    if climbs(path):
        raise RefusalError("unknown_route", "A path may not hold `..`.")
    return provider.url_for(None if upstream.is_default else upstream.url, path)

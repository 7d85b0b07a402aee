"""A route that Coatcheck knows."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from proxy.apis.base import Family
from proxy.relay.context import RequestContext

Handler = Callable[[RequestContext], Awaitable[None]]


class Route(NamedTuple):
    name: str  # method and path, with `{name}` for a part that varies
    handler: Handler
    family: Family = "openai"

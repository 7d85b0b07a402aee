"""A route that Coatcheck knows."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from proxy.apis.base import Api
from proxy.apis.provider import Provider
from proxy.apis.providers import OPENAI
from proxy.relay import observing, pipeline
from proxy.relay.context import RequestContext
from proxy.relay.model_call import ModelCall

Handler = Callable[[RequestContext], Awaitable[None]]


class Route(NamedTuple):
    """A method and path, with a handler for each of a policy's two modes."""

    name: str  # method and path, with `{name}` for a part that varies
    enforce: Handler
    observe: Handler
    provider: Provider = OPENAI


def model_route(
    name: str,
    new_api: Callable[[], Api],
    call_type: type[ModelCall] = ModelCall,
    provider: Provider = OPENAI,
) -> Route:
    """A route whose request is a prompt, and so takes the pipeline."""

    async def enforce(context: RequestContext) -> None:
        await pipeline.forward(call_type(context, new_api()))

    async def observe(context: RequestContext) -> None:
        await observing.forward(call_type(context, new_api()))

    return Route(name, enforce, observe, provider)

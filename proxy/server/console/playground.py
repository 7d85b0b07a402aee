"""The playground's one request. Its text is neither stored, logged nor forwarded."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from typing import Final

from starlette.requests import Request

from proxy.apis import jsonio
from proxy.errors import RefusalError
from proxy.explain.explanation import explain
from proxy.server.runtime import Runtime

LONGEST_TEXT: Final = 100_000  # characters
_LONGEST_TOOL: Final = 256
_LARGEST_BODY: Final = 13 * LONGEST_TEXT  # JSON can spend twelve bytes on a character


async def job_of(request: Request, runtime: Runtime) -> Callable[[], object]:
    """Reads the request. The job that answers it blocks."""
    # A page on another site cannot send this type without a preflight, which is never granted.
    media_type = request.headers.get("content-type", "").partition(";")[0]
    if media_type.strip().lower() != "application/json":
        raise RefusalError("unsupported_encoding", "Send the body as application/json.")
    body = bytearray()
    async with asyncio.timeout(runtime.limits.client_timeout):
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_BODY:
                raise _too_long()
    return lambda: _explained(jsonio.parse_request(bytes(body)), runtime)


def _explained(case: jsonio.JsonObject, runtime: Runtime) -> object:
    team, text, tool = case.get("team"), case.get("text"), case.get("tool")
    if not isinstance(team, str) or team not in runtime.config.teams:
        raise RefusalError("invalid_request", "`team` must name a team of the config.")
    if not isinstance(text, str):
        raise RefusalError("invalid_request", "`text` must be a string.")
    if tool is not None and not (isinstance(tool, str) and 0 < len(tool) <= _LONGEST_TOOL):
        raise RefusalError("invalid_request", "`tool` must be a tool's name.")
    if len(text) > LONGEST_TEXT:
        raise _too_long()
    policy = runtime.policies.get(team)
    return asdict(explain(policy, text, tool, forced=case.get("forced") is True))


def _too_long() -> RefusalError:
    problem = f"The playground takes {LONGEST_TEXT:,} characters; for more, use `coatcheck scan`."
    return RefusalError("request_too_large", problem)

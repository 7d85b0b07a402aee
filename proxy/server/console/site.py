"""The console's routes, behind the admin rule and a strict content security policy."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import PurePath
from typing import Final

from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from proxy.apis.openai.errors import error_body
from proxy.errors import RefusalError, StorageError
from proxy.policy.typenames import BUILT_IN_TYPES
from proxy.runtime.logs import log
from proxy.server import admin
from proxy.server.console import dropped_file, locked, playground, trail
from proxy.server.runtime import Runtime

_HEADERS: Final = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}
_MEDIA_TYPES: Final = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_MOST_WAITING: Final = 16

Endpoint = Callable[[Request], Awaitable[Response]]


def _json(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


class Console:
    """The page, its files, and the queries that it makes."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._files = {f.name: f.read_bytes() for f in (files(__package__) / "static").iterdir()}
        # One job at a time, so that an open console never crowds out the apps' requests.
        self._turn = asyncio.Lock()
        self._waiting = 0

    def routes(self) -> list[Route]:
        return [
            Route("/console", self._page),
            Route("/console/", self._guarded(self._without_slash)),
            Route("/console/static/base.css", self._style),
            Route("/console/static/{name}", self._guarded(self._file)),
            Route("/console/api/teams", self._guarded(self._teams)),
            Route("/console/api/overview", self._guarded(self._overview)),
            Route("/console/api/records", self._guarded(self._records)),
            Route("/console/api/explain", self._guarded(self._explain), methods=["POST"]),
            Route("/console/api/file", self._guarded(self._dropped_file), methods=["POST"]),
        ]

    def _guarded(self, endpoint: Endpoint) -> Endpoint:
        async def guarded(request: Request) -> Response:
            refusal = admin.refusal_for(request, self._runtime.config)
            response = refusal or await _answer(endpoint, request)
            response.headers.update(_HEADERS)
            return response

        return guarded

    async def _page(self, request: Request) -> Response:
        refusal = admin.refusal_for(request, self._runtime.config)
        if refusal is None:
            return self._static("index.html")
        if "text/html" in request.headers.get("accept", ""):
            return locked.page(request, refusal, _HEADERS)
        refusal.headers.update(_HEADERS)
        return refusal

    async def _style(self, _request: Request) -> Response:
        """Open to all, since the page that refuses a key needs it."""
        return self._static("base.css")

    async def _file(self, request: Request) -> Response:
        return self._static(request.path_params["name"])

    def _static(self, name: str) -> Response:
        media_type = _MEDIA_TYPES.get(PurePath(name).suffix)
        if name not in self._files or not media_type:
            raise RefusalError("unknown_route", "The console has no such file.")
        return Response(self._files[name], headers=_HEADERS, media_type=media_type)

    async def _without_slash(self, _request: Request) -> Response:
        return RedirectResponse("../console")  # relative, so it holds behind a path prefix

    async def _teams(self, _request: Request) -> Response:
        return _json([self._team(name) for name in self._runtime.config.teams])

    def _team(self, name: str) -> dict[str, object]:
        policy = self._runtime.policies.get(name)
        return {
            "name": name,
            "policy": policy.name,
            "digest": policy.digest,
            "observing": policy.observing,
            "problem": self._runtime.policies.problem(name),
            "types": list(dict.fromkeys((*BUILT_IN_TYPES, *policy.types))),
        }

    async def _overview(self, request: Request) -> Response:
        wanted = trail.filter_of(request.query_params)
        return await self._off_loop(lambda: trail.overview(self._runtime.state.trail, wanted))

    async def _records(self, request: Request) -> Response:
        wanted = trail.filter_of(request.query_params)
        return await self._off_loop(lambda: trail.page(self._runtime.state.trail, wanted))

    async def _explain(self, request: Request) -> Response:
        return await self._off_loop(await playground.job_of(request, self._runtime))

    async def _dropped_file(self, request: Request) -> Response:
        return _json(await dropped_file.compare(request, self._runtime))

    async def _off_loop(self, work: Callable[[], object]) -> Response:
        if self._waiting >= _MOST_WAITING:
            raise RefusalError("overloaded", "The console is busy; try again.")
        self._waiting += 1
        try:
            async with self._turn:
                return await asyncio.to_thread(lambda: _json(work()))
        finally:
            self._waiting -= 1


async def _answer(endpoint: Endpoint, request: Request) -> Response:
    try:
        return await endpoint(request)
    except RefusalError as error:
        refusal = error
    except StorageError:
        refusal = RefusalError("storage_unavailable", "The audit trail cannot be reached just now.")
    except (TimeoutError, ClientDisconnect):
        refusal = RefusalError("request_timeout", "The request's body did not arrive.")
    except Exception as error:
        log(logging.ERROR, "console failed", error=error)
        refusal = RefusalError("internal_error", "The console failed; see the server's log.")
    return _json(error_body(refusal), refusal.status)

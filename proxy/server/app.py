"""The ASGI application: operators' routes through Starlette, and all else as an API request."""

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from proxy.relay.client import ClientConnection
from proxy.server import admin
from proxy.server.console.site import Console
from proxy.server.lifecycle import RequestLifecycle
from proxy.server.readiness import Readiness
from proxy.server.runtime import Runtime

_OPERATORS_PATHS = ("/healthz", "/readyz", "/metrics", "/console")


class App:
    """What uvicorn calls for each request."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._storage = Readiness(runtime.state)
        self._operators = Starlette(
            routes=[
                Route("/healthz", self._health),
                Route("/readyz", self._readiness),
                Route("/metrics", self._metrics),
                *Console(runtime).routes(),
            ]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].startswith(_OPERATORS_PATHS):
            await self._operators(scope, receive, send)
        else:
            bodies, patience = self._runtime.bodies, self._runtime.limits.client_timeout
            client = ClientConnection(scope, receive, send, bodies, patience)
            await RequestLifecycle(self._runtime, client).serve()

    async def _health(self, _request: Request) -> Response:
        return JSONResponse({"status": "alive"})

    async def _readiness(self, _request: Request) -> Response:
        if self._runtime.draining:
            return JSONResponse({"status": "draining"}, 503)
        if problem := await self._storage.problem():
            return JSONResponse({"status": problem}, 503)
        return JSONResponse({"status": "ready"})

    def _metrics(self, request: Request) -> Response:
        return admin.refusal_for(request, self._runtime.config) or Response(
            self._runtime.metrics.render(), media_type=CONTENT_TYPE_LATEST
        )

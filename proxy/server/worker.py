"""Runs the application in one process, on a socket that is already bound."""

import logging
import os
import socket
import ssl
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType

import uvicorn

from proxy.config.loading import Tls
from proxy.errors import SetupError
from proxy.runtime.logs import log
from proxy.server.app import App
from proxy.server.connections import LimitedHttpProtocol
from proxy.server.runtime import Runtime

_KEEP_ALIVE = 75  # seconds; longer than load balancers and SDKs keep idle connections
_LAST_WORDS = 2  # seconds for the error events that end unfinished streams


def check_tls(tls: Tls) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(tls.cert, tls.key, password="")
    except OSError as error:
        problem = f"cannot load {tls.cert} with {tls.key} ({error.strerror})"
        raise SetupError(f"tls: {problem}; both must be PEM, and the key unencrypted") from None


class Worker(uvicorn.Server):
    def __init__(self, runtime: Runtime, orphaned: Callable[[], bool] = lambda: False) -> None:
        tls = runtime.config.tls
        super().__init__(
            uvicorn.Config(
                App(runtime),
                http=partial(LimitedHttpProtocol, runtime.limits),  # type: ignore[arg-type]
                ws="none",
                lifespan="off",
                interface="asgi3",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                backlog=4096,
                timeout_keep_alive=_KEEP_ALIVE,
                timeout_graceful_shutdown=_LAST_WORDS,
                ssl_certfile=tls.cert if tls else None,
                ssl_keyfile=tls.key if tls else None,
            )
        )
        self._runtime = runtime
        self._orphaned = orphaned

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        # A scan on another thread then holds up the event loop for this long at most each turn.
        sys.setswitchinterval(0.0002)
        async with self._runtime.running():
            await super().serve(sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        log(logging.INFO, "worker ready", pid=os.getpid())

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._orphaned()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._runtime.drain(lambda: self.force_exit)  # still listening, so /readyz can fail
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        self._captured_signals.clear()  # or uvicorn raises it again, before the trail is closed

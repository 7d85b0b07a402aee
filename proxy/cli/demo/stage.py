"""A proxy and a provider on loopback, with their files in a temporary folder."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import TCPServer
from tempfile import TemporaryDirectory

from proxy.apis.jsonio import JsonObject
from proxy.audit.trail import Trail
from proxy.config.loading import Config, load_config
from proxy.config.policies import PolicyStore
from proxy.runtime.state import open_state
from proxy.server.rates import Rates
from proxy.server.runtime import Runtime
from proxy.server.serving import listen
from proxy.server.worker import Worker

_HOST = "127.0.0.1"
_TEAM = "billing"
_PATIENCE = 60  # seconds

Answer = Callable[[JsonObject], JsonObject]


@dataclass
class Stage:
    port: int
    trail: Trail
    received: list[JsonObject]  # by the provider
    answered: list[JsonObject]

    def post(self, body: JsonObject) -> tuple[int, JsonObject]:
        with closing(HTTPConnection(_HOST, self.port, timeout=_PATIENCE)) as connection:
            path = f"/teams/{_TEAM}/v1/chat/completions"
            connection.request("POST", path, json.dumps(body), {"content-type": "application/json"})
            reply = connection.getresponse()
            return reply.status, json.load(reply)


@contextmanager
def staged(answer: Answer) -> Iterator[Stage]:
    received: list[JsonObject] = []
    answered: list[JsonObject] = []

    def recorded(request: JsonObject) -> JsonObject:
        received.append(request)
        answered.append(answer(request))
        return answered[-1]

    with ExitStack() as running:
        folder = Path(running.enter_context(TemporaryDirectory(prefix="coatcheck-demo-")))
        config = _config(folder, running.enter_context(_provider(recorded)))
        state = running.enter_context(open_state(config))
        port = running.enter_context(
            _proxy(Runtime(config, PolicyStore(config), state, Rates(config)))
        )
        yield Stage(port, state.trail, received, answered)


def _config(folder: Path, provider_port: int) -> Config:
    content = {
        "data_dir": "data",
        "upstreams": {"scripted": {"url": f"http://{_HOST}:{provider_port}/v1"}},
        "teams": {_TEAM: {"policy": "billing"}},
    }
    path = folder / "config.yaml"
    path.write_text(json.dumps(content))
    return load_config(path)


@contextmanager
def _provider(answer: Answer) -> Iterator[int]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            body = json.dumps(answer(request)).encode()
            self.send_response_only(200)  # `send_response` would log a line
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with TCPServer((_HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@contextmanager
def _proxy(runtime: Runtime) -> Iterator[int]:
    """In a thread, so that Ctrl-C reaches the command. Connections wait until it has started."""
    with listen(_HOST, 0) as listener:
        port = listener.getsockname()[1]
        worker = Worker(runtime)
        thread = threading.Thread(target=worker.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield port
        finally:
            worker.should_exit = worker.force_exit = True
            thread.join()

"""Stands between the proxy and the model, to see the masked prompt and the unrestored reply."""

import hashlib
import json
import os
import threading
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def complete(base_url: str, request: dict[str, Any], key: str) -> dict[str, Any]:
    headers = {"content-type": "application/json", "authorization": f"Bearer {key}"}
    url = f"{base_url.rstrip('/')}/chat/completions"
    call = urllib.request.Request(url, json.dumps(request).encode(), headers)
    try:
        with _DIRECT.open(call, timeout=600) as response:
            reply: dict[str, Any] = json.load(response)
    except urllib.error.HTTPError as error:
        with error:
            raise OSError(f"{url} answered {error.code}: {error.read().decode()}") from None
    return reply


class Recording(NamedTuple):
    request: dict[str, Any]
    reply: dict[str, Any]


class Recorder:
    """Asks the model only what it has not answered before. A reply's `id` names its recording."""

    def __init__(self, upstream: str, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._upstream = upstream
        self._folder = folder

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        name = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        if not self._path(name).exists():
            reply = complete(self._upstream, request, os.environ.get("UPSTREAM_API_KEY", "none"))
            self._path(name).write_text(json.dumps(Recording(request, reply | {"id": name})))
        return self.recording(name).reply

    def recording(self, name: str) -> Recording:
        return Recording(*json.loads(self._path(name).read_text()))

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"


@contextmanager
def relay(recorder: Recorder) -> Iterator[str]:
    """Serve the recorder on loopback, and give its base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            try:
                status, reply = 200, recorder.answer(request)
            except OSError as error:
                status, reply = 502, {"error": {"message": f"The model's server failed: {error}"}}
            body = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()

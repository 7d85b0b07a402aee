"""Fixtures that run the real proxy on a loopback socket, in a thread or as `coatcheck serve`."""

import hashlib
import json
import os
import re
import ssl
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import httpx2
import openai
import pytest
import yaml

from proxy.audit.query import Filter, list_records
from proxy.config.loading import load_config
from proxy.config.policies import PolicyStore
from proxy.runtime.state import open_state
from proxy.server.rates import Rates
from proxy.server.runtime import Runtime
from proxy.server.serving import listen
from proxy.server.worker import Worker
from tests.support import chat
from tests.support.provider import Provider

# Tests send these as personal data. No file that the suite leaves behind may hold one.
EMAIL = "mira.holt@larkfield.example"
OTHER_EMAIL = "odo.brenn@quillmoor.example"
NAME = "Mira Holt"
CARD = "4539000012345676"
PASSWORD = "plum-Otter-71"
PLANTED = (EMAIL, OTHER_EMAIL, NAME, CARD, PASSWORD)

# For clients of plain HTTP: each would otherwise spend 0.1 s loading the system's certificates.
NO_TRUST = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def digest(key):
    return "sha256:" + hashlib.sha256(key.encode()).hexdigest()


def keyed_teams(*names, **settings):
    """A config's `teams`, where team NAME has the key `NAME-key`."""
    return {name: {"keys": {"app": digest(f"{name}-key")}, **settings} for name in names}


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def write_config(folder, provider, policy=None, **settings):
    """`policy` is a shipped policy's name, or the YAML or content of one that extends default."""
    (folder / "policies").mkdir(parents=True, exist_ok=True)
    name = policy or "default"
    if isinstance(policy, dict) or ":" in name:
        text = yaml.safe_dump(policy, sort_keys=False) if isinstance(policy, dict) else policy
        extends = "" if "extends:" in text else "extends: default\n"
        (folder / "policies" / "own.yaml").write_text(extends + text)
        name = "own"
    teams = settings.pop("teams", {"default": {}})
    keyed = all("keys" in team for team in teams.values())
    content = {
        "listen": "127.0.0.1:0",
        "policies": "policies",
        "data_dir": "data",
        "log_level": "debug",
        "upstreams": {
            "main": {"url": provider.url} | ({"api_key": "provider-key"} if keyed else {})
        },
        "teams": {n: {"policy": name, "upstream": "main", **team} for n, team in teams.items()},
        **settings,
    }
    path = folder / "config.yaml"
    path.write_text(yaml.safe_dump(content))
    return path


class Running:
    """What tests do with a proxy, however it runs."""

    def __init__(self, config_path, url):
        self.config_path = config_path
        self.url = url
        self._resources = ExitStack()
        http = httpx2.Client(base_url=url, timeout=60, verify=NO_TRUST)
        self.http = self._resources.enter_context(http)

    def client(self, key="sk-test", prefix="", **options):
        options["http_client"] = openai.DefaultHttpxClient(verify=NO_TRUST)
        client = openai.OpenAI(
            base_url=f"{self.url}{prefix}/v1", api_key=key, max_retries=0, timeout=60, **options
        )
        return self._resources.enter_context(client)

    def post(self, body, path="/v1/chat/completions", key="sk-test", headers=None):
        """`body` is bytes, JSON, or the text of one user message."""
        if isinstance(body, str):
            body = {"model": "m", "messages": [chat.user(body)]}
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        sent = {"authorization": f"Bearer {key}", "content-type": "application/json"}
        return self.http.post(path, content=content, headers=sent | (headers or {}))

    def records(self, kind=None):
        """The audit trail, oldest first."""
        with open_state(load_config(self.config_path), serving=False) as state:
            return list(list_records(state.trail, Filter(kind=kind)))

    def stop(self):
        self._resources.close()


class InThread(Running):
    def __init__(self, config_path):
        config = load_config(config_path)
        self.state = open_state(config)
        self.runtime = Runtime(config, PolicyStore(config), self.state, Rates(config))
        listener = listen(config.host, config.port)
        super().__init__(config_path, f"http://127.0.0.1:{listener.getsockname()[1]}")
        self.worker = Worker(self.runtime)
        self._thread = threading.Thread(target=self.worker.run, args=([listener],))
        self._thread.start()
        eventually(lambda: self.worker.started)

    def stop(self):
        super().stop()
        if self._thread.is_alive():
            (self.config_path.parent / "metrics.log").write_bytes(self.runtime.metrics.render())
            self.worker.should_exit = self.worker.force_exit = True
            self._thread.join()
            self.state.close()


class InProcess(Running):
    def __init__(self, config_path, *flags, env=None):
        self.log = config_path.parent / f"serve-{time.monotonic_ns()}.log"
        command = [sys.executable, "-m", "proxy", "serve", "--config", config_path, *flags]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command, stdout=log, stderr=log, env=os.environ | (env or {})
            )
        super().__init__(config_path, eventually(self._announced, 60)[1])

    def _announced(self):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(r"listening on (\S+)\n", self.log.read_text())

    def stop(self):
        super().stop()
        self.process.terminate()
        self.process.wait(60)


@pytest.fixture
def provider():
    """Echoes a chat's last message until a test sets `answer`."""
    provider = Provider(chat.echo)
    yield provider
    provider.close()


@pytest.fixture
def serve(provider, tmp_path):
    """`serve(policy, **config)` starts a proxy in front of `provider`.

    Proxies with the same `folder` share their data. With `flags`, it is `coatcheck serve` in a
    process of its own.
    """
    with ExitStack() as running:

        def start(policy=None, *, folder="proxy", flags=None, env=None, **settings):
            path = write_config(tmp_path / folder, provider, policy, **settings)
            proxy = InThread(path) if flags is None else InProcess(path, *flags, env=env)
            running.callback(proxy.stop)
            return proxy

        yield start


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param

"""Servers on loopback, each a process whose CPU time and memory can be read."""

import hashlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import yaml

KEY, OTHER_KEY = "bench-key", "other-key"


@dataclass
class Server:
    name: str
    origin: str
    process: psutil.Process

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_ms(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._family()) * 1000

    def memory_mb(self) -> float:
        return sum(process.memory_info().rss for process in self._family()) / 2**20


class Rig:
    """Starts the provider at once and other servers on request; stops them all on exit."""

    has_two_teams = False

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.provider = self._start("provider", f"exec {_PYTHON} -m bench.rig.provider $PORT", "")

    def passthrough(self, stack: str = "httpx") -> Server:
        name = "pass-through" if stack == "httpx" else f"pass-through on {stack}"
        return self.other(name, f"exec {_PYTHON} -m bench.rig.passthrough $PORT $UPSTREAM {stack}")

    def coatcheck(self, policy: dict[str, object] | None = None, vault: str = "sqlite") -> Server:
        """With the default policy, names and audit on, unless `policy` says otherwise."""
        return self.other("coatcheck", f"{_SERVE} {self.config(policy, vault)}")

    def coatcheck_at(self, revision: str) -> Server:
        """The same, as this repository had it at another commit."""
        source = self.folder / "revision"
        source.mkdir()
        archive = subprocess.run(["git", "archive", revision], check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
        config = self.config(None, "sqlite", source)
        return self.other(revision, f"cd {source} && PYTHONPATH=. {_SERVE} {config}")

    def config(
        self, policy: dict[str, object] | None, vault: str, folder: Path | None = None
    ) -> Path:
        folder = folder or self.folder
        keys = {"bench": KEY, "other": OTHER_KEY} if self.has_two_teams else {"bench": KEY}
        config = {
            "policies": ".",
            "data_dir": "data",
            "vault": vault,
            "limits": {"requests_per_minute": 10**7},
            "upstreams": {"main": {"url": f"{self.provider.origin}/v1"}},
            "teams": {name: _team(key) for name, key in keys.items()},
        }
        (folder / "bench.yaml").write_text(yaml.dump({"extends": "default", **(policy or {})}))
        (folder / "config.yml").write_text(yaml.dump(config))
        return folder / "config.yml"

    def other(self, name: str, command: str) -> Server:
        """`command` is run by the shell, and listens on $PORT in front of $UPSTREAM."""
        return self._start(name, command, self.provider.origin)

    def _start(self, name: str, command: str, upstream: str) -> Server:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        log = self.folder / f"{port}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                shell=True,
                env=os.environ | {"PORT": str(port), "UPSTREAM": upstream},
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._stack.callback(_stop, process)
        while not _listens(port):
            if process.poll() is not None:
                sys.exit(f"{name} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        return Server(name, f"http://127.0.0.1:{port}", psutil.Process(process.pid))


_PYTHON = f"'{sys.executable}'"
_SERVE = f"exec {_PYTHON} -m proxy serve --port $PORT --config"


def _team(key: str) -> dict[str, object]:
    digest = hashlib.sha256(key.encode()).hexdigest()
    return {"policy": "bench", "upstream": "main", "keys": {"app": f"sha256:{digest}"}}


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def rig() -> Iterator[Rig]:
    with ExitStack() as stack:
        yield Rig(stack)

"""`coatcheck serve` as a process: its start, its signals and its workers."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, IncompleteRead
from pathlib import Path

import httpx2
import pytest

from tests.operations.checks import assert_refused, error_of, log_lines, never_ending, total
from tests.operations.sockets import PATIENCE, body, request, response
from tests.support import chat
from tests.support.proxies import EMAIL, OTHER_EMAIL, eventually, write_config

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds workers through /proc")

POLICY = {"detect": {"names": "off"}}
NEW_CONNECTION = {"connection": "close"}


def command(*arguments):
    command = [sys.executable, "-m", "proxy", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def state_of(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    return "Z"


def await_workers(proxy, count):
    """The process ids of this many workers, in the order in which they became ready."""

    def ready():
        pids = [line["pid"] for line in log_lines(proxy) if line["event"] == "worker ready"]
        return len(pids) == count and pids

    return eventually(ready, 60)


def connection_to(proxy, worker, workers):
    """A connection that this worker holds, since the other was kept still while it was made."""
    connection = HTTPConnection(proxy.url.removeprefix("http://"), timeout=PATIENCE)
    (other,) = set(workers) - {worker}
    os.kill(other, signal.SIGSTOP)
    try:
        eventually(lambda: state_of(other) == "T")
        connection.request("GET", "/healthz")
        connection.getresponse().read()
    finally:
        os.kill(other, signal.SIGCONT)
    return closing(connection)


def say(connection, text):
    connection.request("POST", "/v1/chat/completions", body(text), {"x-coatcheck-session": "s"})
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_lets_a_short_stream_finish_and_ends_a_long_one(serve, provider, workers):
    draining = threading.Event()

    async def short(received):
        yield chat.chunk({"content": "To "})
        await asyncio.to_thread(draining.wait, PATIENCE)
        yield chat.chunk({"content": received.tokens[0]}, "stop") + chat.DONE

    provider.answer = lambda got: short(got) if got.tokens else never_ending(got)
    proxy = serve(POLICY, flags=["--workers", str(workers)], limits={"shutdown_grace": "3s"})
    await_workers(proxy, workers)
    with ExitStack() as stack:
        clients = [stack.enter_context(request(proxy, body(text))) for text in (EMAIL, "go on")]
        finishing, endless = (stack.enter_context(response(client)) for client in clients)

        proxy.process.terminate()

        def is_draining():
            with suppress(httpx2.TransportError):  # an idle worker leaves at once
                return proxy.http.get("/readyz", headers=NEW_CONNECTION).status_code == 503

        eventually(is_draining)
        draining.set()
        finished = finishing.read().decode()
        assert EMAIL in finished and finished.endswith("data: [DONE]\n\n")
        assert error_of(endless.read().decode())["code"] == "shutting_down"

    assert proxy.process.wait(PATIENCE) == 0
    assert all(received.closed.wait(PATIENCE) for received in provider.received)
    assert [line for line in log_lines(proxy) if line["level"] != "info"] == []


def test_a_draining_worker_sends_new_requests_elsewhere(serve, provider):
    proxy = serve()
    proxy.runtime.draining = True

    reply = proxy.post(body())

    assert_refused(reply, 503, "shutting_down")
    assert (reply.headers["retry-after"], reply.headers["connection"]) == ("1", "close")
    assert provider.received == []


def test_workers_share_their_state_and_outlive_each_other_but_not_the_supervisor(
    serve, provider, tmp_path
):
    limits, env = {"requests_per_minute": 4}, {"TMPDIR": str(tmp_path)}
    proxy = serve(POLICY, flags=["--workers", "2"], limits=limits, env=env)
    workers = victim, survivor = await_workers(proxy, 2)

    with connection_to(proxy, victim, workers) as doomed:
        say(doomed, EMAIL)
        token = provider.last.tokens[0]
        provider.answer = never_ending
        doomed.request("POST", "/v1/chat/completions", body())
        with closing(doomed.getresponse()) as broken:
            os.kill(victim, signal.SIGKILL)
            with pytest.raises((IncompleteRead, ConnectionError)):
                broken.read()
    assert provider.last.closed.wait(PATIENCE)

    provider.answer = lambda got: chat.reply(got, token)
    workers = await_workers(proxy, 3)[1:]
    with (
        connection_to(proxy, survivor, workers) as old,
        connection_to(proxy, workers[1], workers) as new,
    ):
        for connection in (old, new):
            assert EMAIL in say(connection, OTHER_EMAIL)[1]
            assert provider.last.tokens[0].startswith("{{email:e_002:")
        # This worker alone has served one request of the four, and the team all of them.
        statuses = [say(old, "hello")[0] for _ in range(3)]
        assert statuses[-1] == 429

    def counted():
        metrics = proxy.http.get("/metrics").text
        return total(metrics, "coatcheck_requests_total") == 6 and metrics

    assert total(eventually(counted), "coatcheck_open_requests") == 0
    proxy.process.kill()
    eventually(lambda: all(state_of(pid) == "Z" for pid in workers))
    assert len(proxy.records("request")) == len(provider.received)
    assert command("audit", "verify", "--config", proxy.config_path).returncode == 0


@pytest.mark.parametrize(
    ("policy", "settings", "file", "wrong", "fix"),
    [
        (None, {"limits": {"body_sise": "1MB"}}, "config.yaml", "body_sise", "body_size"),
        ("types:\n  card: {model: tokn}\n", {}, "policies/own.yaml", "tokn", "token"),
    ],
    ids=["config", "policy"],
)
def test_a_mistake_stops_the_start_with_its_line_and_a_fix(
    tmp_path, provider, policy, settings, file, wrong, fix
):
    path = write_config(tmp_path, provider, policy, **settings)
    lines = (tmp_path / file).read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if wrong in text)

    result = command("serve", "--config", path, "--workers", "2")

    assert result.returncode != 0
    assert f"{Path(file).name}:{line}" in result.stderr and fix in result.stderr
    assert "Traceback" not in result.stderr


def test_a_port_in_use_is_named(tmp_path, provider):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = command("serve", "--config", write_config(tmp_path, provider), "--port", port)

    assert result.returncode != 0
    assert f"{port}: Address already in use" in result.stderr and "Traceback" not in result.stderr

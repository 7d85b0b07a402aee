"""Starts the server: one worker in this process, or several under a supervisor."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from prometheus_client.multiprocess import mark_process_dead

from proxy.config.loading import Config
from proxy.config.policies import PolicyStore
from proxy.errors import CoatcheckError, SetupError
from proxy.policy.attachments import AttachmentAction
from proxy.relay.connecting import trust_of
from proxy.runtime import heap, logs
from proxy.runtime.metrics import SHARED_FOLDER_VARIABLE
from proxy.runtime.state import open_state
from proxy.server.rates import Rates
from proxy.server.runtime import Runtime
from proxy.server.worker import Worker, check_tls

_RESTART_SECONDS = 0.5


def serve(
    config: Config,
    *,
    workers: int,
    attachments: AttachmentAction | None,
    announce: Callable[[int, PolicyStore], None],
) -> None:
    """Check all that can be checked, call `announce` with the port, and serve until a signal."""
    logs.configure(config.log_level)
    policies = PolicyStore(config, attachments=attachments)
    if config.tls:
        check_tls(config.tls)
    for team in config.teams.values():
        for upstream in team.upstreams.values():
            trust_of(upstream)
    _raise_file_limit()
    rates = Rates(config)
    with listen(config.host, config.port) as listener, open_state(config) as state:
        announce(listener.getsockname()[1], policies)
        if workers == 1:
            _run(Worker(Runtime(config, policies, state, rates)), listener)
        else:
            _supervise(workers, (config, attachments, rates, listener))


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=4096)
    except OSError as error:
        problem = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise SetupError(
            f"Cannot listen on {host}:{port}: {problem}. Choose another with --host or --port."
        ) from None


def _raise_file_limit() -> None:
    """A stream takes two sockets, and the usual soft limit is 1,024."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _run(worker: Worker, listener: socket.socket) -> None:
    heap.use_one_arena()
    gc.freeze()  # what is loaded by now stays, so collections need not walk it
    gc.set_threshold(50_000, 20, 100)  # large scans make many tuples, and collections stall streams
    worker.run([listener])


def serve_for_parent(
    config: Config,
    attachments: AttachmentAction | None,
    rates: Rates,
    listener: socket.socket,
    on_ready: Callable[[], None] = lambda: None,
) -> None:
    """One worker in a child process, until a signal comes or its parent is gone."""
    logs.configure(config.log_level)
    _raise_file_limit()
    parent = multiprocessing.parent_process()
    assert parent
    policies = PolicyStore(config, attachments=attachments)
    with open_state(config) as state:
        runtime = Runtime(config, policies, state, rates)
        on_ready()
        _run(Worker(runtime, orphaned=lambda: not parent.is_alive()), listener)


def _work(
    config: Config, attachments: AttachmentAction | None, rates: Rates, listener: socket.socket
) -> None:
    try:
        serve_for_parent(config, attachments, rates, listener)
    except CoatcheckError as error:
        logs.log(logging.ERROR, "worker cannot start", problem=str(error))
        sys.exit(1)


def _supervise(
    count: int, arguments: tuple[Config, AttachmentAction | None, Rates, socket.socket]
) -> None:
    context = multiprocessing.get_context("spawn")
    workers: list[BaseProcess] = []
    stopping = False

    def stop(_signal: int, _frame: object) -> None:
        nonlocal stopping
        stopping = True

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)
    with tempfile.TemporaryDirectory(prefix="coatcheck-metrics-") as folder:
        os.environ[SHARED_FOLDER_VARIABLE] = folder
        while not stopping:
            while len(workers) < count:
                workers.append(context.Process(target=_work, args=arguments))
                workers[-1].start()
            wait([worker.sentinel for worker in workers], timeout=0.1)
            for dead in [worker for worker in workers if not stopping and not worker.is_alive()]:
                logs.log(logging.ERROR, "worker ended; starting another", exit_code=dead.exitcode)
                mark_process_dead(dead.pid, folder)  # type: ignore[no-untyped-call]
                workers.remove(dead)
                time.sleep(_RESTART_SECONDS)
        arguments[-1].close()  # or connections would queue up here once the workers stop listening
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()

"""The proxy of a run. It has a process of its own, out of reach of the terminal's signals."""

import multiprocessing
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

from proxy.config.loading import Config
from proxy.errors import CoatcheckError, SetupError
from proxy.policy.attachments import AttachmentAction


@contextmanager
def serving(
    config: Config, attachments: AttachmentAction | None, listener: socket.socket, log: Path
) -> Iterator[None]:
    """Takes over `listener`. If the proxy cannot start, this raises before the block runs."""
    context = multiprocessing.get_context("spawn")
    from_proxy, to_parent = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(config, attachments, listener, log, to_parent))
    process.start()
    # With the only copies there, a proxy that dies refuses connections and ends the pipe.
    listener.close()
    to_parent.close()
    try:
        _wait_until_ready(from_proxy)
        yield
    finally:
        from_proxy.close()
        process.terminate()
        process.join()


def _wait_until_ready(from_proxy: Connection) -> None:
    try:
        problem = from_proxy.recv()
    except EOFError:
        problem = "The proxy ended while starting. `coatcheck serve` will show why."
    if problem:
        raise SetupError(problem)


def _serve(
    config: Config,
    attachments: AttachmentAction | None,
    listener: socket.socket,
    log: Path,
    to_parent: Connection,
) -> None:
    if sys.platform != "win32":
        os.setsid()
    with log.open("ab") as file:  # a line on the terminal would garble the command's screen
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())

    from proxy.server.rates import Rates
    from proxy.server.serving import serve_for_parent

    try:
        serve_for_parent(config, attachments, Rates(config), listener, lambda: to_parent.send(None))
    except CoatcheckError as error:
        to_parent.send(str(error))

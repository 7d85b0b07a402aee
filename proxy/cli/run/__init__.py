"""`coatcheck run`: one command behind a proxy of its own."""

import os
import secrets
import socket
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from proxy.cli.options import AttachmentsOption, PolicyOption

# Whatever follows the command's name is the command's own, with or without `--`.
CONTEXT_SETTINGS = {"allow_interspersed_args": False}
_HOST = "127.0.0.1"


def run(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND", hidden=True)],
    policy: PolicyOption = "agent",
    upstream: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The provider's base URL, if not the command's own."),
    ] = None,
    attachments: AttachmentsOption = None,
) -> None:
    """Run a command with its calls to models going through a proxy.

    \b
    coatcheck run -- claude
    coatcheck run --policy ours.yaml -- codex exec "Fix the tests"
    coatcheck run --upstream http://localhost:11434/v1 -- python app.py
    """
    from proxy.cli.run import background, foreground, summary
    from proxy.cli.run.launch import Launch
    from proxy.cli.run.redirecting import redirect
    from proxy.cli.run.upstreams import RunUpstreams
    from proxy.config.loading import load_config

    session = f"run-{secrets.token_hex(6)}"
    defaults = load_config(None, upstream=upstream, policy=policy)
    with (
        TemporaryDirectory(prefix="coatcheck-run-") as folder,
        socket.create_server((_HOST, 0)) as listener,
    ):
        upstreams = RunUpstreams(f"http://{_HOST}:{listener.getsockname()[1]}", upstream)
        launch = redirect(Launch(command, dict(os.environ), Path(folder)), upstreams)
        config = upstreams.added_to(defaults, session)
        log = Path(folder, "proxy.log")

        with background.serving(config, attachments, listener, log):
            exit_code = foreground.run_to_end(launch)
        summary.tell(config, session, log)
    raise typer.Exit(exit_code)

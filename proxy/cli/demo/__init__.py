"""`coatcheck demo`: the billing story, through the real proxy."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import typer

_SETTINGS = ("COATCHECK_", "PROMETHEUS_")


def demo() -> None:
    """Follow a card number through the four boundaries.

    It runs the real proxy against a scripted provider, needs no key or
    network, and leaves nothing behind.

    \b
    coatcheck demo
    """
    with _without_settings():
        # Imported only now, since the metrics library reads its variable as it loads.
        from proxy.cli.demo.stage import staged
        from proxy.cli.demo.story import ScriptedModel, play
        from proxy.cli.demo.telling import told

        with staged(ScriptedModel().answer) as stage:
            story = play(stage)
    typer.echo("\n".join(told(story)))


@contextmanager
def _without_settings() -> Iterator[None]:
    """The user's own keys, data folder and metrics must not be touched."""
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_SETTINGS)}
    try:
        yield
    finally:
        os.environ.update(saved)

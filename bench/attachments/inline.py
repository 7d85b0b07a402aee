"""Runs a file's jobs in this process, so that all of their CPU time is counted."""

import pickle
from collections.abc import Callable
from typing import Any

from proxy.relay.attachments.jobs import FileServices, Jobs
from proxy.relay.attachments.workers import Source, Workers
from proxy.runtime.scheduler import Scheduler


class InlineWorkers(Workers):
    last_arguments: tuple[Any, ...] = ()

    async def run(
        self, team: str, function: Callable[..., Any], source: Source, *arguments: object
    ) -> tuple[Any, int]:
        self.last_arguments = pickle.loads(pickle.dumps(arguments))
        answer = pickle.dumps(function(source.data, *arguments))
        return pickle.loads(answer), len(answer)


def inline_jobs() -> tuple[Jobs, InlineWorkers]:
    services = FileServices(Scheduler())
    workers = services.workers = InlineWorkers()
    return Jobs(services, "bench"), workers

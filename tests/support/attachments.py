"""Takes attachments through the pipeline's step, with their jobs run in the test's own process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from proxy.relay.attachments.jobs import FileServices, Jobs
from proxy.relay.attachments.step import Attachments
from proxy.relay.attachments.trial import try_file
from proxy.runtime.scheduler import Scheduler


class InlineWorkers:
    """Saves starting a process for each test."""

    size = 1

    def __init__(self):
        self.calls = []

    async def run(self, team, function, source, *arguments):
        self.calls.append(function.__name__)
        return function(source.data, *arguments), 0

    async def close(self):
        pass


def with_jobs(work):
    """Await `work(jobs)` on a loop of its own, since the test may be running one."""

    async def run():
        services = FileServices(Scheduler())
        services.workers = InlineWorkers()
        try:
            return await work(Jobs(services, "team"))
        finally:
            await services.close()
            services.scheduler.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def read_attachments(prompt, policy):
    """Raises the refusal, if there is one."""

    async def read(jobs):
        attachments = Attachments(prompt, policy, jobs, {})
        await attachments.read()
        return attachments.refusal

    if prompt.media and (refusal := with_jobs(read)):
        raise refusal


def masked_file(policy, data, name):
    return with_jobs(lambda jobs: try_file(jobs, policy, data, name))

import asyncio

from proxy.relay.attachments import jobs
from proxy.runtime.scheduler import Scheduler


async def test_an_unused_result_is_dropped_while_other_files_keep_coming(monkeypatch):
    monkeypatch.setattr(jobs, "_SWEEP_SECONDS", 0)
    now, made = [0.0], []
    monkeypatch.setattr(jobs, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    services = jobs.FileServices(Scheduler())

    async def send(name):
        async def read():
            made.append(name)
            return name, 1

        await services.once(name, read)
        await asyncio.sleep(0.002)

    await send("once")
    for minute in range(0, 20, 4):
        now[0] = 60.0 * minute
        await send("resent")
    await send("once")
    await services.close()
    services.scheduler.close()

    assert made == ["once", "resent", "once"]

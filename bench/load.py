"""One worker under load: many slow streams, a huge request among streams, and a soak.

python -m bench.load streams | stall | soak [--minutes 10]
"""

import argparse
import asyncio
import random
import resource
import time
from itertools import pairwise

from bench.rig import client, texts
from bench.rig.client import percentile, table
from bench.rig.processes import Server, rig

STREAMS = 2000


async def streams(proxy: Server, _minutes: float) -> list[list[object]]:
    """`ask` raises if a stream is dropped or gets another's values."""
    rng, started = random.Random(0), set()
    async with client.session() as http:
        await client.ask(http, proxy, texts.letter(rng), stream="1@0")
        idle = proxy.memory_mb()
        tasks = []
        for number in range(STREAMS):
            note = lambda number=number: started.add(number)  # noqa: E731
            stream = client.ask(http, proxy, texts.letter(rng), stream="40@1", on_chunk=note)
            tasks.append(asyncio.create_task(stream))
            await asyncio.sleep(0.005)
        while len(started) < STREAMS and not any(task.done() for task in tasks):
            await asyncio.sleep(0.1)
        at_once, busy = len(started) - sum(task.done() for task in tasks), proxy.memory_mb()
        intact = len(await asyncio.gather(*tasks))
    return [
        ["Idle, MB", "Streams open at once", "Ended intact", "Memory for each, KB"],
        [idle, at_once, intact, (busy - idle) * 1024 / at_once],
    ]


async def stall(proxy: Server, _minutes: float) -> list[list[object]]:
    rng = random.Random(0)
    huge = texts.letter(rng, 10 * 2**20)
    arrivals: list[list[float]] = [[] for _ in range(20)]

    def gaps(start: float, end: float) -> list[float]:
        return [(b - a) * 1000 for times in arrivals for a, b in pairwise(times) if start < b < end]

    async with client.session() as http:
        flowing = [
            asyncio.create_task(
                client.ask(
                    http,
                    proxy,
                    texts.contact(rng),
                    stream="9000@0.02",
                    on_chunk=lambda times=times: times.append(time.perf_counter()),
                )
            )
            for times in arrivals
        ]
        await asyncio.sleep(1)
        quiet = time.perf_counter()
        await asyncio.sleep(5)
        busy = time.perf_counter()
        await client.ask(http, proxy, huge)
        end = time.perf_counter()
        for task in flowing:
            task.cancel()
    during = gaps(busy, end)
    return [
        ["Quiet p99 gap, ms", "p99 gap during the scan, ms", "Longest gap, ms", "The scan, s"],
        [percentile(gaps(quiet, busy), 99), percentile(during, 99), max(during), end - busy],
    ]


async def soak(proxy: Server, minutes: float) -> list[list[object]]:
    """New texts, streams and sessions without a pause, so that every cache fills."""
    rng, served = random.Random(0), 0

    async def user() -> None:
        nonlocal served
        while True:
            session = {"x-coatcheck-session": f"s{served // 50}"} if served % 4 == 0 else None
            stream = "20@0.005" if served % 3 == 0 else None
            await client.ask(http, proxy, texts.letter(rng), stream=stream, headers=session)
            served += 1

    rows: list[list[object]] = [["Minute", "Requests so far", "Memory, MB"]]
    async with client.session() as http, asyncio.TaskGroup() as group:
        users = [group.create_task(user()) for _ in range(8)]
        for tenth in range(1, 11):
            await asyncio.sleep(minutes * 6)
            rows.append([f"{minutes * tenth / 10:g}", served, proxy.memory_mb()])
        for task in users:
            task.cancel()
    return rows


def main() -> None:
    trials = {trial.__name__: trial for trial in (streams, stall, soak)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--minutes", type=float, default=10, help="how long the soak lasts")
    arguments = parser.parse_args()
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (16384, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    with rig() as servers:
        print(table(*asyncio.run(trials[arguments.trial](servers.coatcheck(), arguments.minutes))))


if __name__ == "__main__":
    main()

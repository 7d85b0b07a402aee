"""CPU time, added latency and memory of Coatcheck, a bare pass-through and any other proxy.

python -m bench.speed --revision 63c2076 --other bench/rivals/llm-redact
"""

import argparse
import asyncio
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bench.rig import client, texts
from bench.rig.client import percentile, table
from bench.rig.processes import Server, rig

CHUNKS = 400
ROUNDS = 5  # the servers take turns, so that a busy moment hits them all alike
HISTORY = texts.history(random.Random(0), 100_000)


class Load(NamedTuple):
    name: str
    requests: int  # a round
    text: Callable[[random.Random], str]
    history: list[client.Message] | None = None
    stream: str | None = None
    tools: list[client.Message] | None = None
    grows: bool = False  # within a round, each turn and its answer join the history


LOADS = [
    Load("2 KB of new prose", 200, texts.letter),
    Load("Agent turn on 100 KB", 40, lambda rng: texts.letter(rng, 500), HISTORY),
    Load(
        "Agent turn on 400 KB",
        12,
        lambda rng: texts.letter(rng, 500),
        texts.tool_loop(random.Random(0), calls=150, size=280_000),
        tools=texts.tools(random.Random(0), 40),
    ),
    Load(
        "Agent turn as 100 KB grows",
        40,
        lambda rng: texts.letter(rng, 500),
        HISTORY,
        grows=True,
    ),
    Load("100 KB of new code", 12, lambda rng: texts.code(rng, 100_000)),
    Load("One streamed chunk", 4, texts.contact, stream=f"{CHUNKS}@0.001"),
]


def histories(load: Load, batch: list[str]) -> Iterator[list[client.Message]]:
    """For each turn. The provider answers with a turn's last line."""
    history = load.history or []
    for text in batch:
        yield history
        if load.grows:
            answer = {"role": "assistant", "content": text.rpartition("\n")[2]}
            history = [*history, {"role": "user", "content": text}, answer]


async def measure(load: Load, provider: Server, proxies: list[Server]) -> list[list[object]]:
    cpu, took = defaultdict(float), defaultdict(list)
    async with client.session() as http:
        for round_number in range(-1, ROUNDS):  # the first warms up
            rng = random.Random(round_number)
            batch = [load.text(rng) for _ in range(load.requests)]
            for server in (provider, *proxies):
                before = server.cpu_ms()
                times = [
                    await client.ask(
                        http, server, text, history, tools=load.tools, stream=load.stream
                    )
                    for text, history in zip(batch, histories(load, batch), strict=True)
                ]
                if round_number >= 0:
                    cpu[server.name] += server.cpu_ms() - before
                    took[server.name] += times
    units = ROUNDS * load.requests * (CHUNKS if load.stream else 1)
    rows = []
    for proxy in proxies:
        added = [
            percentile(took[proxy.name], p) - percentile(took[provider.name], p) for p in (50, 99)
        ]
        ratio = cpu["coatcheck"] / cpu[proxy.name]
        latency = ["", ""] if load.stream else added
        rows.append(
            [load.name, proxy.name, cpu[proxy.name] / units, ratio, *latency, proxy.memory_mb()]
        )
    return rows


def _name_of(command: str) -> str:
    program, _, arguments = command.strip().partition(" ")
    return f"{program.rpartition('/')[2]} {arguments}".strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--other",
        action="append",
        default=[],
        metavar="COMMAND",
        help="starts another proxy on $PORT, in front of $UPSTREAM (an origin, without /v1)",
    )
    parser.add_argument("--revision", help="also runs Coatcheck as it was at this commit")
    parser.add_argument(
        "--aiohttp", action="store_true", help="also runs a pass-through on bare aiohttp and ASGI"
    )
    parser.add_argument("--load", default="", help="only the loads whose name holds this")
    options = parser.parse_args()
    with rig() as servers:
        proxies = [servers.coatcheck(), servers.passthrough()]
        if options.aiohttp:
            proxies.append(servers.passthrough("aiohttp"))
        if options.revision:
            proxies.append(servers.coatcheck_at(options.revision))
        proxies += [servers.other(_name_of(command), command) for command in options.other]
        rows = []
        for load in LOADS:
            if options.load in load.name:
                rows += asyncio.run(measure(load, servers.provider, proxies))
    header = [
        "Load",
        "Proxy",
        "CPU, ms",
        "Coatcheck's CPU over it",
        "Added p50, ms",
        "Added p99, ms",
        "Memory, MB",
    ]
    print(table(header, *rows))


if __name__ == "__main__":
    main()

"""How long one team's ordinary requests take while another team sends heavy ones.

python -m bench.fairness [--revision 63c2076] [--scan PAGES]
"""

import argparse
import asyncio
import base64
import gzip
import json
import random
import statistics
import time
from collections.abc import Callable

import aiohttp

from bench.attachments.samples import scanned_pdf
from bench.rig import client, texts
from bench.rig.client import table
from bench.rig.processes import KEY, OTHER_KEY, Server, rig

_rng = random.Random(0)
_GZIP = {"content-encoding": "gzip"}


def chat(content: object, model: str = "m") -> bytes:
    messages = [{"role": "user", "content": content}, {"role": "user", "content": "Go on."}]
    return json.dumps({"model": model, "messages": messages}).encode()


def long_reply() -> bytes:
    """The provider repeats its answer as often as the model's name says."""
    return json.dumps(
        {"model": "x120", "messages": [{"role": "user", "content": _CONTACT}]}
    ).encode()


_CONTACT = texts.contact(_rng)
ORDINARY: dict[str, Callable[[], tuple[bytes, dict[str, str]]]] = {
    "12 KB prompt": lambda: (chat(texts.letter(_rng, 12_000)), {}),
    'Gzipped "hi"': lambda: (gzip.compress(chat("hi")), _GZIP),
    "12 KB reply": lambda: (long_reply(), {}),
}


async def send(
    http: aiohttp.ClientSession, proxy: Server, key: str, body: bytes, headers: dict[str, str]
) -> float:
    """The milliseconds that it took."""
    started = time.perf_counter()
    sent = {"authorization": f"Bearer {key}", **headers}
    url = f"{proxy.origin}/v1/chat/completions"
    async with http.post(url, data=body, headers=sent) as reply:
        answer = await reply.read()
    if reply.status != 200:
        raise RuntimeError(f"{proxy.name} answered {reply.status}: {answer[:300]!r}")
    return (time.perf_counter() - started) * 1000


async def ordinary_times(
    http: aiohttp.ClientSession, proxy: Server, go_on: Callable[[int], bool]
) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in ORDINARY}
    rounds = 0
    while go_on(rounds):
        for name, make in ORDINARY.items():
            times[name].append(await send(http, proxy, OTHER_KEY, *make()))
            await asyncio.sleep(0.1)
        rounds += 1
    return times


async def measure(proxy: Server, heavy_bodies: list[bytes]) -> list[list[object]]:
    async with client.session() as http:
        await ordinary_times(http, proxy, lambda rounds: rounds < 2)  # warms up
        idle = await ordinary_times(http, proxy, lambda rounds: rounds < 15)
        heavy = asyncio.gather(*(send(http, proxy, KEY, body, {}) for body in heavy_bodies))
        await asyncio.sleep(0.1)
        busy = await ordinary_times(http, proxy, lambda _: not heavy.done())
        heavy_ms = max(await heavy)
    rows: list[list[object]] = []
    for name in ORDINARY:
        alone, beside = statistics.median(idle[name]), statistics.median(busy[name])
        rows.append([proxy.name, name, alone, beside, beside / alone, max(busy[name]), heavy_ms])
    return rows


def pdf_request(pdf: bytes) -> bytes:
    data = "data:application/pdf;base64," + base64.b64encode(pdf).decode()
    return chat([{"type": "file", "file": {"filename": "scan.pdf", "file_data": data}}])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--revision", help="also runs Coatcheck as it was at this commit")
    parser.add_argument(
        "--scan", type=int, metavar="PAGES", help="sends a scanned PDF, not four lists of phones"
    )
    options = parser.parse_args()
    if options.scan:
        heavy, policy = [pdf_request(scanned_pdf(_rng, options.scan))], {"attachments": "mask"}
    else:
        heavy, policy = [chat(texts.phones(_rng, 900_000)) for _ in range(4)], None
    with rig() as servers:
        servers.has_two_teams = True
        proxies = [servers.coatcheck(policy)]
        if options.revision:
            proxies.append(servers.coatcheck_at(options.revision))
        rows = [row for proxy in proxies for row in asyncio.run(measure(proxy, heavy))]
    header = ["Proxy", "Request", "Idle, ms", "Beside the load, ms", "Ratio", "Longest, ms"]
    print(table([*header, "The load, ms"], *rows))


if __name__ == "__main__":
    main()

"""Sends chat requests, and checks that each reply is the one that was asked for."""

import json
import statistics
import time
from collections.abc import Callable

import aiohttp

from bench.rig.processes import KEY, Server

Message = dict[str, object]


def session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        headers={"authorization": f"Bearer {KEY}", "content-type": "application/json"},
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
        timeout=aiohttp.ClientTimeout(total=900),
    )


async def ask(
    http: aiohttp.ClientSession,
    server: Server,
    text: str,
    history: list[Message] | None = None,
    *,
    tools: list[Message] | None = None,
    stream: str | None = None,
    headers: dict[str, str] | None = None,
    on_chunk: Callable[[], None] = lambda: None,
) -> float:
    """The milliseconds that it took. `stream` is the provider's script, `CHUNKS@SECONDS`."""
    messages = [*(history or ()), {"role": "user", "content": text}]
    request = {"model": stream or "m", "stream": bool(stream), "messages": messages}
    body = json.dumps(request | ({"tools": tools} if tools else {}))
    started, raw = time.perf_counter(), bytearray()
    url = f"{server.origin}/v1/chat/completions"
    async with http.post(
        url,
        data=aiohttp.BytesPayload(body.encode()) if len(body) < 2**20 else _pieces(body),
        headers=headers,
    ) as reply:
        async for chunk in reply.content.iter_any():
            on_chunk()
            raw += chunk
    took = (time.perf_counter() - started) * 1000
    if reply.status != 200 or _last_line(bytes(raw), bool(stream)) != text.rpartition("\n")[2]:
        raise RuntimeError(f"{server.name} gave a wrong reply ({reply.status}): {raw[-300:]!r}")
    return took


async def _pieces(body: str):
    for at in range(0, len(body), 2**16):
        yield body[at : at + 2**16].encode()


def _last_line(raw: bytes, streamed: bool) -> str:
    if not streamed:
        return json.loads(raw)["choices"][0]["message"]["content"]
    if b"[DONE]" not in raw[-30:]:
        return "(the stream was cut)"
    chunks = (json.loads(line[5:]) for line in raw.splitlines() if line.startswith(b"data: {"))
    text = "".join(c["choices"][0]["delta"].get("content") or "" for c in chunks if c["choices"])
    return text.rpartition("\n")[2]


def percentile(values: list[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def table(*rows: list[object]) -> str:
    """Markdown, with the first row as its header."""
    cells = [
        [
            f"{c:.3g}"
            if isinstance(c, float) and c < 100
            else f"{c:.0f}"
            if isinstance(c, float)
            else str(c)
            for c in row
        ]
        for row in rows
    ]
    cells.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)

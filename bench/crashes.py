"""Kills the proxy under load, again and again, and checks that no entry or record was lost.

The load mixes request, session and corpus scope, Chat and Messages, whole and streamed replies, and
short requests with long ones that repeat their history.

python -m bench.crashes [--kills 200] [--seed 0] [--vault postgresql://…]
"""

import argparse
import itertools
import logging
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2

from proxy.config.loading import load_config
from proxy.runtime.state import open_state
from tests.support import anthropic, chat
from tests.support.provider import TOKEN, Provider, Received
from tests.support.proxies import InProcess, keyed_teams, write_config

_POLICY = {"detect": {"names": "off"}, "corpora": ["kb-*"], "tokens": {"note": "never"}}
_SCOPES = [
    {},
    *({"x-coatcheck-session": name} for name in ("a", "b")),
    *({"x-coatcheck-corpus": name} for name in ("kb-a", "kb-b")),
]
_CLIENTS = 8
_VALUES_EACH = 3
_HISTORY = [f"earlier{n}@oakfield.example" for n in range(40)]
_LONGEST_LIFE = 0.5  # seconds, from the provider's first request


@dataclass
class Outcome:
    requests: int  # that the provider saw
    lost_entries: int
    lost_records: int
    chain_intact: bool


def _values(number: int) -> list[str]:
    own = [f"user{number}.{n}@oakfield.example" for n in range(_VALUES_EACH)]
    return _HISTORY + own if number % 3 == 0 else own


def _scope(number: int) -> dict[str, str]:
    return _SCOPES[number % len(_SCOPES)]


def _echo(received: Received) -> object:
    return (anthropic if received.path.endswith("/messages") else chat).echo(received)


def _send_until_killed(proxy: InProcess, numbers: Iterator[int], answered: list[str]) -> None:
    with suppress(httpx2.TransportError):
        for number in numbers:
            message = chat.user(" ".join([f"#{number}", *_values(number)]))
            body = {"model": "m", "max_tokens": 9, "messages": [message], "stream": number % 2 == 0}
            path = "/v1/messages" if number % 7 == 0 else "/v1/chat/completions"
            reply = proxy.post(body, path, key="load-key", headers=_scope(number))
            answered.append(reply.raise_for_status().headers["x-coatcheck-request-id"])


def _kill_under_load(
    config: Path, provider: Provider, numbers: Iterator[int], answered: list[str], life: float
) -> None:
    proxy = InProcess(config)
    with ExitStack() as stack:
        stack.callback(proxy.stop)
        pool = stack.enter_context(ThreadPoolExecutor(_CLIENTS))
        stack.callback(proxy.process.kill)
        first = len(provider.received) + 1
        clients = [
            pool.submit(_send_until_killed, proxy, numbers, answered) for _ in range(_CLIENTS)
        ]
        provider.wait_for(first)
        time.sleep(life)
    for client in clients:
        client.result()


def _lost_entries(proxy: InProcess, seen: dict[int, str]) -> int:
    lost = 0
    for scope in filter(None, _SCOPES):  # request scope stores none
        numbers = [number for number in seen if _scope(number) == scope]
        tokens = [token for number in numbers for token in TOKEN.findall(seen[number])]
        values = [value for number in numbers for value in _values(number)]
        body = {"text": " ".join(tokens), "for": "display"}
        reply = proxy.post(body, "/coatcheck/v1/restore", key="load-key", headers=scope)
        restored = reply.raise_for_status().json()["text"].split()
        lost += sum(got != value for got, value in zip(restored, values, strict=True))
    return lost


def _lost_requests(proxy: InProcess, seen: dict[int, str]) -> int:
    """Those that the provider saw, whose tokens and values no record of the trail lists."""
    recorded = {tuple(map(tuple, record["tokens"])) for record in proxy.records("request")}
    lost = 0
    with open_state(load_config(proxy.config_path), serving=False) as state:
        for number, text in seen.items():
            labels = (token[2:].rpartition(":")[0] for token in TOKEN.findall(text))
            fingerprints = (state.trail.fingerprint("load", value) for value in _values(number))
            lost += tuple(zip(labels, fingerprints, strict=True)) not in recorded
    return lost


def _lost_restores(proxy: InProcess, answered: list[str]) -> int:
    return len(set(answered) - {record["request_id"] for record in proxy.records("restore")})


def run(folder: Path, kills: int, seed: int, vault: str = "sqlite") -> Outcome:
    lives, numbers = random.Random(seed), itertools.count()
    answered: list[str] = []  # the requests whose restored reply a client got
    with closing(Provider(_echo)) as provider:
        config = write_config(folder, provider, _POLICY, vault=vault, teams=keyed_teams("load"))
        for _ in range(kills):
            _kill_under_load(config, provider, numbers, answered, lives.uniform(0, _LONGEST_LIFE))
    texts = (received.json["messages"][-1]["content"] for received in provider.received)
    seen = {int(text.split()[0][1:]): text for text in texts}
    proxy = InProcess(config)
    try:
        lost_records = _lost_requests(proxy, seen) + _lost_restores(proxy, answered)
        lost_entries = _lost_entries(proxy, seen)
    finally:
        proxy.stop()
    verify = [sys.executable, "-m", "proxy", "audit", "verify", "--config", config]
    intact = subprocess.run(verify, capture_output=True).returncode == 0
    return Outcome(len(seen), lost_entries, lost_records, intact)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--vault", default="sqlite", help="or the URL of an empty database")
    options = parser.parse_args()
    if any(name in os.environ for name in ("COATCHECK_DATA_DIR", "COATCHECK_KEY")):
        parser.error("unset COATCHECK_DATA_DIR and COATCHECK_KEY, so that no real data is touched")
    logging.getLogger("aiohttp.server").disabled = True  # each kill breaks the provider's streams
    with tempfile.TemporaryDirectory() as folder:
        outcome = run(Path(folder), options.kills, options.seed, options.vault)
    print(
        f"{options.kills} kills; the provider saw {outcome.requests} requests.\n"
        f"Entries lost: {outcome.lost_entries}. "
        f"Audit records lost: {outcome.lost_records}. Chain intact: {outcome.chain_intact}."
    )
    sys.exit(bool(outcome.lost_entries or outcome.lost_records or not outcome.chain_intact))


if __name__ == "__main__":
    main()

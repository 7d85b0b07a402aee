"""What a request costs against a large corpus or session, over a small one.

python -m bench.vault [--vault postgresql://...]
"""

import argparse
import asyncio
import random

from bench.rig import client, texts
from bench.rig.client import table
from bench.rig.processes import Server, rig
from proxy.config.loading import load_config
from proxy.runtime.state import State, open_state
from proxy.tokens.minting import Minter, Signer
from proxy.tokens.styles import HASH
from proxy.vault.types import ScopeId

POLICY = {"corpora": ["*"]}
WARM_UP, REQUESTS = 100, 1000


def fill_corpus(state: State, name: str, count: int) -> None:
    minter = Minter(Signer(state.keys.cap, "bench", "corpus", name), HASH, {}, ())
    for start in range(0, count, 20_000):
        values = map(stored_value, range(start, min(count, start + 20_000)))
        entries = [minter.mint(value, "email", frozenset(("email",))) for value in values]
        state.vault.intern(ScopeId("bench", "corpus", name), entries)


def stored_value(number: int) -> str:
    return f"user{number}@quillmoor.example"


def naming(kind: str, size: int) -> dict[str, str]:
    return {f"x-coatcheck-{kind}": f"of-{size}"}


async def compare(proxy: Server, kind: str, sizes: tuple[int, int]) -> list[object]:
    """A request holds two stored values; in a corpus, also three new ones.

    The two scopes take turns request by request, so that neither has a cache to itself.
    """
    rng, cpu, wall = random.Random(0), dict.fromkeys(sizes, 0.0), dict.fromkeys(sizes, 0.0)
    async with client.session() as http:
        for size in sizes if kind == "session" else ():
            filling = " ".join(map(stored_value, range(size)))
            await client.ask(http, proxy, f"{filling}\nThat is all.", headers=naming(kind, size))
        for number in range(-WARM_UP, REQUESTS):
            for size in sizes:
                known = " and ".join(stored_value(rng.randrange(size)) for _ in range(2))
                new = texts.contact(rng) if kind == "corpus" else ""
                text = f"{texts.prose(rng, 2000)}\n{new} Copy {known}."
                before = proxy.cpu_ms()
                took = await client.ask(http, proxy, text, headers=naming(kind, size))
                if number >= 0:
                    cpu[size] += (proxy.cpu_ms() - before) / REQUESTS
                    wall[size] += took
    small, large = sizes
    name = f"{kind} of {large:,} over {small:,}"
    return [name, cpu[small], cpu[large], cpu[large] / cpu[small], wall[large] / wall[small]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vault", default="sqlite", help="or the URL of an empty database")
    vault = parser.parse_args().vault
    corpora, sessions = (1000, 1_000_000), (10, 100_000)
    with rig() as servers:
        with open_state(load_config(servers.config(POLICY, vault))) as state:
            for size in corpora:
                fill_corpus(state, f"of-{size}", size)
        proxy = servers.coatcheck(POLICY, vault)
        rows = [
            asyncio.run(compare(proxy, *case))
            for case in (("corpus", corpora), ("session", sessions))
        ]
    print(table(["Scope", "Small: CPU, ms", "Large: CPU, ms", "CPU ratio", "Latency ratio"], *rows))


if __name__ == "__main__":
    main()

"""Ten times the size should cost at most twelve times the time and the memory.

python -m bench.scaling [NAME ...]
"""

import gc
import json
import random
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.rig import provider, texts
from bench.rig.client import table
from proxy.apis import jsonio
from proxy.apis.framing import sse
from proxy.apis.openai.chat import Chat
from proxy.masking.cache import SpanCache
from proxy.masking.plan import MaskResult, mask_alone
from proxy.masking.scan import PromptScan
from proxy.policy.loading import load_policy
from proxy.policy.policy import Policy
from proxy.restoring.reply import ReplyRestorer
from proxy.tokens.minting import Signer

LIMIT = 12
Job = Callable[[], object]
POLICY = load_policy("billing")  # the default, with field rules on top


def mask(body: bytes, policy: Policy = POLICY) -> tuple[list[str], MaskResult]:
    request = jsonio.parse_request(body)
    scan = PromptScan(Chat().read(request), policy, SpanCache())
    masked = mask_alone(scan, Signer(b"bench"), Chat())[1]
    jsonio.dumps(request)
    return [message["content"] for message in request["messages"]], masked


def request_of(*contents: str) -> bytes:
    return json.dumps({"messages": [{"role": "user", "content": c} for c in contents]}).encode()


def round_trip(*contents: str) -> Job:
    body = request_of(*contents)

    def job() -> None:
        sent, masked = mask(body)
        restorer = ReplyRestorer(masked, POLICY)
        for text in sent:
            restorer.channel().flush(text)

    return job


def run_of(unit: str, size: int) -> Job:
    return round_trip(f"{unit * (size // len(unit))} {texts.contact(random.Random(0))}")


def terms(count: int) -> Job:
    def job() -> None:
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "terms.yaml").write_text(policy)
            mask(body, load_policy("terms", Path(folder)))

    policy = f"types:\n  custom:project:\n    terms: {[f'project x{n}' for n in range(count)]}"
    body = request_of("See project x7.")
    return job


def stream(piece: str, count: int) -> Job:
    sent, masked = mask(request_of(texts.contact(random.Random(0))))
    text = piece or sent[-1]
    cycle = [provider.event({"content": text[at : at + 4]}) for at in range(0, len(text), 4)]

    def job() -> None:
        parser, rewriter = (
            sse.ServerSentEvents(2**20),
            Chat().stream({}, ReplyRestorer(masked, POLICY), 2**20),
        )
        for number in range(count):
            for event in parser.feed(cycle[number % len(cycle)]):
                rewriter.feed(event)

    return job


RUNS = {
    "digits": "1234567890",
    "spaced digits": "12 ",
    "braces": "{",
    "brackets and quotes": '["',
    "at signs": "@",
    "dotted letters": "x.",
    "backslashes": "\\",
    "one word": "q",
    "near tokens": "{{email:e_001:",
    "links": "https://a.example/e_001",
    "table lines": "name,b\n",
}
CASES: dict[str, tuple[int, Callable[[int], Job]]] = {
    "text": (100_000, lambda n: round_trip(texts.letter(random.Random(0), n))),
    "messages": (1000, lambda n: round_trip(*(f"Step {i} of the plan is done." for i in range(n)))),
    "values": (10_000, lambda n: round_trip(" ".join(f"u{i}@x.example" for i in range(n)))),
    "records": (
        1000,
        lambda n: round_trip(json.dumps([{"name": f"Zy Qo{i}", "cvv": i} for i in range(n)])),
    ),
    "policy terms": (10_000, terms),
    "stream of tokens": (5000, partial(stream, "")),
    "stream of braces": (5000, partial(stream, "{{{{")),
    **{name: (100_000, partial(run_of, unit)) for name, unit in RUNS.items()},
}


def seconds(job: Job) -> float:
    gc.collect()
    started = time.process_time()
    job()
    return time.process_time() - started


def peak_bytes(job: Job) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    gc.freeze()  # as the server does
    gc.set_threshold(50_000, 20, 100)
    rows = []
    for name in sys.argv[1:] or CASES:
        size, make = CASES[name]
        jobs = make(size), make(10 * size)
        small, large = map(
            min, zip(*([seconds(job) for job in jobs] for _ in range(3)), strict=True)
        )
        memory = peak_bytes(jobs[1]) / peak_bytes(jobs[0])
        rows.append([name, 10 * size, large * 1000, large / small, memory])
    print(table(["Case", "Larger size", "Its CPU, ms", "Time ratio", "Memory ratio"], *rows))
    sys.exit(any(max(row[3:]) > LIMIT for row in rows))


if __name__ == "__main__":
    main()

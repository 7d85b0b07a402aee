"""What the audit trail costs to write and to query, beside a checkout of another version.

python -m bench.trail [--records 500000] [--baseline FOLDER]
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

from proxy.audit.query import Filter, list_records
from proxy.audit.record import Record
from proxy.audit.report import report
from proxy.audit.trail import Trail
from proxy.policy.loading import load_policy
from proxy.storage.sqlite import Sqlite
from proxy.tokens.entry import Entry

try:
    from proxy.masking.plan import MaskResult
    from proxy.relay.recording import AuditRecorder
    from proxy.runtime.metrics import Metrics
except ImportError:  # as version 0.1.0 names them
    from proxy.boundary.masking import Masked as MaskResult
    from proxy.server.account import Account as AuditRecorder
    from proxy.server.metrics import Metrics

TEAMS = ("billing", "support", "search")
PEOPLE = 50_000
TURNS = 200


def open_trail(path: Path) -> Trail:
    path.touch()
    return Trail(Sqlite(path), b"k" * 32)


def cpu_ms(work: Callable[[], object]) -> float:
    before = time.process_time()
    work()
    return (time.process_time() - before) * 1000


def fill(trail: Trail, count: int) -> None:
    """Requests with three values each; two in five have a restore."""
    rng, batch = random.Random(0), []
    for number in range(count):
        if not batch or batch[-1].kind == "restore" or rng.random() > 0.4:
            team = rng.choice(TEAMS)
            record = Record("request", team, "app", "d" * 64, f"req_{number:024x}", mode="enforce")
            people = (f"user{rng.randrange(PEOPLE)}@example.com" for _ in range(3))
            record.tokens = [("email:e_001", trail.fingerprint(team, each)) for each in people]
            record.masked, record.added_ms = {"email": 3}, round(rng.lognormvariate(0, 1), 3)
            record.route = "POST /v1/chat/completions"
        else:
            request = batch[-1]
            record = Record("restore", request.team, "app", request.policy, request.request_id)
            (record.token, record.fingerprint), record.destination = request.tokens[0], "display"
        batch.append(record)
        if len(batch) == 1000 or number == count - 1:
            trail.append(batch)
            batch = []


def measure_queries(folder: Path, count: int) -> dict[str, float]:
    trail = open_trail(folder / "long.db")
    fill(trail, count)
    queries = {
        "list --value": lambda: list(list_records(trail, Filter(value="user7@example.com"))),
        "report": lambda: report(trail, Filter()),
    }
    figures = {"first report, with no summaries, CPU ms": cpu_ms(queries["report"])}
    for name, query in queries.items():
        figures[f"{name}, CPU ms"] = min(cpu_ms(query) for _ in range(2))
    return figures


def entry(number: int) -> Entry:
    """Every third is a name."""
    letters = "".join(chr(ord("a") + int(digit)) for digit in str(number))
    type_name = "email" if number % 3 else "person"
    value = f"{letters}@example.com" if number % 3 else f"Mira H{letters}"
    return Entry(value, type_name, f"e_{number}", "", f"token {number}", frozenset([type_name]))


def measure_turns(folder: Path, name: str, values_of: Callable[[int], range]) -> dict[str, float]:
    """Through the recorder that requests use, with the later summarising counted in."""
    path = folder / f"{name}.db"
    trail, policy = open_trail(path), load_policy("default")
    services = SimpleNamespace(state=SimpleNamespace(trail=trail), metrics=Metrics())
    caller = SimpleNamespace(name="app", team=SimpleNamespace(name="billing"))
    turns = TURNS if len(values_of(0)) > 100 else 4096
    entries = [entry(number) for number in range(values_of(turns).stop)]

    async def record(numbers: range) -> None:
        for turn in numbers:
            values = values_of(turn)
            shown = {each.token: each for each in entries[values.start : values.stop]}
            recorder = AuditRecorder(services, caller, policy, f"req_{turn:024x}", "POST /v1/chat")
            if hasattr(recorder, "body_parsed"):
                recorder.upstream = SimpleNamespace(name="main", url="https://api.openai.com/v1")
                recorder.body_parsed({"model": "gpt-4o"}, 2000)
            masked = MaskResult(shown, counts=Counter(email=len(shown)))
            await recorder.request(recorder.request_record(masked))
        getattr(trail, "maintain", trail.prune)()

    def size() -> int:
        trail.chain.database.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        return path.stat().st_size

    asyncio.run(record(range(1)))
    first = size()
    took = cpu_ms(lambda: asyncio.run(record(range(1, turns + 1))))
    return {f"{name}, CPU ms": took / turns, f"{name}, bytes": (size() - first) / turns}


def measure(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return {
            **measure_turns(folder, "3 new values", lambda turn: range(3 * turn, 3 * turn + 3)),
            **measure_turns(folder, "3 more after 2,000", lambda turn: range(2000 + 3 * turn)),
            **measure_queries(folder, count),
        }


def measured_in(checkout: Path, count: int) -> dict[str, float]:
    command = [sys.executable, __file__, "--json", "--records", str(count)]
    environment = os.environ | {"PYTHONPATH": str(checkout.absolute())}
    return json.loads(subprocess.check_output(command, env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=500_000)
    parser.add_argument("--baseline", type=Path, help="a checkout to compare with")
    parser.add_argument("--json", action="store_true", help="print only this version's figures")
    options = parser.parse_args()
    ours = measure(options.records)
    if options.json or not options.baseline:
        print(json.dumps(ours, indent=2))
        return
    from bench.rig.client import table

    theirs = measured_in(options.baseline, options.records)
    rows = ([name, theirs[name], ours[name], ours[name] / theirs[name]] for name in ours)
    print(table(["Figure", "Baseline", "This version", "Ratio"], *rows))


if __name__ == "__main__":
    main()

"""Counts the values that a model gets right with and without the proxy; see docs/tokens.md."""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from bench.fidelity.arms import ARMS, Answer, run
from bench.fidelity.relay import Recorder
from bench.fidelity.scoring import OUTCOMES, Outcome, after_repair, before_repair
from bench.fidelity.tasks import HALVES, load_tasks


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.fidelity", description=__doc__)
    add = parser.add_argument
    add("--upstream", required=True, metavar="URL", help="with /v1; key in UPSTREAM_API_KEY")
    add("--model", default="default", help="the model's name at that server")
    add("--half", choices=HALVES, default="held-out", help="try changes on the tuning half only")
    add("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    add("--note", metavar="TEXT", help="try this note in place of the built-in one")
    add("--cache", type=Path, metavar="FOLDER", help="keep one model's replies, to score again")
    add("--parallel", type=int, default=4, metavar="N", help="requests at once (4)")
    add("--show", action="store_true", help="print each reply that lost a value")
    return parser.parse_args()


def _count(answers: Iterable[Answer], judge: Callable[[Answer], list[Outcome]]) -> Counter[Outcome]:
    return Counter(outcome for answer in answers for outcome in judge(answer))


def _table(head: list[str], rows: list[list[object]]) -> str:
    lines: list[Iterable[object]] = [head, ["---"] * len(head), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _totals(results: dict[str, list[Answer]]) -> str:
    rows: list[list[object]] = []
    for name, answers in results.items():
        before, after = _count(answers, before_repair), _count(answers, after_repair)
        cells = [f"{before[o]} → {after[o]}" if answers[0].tokens else after[o] for o in OUTCOMES]
        rows.append([name, *cells, sum(answer.cut_off for answer in answers)])
    return _table(["Sent as", *map(str.capitalize, OUTCOMES), "Replies cut off"], rows)


def _by_kind(results: dict[str, list[Answer]], kinds: list[str]) -> str:
    rows: list[list[object]] = []
    for name, answers in results.items():
        counts = [_count((a for a in answers if a.task.kind == k), after_repair) for k in kinds]
        rows.append([name, *(f"{count['right']}/{count.total()}" for count in counts)])
    return _table(["Right after repair", *map(str.capitalize, kinds)], rows)


def _show_losses(name: str, answers: list[Answer]) -> None:
    for answer in answers:
        if set(outcomes := after_repair(answer)) != {"right"}:
            print(f"{name}, {answer.task.name}: {' '.join(outcomes)}", *answer.tokens.values())
            print(f"  written:   {answer.written!r}")
            if answer.delivered != answer.written:
                print(f"  delivered: {answer.delivered!r}")


def main() -> None:
    options = _arguments()
    tasks = [task for task in load_tasks() if task.half == options.half]
    results: dict[str, list[Answer]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        recorder = Recorder(options.upstream, options.cache or Path(scratch))
        for name in options.arms:
            print(f"Running {len(tasks)} tasks: {name}", file=sys.stderr)
            arm = ARMS[name]
            if options.note and arm.note == "auto":
                arm = arm._replace(note=options.note)
            results[name] = run(arm, tasks, recorder, options.model, options.parallel)
            if options.show:
                _show_losses(name, results[name])
    print(f"The {options.half} half, before → after repair\n")
    print(_totals(results))
    print(_by_kind(results, list(dict.fromkeys(task.kind for task in tasks))))


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(str(error))

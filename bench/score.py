"""Scores detection on labelled text: `python -m bench.score PATH...`.

Each PATH is a `.jsonl` file or a folder of them. A file's lines have one of two forms.

`{"text", "spans": [{"start", "end", "type"}]}`
  Recall is the share of a type's spans whose every letter and digit lies in some finding.
  Precision is the share of findings that overlap a labelled span of any type.

`{"text", "kind", "hide": [...], "keep": [...]}`
  A string to hide is hidden if the provider would not get it, and wholly hidden if it would get
  none of its letters and digits. A text is undamaged if every string to keep would arrive.
"""

import argparse
import importlib.util
import json
import random
import re
import subprocess
import sys
import sysconfig
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from bench import documents
from bench.documents import Document
from proxy.cli.inputs import chosen_policy
from proxy.detect.detector import WINDOW, Detector
from proxy.detect.finding import Finding
from proxy.detect.names import load_name_finder

PRESIDIO_ENTITIES = [
    "PERSON",
    "EMAIL_ADDRESS",
    "PHONE_NUMBER",
    "CREDIT_CARD",
    "IBAN_CODE",
    "US_SSN",
    "IP_ADDRESS",
]
PASSAGE_LENGTH = 2000
MOST_PASSAGES = 100
CODE_SUFFIXES = [".py", ".js", ".rs", ".go", ".h", ".yaml .yml", ".json", ".md", ".log"]
MOST_FILES = 150
CREDIT = re.compile(r"copyright|\(c\)|author|thank|credit|contribut|\w@\w", re.IGNORECASE)

Find = Callable[[str], list[Finding]]


class Labelled(NamedTuple):
    text: str
    spans: list[Finding]


def _spans(record: dict[str, list[dict[str, Any]]]) -> list[Finding]:
    return [Finding(span["start"], span["end"], span["type"]) for span in record["spans"]]


def _example(record: dict[str, Any]) -> Labelled | Document:
    if "hide" in record or "keep" in record:
        hide, keep = record.get("hide", []), record.get("keep", [])
        return Document(record["text"], record.get("kind", "text"), hide, keep)
    return Labelled(record["text"], _spans(record))


def read_examples(path: Path) -> list[Labelled | Document]:
    examples = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), start=1):
        try:
            if line.strip():
                examples.append(_example(json.loads(line)))
        except (ValueError, KeyError, TypeError):
            expected = 'a JSON object with "text" and either "spans" or "hide" and "keep"'
            sys.exit(f"{path}, line {number}: expected {expected}")
    return examples


def scan(texts: list[str], policy: str) -> list[list[Finding]]:
    """What `coatcheck scan --jsonl` prints for each text."""
    command = [str(Path(sysconfig.get_path("scripts")) / "coatcheck"), "scan", "--jsonl"]
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    done = subprocess.run(
        [*command, "--policy", policy], input=lines, stdout=subprocess.PIPE, text=True, check=False
    )
    if done.returncode:
        sys.exit(done.returncode)
    return [_spans(json.loads(line)) for line in done.stdout.splitlines()]


def load_presidio() -> Find | None:
    if not all(map(importlib.util.find_spec, ("presidio_analyzer", "en_core_web_lg"))):
        return None
    # Presidio's email check would fetch the public suffix list; the bundled copy will do.
    tldextract: Any = importlib.import_module("tldextract")
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
    engine = importlib.import_module("presidio_analyzer").AnalyzerEngine()
    return lambda text: [
        Finding(result.start, result.end, result.entity_type)
        for result in engine.analyze(text, language="en", entities=PRESIDIO_ENTITIES)
    ]


def score(
    examples: list[Labelled], found: list[list[Finding]]
) -> tuple[dict[str, float], float | None]:
    """Recall by type, and precision if anything was found, in percent."""
    labelled: Counter[str] = Counter()
    hidden: Counter[str] = Counter()
    right = 0
    for (text, spans), findings in zip(examples, found, strict=True):
        covered = {at for finding in findings for at in range(finding.start, finding.end)}
        for start, end, kind in spans:
            labelled[kind] += 1
            hidden[kind] += all(at in covered or not text[at].isalnum() for at in range(start, end))
        right += sum(any(f.start < s.end and s.start < f.end for s in spans) for f in findings)
    total = sum(map(len, found))
    recall = {kind: 100 * hidden[kind] / count for kind, count in sorted(labelled.items())}
    return recall, 100 * right / total if total else None


def cpu_per_kb(find: Find, texts: list[str]) -> float:
    """Milliseconds of CPU for each 1000 bytes, once warm."""
    find(texts[0])
    started = time.process_time()
    for text in texts:
        find(text)
    spent = time.process_time() - started
    return spent * 1e6 / max(sum(len(text.encode(errors="replace")) for text in texts), 1)


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|", flush=True)
    print()


def _quality_row(examples: list[Labelled], found: list[list[Finding]]) -> list[str]:
    recall, precision = score(examples, found)
    figures = (recall.pop("person", None), precision)
    others = ", ".join(f"{kind} {share:.1f}" for kind, share in recall.items())
    return [*("-" if figure is None else f"{figure:.1f}" for figure in figures), others]


def report_quality(sets: dict[str, list[Labelled]], policy: str, presidio: Find | None) -> None:
    rows = []
    for name, examples in sets.items():
        texts = [example.text for example in examples]
        rows.append([name, "Coatcheck", *_quality_row(examples, scan(texts, policy))])
        if presidio:
            rows.append([name, "Presidio", *_quality_row(examples, list(map(presidio, texts)))])
    print_table(["Set", "Tool", "Person recall", "Precision", "Recall of other types"], rows)


def report_cpu(sets: dict[str, list[Labelled]], presidio: Find | None) -> None:
    """Time the default detectors on each set's text, cut into passages the size of a prompt."""
    finders: dict[str, Find] = {
        "Names alone": load_name_finder("fast").find,
        "All detectors": Detector().find,
    }
    if presidio:
        finders["Presidio"] = presidio
    rows = []
    for name, examples in sets.items():
        text = " ".join(example.text for example in examples)[: PASSAGE_LENGTH * MOST_PASSAGES]
        passages = [
            text[at : at + PASSAGE_LENGTH] for at in range(0, len(text) + 1, PASSAGE_LENGTH)
        ]
        costs = [cpu_per_kb(find, passages) for find in finders.values()]
        ratio = [f"{costs[-1] / costs[0]:.0f}"] if presidio else []
        rows.append([name, *(f"{cost:.2f}" for cost in costs), *ratio])
    print_table(["CPU, ms per KB", *finders, *(["Presidio / names"] if presidio else [])], rows)


def report_code(folders: list[Path]) -> None:
    """Count the findings in source code and logs, leaving out lines that give credit."""
    find_names, find_all, rows = load_name_finder("fast").find, Detector().find, []
    paths = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    random.Random(0).shuffle(paths)
    for suffixes in CODE_SUFFIXES:
        chosen = [path for path in paths if path.suffix in suffixes.split()][:MOST_FILES]
        files = [path.read_text(encoding="utf-8", errors="replace")[:WINDOW] for path in chosen]
        texts = ["\n".join(filterfalse(CREDIT.search, text.split("\n"))) for text in files]
        if size := sum(map(len, texts)) / 1000:
            found = Counter(finding.type for text in texts for finding in find_all(text))
            counts = (found["person"] + found["public_figure"], found.total())
            rates = (f"{100 * count / size:.1f}" for count in counts)
            costs = (f"{cpu_per_kb(find, texts):.2f}" for find in (find_names, find_all))
            by_type = ", ".join(f"{kind} {count}" for kind, count in found.most_common())
            rows.append([suffixes, f"{size:.0f}", *rates, *costs, by_type])
    per_100_kb = ["Names per 100 KB", "All findings per 100 KB"]
    print_table(["Files", "KB", *per_100_kb, "Names, ms per KB", "All, ms per KB", "Found"], rows)


def report_documents(name: str, examples: list[Document], policy: str, *, faults: bool) -> None:
    rules = chosen_policy(policy, None, None)
    outcomes = [documents.judge(document, rules) for document in examples]
    by_kind = defaultdict(list)
    for outcome in outcomes:
        by_kind[outcome.document.kind].append(outcome)
    groups = [*by_kind.items(), (f"All of {name}", outcomes)]
    print_table(documents.HEADER, (documents.summary(*group) for group in groups))
    if faults:
        rows = (
            [outcome.document.kind, *map(repr, (outcome.leaked, outcome.cut, outcome.damaged))]
            for outcome in outcomes
            if outcome.leaked or outcome.cut or outcome.damaged
        )
        print_table(["Kind", "Leaked", "Partly hidden", "Damaged"], rows)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", type=Path, metavar="PATH", nargs="+")
    parser.add_argument("--policy", default="default", help="the policy that `scan` uses")
    parser.add_argument("--no-presidio", action="store_true", help="skip it even if installed")
    parser.add_argument("--no-cpu", action="store_true", help="do not time the detectors")
    parser.add_argument("--faults", action="store_true", help="list what leaked or was damaged")
    parser.add_argument("--code", type=Path, nargs="+", help="folders of source code and logs")
    return parser


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()
    sets: dict[str, list[Labelled]] = {}
    for path in arguments.paths:
        files = [path] if path.is_file() else sorted(path.glob("*.jsonl"))
        if not files:
            parser.error(f"{path} is not a file, and holds no .jsonl files")
        for file in files:
            examples = read_examples(file)
            if labelled := [example for example in examples if isinstance(example, Labelled)]:
                sets[file.stem] = labelled
            if listed := [example for example in examples if isinstance(example, Document)]:
                report_documents(file.stem, listed, arguments.policy, faults=arguments.faults)
    if sets:
        presidio = None if arguments.no_presidio else load_presidio()
        report_quality(sets, arguments.policy, presidio)
        if not arguments.no_cpu:
            report_cpu(sets, presidio)
    if arguments.code:
        report_code(arguments.code)


if __name__ == "__main__":
    main()

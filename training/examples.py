"""Labelled text as a list of stretches, which makes it easy to swap one for another."""

import json
from pathlib import Path
from typing import NamedTuple

from proxy.detect.names.tagger import LABELS

IGNORED = "ignored"
_LANGUAGES = ("da", "de", "en", "pt")


class Stretch(NamedTuple):
    text: str
    label: str = "none"


Example = list[Stretch]


def _example(line: str) -> Example:
    record = json.loads(line)
    text, at, example = record["text"], 0, []
    for span in sorted(record["spans"], key=lambda span: span["start"]):
        start, end = span["start"], span["end"]
        if start < at:
            continue
        label = span["type"] if span["type"] in LABELS else "other"
        # The corpora disagree on whether a handle is a person.
        if "@" in text[max(start - 1, 0) : start + 1]:
            label = IGNORED
        example += [Stretch(text[at:start]), Stretch(text[start:end], label)]
        at = end
    return [*example, Stretch(text[at:])]


def read_examples(path: Path) -> list[Example]:
    return [_example(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip()]


def read_labelled(folder: Path) -> dict[str, list[Example]]:
    """The general tagger's examples by file name, which starts with the language."""
    paths = sorted(folder.glob("*.jsonl"))
    return {path.stem: read_examples(path) for path in paths if path.name[:2] in _LANGUAGES}

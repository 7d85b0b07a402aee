"""The tasks, and the values that each answer should hold."""

import re
from pathlib import Path
from typing import NamedTuple

import yaml

HALVES = ("tuning", "held-out")
_MARK = re.compile(r"\[(?P<spare>-)?(?:(?P<place>\w+)=)?(?P<text>[^\]]+)\]")
_TOKEN = r"(\{\{[^{}]+\}\}|[A-Z_]+_\d+)"


class Value(NamedTuple):
    text: str
    place: str | None  # the JSON key that should hold it, or `greeting`
    wanted: bool


class Task(NamedTuple):
    name: str
    kind: str
    half: str
    marked: str

    @property
    def prompt(self) -> str:
        return _MARK.sub(r"\g<text>", self.marked)

    @property
    def values(self) -> list[Value]:
        return [Value(m["text"], m["place"], not m["spare"]) for m in _MARK.finditer(self.marked)]

    def tokens_in(self, masked: str) -> dict[str, str]:
        """Each value's token. Raises unless every value, and nothing else, became one token."""
        around = _MARK.sub("\0", self.marked).split("\0")
        match = re.fullmatch(_TOKEN.join(map(re.escape, around)), masked)
        if match is None:
            raise ValueError(f"{self.name} was not masked as marked: {masked}")
        return {v.text: token for v, token in zip(self.values, match.groups(), strict=True)}


def load_tasks() -> list[Task]:
    kinds = yaml.safe_load(Path(__file__).with_name("tasks.yaml").read_text(encoding="utf-8"))
    return [
        Task(f"{kind}-{number + 1}", kind, HALVES[number % 2], marked)
        for kind, texts in kinds.items()
        for number, marked in enumerate(texts)
    ]

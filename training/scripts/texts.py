"""Reads a language's model-written templates of messages.

A line `[slot] a|b` lists what may fill `{slot}`. Every other line is a message, in which `<a|b>`
picks one alternative, `\\n` and `\\t` are a line break and a tab, and `¦‹›` are a plain `|<>`.
`code.txt` serves every language.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_SLOT_LINE = re.compile(r"\[(\w+)\] (.*)")


class Texts(NamedTuple):
    messages: list[str]
    slots: dict[str, list[str]]


@cache
def read_texts(language: str) -> Texts:
    texts = Texts([], {})
    path = Path(__file__).parent / "templates" / f"{language}.txt"
    for written in path.read_text(encoding="utf-8").splitlines():
        line = written.replace("\\n", "\n").replace("\\t", "\t")
        if slot := _SLOT_LINE.match(written):
            texts.slots[slot[1]] = line[slot.start(2) :].split("|")
        else:
            texts.messages.append(line)
    return texts

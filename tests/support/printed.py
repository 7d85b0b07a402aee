"""Texts as tools print them. «» encloses each value that must not reach the provider."""

import json
import re

from tests.support.boundary import Turn
from tests.support.provider import TOKEN

MARKED = re.compile("«(.*?)»", re.DOTALL)


def plain(case):
    return MARKED.sub(r"\1", case)


def blanked(case):
    return MARKED.sub("_", case)


def sent(text, **policy):
    """What the provider gets, with `_` for each token."""
    return TOKEN.sub("_", Turn(text, **policy).text)


def each_line(prefix):
    def with_prefix(text):
        lines = text.split("\n")
        return "\n".join(prefix(number) + line for number, line in enumerate(lines, 8))

    return with_prefix


def grep_with_context(number):
    sign = ":" if number % 3 == 2 else "-"
    return f"data/export-2.txt{sign}{number}{sign}"


def diff(text):
    lines = each_line(lambda number: "+ -"[number % 3])(text)
    return f"--- a/export\n+++ b/export\n@@ -8,4 +8,5 @@\n{lines}"


GUTTERS = {
    "none": lambda text: text,
    "cat -n": each_line(lambda number: f"{number:6}\t"),
    "tab": each_line(lambda number: f"{number}\t"),
    "arrow": each_line(lambda number: f"{number:6}→"),
    "colon": each_line(lambda number: f"{number}: "),
    "bar": each_line(lambda number: f"{number:3} | "),
    "grep -n": each_line(lambda number: f"{number}:"),
    "grep -r": each_line(lambda _: "data/export.txt:"),
    "grep -rn": each_line(lambda number: f"data/export.txt:{number}:"),
    "grep -C": each_line(grep_with_context),
    "grep --color": each_line(lambda number: f"\x1b[32m\x1b[K{number}\x1b[m\x1b[36m:\x1b[m"),
    "diff": diff,
    "numbered diff": lambda text: each_line(lambda number: f"{number:6}\t")(diff(text)),
    "mail": each_line(lambda _: "> > "),
    "compose": each_line(lambda _: "web-1  | "),
}


def in_json(text):
    return json.dumps({"output": text}, ensure_ascii=False)

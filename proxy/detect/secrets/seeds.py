"""The seed phrases of cryptocurrency wallets: twelve to twenty-four words from a fixed list."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from proxy.detect.context import is_near, word_pattern
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import ascii_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import SHAPES, Rule

_FEWEST_WORDS = 12
_MOST_WORDS = 25
_BETWEEN = r"(?:,? {1,2}|,|,? ?\f?\r?\f?\n)(?:\d\d?[.)] ?)?"
_NEXT_WORD = re.compile(rf"(?:{_BETWEEN})?([a-z]{{3,8}})\b(?!')")
_LABEL = word_pattern(words("labels.seed_phrase"))
_GRAMMAR = frozenset(ascii_words("addresses.never_in_names", "en"))


@cache
def _seed_words() -> frozenset[str]:
    listed = (Path(__file__).parent / "seed-words.txt").read_text(encoding="utf-8")
    return frozenset(listed.partition("\n")[2].split())


def _run_of_words(text: str, at: int, is_labelled: bool) -> list[re.Match[str]]:
    """After a label, a word may be misspelt or from another list, but it may not be grammar."""
    run: list[re.Match[str]] = []
    while len(run) < _MOST_WORDS and (word := _NEXT_WORD.match(text, at)):
        if word[1] not in _seed_words() and (not is_labelled or word[1] in _GRAMMAR):
            break
        run.append(word)
        at = word.end()
    return run


def _read(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    listed = [word in _seed_words() for word in re.findall("[a-z]+", text[start:end])]
    if 3 * sum(listed) < 2 * len(listed):
        return
    is_labelled = is_near(_LABEL, source, start, 120)
    for first in list(re.finditer("[a-z]+", text[start:end]))[:_FEWEST_WORDS]:
        run = _run_of_words(text, start + first.start(), is_labelled)
        phrase = [word[1] for word in run]
        if len(run) >= _FEWEST_WORDS and (is_labelled or phrase != sorted(phrase)):
            yield WeakFinding(run[0].start(1), run[-1].end(), "secret")
            return


# Twelve words in a row, none of them as short as the "of" and "to" that any sentence has.
_TRIGGER = rf"\b[a-z]{{3,8}}(?:{_BETWEEN}[a-z]{{3,8}}){{{_FEWEST_WORDS - 1},23}}\b"
RULES = (Rule(_TRIGGER, _read, gate=SHAPES),)

"""The words that the detectors know, read from one YAML file for each language.

A file has sections of comma-separated lists, and `labels.phone` names the list `phone` in the
section `labels`. README.md in this folder says what each list is for.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import yaml

from proxy.detect.normalized import FOREIGN, to_ascii
from proxy.detect.scripts import is_latin

# The base loader keeps "no" and "on" as words, where the others would make booleans of them.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@cache
def _lists_by_language() -> dict[str, dict[str, list[str]]]:
    return {path.stem: _read_lists(path) for path in sorted(Path(__file__).parent.glob("*.yaml"))}


def _read_lists(path: Path) -> dict[str, list[str]]:
    sections = yaml.load(path.read_text(encoding="utf-8"), _LOADER)
    return {
        f"{section}.{name}": [word.strip() for word in listed.split(",")]
        for section, lists in sections.items()
        for name, listed in (lists or {}).items()
    }


def words(name: str, *languages: str) -> tuple[str, ...]:
    """The list `name` as it is written, from these languages or else from all."""
    by_language = _lists_by_language()
    found = [word for code in languages or by_language for word in by_language[code].get(name, ())]
    if not found and not languages:
        raise KeyError(f"no language has the list {name}")
    return tuple(dict.fromkeys(found))


def ascii_words(name: str, *languages: str) -> tuple[str, ...]:
    """The list's words in scripts with letter case, as `NormalizedText.ascii` spells them."""
    spellings = map(to_ascii, words(name, *languages))
    return tuple(dict.fromkeys(word for word in spellings if FOREIGN not in word))


def latin_words(name: str) -> tuple[str, ...]:
    """The list's words in Latin script, as `NormalizedText.ascii` spells them."""
    return tuple(dict.fromkeys(to_ascii(word) for word in words(name) if is_latin(word)))


def languages_with(name: str) -> list[str]:
    """The codes of the languages that have this list."""
    return [code for code, lists in _lists_by_language().items() if name in lists]


def any_of(choices: Iterable[str]) -> str:
    """A pattern for any one of these words, for `re` and RE2. A word is tried before its prefix."""
    escaped = (re.escape(word).replace("\\ ", " ") for word in sorted(set(choices), reverse=True))
    return f"(?:{'|'.join(escaped)})"

"""Programs and assistants that are named like people."""

import re
from itertools import pairwise
from typing import Final

from proxy.detect import languages
from proxy.detect.names.knowledge.lists import read_entries
from proxy.detect.names.words import DATA, could_be_name, is_common_word, word_set

_PROGRAMS: Final = frozenset(name.lower() for name in read_entries(DATA / "programs.txt"))
# On their own these are far more often software than people, but people bear them too.
_ASSISTANTS: Final = word_set("claude cortana gemini jenkins siri")
# "You are Aria, a support agent" names the assistant.
_PERSONA: Final = re.compile(r"(?:(?<=You are )|(?<=You're )|(?<=Du bist ))\w+, (?:an?|the|eine?) ")
# These are people far more often, so only the words beside them can show otherwise.
_NAMESAKES: Final = word_set(
    "ada alexa cassandra django hugo jasmine julia kafka pascal ruby travis"
)
_OTHER_SOFTWARE: Final = languages.any_of(
    [*_PROGRAMS, *_ASSISTANTS, *word_set("python java javascript rust c c++ r matlab perl php")]
)
_LISTED: Final = "(?:,|,? and|,? or| vs\\.?| versus| than| to| into) "
_USED_AS_SOFTWARE: Final = re.compile(
    rf"\b(?:(?:in|into|using|learn|load|(?:port|convert|migrate)(?: \w+){{0,2}} to) "
    rf"|{_OTHER_SOFTWARE}{_LISTED})(?:{languages.any_of(_NAMESAKES)}{_LISTED})*\Z"
)
_SOFTWARE_FOLLOWS: Final = re.compile(
    r" (?:code|script|gem|package|cluster|topic|skill|app|version|\d+\.\d)s?\b"
    rf"|{_LISTED}{_OTHER_SOFTWARE}\b"
)
_CAMEL_CASE: Final = re.compile("([A-Z][a-z]{2,})([A-Z][a-z]{2,})")
_REACH: Final = 60


def is_program(words: list[str]) -> bool:
    """Whether a name is a program's, alone or with ordinary words: "Bash", "Use Claude Code"."""
    if " ".join(words) in _PROGRAMS:
        return True
    if _PROGRAMS.isdisjoint(map(" ".join, pairwise(words))):
        return False
    others = [word for word in words if word not in _PROGRAMS and word not in _ASSISTANTS]
    return all(map(is_common_word, others))


def is_assistant(text: str, start: int, key: str) -> bool:
    return key in _ASSISTANTS or _PERSONA.match(text, start) is not None


def is_used_as_software(text: str, start: int, end: int, key: str) -> bool:
    """As in "write it in Julia" and "Ruby or Python"."""
    return key in _NAMESAKES and bool(
        _USED_AS_SOFTWARE.search(text[max(start - _REACH, 0) : start].lower())
        or _SOFTWARE_FOLLOWS.match(text[end : end + _REACH].lower())
    )


def is_product(written: str) -> bool:
    """Whether a name is ordinary words run together, as in "FleetView"."""
    words = _CAMEL_CASE.fullmatch(written)
    return words is not None and is_common_word(words[1]) and not could_be_name(words[2])

"""Joins a name that is written surname first, "Gonzalez, Maria", so that it gets one token."""

import re
from typing import Final

from proxy.detect.finding import Finding
from proxy.detect.names.knowledge import evidence
from proxy.detect.names.knowledge.lists import key_words, known_names
from proxy.detect.names.words import HONORIFICS, PARTICLES

_COMMA: Final = ", "
_LIST_GOES_ON: Final = (_COMMA, " and ", ", and ", " & ", " or ", ", or ")
# "When I called Mr Gonzalez, Maria answered" and "Thanks Gonzalez, Maria will call" name two.
_ADDRESSED: Final = re.compile(
    rf"\b(?:{'|'.join(sorted(HONORIFICS))}|hi|hey|hello|dear|thanks|you)[.,]? \Z", re.IGNORECASE
)
_LABEL_OF_ONE: Final = re.compile(r"(?<!\bto)(?<!cc)(?<!s): *\Z", re.IGNORECASE)
_REACH: Final = 16


def with_inverted_joined(text: str, names: list[Finding]) -> list[Finding]:
    """`names`, which are in order, with each surname joined to the given names after its comma."""
    joined: list[Finding] = []
    for index, name in enumerate(names):
        if index and _is_pair(text, names, index):
            joined[-1] = joined[-1]._replace(end=name.end)
        else:
            joined.append(name)
    return joined


def _is_pair(text: str, names: list[Finding], second: int) -> bool:
    surname, given = names[second - 1], names[second]
    is_adjacent = given.start - surname.end == len(_COMMA) and text.startswith(_COMMA, surname.end)
    if not is_adjacent or not surname.type == given.type == "person":
        return False
    if _are_listed(text, names, second - 2) or _are_listed(text, names, second):
        return False
    lead = max(0, surname.start - _REACH)
    if _ADDRESSED.search(text, lead, surname.start):
        return False
    family = [w for w in key_words(text[surname.start : surname.end]) if w not in PARTICLES]
    given_words = [word for word in key_words(text[given.start : given.end]) if len(word) > 1]
    known = known_names().given_names
    if not family or not known.issuperset(given_words[1:]):
        return False
    has_label = _LABEL_OF_ONE.search(text, lead, surname.start) is not None
    is_in_roll = text.startswith("; ", given.end) or text.endswith("; ", 0, surname.start)
    if is_in_roll and known.issuperset(given_words):
        return len(family) == 1
    if has_label and evidence.cue_before(text, surname.start):
        return len(family) == 1 or family[0] not in known
    return family[0] not in known and (has_label or known.issuperset(given_words))


def _are_listed(text: str, names: list[Finding], first: int) -> bool:
    """Whether this name and the next are items of a list."""
    if not 0 <= first < len(names) - 1:
        return False
    gap_start, gap_end = names[first].end, names[first + 1].start
    return gap_end - gap_start < _REACH and text[gap_start:gap_end] in _LIST_GOES_ON

"""How likely a name is to be public before its passage is read, as log odds.

The context model adds between about -4 and 4, and a name is public if the sum is above zero.
"""

import re
from dataclasses import dataclass
from typing import Final

from proxy.detect.names.knowledge import evidence, programs, terms
from proxy.detect.names.knowledge.lists import Listed, known_names
from proxy.detect.names.words import PARTICLES

_TOPIC: Final = 6.0
_JOINT_EPONYM: Final = 3.0
_BY_LIST: Final = {
    Listed.TERM: 2.0,
    Listed.MEDICAL: 2.0,
    Listed.WELL_KNOWN: 1.1,
    Listed.FICTIONAL: 0.6,
    Listed.DISTINCTIVE: -0.2,
    Listed.RARE_WORD: -0.5,
    Listed.SHARED: -1.1,
    Listed.USUAL_WORD: -2.4,
}
NOTABLE: Final = _BY_LIST[Listed.SHARED]  # the least that counts as a notable name
_ORDINARY_NOUN: Final = 0.3  # in lower case: "rosemary"
_BEFORE_TECHNICAL_NOUN: Final = 0.0
_WORDED_LIKE_A_THING: Final = -2.0
_UNLISTED_WORD: Final = -2.6
_GIVEN_NAME: Final = -4.4
_UNLISTED_NAME: Final = -4.5
NEVER: Final = -100.0

_FEW_BEARERS: Final = (Listed.WELL_KNOWN, Listed.FICTIONAL, Listed.DISTINCTIVE)
_ARABIC_PREFIXES: Final = ("و", "ل", "ب")
# People seldom follow an article or come in hyphenated pairs: "the Thomas test", "Dess-Martin".
_NAMES_A_THING: Final = re.compile(r"(?<=\b[Tt]he )|(?<=\b[Aa] )|(?<=\ban )|\w+-\w+\b(?! [A-Z])")
_LATIN: Final = re.compile("[a-z]")


@dataclass(slots=True, repr=False)
class Mention:
    """One place where a name stands."""

    start: int
    end: int
    words: list[str]
    key: str
    is_cued: bool  # a label or an introduction gave it away
    term: Listed | None  # the list of a longer term that holds it here


def _odds_by_list(words: list[str], key: str) -> float:
    known = known_names()
    listed = known.listed.get(key)
    if not listed and key.startswith(_ARABIC_PREFIXES):
        listed = known.listed.get(key[1:])
    if listed:
        return _BY_LIST[listed]
    if len(words) <= 2 and words[0] in known.given_names:
        return _GIVEN_NAME if len(words) == 1 else NEVER
    # "Herman Miller Aeron", "President Abraham Lincoln"
    parts = (" ".join(words[:2]), " ".join(words[-2:])) if len(words) > 2 else ()
    if any(known.listed.get(part) in _FEW_BEARERS for part in parts):
        return _BY_LIST[Listed.SHARED]
    # "Kant von Hegel", in a question that compares them
    lists = {known.listed.get(word) for word in words if word not in PARTICLES}
    if lists <= {Listed.RARE_WORD, Listed.FICTIONAL} and words[0] not in PARTICLES:
        return _BY_LIST[Listed.USUAL_WORD]
    if words[0] in known.given_names or not _LATIN.match(key):
        return NEVER
    return _UNLISTED_WORD if len(words) == 1 else _UNLISTED_NAME


def prior_odds(text: str, mentions: list[Mention]) -> float:
    """The odds for one name, from its list and from the words right beside its mentions."""
    first = mentions[0]
    odds = _odds_by_list(first.words, first.key)
    if all(terms.is_joint_eponym(text[m.start : m.end], m.key) for m in mentions):
        could_be_surname = all(map(known_names().is_usual_name, first.words))  # "Davis-Bacon"
        return _BY_LIST[Listed.WELL_KNOWN] if could_be_surname else _JOINT_EPONYM
    if all(mention.term for mention in mentions):
        return max(odds, _BY_LIST[Listed.TERM])
    # An unlisted surname, or several with hyphens: "the Peaceman-Rachford algorithm"
    is_eponym = " " not in text[first.start : first.end] and odds != _GIVEN_NAME
    if is_eponym and all(terms.precedes_technical_noun(text, m.end) for m in mentions):
        return max(odds, _BEFORE_TECHNICAL_NOUN)
    if odds == NEVER:
        return odds
    if any(programs.is_used_as_software(text, m.start, m.end, m.key) for m in mentions):
        return _TOPIC
    if odds >= NOTABLE and all(evidence.is_topic(text, m.start) for m in mentions):
        return _TOPIC
    is_noun = first.key in known_names().ordinary_nouns
    if is_noun and all(text[mention.start].islower() for mention in mentions):
        return max(odds, _ORDINARY_NOUN)
    if all(_NAMES_A_THING.match(text, mention.start) for mention in mentions):
        return max(odds, _WORDED_LIKE_A_THING)
    return odds

"""Decides whether a found name is a private person's, a public one, or nobody's.

1. Programs, drugs and medical terms are nobody's, and are not reported.
2. A name is public if its list and the words around it make that likely enough together.
3. Privacy wins a tie: one sign that a name is personal makes it so throughout the text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from proxy.detect.finding import Finding
from proxy.detect.names.knowledge import evidence, programs, terms
from proxy.detect.names.knowledge.context import Context
from proxy.detect.names.knowledge.lists import Listed, key_words, known_names
from proxy.detect.names.words import PARTICLES, Span
from proxy.pacing import paced

# The log odds that a name is public, before its context is heard.
_ODDS: Final = {
    Listed.WELL_KNOWN: 1.0,
    Listed.TERM: 2.0,
    Listed.MEDICAL: 2.0,
    Listed.DISTINCTIVE: 0.6,
    Listed.RARE_WORD: -0.2,
    Listed.SHARED: -0.5,
    Listed.USUAL_WORD: -2.4,
}
_ODDS_OF_UNLISTED_WORD: Final = -2.6
_ODDS_OF_A_THING: Final = -2.0
_ODDS_OF_GIVEN_NAME: Final = -4.4
_ODDS_OF_UNLISTED_NAME: Final = -4.5
_NEVER: Final = -100.0
# Even an encyclopedic passage may mention somebody's friend.
_MOST_FROM_CONTEXT: Final = 4.0
_ODDS_OF_A_TOPIC: Final = 6.0
# Notable names keep company: beside one that is public, the next is more likely to be.
_SURELY_PUBLIC: Final = 0.3
_SURELY_PUBLIC_IF_UNKNOWN: Final = 1.0
_IN_PUBLIC_COMPANY: Final = 2.2
_IN_PRIVATE_COMPANY: Final = -2.0

_LONGEST_QUESTION: Final = 600
_ARABIC_PREFIXES: Final = ("و", "ل", "ب")
# People seldom follow an article or come in hyphenated pairs: "the Thomas test", "Dess-Martin".
_NAMES_A_THING: Final = re.compile(r"(?<=\b[Tt]he )|(?<=\b[Aa] )|(?<=\ban )|\w+-\w+\b(?! [A-Z])")
_LATIN: Final = re.compile("[a-z]")


@dataclass(slots=True, repr=False)
class _Mention:
    """One place where a name stands."""

    start: int
    end: int
    words: list[str]
    key: str
    is_cued: bool
    term: Listed | None = None


def _odds_by_list(words: list[str], key: str) -> float:
    known = known_names()
    listed = known.listed.get(key)
    if not listed and key.startswith(_ARABIC_PREFIXES):
        listed = known.listed.get(key[1:])
    if listed:
        return _ODDS[listed]
    if len(words) <= 2 and words[0] in known.given_names:
        return _ODDS_OF_GIVEN_NAME if len(words) == 1 else _NEVER
    # "Herman Miller Aeron", "President Abraham Lincoln"
    parts = (" ".join(words[:2]), " ".join(words[-2:])) if len(words) > 2 else ()
    if any(known.listed.get(part) in (Listed.WELL_KNOWN, Listed.DISTINCTIVE) for part in parts):
        return _ODDS[Listed.SHARED]
    # "Kant von Hegel", in a question that compares them
    lists = {known.listed.get(word) for word in words if word not in PARTICLES}
    if lists == {Listed.RARE_WORD} and words[0] not in PARTICLES:
        return _ODDS[Listed.USUAL_WORD]
    if words[0] in known.given_names or not _LATIN.match(key):
        return _NEVER
    return _ODDS_OF_UNLISTED_WORD if len(words) == 1 else _ODDS_OF_UNLISTED_NAME


class _Classifier:
    """Judges the names of one text together."""

    def __init__(self, text: str, details: Iterable[Finding]) -> None:
        self._text = text
        self._details = evidence.PersonalDetails(details)
        self._context: Context | None = None

    def _worldliness(self, mention: _Mention) -> float:
        self._context = self._context or Context(self._text)
        return min(self._context.worldliness(mention.start, mention.end), _MOST_FROM_CONTEXT)

    def _is_personal(self, mention: _Mention) -> bool:
        text, start, end = self._text, mention.start, mention.end
        cue = evidence.cue_before(text, start)
        # "Mr Darcy" and "Dr Seuss" are listed with their titles.
        if cue in evidence.TITLES and f"{cue} {mention.key}" in known_names().listed:
            return self._details.are_near(start, end) or self._worldliness(mention) < 0
        return (
            mention.is_cued
            or cue is not None
            or self._details.are_near(start, end)
            or evidence.has_cue_after(text, end)
            or evidence.is_in_record(text, start, end)
        )

    def _is_nobody(self, mention: _Mention) -> bool:
        text, start, end = self._text, mention.start, mention.end
        if mention.is_cued:
            return False
        if programs.is_program(mention.words) or programs.is_product(text[start:end]):
            return True
        known = known_names()
        is_full_name = len(mention.words) > 1 and mention.words[0] in known.given_names
        if is_full_name and not mention.term and mention.key not in known.listed:
            return False
        is_thing = (
            programs.is_assistant(text, start, mention.key)
            or mention.term is Listed.MEDICAL
            or known.listed.get(mention.key) is Listed.MEDICAL
            or terms.looks_medical(text, start, end, mention.words)
        )
        return is_thing and evidence.cue_before(text, start) is None

    def _prior(self, mentions: list[_Mention]) -> float:
        """The log odds that the name with these mentions is public, before its passage is read."""
        text, first = self._text, mentions[0]
        prior = _odds_by_list(first.words, first.key)
        if first.term and all(mention.term for mention in mentions):
            return max(prior, _ODDS[Listed.TERM])
        if prior < _ODDS_OF_A_THING and all(_NAMES_A_THING.match(text, m.start) for m in mentions):
            return _ODDS_OF_A_THING
        if prior == _NEVER and len(first.words) > 1:
            return prior
        if first.key in known_names().ordinary_nouns and self._is_lower_case(mentions):
            return max(prior, _ODDS[Listed.DISTINCTIVE])
        is_notable = prior >= _ODDS[Listed.SHARED]
        is_topic = is_notable and all(evidence.is_topic(text, each.start) for each in mentions)
        is_software = any(
            programs.is_used_as_software(text, each.start, each.end, each.key) for each in mentions
        )
        return _ODDS_OF_A_TOPIC if is_topic or is_software else prior

    def _is_lower_case(self, mentions: list[_Mention]) -> bool:
        return all(self._text[mention.start].islower() for mention in mentions)

    def _odds(self, prior: float, mentions: list[_Mention]) -> float:
        if prior == _NEVER or self._details.are_near(mentions[0].start, mentions[0].end):
            return _NEVER
        return prior + sum(map(self._worldliness, paced(mentions))) / len(mentions)

    def _public_keys(self, by_key: dict[str, list[_Mention]]) -> set[str]:
        priors = {key: self._prior(mentions) for key, mentions in paced(by_key.items())}
        notable = [key for key in priors if priors[key] >= _ODDS[Listed.SHARED]]
        odds = {key: self._odds(priors[key], by_key[key]) for key in paced(notable)}
        has_public_name = any(each > _SURELY_PUBLIC for each in odds.values())
        # A long text that has no public name is not read further: it is no question about one.
        if has_public_name or len(self._text) <= _LONGEST_QUESTION:
            others = priors.keys() - odds.keys()
            odds |= {key: self._odds(priors[key], by_key[key]) for key in paced(others)}
        best = max(odds.values(), default=0)
        if best <= 0:
            return set()
        has_public_name = has_public_name or best > _SURELY_PUBLIC_IF_UNKNOWN
        personal = {key for key in paced(by_key) if any(map(self._is_personal, by_key[key]))}
        company = _IN_PRIVATE_COMPANY if personal else _IN_PUBLIC_COMPANY * has_public_name
        public = {key for key in odds if odds[key] + company > 0} - personal
        # "Curie" after "Marie Curie" is the same person, unless someone else here shares it.
        public |= {word for key in public for word in key.split() if word in by_key} - personal
        return public - {word for key in by_key.keys() - public for word in key.split()}

    def classify(self, mentions: list[_Mention]) -> list[Finding]:
        by_key: dict[str, list[_Mention]] = defaultdict(list)
        somebody = []
        for mention in paced(mentions):
            mention.term = terms.listed_term_around(
                self._text, mention.start, mention.end, mention.words
            )
            if not self._is_nobody(mention):
                somebody.append(mention)
                by_key[mention.key].append(mention)
        public = self._public_keys(by_key) if by_key else set()
        return [
            Finding(m.start, m.end, "public_figure" if self._is_public(m, public) else "person")
            for m in somebody
        ]

    def _is_public(self, mention: _Mention, public_keys: set[str]) -> bool:
        if mention.key in public_keys:
            return True
        if not mention.term or mention.is_cued:
            return False
        return terms.is_in_term(self._text, mention.start, mention.end)


def classify(
    text: str, spans: list[Span], cued: Iterable[Span], details: Iterable[Finding]
) -> list[Finding]:
    """The names at `spans`, typed. `cued` are those that a label gave away."""
    cued_starts = {start for start, _ in cued}
    mentions = []
    for start, end in paced(spans):
        words = key_words(text[start:end]) or [text[start:end]]
        key = " ".join(words).removesuffix(" jr")
        mentions.append(_Mention(start, end, words, key, start in cued_starts))
    return _Classifier(text, details).classify(mentions)

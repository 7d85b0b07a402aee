"""Decides whether a found name is a private person's, a public one, or nobody's.

1. Programs, drugs and medical terms are nobody's, and are not reported.
2. A name is public if its list and the words around it make that likely enough together.
3. Privacy wins a tie: one sign that a name is personal makes it so throughout the text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Final

from proxy.detect.finding import Finding
from proxy.detect.names.knowledge import evidence, programs, terms
from proxy.detect.names.knowledge.context import Context
from proxy.detect.names.knowledge.lists import Listed, key_words, known_names
from proxy.detect.names.knowledge.priors import NEVER, NOTABLE, Mention, prior_odds
from proxy.detect.names.words import Span
from proxy.pacing import paced

# Even an encyclopedic passage may mention somebody's friend.
_MOST_FROM_CONTEXT: Final = 4.0
# Names keep company: beside one that is surely public, the next is more likely to be.
_SURELY_PUBLIC_IF_NOTABLE: Final = 0.3
_SURELY_PUBLIC: Final = 1.0
_IN_PUBLIC_COMPANY: Final = 2.2
_IN_PRIVATE_COMPANY: Final = -2.0
# Two private people seldom both have a notable name.
_AMONG_NOTABLE_NAMES: Final = 1.0
_LONGEST_QUESTION: Final = 600
_LIST_LINK: Final = re.compile(r", |,? (?:and|or|&) ")


def _are_several_people(keys: list[str]) -> bool:
    return len({key.rpartition(" ")[2] for key in keys}) > 1


class _Classifier:
    """Judges the names of one text together."""

    def __init__(self, text: str, details: Iterable[Finding]) -> None:
        self._text = text
        self._details = evidence.PersonalDetails(details)
        self._context: Context | None = None

    def _worldliness(self, mention: Mention) -> float:
        self._context = self._context or Context(self._text)
        return min(self._context.worldliness(mention.start, mention.end), _MOST_FROM_CONTEXT)

    def _is_personal(self, mention: Mention) -> bool:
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
            or evidence.follows_personal_heading(text, start)
            or evidence.is_in_record(text, start, end)
        )

    def _is_nobody(self, mention: Mention) -> bool:
        text, start, end = self._text, mention.start, mention.end
        if mention.is_cued or evidence.is_acquainted(text, end):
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

    def _odds(self, prior: float, mentions: list[Mention]) -> float:
        if prior == NEVER or self._details.are_near(mentions[0].start, mentions[0].end):
            return NEVER
        return prior + sum(map(self._worldliness, paced(mentions))) / len(mentions)

    def _listed_with(self, personal: set[str], by_key: dict[str, list[Mention]]) -> set[str]:
        """The names that stand in one list with a personal one: "A, B and C in my class"."""
        if not personal:
            return set()
        mentions = sorted(chain.from_iterable(by_key.values()), key=lambda each: each.start)
        lists = [{mentions[0].key}]
        for left, right in paced(pairwise(mentions)):
            if not _LIST_LINK.fullmatch(self._text, left.end, right.start):
                lists.append(set())
            lists[-1].add(right.key)
        return {key for keys in lists if not keys.isdisjoint(personal) for key in keys}

    def _public_keys(self, by_key: dict[str, list[Mention]]) -> set[str]:
        priors = {key: prior_odds(self._text, mentions) for key, mentions in paced(by_key.items())}
        notable = [key for key in priors if priors[key] >= NOTABLE]
        if _are_several_people(notable):
            priors |= {key: priors[key] + _AMONG_NOTABLE_NAMES for key in notable}
        odds = {key: self._odds(priors[key], by_key[key]) for key in paced(notable)}
        has_public_name = any(each > _SURELY_PUBLIC_IF_NOTABLE for each in odds.values())
        # A long text that has no public name is not read further: it is no question about one.
        if has_public_name or len(self._text) <= _LONGEST_QUESTION:
            others = priors.keys() - odds.keys()
            odds |= {key: self._odds(priors[key], by_key[key]) for key in paced(others)}
        best = max(odds.values(), default=0)
        if best <= 0:
            return set()
        has_public_name = has_public_name or best > _SURELY_PUBLIC
        personal = {key for key in paced(by_key) if any(map(self._is_personal, by_key[key]))}
        personal |= self._listed_with(personal, by_key)
        company = _IN_PRIVATE_COMPANY if personal else _IN_PUBLIC_COMPANY * has_public_name
        public = {key for key in odds if odds[key] + company > 0} - personal
        # "Curie" after "Marie Curie" is the same person, unless someone else here shares it.
        public |= {word for key in public for word in key.split() if word in by_key} - personal
        return public - {word for key in by_key.keys() - public for word in key.split()}

    def classify(self, mentions: list[Mention]) -> list[Finding]:
        by_key: dict[str, list[Mention]] = defaultdict(list)
        somebody = []
        for mention in paced(mentions):
            if not self._is_nobody(mention):
                somebody.append(mention)
                by_key[mention.key].append(mention)
        public = self._public_keys(by_key) if by_key else set()
        return [
            Finding(m.start, m.end, "public_figure" if self._is_public(m, public) else "person")
            for m in somebody
        ]

    def _is_public(self, mention: Mention, public_keys: set[str]) -> bool:
        if mention.key in public_keys:
            return True
        is_term = terms.is_in_term if mention.term else terms.is_technical_term
        return not mention.is_cued and is_term(self._text, mention.start, mention.end)


def classify(
    text: str, spans: list[Span], cued: Iterable[Span], details: Iterable[Finding]
) -> list[Finding]:
    """The names at `spans`, typed. `cued` are those that a label gave away."""
    cued_starts = {start for start, _ in cued}
    mentions = []
    for start, end in paced(spans):
        words = key_words(text[start:end]) or [text[start:end]]
        key = " ".join(words).removesuffix(" jr")
        term = terms.listed_term_around(text, start, end, words)
        mentions.append(Mention(start, end, words, key, start in cued_starts, term))
    return _Classifier(text, details).classify(mentions)

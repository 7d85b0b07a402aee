"""Names that are part of a term: "Barrett's oesophagus", "eggs Benedict", "Roe v. Wade"."""

import re
from typing import Final

from proxy.detect import languages
from proxy.detect.names.knowledge.context import Context
from proxy.detect.names.knowledge.evidence import cue_before
from proxy.detect.names.knowledge.lists import Listed, key_words, known_names, name_key
from proxy.detect.names.words import is_common_word

_REACH: Final = 40
_MOST_WORDS_BESIDE: Final = 3
# A term does not run across punctuation, but for the dots of "v." and "St.".
_ENDS_PHRASE: Final = re.compile(r"""[,;:!?()\[\]"\n\t|/]|(?<!\bv)(?<!\bvs)(?<!\bSt)\.""")

_NOUN_AFTER: Final = re.compile(
    rf"[ -]{languages.any_of(languages.words('names.medical_nouns_after'))}s?\b", re.IGNORECASE
)
_NOUNS_BEFORE: Final = languages.any_of(languages.words("names.medical_nouns_before"))
_NOUN_BEFORE: Final = re.compile(rf"\b{_NOUNS_BEFORE}s? (?:d[eiu] |d'|tipo )\Z", re.IGNORECASE)
_OPENS_WITH_NOUN: Final = re.compile(rf"{_NOUNS_BEFORE} d[eiu] ", re.IGNORECASE)
# "She has Parkinson's", but not "Parkinson's invoice".
_POSSESSIVE_ALONE: Final = re.compile(
    r"['’]s\b(?! (?!(?:and|or|is|was|in|with|for|but|since|vs|patients?|symptoms?)\b)\w)"
)
_CONTEXT_REACH: Final = 300

_TECHNICAL_NOUNS: Final = languages.any_of(languages.words("names.technical_nouns"))
_LOOSE_NOUNS: Final = languages.any_of(languages.words("names.loosely_technical_nouns"))
# No possessive counts, since "Okafor's algorithm" may be a colleague's.
_TECHNICAL_NOUN_AFTER: Final = re.compile(
    rf" (?!transforms)(?:{_TECHNICAL_NOUNS}|(?P<loose>{_LOOSE_NOUNS}))s?\b", re.IGNORECASE
)
_RARE_WORDS: Final = (Listed.RARE_WORD, Listed.FICTIONAL)


def is_joint_eponym(written: str, key: str) -> bool:
    """Whether a name is a listed pair such as "Frank-Starling". With a space, it is a person's."""
    return key in known_names().joint_eponyms and ("-" in written or "–" in written)


def precedes_technical_noun(text: str, end: int) -> bool:
    noun = _TECHNICAL_NOUN_AFTER.match(text, end)
    return noun is not None and not noun["loose"]


def is_technical_term(text: str, start: int, end: int) -> bool:
    """Whether a notable name and its noun are a term in any company: "the Hough transform"."""
    noun = _TECHNICAL_NOUN_AFTER.match(text, end)
    if not noun or cue_before(text, start):
        return False
    key = name_key(text[start:end])
    if is_joint_eponym(text[start:end], key):
        return True
    is_notable = known_names().listed.get(key) in (Listed.WELL_KNOWN, *_RARE_WORDS)
    return is_notable and not noun["loose"] and " " not in key


def _could_be_in_term(words: list[str]) -> bool:
    term_words = known_names().term_words
    if term_words.isdisjoint(words):
        return False
    return all(word in term_words or is_common_word(word) for word in words)


def listed_term_around(text: str, start: int, end: int, words: list[str]) -> Listed | None:
    """The list of a term that is longer than the name here and holds it. `words` are the name's."""
    known = known_names()
    if not _could_be_in_term(words):
        return None
    before = key_words(_ENDS_PHRASE.split(text[max(start - _REACH, 0) : start])[-1])
    after = key_words("x" + _ENDS_PHRASE.split(text[end : end + _REACH], 1)[0])[1:]
    found = None
    for left in range(min(len(before), _MOST_WORDS_BESIDE) + 1):
        phrase = " ".join(before[len(before) - left :] + words)
        for word in ("", *after[:_MOST_WORDS_BESIDE]):
            phrase = f"{phrase} {word}" if word else phrase
            listed = known.listed.get(phrase) if left or word else None
            if listed is Listed.MEDICAL:
                return listed
            if listed in (Listed.TERM, Listed.FICTIONAL, Listed.DISTINCTIVE):
                found = Listed.TERM
    return found


def looks_medical(text: str, start: int, end: int, words: list[str]) -> bool:
    """Whether the name is a medical one by itself, or by the noun beside it."""
    known, key = known_names(), " ".join(words)
    if key in known.medical_alone or _OPENS_WITH_NOUN.match(text, start):
        return True
    if f"{key}'s" in known.medical_alone and _POSSESSIVE_ALONE.match(text, end):
        return True
    # With any other name, "el tumor de Okonjo" may well speak of a patient.
    is_pair = "-" in text[start:end] and words[0] not in known.given_names
    if not (is_pair or key in known.medical_eponyms or known.listed.get(key) in _RARE_WORDS):
        return False
    noun_before = _NOUN_BEFORE.search(text, max(start - _REACH, 0), start)
    return bool(noun_before or _NOUN_AFTER.match(text, end))


def is_in_term(text: str, start: int, end: int) -> bool:
    """Whether a private person's name, met again here, is part of a term and not that person."""
    if is_technical_term(text, start, end):
        return True
    words = key_words(text[start:end])
    if not _could_be_in_term(words):
        return False
    listed = listed_term_around(text, start, end, words)
    is_eponym = " ".join(words) in known_names().medical_eponyms
    if is_eponym and _NOUN_BEFORE.search(text, max(start - _REACH, 0), start):
        return True
    if listed is None or cue_before(text, start):
        return False
    if listed is Listed.MEDICAL:
        return True
    # "Sophie's choice" is a novel only where the talk is of novels.
    offset = max(start - _CONTEXT_REACH, 0)
    context = Context(text[offset : end + _CONTEXT_REACH])
    return context.worldliness(start - offset, end - offset) > 0

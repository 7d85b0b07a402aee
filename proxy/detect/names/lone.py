"""Given names that the tagger passes over, mostly since they are ordinary words too."""

import re
from typing import Final

from proxy.detect import languages
from proxy.detect.names.knowledge import programs
from proxy.detect.names.knowledge.lists import Listed, known_names, name_key
from proxy.detect.names.words import HONORIFICS, common_words

_MONTHS: Final = frozenset(languages.words("dates.months"))
# After a word in lower case, so that its capital is not that of a sentence or a heading.
_MID_SENTENCE: Final = re.compile(r"\b(?:[a-z][a-z']*+|I'm|Hi|Hello|Hey|Thanks),? \(?\Z")
_BEFORE_A_THING: Final = re.compile(r"\b(?:the|an?|in|on|at|my|your|his|her|our|their|this|new) \Z")
_NAME_GOES_ON: Final = re.compile(r" [A-Z\d]| of [A-Z]")


def stands_as_given_name(text: str, start: int, end: int) -> bool:
    """As in "I spoke to Charity". It is too rash for most texts."""
    key, known = name_key(text[start:end]), known_names()
    if key not in known.given_names or key in common_words().never_names:
        return False
    listed = known.listed.get(key)
    is_rarely_a_name = key in known.ordinary_nouns and listed is not Listed.USUAL_WORD  # "Safari"
    if is_rarely_a_name or listed is Listed.MEDICAL or key in _MONTHS or key in HONORIFICS:
        return False
    if programs.is_program([key]) or programs.is_assistant(text, start, key):
        return False
    reach = max(0, start - 24)
    if _BEFORE_A_THING.search(text, reach, start):
        return False
    return bool(_MID_SENTENCE.search(text, reach, start)) and not _NAME_GOES_ON.match(text, end)

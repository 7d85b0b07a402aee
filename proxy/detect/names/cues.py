"""Names that their label gives away, whatever they look like: `first_name`, "my name is"."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Final

from proxy.detect import languages
from proxy.detect.names.knowledge.evidence import is_acquainted
from proxy.detect.names.knowledge.lists import Listed, is_given_name, known_names, name_key
from proxy.detect.names.spelled import spelled_after_cue
from proxy.detect.names.words import (
    HONORIFICS,
    NAME_LABEL,
    PARTICLES,
    VALUE,
    WORD,
    Span,
    caseless_words,
    common_words,
    could_be_name,
    is_common_word,
)
from proxy.detect.phrases import PhraseIndex, fold
from proxy.pacing import paced

_NAME_OF_THING: Final = re.compile(
    r"(?:service|package|repo|repository|class|type|file|product|company|test|module|host|table)"
    r"[ _-]?full[ _-]?name$"
)
_LONGEST_LABEL: Final = 24
# Starting with plain letters lets the search skip ahead quickly.
_NAME: Final = re.compile(r"name\b")

_ASSIGNED: Final = re.compile(
    rf"""\\?["']? {{0,4}}[:=>] {{0,4}}"""
    rf"""(?:\\?["']({VALUE})\.?\\?["']|({VALUE})(?:\.? *\f?\r?$|&\w|</))""",
    re.MULTILINE,
)
_NEXT_WORD: Final = re.compile(rf"({WORD})(?!\w)( |(?<=\b\w)\. )?")
_MOST_WORDS: Final = 5

_AFTER_INTRODUCTION: Final = re.compile(":? ")
_AFTER_SALUTATION: Final = re.compile(rf"\.? ({WORD}(?: {WORD}){{0,4}})")
_AFTER_SIGN_OFF: Final = re.compile(
    rf",? ?(?:\r?\n){{1,2}}({WORD}(?: {WORD}){{0,2}}) *\r?$", re.MULTILINE
)
_AFTER_RELATION: Final = re.compile(r",? ([a-z]{3,12})\b(?: ([a-z]{3,16})\b)?")
_SUBJECT: Final = re.compile(rf"\b({WORD}) \w+ \w+\Z")
_OWNER_OF_NOTE: Final = re.compile(rf" ?\(@?({WORD})\)")
_CONTACT_CARD_NAME: Final = re.compile(
    r"(?:\n|\\n)N(?:;[^:\n]{1,60})?:((?:[^;\r\n\f\\]{0,40};){1,2}[^;\r\n\f\\]{0,40})"
)
_CONTACT_CARD_PART: Final = re.compile(VALUE)
_LONGEST_CARD_HEAD: Final = 400
# Starting with a plain character lets the search skip ahead quickly.
_PLUS_IN_WORDS: Final = re.compile(rf"\+(?<=[^\W\d_]\+)({WORD}(?:\+[A-Z]{WORD})?)(?![\w(\[])")
_WORD_IN_URL: Final = re.compile(rf"[=/+]({WORD})\Z")
_BEFORE_A_PERSON: Final = re.compile(
    rf"\b{languages.any_of(languages.words('names.before_a_person'))},? \Z", re.IGNORECASE
)
_AFTER_A_PERSON: Final = re.compile(
    rf" {languages.any_of(languages.words('names.after_a_person'))}\b"
)
# Surnames too, but rarely those of someone who signs or is greeted with one word.
_ROLES: Final = frozenset(languages.words("names.roles"))


def _assigned(text: str, at: int) -> Iterator[Span]:
    match = _ASSIGNED.match(text, at)
    # Without quotes, only capitals tell a name from a variable.
    if match and (match[1] or match[2].istitle()):
        group = 1 if match[1] else 2
        if could_be_name(match[group]):
            yield match.span(group)


def _filled_in(text: str, at: int) -> Iterator[Span]:
    """A form's "Nombre:" may name a thing too, so its value must be no ordinary word."""
    match = _ASSIGNED.match(text, at)
    if match and match[2] and match[2].istitle() and not is_common_word(match[2].split()[0]):
        yield match.span(2)


def _introduced(text: str, at: int) -> Iterator[Span]:
    if not (gap := _AFTER_INTRODUCTION.match(text, at)):
        return
    start = end = at = gap.end()
    for _ in range(_MOST_WORDS):
        if not (match := _NEXT_WORD.match(text, at)):
            break
        word, at = match[1], match.end()
        if end == start and word.lower() in HONORIFICS:
            start = end = at
        elif word != "I" and (word.istitle() or not is_common_word(word)):
            end = match.end(1)
        elif word not in PARTICLES:
            break
    if end > start:
        yield start, end


def _under_name_keys(text: str) -> Iterator[Span]:
    """The values of keys that end in "name", such as `firstName`."""
    folded = fold(text)
    for label in paced(_NAME.finditer(folded)):
        if not _ASSIGNED.match(text, label.end()):
            continue  # as for most in code, and far quicker to tell
        key = folded[max(label.end() - _LONGEST_LABEL, 0) : label.end()]
        if NAME_LABEL.search(key) and not _NAME_OF_THING.search(key):
            yield from _assigned(text, label.end())


def _is_name_word(word: str) -> bool:
    folded = word.casefold()
    is_plain = folded in common_words().never_names or folded in HONORIFICS or folded in _ROLES
    return word.istitle() and not is_plain


def _saluted(text: str, at: int) -> Iterator[Span]:
    # Lower-case "ms" and "dr" are units and variables, and "MS" is Microsoft.
    if text[max(at - 2, 0) : at] in ("ms", "dr", "mr", "sr", "MS", "DR", "MR", "SR"):
        return
    if match := _AFTER_SALUTATION.match(text, at):
        words = list(takewhile(lambda w: _is_name_word(w) or w in PARTICLES, match[1].split(" ")))
        while words and words[-1] in PARTICLES:
            words.pop()
        if words and words[0].istitle():
            yield match.start(1), match.start(1) + len(" ".join(words))


def _signed(text: str, at: int) -> Iterator[Span]:
    match = _AFTER_SIGN_OFF.match(text, at)
    if match and all(map(_is_name_word, match[1].split(" "))):
        yield match.span(1)


def _noted(text: str, at: int) -> Iterator[Span]:
    """Who is to act on a note in code. Its brackets may hold a topic instead, such as "perf"."""
    match = _OWNER_OF_NOTE.match(text, at)
    is_note = text[at - 1].isupper()  # `note(anna)` is a call
    if match and is_note and is_given_name(match[1]) and not is_common_word(match[1]):
        yield match.span(1)


def _everyday_name(text: str, at: int) -> Iterator[Span]:
    """A name that is an everyday word too needs a verb beside it: "ping Hope", "Will said"."""
    start = at
    while start and text[start - 1].islower():
        start -= 1
    if not text[start - 1 : start].isupper():
        return
    is_object = _BEFORE_A_PERSON.search(text, max(start - _LONGEST_LABEL, 0), start - 1)
    if is_object or _AFTER_A_PERSON.match(text, at):
        yield start - 1, at


def _informal(text: str, at: int) -> Iterator[Span]:
    """A given name in lower case, as chats have it: "my friend kev", "hey it's raj"."""
    match = _AFTER_RELATION.match(text, at)
    known = known_names()
    if not match or not known.is_usual_name(match[1]):
        return
    is_given = match[1] in known.given_names and match[1] not in common_words().never_names
    if is_given and match[2] in known.family_names and not is_common_word(match[2]):
        yield match.start(1), match.end(2)
    elif not is_common_word(match[1]):
        yield match.span(1)


def _in_contact_card(text: str, at: int) -> Iterator[Span]:
    """A vCard's family, given and middle names: `N:Stone;Will;;Mr.;`."""
    if line := _CONTACT_CARD_NAME.search(text, at, at + _LONGEST_CARD_HEAD):
        yield from (part.span() for part in _CONTACT_CARD_PART.finditer(text, *line.span(1)))


def _joined_by_plus(text: str) -> Iterator[Span]:
    """A full name as a URL or a form spells it: `?q=Mira+Holt`."""
    for plus in paced(_PLUS_IN_WORDS.finditer(text)):
        given = _WORD_IN_URL.search(text, max(plus.start() - _LONGEST_LABEL, 0), plus.start())
        if given and _is_private_name(given[1], plus[1].rpartition("+")[2]):
            yield given.start(1), plus.end()


def _is_private_name(given: str, family: str) -> bool:
    known = known_names()
    if len(given) < 3 or not is_given_name(given) or family.lower() in common_words().never_names:
        return False
    if known.listed.get(name_key(f"{given} {family}"), Listed.SHARED) is not Listed.SHARED:
        return False  # a search for someone famous
    if name_key(family) in known.family_names:
        return family.istitle() or not is_common_word(given) or not is_common_word(family)
    return family[0].isupper() and not is_common_word(family)


def _said_to_be_known(text: str, at: int) -> Iterator[Span]:
    """The model takes "Kafka" for no person in "Kafka is my neighbour"."""
    subject = _SUBJECT.search(text, max(at - 2 * _LONGEST_LABEL, 0), at)
    if not subject or not subject[1].istitle() or is_common_word(subject[1]):
        return
    if is_acquainted(text, subject.end(1)):
        yield subject.span(1)


_Reader = Callable[[str, int], Iterator[Span]]
_CUES: Final[dict[_Reader, str]] = {
    _introduced: "names.introductions",
    _saluted: "names.salutations",
    _signed: "names.sign_offs",
    _assigned: "names.labels",
    _filled_in: "names.form_labels",
    _noted: "names.code_notes",
    _everyday_name: "names.everyday",
    _informal: "names.informal",
    _said_to_be_known: "names.after_subject",
    _in_contact_card: "names.contact_cards",
    spelled_after_cue: "names.spelling",
}


def _readers_by_cue() -> dict[str, list[_Reader]]:
    """scripts/cues.py reads the cues of scripts without letter case."""
    readers = defaultdict(list)
    for read, listed in _CUES.items():
        for cue in set(languages.words(listed)) - set(caseless_words(listed)):
            readers[cue].append(read)
    return readers


_CUE_INDEX: Final = PhraseIndex(_readers_by_cue().items(), is_built_in=True)


def cued_names(text: str) -> Iterator[Span]:
    """Names after an introduction, a title, a sign-off, a label or a key."""
    yield from _under_name_keys(text)
    yield from _joined_by_plus(text)
    for _, end, readers in paced(_CUE_INDEX.find(text)):
        for read in readers:
            yield from read(text, end)

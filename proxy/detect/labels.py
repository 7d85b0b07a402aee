"""Values that a label announces: "SSN: …", `"phoneNumber": …`, "… is my card", a table's column."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from proxy.detect.context import follows_other_label, speaks_of_a_thing
from proxy.detect.dialogue import answer_to
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, ascii_words
from proxy.detect.normalized import NormalizedText, to_ascii
from proxy.detect.rule import DIGIT_OWN_PASS, Rule, compile_trigger
from proxy.detect.scripts import is_latin

# Given the source, a position, and whether the label stands right beside it.
ValueReader = Callable[[NormalizedText, int, bool], Finding | None]


class Label(NamedTuple):
    """Words that announce a value, and the reader of that value.

    A space in a word also matches `_`, `-`, `.`, `'` or nothing, so that keys match in any style.
    Most values have a digit near their start, which spares their readers nearly every call.
    """

    words: Sequence[str]
    read: ValueReader
    needs_digit: bool = True
    reads_database_keys: bool = True  # whether a column such as `account_id` holds such values


_FILLER = rf"""{any_of(ascii_words("labels.fillers"))}|(?<=')s|[12](?=[\\"']*[:=])"""
_PUNCTUATION = r"""[\s_"'\\:=#.*|>\[,?`\x7f/-]"""
GAP = re.compile(
    rf"s?(?:{_PUNCTUATION}{{0,40}}+(?:(?:{_FILLER})(?![a-z0-9])|(?:phone|card)(?=n)"
    rf"|\([a-z ./-]{{1,24}}\)|\)))"
    rf"{{0,6}}{_PUNCTUATION}{{0,40}}+(?:\((?=[\"'])[\"']|\((?!\+?\d{{1,5}}\)))?"
)
# The rest of the sentence, up to the next word with a digit in it.
_NEARBY = re.compile(
    r"(?:[^\d\n.;{}=]|\.{3,40}+|\.(?! )){0,60}?(?<![\w+(])(?=[+(]{0,2}[a-z]{0,6}\d)"
)
# "The policy number on my last letter is …"
_DESCRIPTION = re.compile(
    rf"(?: number| no\.?| id| code)?(?:,| {any_of(ascii_words('labels.description_openers'))})"
    r"(?P<words>(?: [a-z'-]{1,16}+| \d\d?+){0,7}?)"
    r",?(?: (?:is|was|reads|says|said|will be|opens with):?|:) +[#\"']?"
)
_CONJUNCTION = any_of(ascii_words("labels.conjunctions"))
_NEXT_IN_LIST = re.compile(
    rf"""[\\"']*(?: ?[,/;]\s{{0,20}}| {_CONJUNCTION} |\s{{1,20}}- )[\\"']*"""
)
_LABEL_FOLLOWS = re.compile(
    r"\d[a-z]?(?: \(| (?:is|was|ist) (?:(?:my|his|her|our|the|meine?) (?:\w+ )?)?)\Z"
)
_VALUE_BEFORE = re.compile(r"(?<![\w+(])[+(]?[a-z]{0,3}\d(?:[\d ()./-]|[a-z](?![a-z]))*\Z")
_DIGIT = re.compile("[0-9]")
_DIGIT_IN_VALUE = 24
_DIGIT_NEARBY = 150
_READ_AHEAD = 2
_NOT_LETTER = re.compile("[^a-z]")
_KEY_ENDING = re.compile(r"(?:number|num|nummer|numero|nr|no|id|\d|s)$")
_COMPOUND = re.compile("[A-Za-z-]+")
_JOINT = "[ _.'-]?"
_WORD = re.compile("[a-z]+")
_WORD_START = re.compile(r"(?<![\w+(/.'$-])[\w+(]")


class Labels:
    """One search for all labels in Latin script, each hit passed to the readers of that label.

    `key_labels` count only as the name of a column, and are not searched for in running text.
    """

    def __init__(self, labels: Sequence[Label], key_labels: Sequence[Label] = ()) -> None:
        self._readers = _readers_by_spelling(labels)
        self._key_readers = _readers_by_spelling([*labels, *key_labels])
        self._without_digit = {label.read for label in labels if not label.needs_digit}
        self._not_for_keys = {label.read for label in labels if not label.reads_database_keys}
        self._pattern = _trigger(labels)
        self._wordy_labels = [label for label in labels if not label.needs_digit]

    def rules(self) -> list[Rule]:
        """Most labels are looked for only near digits, and the others in all of the text."""
        rules = [Rule(self._pattern, self._read, DIGIT_OWN_PASS)]
        if self._wordy_labels:
            rules.append(Rule(_trigger(self._wordy_labels), self._read_without_digit))
        return rules

    def _read_without_digit(
        self, source: NormalizedText, start: int, end: int
    ) -> Iterator[Finding]:
        if not _DIGIT.search(source.lower, end, end + _DIGIT_NEARBY):  # else the first rule read it
            yield from self._read(source, start, end)

    def readers_in(self, source: NormalizedText) -> list[Sequence[ValueReader]]:
        """The readers of each label in a short text, in order."""
        hits = compile_trigger(self._pattern).finditer(source.ascii.encode())
        return [self.readers(source, *hit.span())[0] for hit in hits]

    def readers(
        self, source: NormalizedText, start: int, end: int
    ) -> tuple[Sequence[ValueReader], int]:
        """The readers for the label in a hit of the trigger, and where the label ends."""
        is_hump = source.ascii[start].islower() and source.ascii[start + 1].isupper()
        hit = source.lower[start + is_hump : end]
        for cut in range(min(8, len(hit))):
            if readers := self._readers.get(_NOT_LETTER.sub("", hit[: len(hit) - cut])):
                return readers, end - cut - (not hit[-1 - cut].isalpha())
        return (), end

    def readers_of_key(self, key: str) -> Sequence[ValueReader]:
        """The readers for a column's name, such as "Customer phone no."."""
        words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", key)
        for first in range(len(words)):
            name = "".join(words[first:]).lower()
            stem = _KEY_ENDING.sub("", name)
            if readers := self._key_readers.get(name) or self._key_readers.get(stem):
                is_database_key = " " not in key and words[-1].lower() == "id"
                return [r for r in readers if not (is_database_key and r in self._not_for_keys)]
        return ()

    def is_label(self, source: NormalizedText, start: int, end: int) -> bool:
        """Whether a word that looks like a name is a label: "PESEL", "Steuer" in "Steuer-ID"."""
        word = _COMPOUND.match(source.ascii, start, start + 40)
        if not word or word.end() < end or (len(word[0]) < 5 and word[0].istitle()):
            return False  # Nino and Nir are people too
        return word[0].lower().replace("-", "") in self._readers

    def _nearby(
        self, readers: Sequence[ValueReader], source: NormalizedText, end: int
    ) -> Finding | None:
        """The next value in the sentence. A closer label decides its type: "contact SSN …"."""
        nearby = _NEARBY.match(source.lower, end)
        if not nearby or not (found := first_value(readers, source, nearby.end(), False)):
            return None
        words = reversed(_WORD.findall(nearby[0]))
        closer = [read for word in words for read in self._readers.get(word, ())]
        rival = first_value(closer, source, nearby.end(), False)
        if not rival or rival.end < found.end:
            return found
        is_weaker = isinstance(rival, WeakFinding) and not isinstance(found, WeakFinding)
        return found if is_weaker else rival

    def _read(self, source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
        text = source.lower
        readers, end = self.readers(source, start, end)
        gap = GAP.match(text, end)
        assert gap  # it may be empty
        found = None
        may_be_beside = _DIGIT.search(text, gap.end(), gap.end() + _DIGIT_IN_VALUE)
        if may_be_beside or not self._without_digit.isdisjoint(readers):
            found = first_value(readers, source, gap.end(), True)
        if not found and _DIGIT.search(text, end, end + 70):
            found = self._nearby(readers, source, end)
        is_after_number = not found and _DIGIT.search(text, max(0, start - 24), start)
        if is_after_number and text[start - 1 : start] in (" ", "("):
            found = _value_before(readers, source, start)
        found = found or _described(readers, source, end) or _answer(readers, source, end)
        if found and found.end > end:
            values = with_rest_of_list(readers, source, found)
            yield from _until_label_recurs(values, text, text[start : found.start])
        elif found:
            yield found


def _trigger(labels: Sequence[Label]) -> str:
    phrases = {to_ascii(word) for label in labels for word in label.words if is_latin(word)}
    # This order puts a phrase before its prefixes, and lets RE2 share common beginnings.
    ordered = [_as_pattern(phrase) for phrase in sorted(phrases, reverse=True)]
    humps = "|".join(f"{p[0].upper()}(?i:{p[1:]})" for p in ordered if p[1].isalpha())
    # A label starts a word, or a part of a snake_case or camelCase name.
    return (
        rf"(?:(?:\b|_)(?i:{'|'.join(ordered)})|[a-z](?:{humps}))"
        r"(?i:s|nummer|number|nr|no)?(?:\b|[_A-Z0-9])"
    )


def _as_pattern(phrase: str) -> str:
    return phrase.replace(".", r"\.").replace(" ", _JOINT)


def _readers_by_spelling(labels: Sequence[Label]) -> dict[str, list[ValueReader]]:
    readers: dict[str, list[ValueReader]] = {}
    for label in labels:
        spellings = (_NOT_LETTER.sub("", to_ascii(word)) for word in label.words if is_latin(word))
        for spelling in dict.fromkeys(spellings):
            readers.setdefault(spelling, []).append(label.read)
    return readers


def with_rest_of_list(
    readers: Sequence[ValueReader],
    source: NormalizedText,
    first: Finding,
    claimed: Container[int] = (),
) -> Iterator[Finding]:
    """A value and those of about its size that follow it, up to one that starts in `claimed`."""
    text = source.lower
    found: Finding | None = first
    while found:
        yield found
        size = len(_NOT_LETTER.findall(text, found.start, found.end))
        comma = _NEXT_IN_LIST.match(text, found.end)
        if not comma or comma.end() in claimed:
            return
        found = first_value(readers, source, comma.end(), True)
        if found and abs(len(_NOT_LETTER.findall(text, found.start, found.end)) - size) > 5:
            return
        if found and not size and isinstance(found, WeakFinding):
            return  # the next word of the sentence


def _until_label_recurs(values: Iterator[Finding], text: str, lead: str) -> Iterator[Finding]:
    """In "ACC-1043, ACC-1044, …" each value is a hit, and not each may read the whole list."""
    for count, value in enumerate(values):
        yield value
        if count > _READ_AHEAD and lead in text[value.start : value.end]:
            return


def _described(readers: Sequence[ValueReader], source: NormalizedText, end: int) -> Finding | None:
    """The value after a few words that say which one is meant."""
    description = _DESCRIPTION.match(source.lower, end)
    if not description or speaks_of_a_thing(description["words"]):
        return None
    found = first_value(readers, source, description.end(), True)
    return WeakFinding(*found) if found else None


def _answer(readers: Sequence[ValueReader], source: NormalizedText, end: int) -> Finding | None:
    """The value with which the next speaker answers a question that holds the label."""
    text = source.lower
    answer = answer_to(source, end)
    if not answer:
        return None
    for word in _WORD_START.finditer(text, *answer):
        at = word.start()
        if follows_other_label(text, at, "account"):
            continue
        if found := first_value(readers, source, at, True):
            return WeakFinding(*found)
    return None


def first_value(
    readers: Sequence[ValueReader], source: NormalizedText, at: int, beside: bool
) -> Finding | None:
    for read in readers:
        if found := read(source, at, beside):
            return found
    return None


def _value_before(
    readers: Sequence[ValueReader], source: NormalizedText, start: int
) -> Finding | None:
    link = _LABEL_FOLLOWS.search(source.lower, max(0, start - 24), start)
    if not link:
        return None
    value = _VALUE_BEFORE.search(source.lower, max(0, link.start() - 32), link.start() + 1)
    return first_value(readers, source, value.start(), True) if value else None

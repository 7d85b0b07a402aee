"""Values that a label announces: "SSN: …", `"phoneNumber": …`, "… is my card", a table's column."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from proxy.detect.finding import Finding
from proxy.detect.languages import any_of, ascii_words
from proxy.detect.normalized import FOREIGN, NormalizedText, to_ascii
from proxy.detect.rule import Rule

# Given the source, a position, and whether the label stands right beside it.
ValueReader = Callable[[NormalizedText, int, bool], Finding | None]


class Label(NamedTuple):
    """Words that announce a value, and the reader of that value.

    A space in a word also matches `_`, `-`, `.`, `'` or nothing, so that keys match in any style.
    """

    words: Sequence[str]
    read: ValueReader


_FILLER = rf"""{any_of(ascii_words("labels.fillers"))}|(?<=')s|[12](?=[\\"']*[:=])"""
_PUNCTUATION = r"""[\s_"'\\:=#.*|>\[,?`\x7f/-]"""
_GAP = re.compile(
    rf"s?(?:{_PUNCTUATION}{{0,40}}+(?:(?:{_FILLER})(?![a-z0-9])|(?:phone|card)(?=n)"
    rf"|\([a-z ./-]{{1,24}}\)|\)))"
    rf"{{0,6}}{_PUNCTUATION}{{0,40}}+(?:\((?=[\"'])[\"']|\((?!\+?\d{{1,5}}\)))?"
)
# The rest of the sentence, up to the next word with a digit in it.
_NEARBY = re.compile(r"(?:[^\d\n.;{}=]|\.(?! )){0,60}?(?<![\w+(])(?=[+(]{0,2}[a-z]{0,6}\d)")
_NEXT_IN_LIST = re.compile(
    r"""[\\"']*(?: ?[,/;]\s{0,20}| (?:or|and|oder|und) |\s{1,20}- )[\\"']*"""
)
_LABEL_FOLLOWS = re.compile(
    r"\d[a-z]?(?: \(| (?:is|was|ist) (?:(?:my|his|her|our|the|meine?) (?:\w+ )?)?)\Z"
)
_VALUE_BEFORE = re.compile(r"(?<![\w+(])[+(]?[a-z]{0,3}\d(?:[\d ()./-]|[a-z](?![a-z]))*\Z")
_NOT_LETTER = re.compile("[^a-z]")
_KEY_ENDING = re.compile(r"(?:number|num|nummer|numero|nr|no|id|\d|s)$")
_COMPOUND = re.compile("[A-Za-z-]+")
_JOINT = "[ _.'-]?"
_WORD = re.compile("[a-z]+")
# The ASCII view cannot spell a caseless label, so any long number or date after one is a hit.
_AFTER_CASELESS = (
    r"""\x7f(?:[ \\"':=#*]*\(?\+?[A-Za-z]{0,3}(?:\d(?:[ ()./-]*\d){5}|\d{4}\x7f\d\d?\x7f\d)"""
    r"""|[\\"']* ?:[ \\"']*\d{4})"""
)
_VALUE_START = re.compile(r"[(+\w]")


class Labels:
    """One search for all labels, each hit passed to the readers of that label."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._readers: dict[str, list[ValueReader]] = {}
        self._caseless: dict[str, ValueReader] = {}
        phrases: set[str] = set()
        for label in labels:
            for word in label.words:
                phrase = to_ascii(word)
                if FOREIGN in phrase:
                    self._caseless[word] = label.read
                else:
                    phrases.add(phrase)
                    self._readers.setdefault(phrase.replace(" ", ""), []).append(label.read)
        # "Number", "is" and the like may follow, in the same script.
        self._caseless_before = re.compile(rf"({'|'.join(self._caseless)})[^\d\n,.。、]{{0,10}}\Z")
        # This order puts a phrase before its prefixes, and lets RE2 share common beginnings.
        ordered = [phrase.replace(" ", _JOINT) for phrase in sorted(phrases, reverse=True)]
        humps = "|".join(f"{p[0].upper()}(?i:{p[1:]})" for p in ordered if p[1].isalpha())
        # A label starts a word, or a part of a snake_case or camelCase name.
        self.pattern = (
            rf"(?:(?:\b|_)(?i:{'|'.join(ordered)})|[a-z](?:{humps}))"
            r"(?i:s|nummer|number|nr|no)?(?:\b|[_A-Z0-9])"
        )

    def rule(self) -> Rule:
        return Rule(f"{self.pattern}|{_AFTER_CASELESS}", self._read)

    def readers(
        self, source: NormalizedText, start: int, end: int
    ) -> tuple[Sequence[ValueReader], int]:
        """The readers for the label in a hit of `pattern`, and where the label ends."""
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
            if readers := self._readers.get(name) or self._readers.get(_KEY_ENDING.sub("", name)):
                return readers
        return ()

    def is_label(self, source: NormalizedText, start: int, end: int) -> bool:
        """Whether a word that looks like a name is a label: "PESEL", "Steuer" in "Steuer-ID"."""
        word = _COMPOUND.match(source.ascii, start, start + 40)
        if not word or word.end() < end or (len(word[0]) < 5 and word[0].istitle()):
            return False  # Nino and Nir are people too
        return word[0].lower().replace("-", "") in self._readers

    def _read(self, source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
        is_caseless = source.lower[start] == FOREIGN
        return (self._read_caseless if is_caseless else self._read_spelled)(source, start, end)

    def _read_caseless(self, source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
        value = _VALUE_START.search(source.lower, start, end)
        assert value  # the trigger has a digit
        label = self._caseless_before.search(source.text, max(0, start - 24), start + 1)
        if label and (found := self._caseless[label[1]](source, value.start(), True)):
            yield found
        elif word := self._spelled_value_label(source, value.start()):
            yield from self._read_spelled(source, *word.span())

    def _spelled_value_label(self, source: NormalizedText, at: int) -> re.Match[str] | None:
        """A short label that the caseless trigger took for the letters of a value: "号DOB1984"."""
        word = _WORD.match(source.lower, at, at + 3)
        return word if word and word[0] in self._readers else None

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
        return rival if rival and rival.end >= found.end else found

    def _read_spelled(self, source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
        text = source.lower
        readers, end = self.readers(source, start, end)
        gap = _GAP.match(text, end)
        found = first_value(readers, source, gap.end(), True) if gap else None
        found = found or self._nearby(readers, source, end)
        if not found and text[start - 1 : start] in (" ", "("):
            found = _value_before(readers, source, start)
        while found:
            yield found
            comma = _NEXT_IN_LIST.match(text, found.end) if found.end > end else None
            like = len(_NOT_LETTER.findall(text, found.start, found.end))
            found = first_value(readers, source, comma.end(), True) if comma else None
            if found and abs(len(_NOT_LETTER.findall(text, found.start, found.end)) - like) > 5:
                return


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

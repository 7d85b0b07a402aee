"""Labels in scripts other than Latin: "手机号是 …", "رقم الهوية …", "паспорт серии …".

These languages inflect a label or join words to it, so whatever stands between the label and the
next Latin letter or digit is passed over, up to the end of the sentence.
"""

import re
from collections.abc import Iterator, Sequence

from ahocorasick_rs import AhoCorasick, MatchKind

from proxy.detect.context import is_amount, names_other_number
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import GAP, Label, ValueReader, first_value, with_rest_of_list
from proxy.detect.normalized import NormalizedText
from proxy.detect.phrases import fold
from proxy.detect.rule import ScriptRule
from proxy.detect.scripts import CYRILLIC, SCRIPTS, UNSPACED, is_latin

_BEFORE_VALUE = re.compile(
    r"(?P<words>(?:[^0-9A-Za-z@+\n。!?؟।;]){0,40}?)(?:(?<=:)\s{1,8}(?:[-*・] ?)?)?"
    r"(?=\(?[+@]?[0-9A-Za-z]|[〇零一二三四五六七八九]{2,4}年)(?!\([A-Za-z])"
)
# In a transcript, the rest of a request and the name of the speaker who answers it.
_SPEAKER = r"(?:\[[\d:]{4,8}\] ?)?[^\s:\d][^\n:\d]{0,15}\d?: ?"
_SPOKEN_LINE = re.compile(_SPEAKER)
_NEXT_TURN = re.compile(rf"[^\n:\d]{{0,48}}\n\s{{0,4}}{_SPEAKER}")
_LONGEST_REQUEST = 120
_CLAUSE_ENDS = re.compile(r"[,、،]|\w{5}\. ")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_SPACED_WORD = re.compile(rf"[^\s:#№=\"'*|()\-—{UNSPACED}]{{2,}}")
_CYRILLIC_RUN = re.compile(f"[{CYRILLIC}]*")
# How much can stand between a label and a value that still counts as right beside it.
_MOST_LETTERS = 10
_MOST_WORDS = 3
# A Russian label may have an ending, unless it is so short that it would begin other words.
_SHORTEST_STEM = 5
_LONGEST_ENDING = 3


class NativeLabels:
    """One search for all such labels, each hit passed to the readers of that label."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._readers: dict[str, list[ValueReader]] = {}
        for label in labels:
            for word in label.words:
                if not is_latin(word):
                    self._readers.setdefault(word, []).append(label.read)
        self._words = list(self._readers)
        self._index = AhoCorasick(self._words, matchkind=MatchKind.LeftmostLongest)

    def rule(self) -> ScriptRule:
        return ScriptRule(SCRIPTS, self._find)

    def readers_of_key(self, key: str) -> Sequence[ValueReader]:
        """The readers for a column's name, such as "客户手机号"."""
        return [read for *_, readers in self._hits(key)[::-1] for read in readers]

    def _hits(self, text: str) -> list[tuple[int, int, list[ValueReader]]]:
        return [
            (start, end, self._readers[self._words[index]])
            for index, start, end in self._index.find_matches_as_indexes(fold(text))
            if _is_whole_word(text, start, end)
        ]

    def _find(self, source: NormalizedText) -> Iterator[Finding]:
        # From the last label to the first, so that the one closest to a value gives its type.
        claimed: set[int] = set()
        found: list[Finding] = []
        for start, end, readers in reversed(self._hits(source.text)):
            value = _value_after(readers, source, end) or _answer(readers, source, start, end)
            if value and value.start not in claimed:
                values = list(with_rest_of_list(readers, source, value, claimed))
                claimed.update(each.start for each in values)
                found += values
        return reversed(found)


def _is_whole_word(text: str, start: int, end: int) -> bool:
    if not _CYRILLIC_RUN.fullmatch(text, start, start + 1):
        return True
    if start and text[start - 1].isalpha():
        return False
    ending = _CYRILLIC_RUN.match(text, end, end + _LONGEST_ENDING + 1)
    size = len(ending[0]) if ending else 0
    return size == 0 or (size <= _LONGEST_ENDING and end - start >= _SHORTEST_STEM)


def _value_after(
    readers: Sequence[ValueReader], source: NormalizedText, end: int
) -> Finding | None:
    gap = _BEFORE_VALUE.match(source.text, end)
    if not gap or names_other_number(gap["words"]):
        return None
    beside = _is_beside(gap["words"])
    found = first_value(readers, source, gap.end(), beside)
    if not found and beside:
        # The label goes on in Latin letters: "ユーザーID: …", "手机 No. …".
        latin = GAP.match(source.lower, gap.end())
        if latin and latin.end() > gap.end():
            found = first_value(readers, source, latin.end(), beside)
    return None if found and is_amount(source.text, found.end) else found


def _answer(
    readers: Sequence[ValueReader], source: NormalizedText, start: int, end: int
) -> Finding | None:
    """The value with which the next speaker answers a request that holds the label."""
    text = source.text
    turn = _NEXT_TURN.match(text, end)
    if not turn or names_other_number(turn[0]):
        return None
    reach = max(0, start - _LONGEST_REQUEST)
    if not _SPOKEN_LINE.match(text, max(reach, text.rfind("\n", reach, start) + 1), start):
        return None
    found = _value_after(readers, source, turn.end())
    return WeakFinding(*found) if found else None


def _is_beside(between: str) -> bool:
    if _CLAUSE_ENDS.search(between.rstrip(" ,、")):
        return False
    words = _SPACED_WORD.findall(between.partition(" ")[2])
    return len(_UNSPACED_LETTER.findall(between)) <= _MOST_LETTERS and len(words) <= _MOST_WORDS

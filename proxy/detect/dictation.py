"""Numbers that a caller gives on request, however late and in however many pieces.

```
Agent: Can you give me the sixteen digits?
Caller: One moment.
Agent: No rush.
Caller: 5555 3412, then 4444 1115.
```
"""

import re
from collections.abc import Iterator

from proxy.detect.context import speaks_of_a_thing
from proxy.detect.dialogue import LINE_BREAK, SPEAKER
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Labels, first_value
from proxy.detect.normalized import NormalizedText
from proxy.detect.records.ids import is_figure
from proxy.detect.rule import DIGIT, Rule

_TURN = re.compile(rf"{LINE_BREAK}(?P<speaker>{SPEAKER})(?P<words>[^\n]{{1,200}})")
_SPOKEN_LINE = re.compile(SPEAKER)
_ASKS_FOR_NUMBER = re.compile(r"\b(?:numbers?|digits|id|code|social|account|card|bank details)\b")
_ASKS_FOR_CODE = re.compile(r"(?<!area )(?<!zip )(?<!sort )(?<!post )\bcode\b")
# Unlike a question in a quiz: "What is the smallest number that …?"
_ADDRESSES_CALLER = re.compile(
    r"\b(?:your?|please|me|is there|sending|sent|texted)\b|^(?:\S+ ){0,3}\S+$"
)
_ASKS_FOR_QUANTITY = re.compile(r"\bhow (?:much|many|long|old)\b|\bnumber of\b|\bwhen\b")
_MACHINE = re.compile(r"\W*(?:assistant|answer|ai|model|output)\b")
_PIECE = re.compile(
    r"(?<![\w.,:/$#-])(?:(?!I |A |OK )[A-Z]{1,4} (?=\d{3}))?[A-Z]{0,4}\d[A-Z\d]*+"
    r"(?:[ /-]\d[A-Z\d]*+){0,8}+(?![\w%]|[.,:]\d)"
)
_ENDS_PIECE = re.compile(r"[.,?!\x7f]|\s*(?:\n|\Z)| (?:and|then|i think|uh|um)\b| -")
_MOST_TURNS = 7
_FEWEST_DIGITS = 5
_FEWEST_IN_CODE = 4
_LONGEST_REQUEST = 200


class Dictation:
    """Gives the pieces the type that the request's label would give their digits in one piece."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def rule(self) -> Rule:
        return Rule(r"(?:\?|(?:your|a code)[a-z ]*\.)\s*\n\s*[A-Za-z\[(*<]", self._read, DIGIT)

    def _read(self, source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
        text = source.lower
        reach = max(0, start - _LONGEST_REQUEST)
        line_start = max(reach, text.rfind("\n", reach, start) + 1)
        line_end = text.index("\n", start)
        asker = _SPOKEN_LINE.match(text, line_start, line_end)
        request = text[asker.end() : line_end].strip() if asker else ""
        if not asker or not _is_request(request):
            return
        pieces = list(_pieces(source, line_end, _who(asker[0])))
        joined = "".join(text[first:last] for first, last in pieces).replace(" ", "")
        fewest_digits = _FEWEST_IN_CODE if _ASKS_FOR_CODE.search(request) else _FEWEST_DIGITS
        if sum(map(str.isdigit, joined)) >= fewest_digits:
            type_name = self._type_of(request, joined)
            yield from (WeakFinding(*piece, type_name) for piece in pieces)

    def _type_of(self, request: str, joined: str) -> str:
        rewritten = NormalizedText(f"{request} {joined}")
        for readers in reversed(self._labels.readers_in(NormalizedText(request))):
            if found := first_value(readers, rewritten, len(rewritten.text) - len(joined), True):
                return found.type
        return "secret" if _ASKS_FOR_CODE.search(request) else "username"


def _is_request(words: str) -> bool:
    if not _ASKS_FOR_NUMBER.search(words) or not _ADDRESSES_CALLER.search(words):
        return False
    last_sentence = words.rpartition(". ")[2]
    return not _ASKS_FOR_QUANTITY.search(last_sentence) and not speaks_of_a_thing(last_sentence)


def _who(speaker: str) -> str:
    return re.sub(r"\d+:[\d:]+|\W", "", speaker)


def _pieces(source: NormalizedText, at: int, asker: str) -> Iterator[tuple[int, int]]:
    """The figures in the turns from `at` on, up to the asker's next question."""
    for _ in range(_MOST_TURNS):
        turn = _TURN.match(source.lower, at)
        if not turn or _MACHINE.match(turn["speaker"]) or speaks_of_a_thing(turn["words"]):
            return
        asks = "?" in turn["words"] or re.search(r"\byour\b", turn["words"])
        if asks and _who(turn["speaker"]) == asker:
            return
        for piece in _PIECE.finditer(source.ascii, *turn.span("words")):
            is_set_off = len(piece[0]) > 1 and _ENDS_PIECE.match(source.lower, piece.end())
            if is_set_off and not is_figure(source, *piece.span()):
                yield piece.span()
        at = turn.end()

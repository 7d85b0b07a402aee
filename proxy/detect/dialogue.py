"""In a transcript, one speaker asks for a value by its label and the next one gives it."""

import re

from proxy.detect.normalized import NormalizedText

_TIME = r"[\[(]?[\d:]{4,8}[\])]?"
_SPEAKER = rf"(?:{_TIME} )?[a-z*][\w *'-]{{0,24}}(?: ?{_TIME})?:\** +"
_FILLER = (
    r"(?:yes|yeah|yep|sure|ok|okay|um|uh|oh,|so|right|well|of course|one sec(?:ond)?|hold on"
    r"|let me see|it's|it is|that's|that is|that would be|i think)[,.!]* +"
)
_NEXT_TURN = re.compile(
    rf"(?P<rest>[^\n:]{{0,120}}?)(?:(?<=[?.]) |\s*\n\s*){_SPEAKER}(?:{_FILLER}){{0,4}}"
    r"(?P<answer>[^\n]{1,100})"
)
_REQUEST = re.compile(r"\?|\b(?:please|your|you're|and the|and a)\b")
_REACH = 200


def answer_to(source: NormalizedText, label_end: int) -> tuple[int, int] | None:
    """The span of the next speaker's words, if the label that ends here is part of a request."""
    text = source.lower
    if text.find(":", label_end + 2, label_end + _REACH) < 0:
        return None
    turn = _NEXT_TURN.match(text, label_end)
    if not turn:
        return None
    line_start = text.rfind("\n", max(0, label_end - _REACH), label_end) + 1
    asked = text[max(line_start, label_end - _REACH) : turn.end("rest")]
    # Without a question mark, only another speaker's turn is a request. A form's lines are not.
    is_request = "?" in turn["rest"] or (":" in asked and _REQUEST.search(asked))
    return turn.span("answer") if is_request else None

"""In a transcript, one speaker asks for a value by its label and the next one gives it."""

import re

from proxy.detect.normalized import NormalizedText

_TIME = r"[\[(]?[\d:]{4,8}[\])]?"
_NAME = r"[a-z*][\w *'-]{0,24}"
# "Caller: ", "[00:12] Dana Holt: ", "[Agent] " or "Respondent - "
SPEAKER = (
    rf"(?:{_TIME} )?(?:{_NAME}(?: ?{_TIME})?:\**|\[{_NAME}\]:?|[a-z]{{3,12}}(?: \d)? [-\x7f]) +"
)
_SPOKEN_LINE = re.compile(SPEAKER)
_FILLER = (
    r"(?:yes|yeah|yep|sure|ok|okay|um|uh|oh,|so|right|well|of course|one sec(?:ond)?|hold on"
    r"|let me see|it's|it is|that's|that is|that would be|i think)[,.!]* +"
)
_LONGEST_REST = 120  # of the request, after its label
_NEXT_TURN = re.compile(
    rf"(?P<rest>[^\n:]{{0,{_LONGEST_REST}}}?)(?:(?<=[?.]) |\s*\n\s*){SPEAKER}(?:{_FILLER}){{0,4}}"
    r"(?P<answer>[^\n]{1,100})"
)
_REQUEST = re.compile(r"^and\b|\b(?:please|your|you're|and the|and a|need the|take the)\b")
_REACH = 200


def answer_to(source: NormalizedText, label_end: int) -> tuple[int, int] | None:
    """The span of the next speaker's words, if the label that ends here is part of a request."""
    text = source.lower
    line_start = text.rfind("\n", max(0, label_end - _REACH), label_end) + 1
    speaker = _SPOKEN_LINE.match(text, max(line_start, label_end - _REACH), label_end)
    if not speaker and text.find("?", label_end, label_end + _LONGEST_REST) < 0:
        return None
    turn = _NEXT_TURN.match(text, label_end)
    if not turn:
        return None
    # Without a question mark, only a speaker's turn can be a request. A form's lines are not.
    is_asked = speaker and _REQUEST.search(text[speaker.end() : turn.end("rest")])
    return turn.span("answer") if "?" in turn["rest"] or is_asked else None

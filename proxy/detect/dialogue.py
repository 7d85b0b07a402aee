"""In a transcript, one speaker asks for a value by its label and the next one gives it."""

import re

from proxy.detect.context import speaks_of_a_thing
from proxy.detect.languages import any_of, ascii_words
from proxy.detect.normalized import NormalizedText

_TIME = r"(?:[\[(]?[\d:]{4,8}(?: ?[ap]m)?[\])]?|\[\d[\d:/., apm-]{8,24}\])"
_NAME = r"[a-z*][\w *'-]{0,24}"
# "Speaker 2 (00:12)" on a line of its own, above what is said.
_HEADING = rf"(?:{_NAME} {{1,3}}(?=\W?\d\d?:\d){_TIME}|speaker \d):?[ \f\r]*\n"
# "Caller: ", "[00:12] Dana Holt: ", "Agent (Mo): ", "[Agent] ", "Respondent - " or "A. "
_PREFIX = (
    rf"(?:{_TIME} )?(?:{_NAME}(?: ?{_TIME}| \({_NAME}\))?:\**|\[{_NAME}\]:?"
    r"|[a-z]{3,12}(?: \d)? [-\x7f]|[qa]\.) +"
)
SPEAKER = rf"(?:{_HEADING}|{_PREFIX}|<v {_NAME}> ?)"
_SUBTITLE_TIMES = r"(?:\d{1,5}\s{1,4})?[\d:.,]{5,12} --> [\d:.,]{5,12}\s{1,4}"
LINE_BREAK = rf"\s*\n\s*(?:{_SUBTITLE_TIMES})?"
# From the end of one turn's text to the start of the next one's, in JSON, XML and CSV.
_NEXT_RECORD = (
    r'(?:"[^{}]{0,80}\},\s{0,12}\{[^{}]{0,120}?"(?:text|content|message|utterance|transcript)": ?"'
    r'|</\w{1,16}>\s{0,12}<\w[^<>]{0,80}>|"[\f\r]*\n[^"\n]{1,48},")'
)

_SPOKEN_LINE = re.compile(SPEAKER)
_HEADING_ABOVE = re.compile(rf"^{_HEADING}\Z", re.MULTILINE)
_LONGEST_HEADING = 48
_FILLER = (
    r"(?:yes|yeah|yep|sure|ok|okay|um|uh|oh,|so|right|well|of course|one sec(?:ond)?|hold on"
    r"|let me see|it's|it is|that's|that is|that would be|i think)[,.!]* +"
)
_LONGEST_REST = 120  # of the request, after its label
_NEXT_TURN = re.compile(
    rf"(?P<rest>[^\n:]{{0,{_LONGEST_REST}}}?)"
    rf"(?:(?:(?<=[?.]) (?![qa]\.)|{LINE_BREAK}){SPEAKER}|(?<=[?.]){_NEXT_RECORD}"
    rf"|(?<=\?)(?P<unnamed>{LINE_BREAK})(?=[^\n?]{{1,80}}(?:\n|\Z)))"
    rf'(?:{_FILLER}){{0,4}}(?P<answer>(?:(?!"\s*[,}}]\s*["{{\],])[^\n<]){{1,100}})'
)
_REQUEST = re.compile(
    r"^and\b|\b(?:please|pls|your|you're|and the|and a|need the|take the|what's|what is"
    r"|confirm|(?:can|could|may) (?:i|you)|you have|have you)\b"
)
_SHORT_TURN_OF_AGENT = re.compile(
    rf"\W*{any_of(ascii_words('accounts.agents'))}\b\W+(?:[\w']+ ){{0,4}}[\w']+\s*\Z"
)
_ASKS_A_PERSON = re.compile(r"\b(?:your|his|her|their|and the)\b")
_REACH = 200
_QUESTION_BEFORE = re.compile(rf"\?{LINE_BREAK}{SPEAKER}(?:{_FILLER}){{0,4}}\Z")


def answer_to(source: NormalizedText, label_end: int) -> tuple[int, int] | None:
    """The span of the next speaker's words, if the label that ends here is part of a request."""
    text = source.lower
    reach = max(0, label_end - _REACH)
    line_start = max(reach, text.rfind("\n", reach, label_end) + 1)
    speaker = _SPOKEN_LINE.match(text, line_start, label_end)
    has_heading = not speaker and _is_under_heading(text, line_start)
    if not (speaker or has_heading or text.find("?", label_end, label_end + _LONGEST_REST) >= 0):
        return None
    turn = _NEXT_TURN.match(text, label_end)
    if not turn:
        return None
    end = turn.end("rest")
    if turn["unnamed"]:  # the questions of a manual or a quiz are put to nobody
        is_asked = _ASKS_A_PERSON.search(text, max(line_start, label_end - 48), end) is not None
    else:
        is_asked = "?" in turn["rest"] or has_heading or _is_request(speaker, end)
    return turn.span("answer") if is_asked else None


def answers_about_a_thing(text: str, at: int) -> bool:
    """Whether the value at `at` answers a question such as "What's the order number?"."""
    mark = text.rfind("?", max(0, at - 80), at)
    if mark < 0 or not _QUESTION_BEFORE.match(text, mark, at):
        return False
    return speaks_of_a_thing(re.split(r"[\n.:?]", text[max(0, mark - 60) : mark])[-1])


def _is_request(speaker: re.Match[str] | None, end: int) -> bool:
    """Without a question mark, only a speaker's turn can be a request. A form's lines are not."""
    if not speaker:
        return False
    text = speaker.string
    is_prompt = _SHORT_TURN_OF_AGENT.match(text, speaker.start(), end)  # "Agent: billing zip"
    return bool(is_prompt or _REQUEST.search(text[speaker.end() : end]))


def _is_under_heading(text: str, line_start: int) -> bool:
    if not text[max(0, line_start - 8) : line_start].rstrip(" \f\r\n:)]apm")[-1:].isdigit():
        return False  # as for nearly all lines, and far quicker to tell
    reach = max(0, line_start - _LONGEST_HEADING)
    return _HEADING_ABOVE.search(text, reach, line_start) is not None

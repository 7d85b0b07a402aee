"""Lines with Arabic or Hebrew in them, which a PDF draws from left to right like any other."""

import re
from typing import Final

_RIGHT_TO_LEFT: Final = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_LETTER = re.compile(f"[{_RIGHT_TO_LEFT}]")
_OTHER = rf"[^\W{_RIGHT_TO_LEFT}]"
# From the first to the last character of one direction, with the punctuation between them.
_RIGHT_TO_LEFT_STRETCH = re.compile(rf"[{_RIGHT_TO_LEFT}](?:\W*[{_RIGHT_TO_LEFT}])*")
_LEFT_TO_RIGHT_STRETCH = re.compile(rf"[+{{\[]*{_OTHER}(?:[^{_RIGHT_TO_LEFT}]*{_OTHER})?[}}\]]*")


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and _LETTER.search(text) is not None


def other_order(text: str) -> list[int]:
    """The indexes that turn a line as it is drawn into the line as it is read, or back."""
    is_mainly_right_to_left = len(_LETTER.findall(text)) >= len(re.findall("[A-Za-z]+", text)) * 3
    order = list(range(len(text)))
    stretches = _LEFT_TO_RIGHT_STRETCH if is_mainly_right_to_left else _RIGHT_TO_LEFT_STRETCH
    for stretch in stretches.finditer(text):
        order[stretch.start() : stretch.end()] = reversed(range(*stretch.span()))
    return order[::-1] if is_mainly_right_to_left else order

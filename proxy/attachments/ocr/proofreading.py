"""Corrects the slips of OCR that would keep a detector from finding a value."""

import re
from typing import Final

_ZERO_AMONG_CAPITALS = re.compile(r"(?<![^\W_])(?:[A-Z]+0[A-Z]+|0[A-Z]+)(?![^\W_])")  # T0KEN
_LETTER_AMONG_DIGITS = re.compile(r"\b(?=[\dOIl]{3})(?:\d+[OIl]\d*|[OIl]\d{3,})\b")  # 41l1
_SPACE_IN_MAILBOX = re.compile(r"(?<=[a-z]) (?=\d{1,4}@)")  # mira.holt 19@
_AS_DIGITS: Final = str.maketrans("OIl", "011")
# A long number that has run into a word: `card4111 1111` or `555 0174today`.
_NUMBER_IN_WORDS = re.compile(
    r"(?<!\S)(?P<before>[A-Za-z]{2,12})?\+?\d[\d -]{8,30}\d(?P<after>[a-z]{2,12})?(?=[.,]?(?:\s|$))"
)


def proofread(text: str, centres: list[float]) -> tuple[str, list[float]]:
    """A line's text and the place of each of its characters."""
    text = _ZERO_AMONG_CAPITALS.sub(lambda word: word[0].replace("0", "O"), text)
    text = _LETTER_AMONG_DIGITS.sub(lambda word: word[0].translate(_AS_DIGITS), text)
    centres = list(centres)
    for space in reversed(list(_SPACE_IN_MAILBOX.finditer(text))):
        text = text[: space.start()] + text[space.end() :]
        del centres[space.start()]
    for number in reversed(list(_NUMBER_IN_WORDS.finditer(text))):
        joints = [number.start("after")] if number["after"] else []
        if number["before"] and not number["before"].isupper():  # an IBAN begins with capitals
            joints.append(number.end("before"))
        for at in joints:
            text = f"{text[:at]} {text[at:]}"
            centres.insert(at, (centres[at - 1] + centres[at]) / 2)
    return text, centres

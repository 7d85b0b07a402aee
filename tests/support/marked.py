"""Detection cases, one a line: «» encloses each value, ⏎ is a line break and ⇥ a tab."""

import re

from proxy.detect.detector import Detector
from proxy.detect.finding import DETECTED_TYPES

DETECTOR = Detector()


def cases(block):
    return block.strip("\n").split("\n")


def unmarked(case):
    return (
        re.sub("«(?:(?:" + "|".join(DETECTED_TYPES) + "):)?|»", "", case)
        .replace("⏎", "\n")
        .replace("⇥", "\t")
    )


def remarked(case, kind, detector=DETECTOR):
    """The case with what the rules find in it marked. A wrong type shows inside the marks."""
    text = unmarked(case)
    for start, end, found in reversed(detector.find(text)):
        if found not in ("person", "public_figure"):
            label = "" if found == kind else f"{found}:"
            text = f"{text[:start]}«{label}{text[start:end]}»{text[end:]}"
    return text.replace("\n", "⏎").replace("\t", "⇥")

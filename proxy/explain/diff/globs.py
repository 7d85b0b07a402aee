"""Names that stand for all that a glob matches, so that two policies can be asked about them."""

import re
import string
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice, product
from typing import Final

_UNNAMED: Final = "\ue000"  # a character that no policy spells out
ANY_NAME: Final = _UNNAMED * 64  # too long for a glob of question marks
_MOST_EXAMPLES: Final = 100
_PART = re.compile(r"\[!?.[^\]]*\]|.", re.DOTALL)


def examples_of(glob: str) -> list[str]:
    """Names that it matches, and that another glob matches only if it is as wide."""
    choices = map(_fillings, _PART.findall(glob))
    return ["".join(parts) for parts in islice(product(*choices), _MOST_EXAMPLES)]


def _fillings(part: str) -> list[str]:
    if part == "*":
        return [ANY_NAME]
    if part == "?" or part.startswith("[!"):
        return [_UNNAMED]
    if len(part) > 1:
        return [each for each in string.printable if fnmatchcase(each, part)] or [_UNNAMED]
    return [part]


def in_both(one: str, other: str) -> Iterator[str]:
    """Names that two examples' globs may share, as `send_*` and `*_mail` share `send_*_mail`."""
    if ANY_NAME in one and ANY_NAME in other:
        yield one.replace(ANY_NAME, other, 1)
        yield other.replace(ANY_NAME, one, 1)


def shown(name: str) -> str:
    return name.replace(ANY_NAME, "*").replace(_UNNAMED, "?")

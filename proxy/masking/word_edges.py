"""When a known value that touches other letters or digits is still that value.

A password must stay hidden in `7z -pPASSWORD`, yet the name Ann must not damage `Annual`. The
masker hides a known value wherever `is_recognisable` holds, and the restorer writes one only
there. So the two never disagree, and no restored value can go to the provider inside a word.
"""

import re
from typing import Final

from proxy.detect.names import is_common_word
from proxy.detect.phrases import UNSPACED

LOOK_BEHIND: Final = 12  # how much of the text on either side can matter
LOOK_AHEAD: Final = 4

_SHORTEST_DISTINCTIVE = 8
_SHORTEST_INFLECTED = 4
# Default passwords that are also the start of everyday words in code, such as `postgresql`.
_SOFTWARE_WORDS = frozenset(
    (
        *("airflow", "cassandra", "changeit", "changeme", "clickhouse", "couchbase", "docker"),
        *("elastic", "grafana", "influxdb", "jenkins", "keycloak", "kubernetes", "localhost"),
        *("mariadb", "memcached", "minio", "mongo", "mongodb", "mysql", "nextcloud", "opensearch"),
        *("postgres", "postgresql", "prometheus", "rabbitmq", "redis", "sqlserver", "superset"),
    )
)
# Letters and digits, with the vowel signs of India's scripts, which Unicode counts as neither.
_WORD_CHARACTER = re.compile(r"[^\W_]|[\u0900-\u0963\u0966-\u0dff]")
_NO_PART_OF_THE_WORD = re.compile(
    r"(?:\\[A-Za-z]|\\u[0-9A-Fa-f]{4}|%[0-9A-Fa-f]{2}"  # an escape: \n, \b, %20
    r"|\x1b\[[0-9;]*m"  # a terminal's colour
    r"|-[A-Za-z]"  # an option that takes its argument without a space: -p
    r"|(?<!\w)(?:[وف]?[وفبلك]|[וש]?[ובלמשכ]))\Z"  # "and", "to" and the like in Arabic and Hebrew
)
_WRITTEN_SPACE = re.compile(r"(?:\\[nrt]|%20|\\u[0-9a-f]{4})\Z", re.IGNORECASE)
_ENDS_WITH_WORD = re.compile(r"[g-zG-Z][a-fA-F]*\Z")  # letters that are not all hex digits
_STARTS_WITH_WORD = re.compile(r"[a-fA-F]*[g-zG-Z]")
_PLURAL_OR_GENITIVE = re.compile(r"s(?![^\W_])")
_CASE_ENDING = re.compile(r"[α-ώа-яёіїє]{1,3}(?![^\W_])")  # Greek and Cyrillic

Neighbourhood = tuple[str, str, str]  # a value between the letters or digits that touch it


def is_recognisable(before: str, value: str, after: str) -> bool:
    """Whether the value, in its exact letter case, can be told from a part of an ordinary word."""
    touches_left, touches_right = _joins(before[-1:], value[:1]), _joins(value[-1:], after[:1])
    if not (touches_left or touches_right):
        return True
    is_word = value in _SOFTWARE_WORDS or (value.isalpha() and is_common_word(value))
    if len(value) >= _SHORTEST_DISTINCTIVE and not is_word:
        return True
    starts_visibly = (
        not touches_left
        or _NO_PART_OF_THE_WORD.search(before[-LOOK_BEHIND:]) is not None
        or (not is_word and _starts_anew(before, value[0]))
    )
    ends_visibly = (
        not touches_right
        or _has_ending(value, after[:LOOK_AHEAD])
        or (not is_word and _ends_there(value[-1], after))
    )
    return starts_visibly and ends_visibly


def is_recognisable_at(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - LOOK_BEHIND) : start], text[end : end + LOOK_AHEAD]
    return is_recognisable(before, text[start:end], after)


def is_whole_word(text: str, start: int, end: int) -> bool:
    if _joins(text[end - 1], text[end : end + 1]):
        return False
    if not _joins(text[start - 1 : start], text[start]):
        return True
    return _WRITTEN_SPACE.search(text, max(0, start - LOOK_BEHIND), start) is not None


def neighbourhood(before: str, value: str, after: str) -> Neighbourhood:
    """Names one way of standing inside a word, such as the `1234` of `PIN1234`."""
    left, right = before[-1:], after[:1]
    return left if left.isalnum() else "", value, right if right.isalnum() else ""


def _joins(left: str, right: str) -> bool:
    """Whether two characters in a row belong to one word."""
    if left.isascii() and right.isascii():
        return left.isalnum() and right.isalnum()
    in_words = _WORD_CHARACTER.match(left) and _WORD_CHARACTER.match(right)
    return bool(in_words) and not UNSPACED.search(left + right)


def _starts_anew(before: str, first: str) -> bool:
    """As in `reportHolt`, `2Holt` and `PIN4821`, but not in a hash such as `9fa4821`."""
    if first.isdigit():
        return _ENDS_WITH_WORD.search(before[-LOOK_BEHIND:]) is not None
    return before[-1].isdigit() or (before[-1].islower() and first.isupper())


def _ends_there(last: str, after: str) -> bool:
    """As in `HoltReport`, `Holt2024` and `92yo`."""
    if last.isdigit():
        return _STARTS_WITH_WORD.match(after[:LOOK_AHEAD]) is not None
    return after[0].isdigit() or (last.islower() and after[0].isupper())


def _has_ending(value: str, after: str) -> bool:
    """As in `Holts` and `Ивану`, unless that makes an ordinary word."""
    ending = _PLURAL_OR_GENITIVE.match(after)
    if not ending and len(value) >= _SHORTEST_INFLECTED:
        ending = _CASE_ENDING.match(after)
    return ending is not None and value[-1].isalpha() and not is_common_word(value + ending[0])

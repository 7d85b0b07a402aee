"""Text that says nothing, where the models guess: character tables, word lists and lorem ipsum."""

import re
from itertools import pairwise
from operator import lt
from typing import Final

from proxy.detect.names.knowledge.lists import known_names
from proxy.detect.names.scripts.passages import OTHER_SCRIPT
from proxy.detect.names.words import DATA, Span, word_set
from proxy.detect.scripts import ARABIC, CYRILLIC, DEVANAGARI, KANA, UNSPACED, beyond_ascii
from proxy.pacing import paced

_PLACEHOLDER_LATIN: Final = word_set((DATA / "lorem-ipsum.txt").read_text(encoding="utf-8"))
_WORD: Final = re.compile(rf"[\w{ARABIC}{DEVANAGARI}]+")
_REACH: Final = 90

# One letter or a whole alphabet. One Chinese or Korean character can be a family name.
_LETTER_OR_ALPHABET: Final = re.compile(
    f"[{ARABIC}{CYRILLIC}{DEVANAGARI}{KANA}]|[{ARABIC}{CYRILLIC}]{{28,}}"
)
_LONG_RUN: Final = re.compile(f"[{UNSPACED}]{{80,}}")
# Unicode's extensions. A real name seldom has even one of these.
_RARE_HAN: Final = re.compile("[\u3400-\u4dbf\U00020000-\U0003ffff]")
_MOST_RARE_HAN: Final = 4
# A table follows Unicode's order or that of a national character set.
_ORDERS: Final = ("utf-8", "gbk", "big5hkscs", "euc_jp", "cp932", "cp949")
_CHARACTERS_BESIDE: Final = 8
# A few names can be in ascending order by chance, but not in steps as short as a table's.
_LONGEST_STEP: Final = 400
# Twelve items in chance order have at most one step down about once in 100,000 times.
_LEAST_ITEMS: Final = 12
_ITEMS_PER_DESCENT: Final = 9
_MOST_MARKED: Final = 0.4
# A one-byte code page has letters strewn among signs such as "§", "±" and "†".
_SIGN: Final = re.compile("[\xa1-\xbf\u2020-\u203a\u2116\u2122\u2200-\u22ff]")
_SIGN_REACH: Final = 24
_MOST_SIGNS: Final = 6


def _mostly_go_on(steps: bytes) -> bool:
    """`steps` says of each item but the first whether it follows from the one before."""
    items = len(steps) + 1
    return items >= _LEAST_ITEMS and steps.count(0) <= items // _ITEMS_PER_DESCENT


def _is_in_order(codes: list[bytes], before: int, after: int) -> bool:
    """`codes` are those of a name, and of this many characters before and after it."""
    numbers = map(int.from_bytes, codes)
    steps = bytes(0 < right - left <= _LONGEST_STEP for left, right in pairwise(numbers))
    # One side is enough where a table starts again, but then every step must fit.
    sides = steps[before:], steps[: len(steps) - after]
    return _mostly_go_on(steps) or any(len(s) >= _CHARACTERS_BESIDE and all(s) for s in sides)


def _is_in_character_table(text: str, start: int, end: int) -> bool:
    if not OTHER_SCRIPT.match(text, start):
        return False
    before = beyond_ascii(text[max(start - _REACH, 0) : start])[-_CHARACTERS_BESIDE:]
    after = beyond_ascii(text[end : end + _REACH])[:_CHARACTERS_BESIDE]
    name = beyond_ascii(text[start:end])
    stretch = before + name + after
    if len(set(stretch)) < len(stretch):
        return False
    if len(_RARE_HAN.findall(stretch)) > _MOST_RARE_HAN:
        return True
    lines = "\n".join(stretch)
    encoded = (lines.encode(order, "replace").split(b"\n") for order in _ORDERS)
    return any(_is_in_order(codes, len(before), len(after)) for codes in encoded)


def _is_in_code_page(text: str, start: int, end: int) -> bool:
    if any(map(str.isascii, text[start:end])):
        return False
    signs = _SIGN.findall(text, max(start - _SIGN_REACH, 0), end + _SIGN_REACH)
    return len(set(signs)) > _MOST_SIGNS


def _is_mostly_unmarked(is_marked: bytearray, start: int, end: int, letters: int) -> bool:
    """Whether a list is of something else than names, by how little of it the models marked."""
    return is_marked.count(1, start, end) <= _MOST_MARKED * letters


def _is_in_character_list(text: str, start: int, end: int, is_marked: bytearray) -> bool:
    """As in a list by frequency. No language goes on for long without repeating a character."""
    if not OTHER_SCRIPT.match(text, start):
        return False
    for run in _LONG_RUN.finditer(text, max(start - _REACH, 0), end + _REACH):
        if run.start() <= start and end <= run.end() and len(set(run[0])) == len(run[0]):
            return _is_mostly_unmarked(is_marked, *run.span(), len(run[0]))
    return False


def _is_in_word_list(text: str, start: int, end: int, is_marked: bytearray) -> bool:
    """Whether a word with no capital stands in a sorted list, little of which reads as names."""
    name = text[start:end]
    if name != name.lower():
        return False
    low, high = max(start - _REACH, 0), end + _REACH
    words = _WORD.findall(text, low, high)[1:-1]
    is_sorted = _mostly_go_on(bytes(map(lt, words, words[1:])))
    if not is_sorted or any(map(known_names().is_usual_name, name.split())):
        return False
    return _is_mostly_unmarked(is_marked, low, high, sum(map(len, words)))


def _is_lorem_ipsum(text: str, start: int, end: int) -> bool:
    if not _PLACEHOLDER_LATIN.issuperset(text[start:end].lower().split()):
        return False
    words = _WORD.findall(text[max(start - _REACH // 2, 0) : end + _REACH // 2].lower())
    latin = [word for word in words if word in _PLACEHOLDER_LATIN]
    # "Nam" and "Vel" are names too, so it takes several of these words.
    return len(set(latin)) > 3 and 2 * len(latin) > len(words)


def without_filler(text: str, names: list[Span]) -> list[Span]:
    """The names that the models marked, less those in text that says nothing."""
    is_marked = bytearray(len(text))
    for start, end in names:
        is_marked[start:end] = b"\1" * (end - start)
    return [
        (start, end)
        for start, end in paced(names)
        if not (
            _LETTER_OR_ALPHABET.fullmatch(text, start, end)
            or _is_lorem_ipsum(text, start, end)
            or _is_in_character_table(text, start, end)
            or _is_in_code_page(text, start, end)
            or _is_in_character_list(text, start, end, is_marked)
            or _is_in_word_list(text, start, end, is_marked)
        )
    ]

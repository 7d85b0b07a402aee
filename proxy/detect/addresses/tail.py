"""What follows a street: flat, town, region, postcode and country, on one line or several."""

import re
from typing import NamedTuple

from proxy.detect.addresses.words import COUNTRY, NOT_A_NAME, PARTICLE, UNIT, US_STATE
from proxy.detect.normalized import NormalizedText

_LETTERED_POSTCODE = r"[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d"
EIRCODE = r"[AC-FHKNPRTV-Y]\d[\dW] ?[AC-FHKNPRTV-Y][\dAC-FHKNPRTV-Y]{3}"
POSTCODE = (
    rf"(?:{_LETTERED_POSTCODE}|(?:dublin \d\d?w?,? )?(?-i:{EIRCODE})|"
    rf"\d{{5}}-\d{{3,4}}|\d{{4}}-\d{{3}}"
    rf"|\d\d-\d{{3}}|\d{{3}} \d\d(?= [a-z])"
    r"|\d{4} ?(?-i:[A-Z]{2})(?= [a-z]|[,.\r\n]|$)|(?:[a-z]{1,2}-|cep:? )?\d{4,6}(?:-\d{3})?)"
)
UNIT_AND_NUMBER = (
    rf"(?:{UNIT}\b\.? ?(?:no\.? ?)?#?(?:[a-z]?-?\d{{1,5}}(?:-?[a-z])?"
    rf"|(?-i:[A-Z]))|# ?\d{{1,5}}[a-z]?"
    r"|\d{1,3}(?:st|nd|rd|th|\.|e|eme|o)? (?:floor|fl|og|stock|etage|andar|piso)"
    r"|\d\d?(?:\.?o|\.|a)[ ,-]{0,2}(?:izq|izda|izquierda|dcha|der|derecha|esq|dto|th|tv|mf)"
    r"|\d\d?\.?o(?:[ -]?[a-z]|[ ,]{1,2}\d\d?\.?a)?|m\. ?\d{1,4}"
    r"|p\.? ?o\.? box \d{1,6})\b"
)
_PART = re.compile(
    r"(?P<gap>\.?(?:[ ,]{0,4}(?:[\f\r]{0,3}\n[^\w\n+]{0,12}){1,2}"
    r"|,? ?<br ?/?>\s{0,12}| ?, {0,3}| [-|/\x7f] | {1,2}))"
    rf"(?:(?P<unit>{UNIT_AND_NUMBER})|(?P<postcode>{POSTCODE})(?!\w"
    rf"|[-.:/]\d)|(?P<country>{COUNTRY})\b"
    r"|(?P<word>\(?(?:st\.|co\. [a-z]+|[a-z]\.[a-z]\.|[a-z]+(?:['/-][a-z]+)*)\)?)"
    r"(?![\w:@=]|\.[a-z]))",
    re.IGNORECASE,
)
_DISTRICT = re.compile(r" \d\d?(?=[,.]?(?:[\r\n\f\"]|\Z)|[,.] [A-Za-z])")  # "Praha 1"
_STATE = re.compile(f"{US_STATE}|ON")
_PARTICLE = re.compile(PARTICLE)
_MOST_PARTS = 16
_MOST_TOWN_WORDS = 7


class Tail(NamedTuple):
    end: int
    has_unit: bool = False
    has_postcode: bool = False
    has_town: bool = False


def read_tail(source: NormalizedText, at: int) -> Tail:
    """Words join the address if a postcode or country comes after them, or they read as a town."""
    tail = Tail(at)
    words: list[re.Match[str]] = []
    is_named = False  # a town in lower case has come before the postcode
    opens_line = False  # the postcode does, so what came before was only a district
    for _ in range(_MOST_PARTS):
        part = _PART.match(source.ascii, at)
        if not part or _ends_address(part, tail, words):
            break
        at = part.end()
        if part["word"]:
            words.append(part)
            continue
        if part["unit"] and not all(word["word"][0].isupper() for word in words):
            break
        tail = Tail(
            at,
            tail.has_unit or bool(part["unit"]),
            tail.has_postcode or bool(part["postcode"]),
            tail.has_town or any(word["word"][0].isupper() for word in words),
        )
        is_named = is_named or bool(part["postcode"] and any(len(w["word"]) > 2 for w in words))
        opens_line = bool(part["postcode"] and re.search("[,\n]", part["gap"]))
        words = []
    if not words or (is_named and words[0]["word"].islower()):
        return tail
    town_follows = opens_line and words[0]["gap"] == " " and words[0]["word"].istitle()
    town = _town_end(words, tail._replace(has_town=False) if town_follows else tail)
    if town and tail.has_postcode and (district := _DISTRICT.match(source.ascii, town)):
        town = district.end()
    return tail._replace(end=town, has_town=True) if town else tail


def _ends_address(part: re.Match[str], tail: Tail, words: list[re.Match[str]]) -> bool:
    word = part["word"]
    if part["gap"].startswith(". ") and word and (words or tail.has_postcode or tail.has_unit):
        return True
    if part["postcode"]:
        is_year = re.fullmatch(r"(?:19|20)\d\d", part["postcode"]) and part["gap"] == " "
        return tail.has_postcode or bool(is_year and not (words and words[-1]["word"].isupper()))
    if part["country"]:
        return part["country"] == "us" or (tail.has_postcode and len(words) > 3)
    if not word or _STATE.fullmatch(word):
        return False
    if word in ("in", "a") and part["gap"] == " " and not words:
        return False  # "Hauptstraße 5 in 10115 Berlin"
    links_town = words and _PARTICLE.fullmatch(word) and word != "on"
    return len(words) >= _MOST_TOWN_WORDS or (word.lower() in NOT_A_NAME and not links_town)


def _town_end(words: list[re.Match[str]], tail: Tail) -> int | None:
    """Where the town ends among words that nothing firmer follows."""
    end, lines = None, 0
    most_lines = 2 if tail.has_unit else int(tail.has_postcode)
    for index, part in enumerate(words):
        word, gap = part["word"], part["gap"]
        lines += "\n" in gap
        if index == 0 and not _may_open_town(part, tail):
            break
        if lines > most_lines or (index and tail.has_postcode and gap != " " and len(word) > 2):
            break
        if word.lstrip("(")[0].isupper() or (index == 0 and tail.has_postcode):
            is_bracket = word[0] == "(" and word[-1] == ")"
            end = (
                part.end() - (word[-1] == ")" and not is_bracket)
                if word[0] != "(" or is_bracket
                else end
            )
        elif not _PARTICLE.fullmatch(word):
            break
    return end


def _may_open_town(part: re.Match[str], tail: Tail) -> bool:
    gap = part["gap"]
    if tail.has_postcode:
        return not tail.has_town and "." not in gap
    return "," in gap or tail.has_unit

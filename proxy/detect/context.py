"""What the text around a value says for or against its being personal."""

import re
from collections.abc import Iterable

from proxy.detect.languages import any_of, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.phrases import fold
from proxy.detect.scripts import is_latin

_JOINED_BEFORE = re.compile(r"(?:\w|\d[.:/]|\w[-_]|[$#])\Z")
_JOINED_AFTER = re.compile(r"[-.:_]\d|-[a-z]*\d|\.(?:[a-z]{2,4})\b(?!\s)|\.(?:log|txt|png|jpg)")
_HEX_GROUP = re.compile(r"(?<!\S)(?=\d)(?!\d{4})[0-9a-f]{4}(?!\S)")
_OTHER_LABEL = re.compile(
    r"(?:(?<![a-z])(?:id|ref|po|pid|sku|part|case|job|run|port|row"
    r"|(?<!direct )(?<!desk )(?<!phone )(?<!office )(?<!my )line(?!:)"
    r"|code|key|sum|max|min|of|than"
    r"|tid|uid|merge|commit|seq|cycles|thread|return|ean|upc|doi)|order|invoice|ticket|tracking|serial|account|acct|reference|transaction"
    r"|isbn|issn|build|version|seed|size|bytes|offset|count|total|amount|stamp|time|inode|hash|crc"
    r"|checksum|routing|item|model|batch|value|confirmation|booking|shipment|bestell|rechnungs?"
    r"|kunden|auftrags?|artikel)(?:[ _-]?(?:number|nummer|num|no|nr|id))?(?: is| was)?"
    r"""[ \t"':=#.]{1,5}\Z"""
)


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the span is no mere part of a longer number, identifier or file name."""
    if _JOINED_BEFORE.search(text, max(0, start - 2), start):
        return False
    return start == end or not _JOINED_AFTER.match(text, end, end + 12)


def is_in_dump(text: str, start: int, end: int) -> bool:
    """Whether the span lies among groups of hex digits."""
    around = text[max(0, start - 30) : start] + " " + text[end : end + 30]
    return len(_HEX_GROUP.findall(around)) > 1


def follows_other_label(text: str, start: int, own: str | None = None) -> bool:
    """Whether a label such as "order no." says that the number at `start` is something else.

    A label that begins with `own` is the caller's, and so does not count.
    """
    label = _OTHER_LABEL.search(text, max(0, start - 28), start)
    return label is not None and not (own and label[0].startswith(own))


def word_pattern(choices: Iterable[str]) -> re.Pattern[str]:
    """Finds any of these in lower-case text: as a whole word if it is in Latin script."""
    choices = list(choices)
    latin = any_of(filter(is_latin, choices)).replace(" ", "[ _-]?")
    others = [re.escape(word) for word in choices if not is_latin(word)]
    return re.compile("|".join([rf"(?<![a-z]){latin}s?(?![a-z])", *others]))


def is_near(pattern: re.Pattern[str], source: NormalizedText, at: int, reach: int) -> bool:
    """Whether a `word_pattern` is found within `reach` characters of `at`."""
    return pattern.search(fold(source.text[max(0, at - reach) : at + reach])) is not None


_OTHER_NUMBER = word_pattern(words("labels.other"))
_OF_A_THING = word_pattern(
    word
    for listed in ("other", "other_schemes", "of_things", "quantities")
    for word in words(f"labels.{listed}")
    if word not in words("labels.member_id") + words("labels.customer_id") + ("so", "acct")
)
_UNIT = re.compile(
    rf" ?(?:{any_of(words('labels.units'))}(?![а-я])|[€₽₺]"
    r"|(?:USD|EUR|GBP|TL|dollars|pounds|euros)\b)"
)
_ADDRESS_LABEL = re.compile(
    rf"(?:{word_pattern(words('labels.address')).pattern})[^\d\n,.。]{{0,12}}\n?\Z"
)


def names_other_number(text: str) -> bool:
    """Whether the text speaks of an order, an invoice or the like, in any language."""
    return _OTHER_NUMBER.search(fold(text)) is not None


def speaks_of_a_thing(label: str) -> bool:
    """Whether these lower-case words ask for an amount, or for the number of an order or such."""
    return _OF_A_THING.search(label) is not None


def is_amount(text: str, end: int) -> bool:
    """Whether a currency or a unit follows the number that ends at `end`."""
    return _UNIT.match(text, end) is not None


def follows_address_label(text: str, start: int) -> bool:
    return _ADDRESS_LABEL.search(fold(text[max(0, start - 32) : start])) is not None

"""What the text around a number says against its being personal."""

import re

_JOINED_BEFORE = re.compile(r"(?:\w|\d[.:/]|\w[-_]|[$#])\Z")
_JOINED_AFTER = re.compile(r"[-.:_]\d|-[a-z]*\d|\.(?:[a-z]{2,4})\b(?!\s)|\.(?:log|txt|png|jpg)")
_HEX_GROUP = re.compile(r"(?<!\S)(?=\d)(?!\d{4})[0-9a-f]{4}(?!\S)")
_OTHER_LABEL = re.compile(
    r"(?:(?<![a-z])(?:id|ref|po|pid|sku|part|case|job|run|port|line|row"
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


def follows_other_label(text: str, start: int) -> bool:
    """Whether a label such as "order no." says that the number at `start` is something else."""
    return bool(_OTHER_LABEL.search(text, max(0, start - 28), start))

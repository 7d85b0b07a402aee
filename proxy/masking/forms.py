"""What stands in for a value that may not be shown whole."""

import re

from proxy.policy.typenames import BUILT_IN_TYPES
from proxy.tokens.entry import Entry
from proxy.tokens.syntax import shout

_SHORTEST_KEY = 20
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_WORD = re.compile(r"[^\W\d_][^\s]*")
_IPV4 = re.compile(r"(\d{1,3}\.\d{1,3})\.\d{1,3}\.\d{1,3}")
_EMAIL = re.compile(r"(\w)[^@]*@([\w.-]+)")
_PARTIAL = re.compile(
    r"\*{4} ?[^\W_]{4}|\*{3}-\*\*-\d{4}|\w\*{3}@[\w.-]+"
    r"|\d{4}-\*\*-\*\*|\d{1,3}\.\d{1,3}\.\*\.\*"
)


def is_stand_in(text: str, type_name: str) -> bool:
    """Whether a field of this type holds only a partial or redacted form."""
    if text.startswith("["):  # anything else in brackets may be a value
        return text in {redacted(name) for name in (type_name, *BUILT_IN_TYPES)}
    return _PARTIAL.fullmatch(text) is not None


def redacted(type_name: str) -> str:
    return f"[{shout(type_name)}]"


def partial(entry: Entry) -> str:
    """Enough for its owner to recognise it. A value that holds another shows nothing."""
    if len(entry.types) > 1:
        return redacted(entry.type)
    return _partial(entry.type, entry.value) or redacted(entry.type)


def _partial(type_name: str, value: str) -> str | None:
    last_four = _last_four(value)
    match type_name:
        case "email":
            email = _EMAIL.fullmatch(value)
            return f"{email[1]}***@{email[2]}" if email else None
        case "person" | "public_figure":
            return " ".join(f"{word[0].upper()}." for word in _WORD.findall(value))
        case "ip":
            ipv4 = _IPV4.fullmatch(value)
            return f"{ipv4[1]}.*.*" if ipv4 else _ipv6(value)
        case "dob" | "date":
            year = _YEAR.search(value)
            return f"{year[0]}-**-**" if year else None
        case "address":
            return _town(value)
        case "ssn":
            return f"***-**-{last_four}" if last_four else None
        case "secret":
            is_key = len(value) >= _SHORTEST_KEY  # a shorter secret is a password
            return f"****{last_four}" if is_key and last_four else None
        case "username":
            return f"{value[0]}***" if len(value) > 3 else None
        case "age":
            return "90+"
        case "text" | "card_detail" | "place" | "facility":
            return None
        case _:
            return f"**** {last_four}" if last_four else None


def _last_four(value: str) -> str | None:
    kept = [char for char in value if char.isalnum()]
    return "".join(kept[-4:]) if len(kept) >= 8 else None


def _ipv6(value: str) -> str | None:
    return f"{value.partition(':')[0]}:****" if value.count(":") > 1 else None


def _town(address: str) -> str | None:
    """The last line without its postcode."""
    _, *rest = re.split(r"[,\n]", address)
    words = [word for word in rest[-1].split() if word.isalpha()] if rest else []
    return f"***, {' '.join(words)}" if words else None

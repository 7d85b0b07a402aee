"""How tokens are spelt. Users keep tokens in their own indexes, so none of this may change."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

ID_PREFIXES: Final = {
    "address": "a",
    "card": "cc",
    "custom": "x",
    "dob": "d",
    "email": "e",
    "iban": "ib",
    "ip": "ip",
    "national_id": "n",
    "person": "p",
    "phone": "ph",
    "public_figure": "pf",
    "secret": "s",
    "ssn": "ssn",
    "text": "t",
    "withheld": "w",
    # Unlike `u_001` or `dev_001`, ids with these prefixes are rare in people's own data.
    "age": "ag",
    "bank_account": "bk",
    "card_detail": "cv",
    "date": "dt",
    "device": "dv",
    "facility": "fy",
    "place": "pl",
    "username": "un",
    "wallet": "wl",
}
# `DEVICE_1` and `DATE_2` are everyday names, so only a reply that was shown a token of such a type
# has them read as short tokens.
EVERYDAY_TYPES: Final = frozenset(
    (
        *("age", "bank_account", "card_detail", "date", "device"),
        *("facility", "place", "username", "wallet"),
    )
)
CAP_LENGTH: Final = 12
HASH_ID_LENGTH: Final = 10
LONGEST_TOKEN: Final = 72  # a custom type with a name of 32 characters and a hash id

CAPABILITY: Final = re.compile(
    rf"\{{\{{({'|'.join(ID_PREFIXES)}|custom:[a-z0-9_]{{1,32}})"
    rf":([a-z]{{1,3}}_[0-9a-f]{{3,{HASH_ID_LENGTH}}}):([0-9a-f]{{{CAP_LENGTH}}})\}}\}}"
)
SHORT_WORD: Final = re.compile(r"(?<!\w)[A-Za-z]\w{0,60}_\d{1,9}(?!\w)", re.ASCII)
_WORD_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])")


class HeldToken(NamedTuple):
    """An exactly spelt capability token in a client's text; it may be anyone's, or forged."""

    start: int
    end: int
    token: str
    type: str
    id: str
    cap: str


def held_tokens(text: str) -> Iterator[HeldToken]:
    for match in CAPABILITY.finditer(text):
        yield HeldToken(*match.span(), match[0], match[1], match[2], match[3])


def family(type_name: str) -> str:
    """`custom` for any custom type, else the type itself."""
    return type_name.partition(":")[0]


def capability_token(type_name: str, token_id: str, cap: str) -> str:
    return f"{{{{{type_name}:{token_id}:{cap}}}}}"


def shout(name: str) -> str:
    """`contactEmail` as `CONTACT_EMAIL`: the stem of a short token or a redaction mark."""
    words = _WORD_BREAK.sub("_", name.removeprefix("custom:")).upper()[:40]
    return words.lstrip("_0123456789").rstrip("_")

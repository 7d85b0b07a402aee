"""The names of types, as policies and headers write them."""

import re
from typing import Final

from proxy.detect.finding import CONTACT_TYPES, DETECTED_TYPES
from proxy.policy.document import suggest
from proxy.policy.values import text
from proxy.policy.yamltree import squash

CUSTOM: Final = "custom:"
BUILT_IN_TYPES: Final = (*DETECTED_TYPES, "text")
GROUPS: Final = ("contact", "custom:*", "all")

_CUSTOM_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
_CONTACT: Final = frozenset({*CONTACT_TYPES, "text", "public_figure"})
# What other tools call these types. They only ever appear as a suggestion.
_OTHER_NAMES: Final = {
    "name": "person",
    "creditcard": "card",
    "cardnumber": "card",
    "emailaddress": "email",
    "phonenumber": "phone",
    "ipaddress": "ip",
    "dateofbirth": "dob",
    "apikey": "secret",
    "password": "secret",
    "passport": "national_id",
    "accountnumber": "bank_account",
    "cvv": "card_detail",
    "login": "username",
    "macaddress": "device",
    "crypto": "wallet",
    "location": "place",
}


def custom_name(name: str) -> str:
    """`Asset-Tag` or `custom:Asset Tag` as `custom:asset_tag`."""
    bare = re.sub(r"[ .-]", "_", name.strip().lower().removeprefix(CUSTOM).strip())
    if not _CUSTOM_NAME.fullmatch(bare):
        raise ValueError(
            "a custom type's name is a letter, then up to 31 letters, digits or underscores"
        )
    return CUSTOM + bare


def type_name(value: object, also: tuple[str, ...] = ()) -> str:
    """A type, or one of the words in `also`."""
    name = text(value).lower()
    if name in also:
        return name
    if name.startswith(CUSTOM):
        return custom_name(name)
    known = [word for word in (*BUILT_IN_TYPES, *also) if not word.startswith(CUSTOM)]
    squashed = squash(name)
    for word in known:
        if squash(word) == squashed:
            return word
    fix = suggest(_OTHER_NAMES.get(squashed, name), known)
    raise ValueError(f"unknown type (your own are written custom:NAME); {fix}")


def covers(listed: frozenset[str], name: str) -> bool:
    """Whether a list of types and groups takes in the type `name`."""
    if name in listed or "all" in listed:
        return True
    if name.startswith(CUSTOM):
        return "custom:*" in listed or "contact" in listed
    return name in _CONTACT and "contact" in listed

"""What a detector reports, and the types that it can report."""

from typing import Final, NamedTuple

# Looked for only under a policy that names them, since most prompts need their dates and places.
CLINICAL_TYPES: Final = ("date", "place", "facility", "age")
CONTACT_TYPES: Final = (
    *("person", "email", "phone", "address", "dob", "ip", "username", "device", "wallet"),
    *CLINICAL_TYPES,
)
GUARDED_TYPES: Final = (
    *("card", "iban", "ssn", "national_id", "secret"),
    *("bank_account", "card_detail"),
)
DETECTED_TYPES: Final = (*CONTACT_TYPES, *GUARDED_TYPES, "public_figure")
# Tools get these whatever their rules list, until the policy sets the type to `tools: listed`.
ANY_TOOL_TYPES: Final = ("bank_account", "card_detail", "username", "device", "wallet")


class Finding(NamedTuple):
    """A span in code points, end exclusive."""

    start: int
    end: int
    type: str


class WeakFinding(Finding):
    """A finding that gives way to any other, so that a custom type or field rule keeps its value.

    Otherwise the value would have both types, and a tool that lists one of them would be refused.
    """

    __slots__ = ()

"""What a detector reports."""

from typing import Final, NamedTuple

CONTACT_TYPES: Final = ("person", "email", "phone", "address", "dob", "ip")
GUARDED_TYPES: Final = ("card", "iban", "ssn", "national_id", "secret")
DETECTED_TYPES: Final = (*CONTACT_TYPES, *GUARDED_TYPES, "public_figure")


class Finding(NamedTuple):
    """A span in code points, end exclusive."""

    start: int
    end: int
    type: str

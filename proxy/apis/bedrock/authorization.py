"""The `Authorization` header of a request that is signed with AWS's Signature Version 4."""

import re
from typing import NamedTuple

from proxy.errors import RefusalError

_SCHEME = "AWS4-HMAC-SHA256"
_HEADER = re.compile(
    rf"{_SCHEME} +Credential=(\S+)/[0-9]{{8}}/([^/\s]+)/([^/\s]+)/aws4_request"
    r", *SignedHeaders=([^,\s]+), *Signature=([0-9a-f]{64})"
)


class Claim(NamedTuple):
    """What a signed request says of itself. None of it is true until the signature is verified."""

    access_key: str
    region: str
    service: str
    signed_headers: list[str]
    signature: str

    def __repr__(self) -> str:
        return "Claim()"  # the access key may be a team's key


def claim_in(authorization: str) -> Claim | None:
    """None for a header of another scheme, such as a bearer token."""
    authorization = authorization.strip()
    if not authorization.upper().startswith("AWS4-"):
        return None
    parts = _HEADER.fullmatch(authorization)
    if parts is None:
        problem = f"The Authorization header is not a whole {_SCHEME} signature."
        raise RefusalError("invalid_api_key", problem)
    access_key, region, service, names, signature = parts.groups()
    return Claim(access_key, region, service, names.split(";"), signature)

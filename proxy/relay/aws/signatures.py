"""Makes and verifies Signature Version 4 with botocore. Both hash the whole body, so both block."""

import hashlib
import hmac
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest

from proxy.apis.bedrock.authorization import Claim
from proxy.relay.client import ClientConnection

_SERVICE = "bedrock"
_LONGEST_SKEW = 15 * 60  # seconds, as at AWS; it limits how long a request can be replayed


class _Verifier(SigV4Auth):  # type: ignore[misc]
    def headers_to_sign(self, request: Any) -> Any:
        """The caller chose them, and other SDKs sign headers that botocore would leave out."""
        return request.headers


def signed(
    method: str, url: str, headers: Mapping[str, str], body: bytes, region: str, credentials: Any
) -> dict[str, str]:
    """The headers, with those of the signature."""
    request = AWSRequest(method, url, headers=headers, data=body)
    SigV4Auth(credentials, _SERVICE, region).add_auth(request)
    return {name.lower(): value for name, value in request.headers.items()}


def is_timely(client: ClientConnection) -> bool:
    try:
        signed_at = datetime.strptime(client.headers.get("x-amz-date", ""), "%Y%m%dT%H%M%SZ")
    except ValueError:
        return False
    return abs(signed_at.replace(tzinfo=UTC).timestamp() - time.time()) <= _LONGEST_SKEW


def verifies(claim: Claim, client: ClientConnection, body: bytes, credentials: Any) -> bool:
    """Whether these credentials signed this very request, body included."""
    if (claim.access_key, claim.service) != (credentials.access_key, _SERVICE):
        return False
    stated_hash = client.headers.get("x-amz-content-sha256")
    if stated_hash is not None and stated_hash != hashlib.sha256(body).hexdigest():
        return False
    request = AWSRequest(client.method, f"http://proxy{client.path}?{client.query}", data=body)
    for name, value in client.header_lines:
        if name in claim.signed_headers:
            request.headers[name] = value.encode("latin-1").decode(errors="replace")
    request.context["timestamp"] = client.headers["x-amz-date"]
    verifier = _Verifier(credentials, _SERVICE, claim.region)
    text = verifier.string_to_sign(request, verifier.canonical_request(request))
    return hmac.compare_digest(verifier.signature(text, request), claim.signature)

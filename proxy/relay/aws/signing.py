"""Decides whether the proxy signs a request, and for which region.

A signature covers the host and the body, so the caller's own is of no use once the request has
been masked. The proxy signs in its place, but only for a caller who has shown the key of a team
with a `bedrock` upstream, or who holds the proxy's credentials anyway.
"""

import asyncio
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from proxy.apis.bedrock.authorization import Claim, claim_in
from proxy.config.loading import Team, Upstream
from proxy.errors import RefusalError
from proxy.relay.aws.credentials import AwsCredentials, configured_region
from proxy.relay.client import ClientConnection

_REGION = r"[a-z]{2}(?:-gov)?-[a-z]{2,16}-[0-9]{1,2}"
_REGION_IN_HOST = re.compile(rf"\.({_REGION})\.(?:vpce\.)?(?:amazonaws\.com(?:\.cn)?|api\.aws)$")
_ANY_REGION = "us-east-1"  # for a gateway that was named by its URL, where it picks no host


class AwsSigning:
    """One request's use of the proxy's AWS credentials."""

    def __init__(
        self, credentials: AwsCredentials, client: ClientConnection, team: Team, *, is_known: bool
    ) -> None:
        self._credentials = credentials
        self._client = client
        self._team = team
        self._is_known_route = is_known
        self._claim = claim_in(client.headers.get("authorization", ""))
        self._may_sign = bool(team.keys)  # the caller has then shown one of them

    async def admit(self, body: bytes) -> None:
        """Verify the caller's signature, before anything is done in that caller's name."""
        if self._claim and not self._may_sign:
            await asyncio.to_thread(self._verify, self._claim, body)
            self._may_sign = True

    async def prepare(
        self, upstream: Upstream, method: str, url: str, headers: dict[str, str], body: bytes
    ) -> tuple[str, dict[str, str]]:
        """The URL with its region, and the headers, signed unless they hold a Bedrock API key."""
        bearer = headers.get("authorization", "").partition(" ")[2].strip()
        has_api_key = bool(upstream.api_key) or bool(
            bearer and not self._claim and not self._team.has_key(bearer)
        )
        must_sign = not has_api_key and (self._may_sign or self._claim is not None)
        if not (must_sign or upstream.is_default):
            return url, headers
        if must_sign and not (self._may_sign and self._is_known_route):
            problem = (
                "Coatcheck signs only the Bedrock routes that it knows. Use a Bedrock API key."
            )
            raise RefusalError("unknown_route", problem)
        region = await self._region(upstream)
        if upstream.is_default:
            url = url.replace("{region}.amazonaws.com", _host_suffix(region), 1)
        if not must_sign:
            return url, headers
        return url, await asyncio.to_thread(self._signed, method, url, headers, body, region)

    async def _region(self, upstream: Upstream) -> str:
        in_host = _REGION_IN_HOST.search(urlsplit(upstream.url).hostname or "")
        if in_host:
            return in_host[1]
        region = self._claim.region if self._claim else await asyncio.to_thread(configured_region)
        if region is None and not upstream.is_default:
            return _ANY_REGION
        if region is None:
            problem = "A bearer token names no AWS region. Start Coatcheck with AWS_REGION set."
            raise RefusalError("invalid_request", problem)
        if not re.fullmatch(_REGION, region):
            raise RefusalError("invalid_request", "The AWS region is not one, such as eu-west-1.")
        return region

    def _verify(self, claim: Claim, body: bytes) -> None:
        credentials = self._credentials.current()
        from proxy.relay.aws import signatures  # which needs botocore

        if not signatures.is_timely(self._client):
            problem = "The signature's X-Amz-Date is more than 15 minutes from Coatcheck's clock."
            raise RefusalError("invalid_api_key", problem)
        if not signatures.verifies(claim, self._client, body, credentials):
            raise RefusalError(
                "invalid_api_key",
                "The request was not signed with Coatcheck's own AWS credentials, so it will not "
                "sign it again. Use the same credentials, a Bedrock API key, or a team's key as "
                "the access key id.",
            )

    def _signed(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes, region: str
    ) -> dict[str, str]:
        credentials = self._credentials.current()
        from proxy.relay.aws import signatures

        keyless = {name: value for name, value in headers.items() if not name.endswith("api-key")}
        return signatures.signed(method, url, keyless, body, region, credentials)


def _host_suffix(region: str) -> str:
    return f"{region}.amazonaws.com" + (".cn" if region.startswith("cn-") else "")

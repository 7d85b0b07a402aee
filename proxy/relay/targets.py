"""Where on an upstream a request goes, however the upstream's URL was written."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from proxy.apis.base import Family
from proxy.config.loading import Upstream
from proxy.errors import RefusalError

AZURE_PREFIX = "/openai/"
_AZURE_HOSTS = (".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")
_API_SUFFIX = re.compile(r"(?:/openai(?:/v1|/deployments/[^/]+)?|/v1)$")
# Servers differ in what they decode, and in what ends a segment, before they resolve `..`.
_CLIMBS = re.compile(r"(?:^|[/\\])\.\.(?:$|[/\\;?#\s])|%(?:25|2e|2f|5c)", re.IGNORECASE)


class Target(NamedTuple):
    """Where a request is going, whichever upstream its team has there."""

    family: Family
    path: str  # below the upstream's base URL; Azure's are whole, from `/openai/` on
    params: Mapping[str, str]  # the named parts of the route's path


def climbs(path: str) -> bool:
    return bool(_CLIMBS.search(unquote(path)))


def is_azure(upstream: Upstream, target: str) -> bool:
    return target.startswith(AZURE_PREFIX) or _host(upstream).endswith(_AZURE_HOSTS)


def based(upstream: Upstream, family: Family, target: str) -> Upstream:
    """The upstream, with the URL that `target` is to be appended to."""
    if climbs(target):
        raise RefusalError("unknown_route", "A path may not hold `..`.")
    parts = urlsplit(upstream.url)
    path = parts.path
    if target.startswith(AZURE_PREFIX):
        if _host(upstream) == "api.openai.com":  # the default, which must not get an Azure key
            raise RefusalError(
                "unknown_route",
                "This is an Azure OpenAI path, but the upstream is OpenAI. Name your resource "
                "with --upstream https://RESOURCE.openai.azure.com, or as the upstream's `url`.",
            )
        path = _API_SUFFIX.sub("", path)
    elif family == "anthropic":
        path = path.removesuffix("/v1") + "/v1"  # Anthropic's SDKs take a base URL without it
    elif path in ("", "/openai") and is_azure(upstream, target):
        path = "/openai/v1"
    if path == parts.path:
        return upstream
    return replace(upstream, url=parts._replace(path=path).geturl())


def _host(upstream: Upstream) -> str:
    return urlsplit(upstream.url).hostname or ""

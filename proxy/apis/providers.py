"""Every provider. A new one is a package beside these, and a line here."""

from collections.abc import Iterable
from typing import Final

from proxy.apis.anthropic.provider import Anthropic
from proxy.apis.bedrock.provider import Bedrock
from proxy.apis.gemini.provider import Gemini
from proxy.apis.openai.provider import OpenAi
from proxy.apis.provider import Headers, Provider

OPENAI: Final = OpenAi()
ANTHROPIC: Final = Anthropic()
PROVIDERS: Final[dict[str, Provider]] = {
    provider.name: provider for provider in (OPENAI, ANTHROPIC, Gemini(), Bedrock())
}


def claiming(path: str, headers: Headers) -> Provider:
    """The provider of a request whose route does not say."""
    return next((each for each in PROVIDERS.values() if each.claims(path, headers)), OPENAI)


def sdk_variables(names: Iterable[str], proxy_url: str) -> dict[str, str]:
    """The environment that points these providers' SDKs at the proxy."""
    return {
        variable: proxy_url + suffix
        for name in names
        for variable, suffix in PROVIDERS[name].variables
    }

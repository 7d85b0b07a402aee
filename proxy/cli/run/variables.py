"""The environment variables that tell SDKs and frameworks where their provider is."""

from collections.abc import Mapping

from proxy.apis.providers import PROVIDERS
from proxy.cli.run.upstreams import RunUpstreams

# For each variable, its provider and what follows the proxy's URL in it.
_VARIABLES = {
    **{name: (each.name, suffix) for each in PROVIDERS.values() for name, suffix in each.variables},
    "GEMINI_API_BASE": ("gemini", "/v1beta"),  # LiteLLM's
    "AWS_BEDROCK_RUNTIME_ENDPOINT": ("bedrock", ""),  # LiteLLM's
}
# Names for one address. Where only some are set, the others stand for the first of those.
_SYNONYMS = (
    ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
    ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"),
    ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"),
    (
        *("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "ANTHROPIC_BEDROCK_BASE_URL"),
        *("AWS_BEDROCK_RUNTIME_ENDPOINT", "AWS_ENDPOINT_URL"),
    ),
)
# An Azure resource has no default address, so these are changed only where they are set.
_AZURE = ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE")
URL_VARIABLES = (*_VARIABLES, *_AZURE)


def redirected_variables(given: Mapping[str, str], upstreams: RunUpstreams) -> dict[str, str]:
    """Each variable's URL on the proxy, which leads to where `given` has it point."""
    redirected = {}
    for variable, (provider, suffix) in _VARIABLES.items():
        source = _source_of(variable, given)
        redirected[variable] = upstreams.detour(provider, given.get(source), source) + suffix
    for variable in filter(given.get, _AZURE):
        redirected[variable] = upstreams.detour("openai", given[variable], variable)
    return redirected


def _source_of(variable: str, given: Mapping[str, str]) -> str:
    synonyms = next((names for names in _SYNONYMS if variable in names), ())
    return next(filter(given.get, (variable, *synonyms)), variable)


def close_side_doors(environment: dict[str, str]) -> None:
    """Other ways in which a prompt would leave before it is masked."""
    environment["OPENAI_AGENTS_DISABLE_TRACING"] = "1"  # traces go straight to OpenAI
    environment.pop("OPENAI_WEBSOCKET_BASE_URL", None)  # without it, they follow the base URL
    environment |= loopback_unproxied(environment)


def loopback_unproxied(given: Mapping[str, str]) -> dict[str, str]:
    """Without this, a call to Coatcheck would be handed, unmasked, to the network's HTTP proxy."""
    hosts = given.get("no_proxy") or given.get("NO_PROXY", "")
    if hosts != "*" and "127.0.0.1" not in hosts.split(","):
        hosts = f"{hosts},127.0.0.1".lstrip(",")
    return {"no_proxy": hosts, "NO_PROXY": hosts}

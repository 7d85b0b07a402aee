"""Points clients at the proxy by the environment alone, as `coatcheck run` does."""

import pytest

from proxy.apis.providers import sdk_variables


@pytest.fixture
def redirected(serve, monkeypatch):
    proxy = serve()
    keys = {"OPENAI_API_KEY": "sk-test", "ANTHROPIC_API_KEY": "sk-test"}
    for name, value in (sdk_variables(("openai", "anthropic"), proxy.url) | keys).items():
        monkeypatch.setenv(name, value)
    return proxy

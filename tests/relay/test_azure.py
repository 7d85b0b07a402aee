"""The SDK's `AzureOpenAI` client, changed in nothing but its endpoint."""

import openai
import pytest

from tests.support import chat
from tests.support.proxies import EMAIL, keyed_teams

# The SDK marks legacy Completions as deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")

VERSION = "2024-10-21"


def azure(proxy, prefix="", **options):
    return openai.AzureOpenAI(
        azure_endpoint=proxy.url + prefix, api_version=VERSION, max_retries=0, **options
    )


@pytest.mark.parametrize("suffix", ["", "/openai", "/openai/v1", "/v1"])
def test_each_route_reaches_the_resource_however_its_url_ends(serve, provider, suffix):
    proxy = serve(upstreams={"main": {"url": provider.url.removesuffix("/v1") + suffix}})

    with azure(proxy, "/teams/default", api_key="own-key") as client:
        assert chat.ask(client, EMAIL).content == EMAIL
        assert chat.ask(client, EMAIL, stream=True).content == EMAIL
        provider.answer = lambda _: {"id": "resp_1", "data": [{"embedding": [0.5]}], "output": []}
        client.completions.create(model="my-gpt.1", prompt=EMAIL)
        client.embeddings.create(model="ada", input=EMAIL)
        client.responses.create(model="m", input=EMAIL)
        client.models.list()
        client.models.retrieve("gpt-4o")
        client.files.list()
        client.batches.list()

    paths = ["deployments/m/chat/completions"] * 2 + ["deployments/my-gpt.1/completions"]
    paths += ["deployments/ada/embeddings", "responses", "models", "models/gpt-4o"]
    paths += ["files", "batches"]
    received = provider.received
    assert [got.path for got in received] == [f"/openai/{p}?api-version={VERSION}" for p in paths]
    assert all(got.headers["api-key"] == "own-key" for got in received)
    assert [len(got.tokens) for got in received[:5]] == [1] * 5


@pytest.mark.parametrize("credential", ["api_key", "azure_ad_token"])
def test_a_team_key_is_swapped_for_the_resources_own(serve, provider, credential):
    with azure(serve(teams=keyed_teams("a")), **{credential: "a-key"}) as client:
        chat.ask(client, EMAIL)

    assert provider.last.headers["api-key"] == "provider-key"
    assert "a-key" not in str(provider.last.headers)


@pytest.mark.parametrize("prefix", ["", "/openai"])
def test_a_plain_client_reaches_the_v1_api(serve, provider, prefix):
    url = provider.url.replace("/v1", "/openai/v1")
    client = serve(upstreams={"main": {"url": url}}).client(prefix=prefix)

    assert chat.ask(client, EMAIL).content == EMAIL
    assert provider.last.path == "/openai/v1/chat/completions"


def test_a_deployments_other_routes_follow_pass_routes(serve, provider):
    provider.answer = lambda _: {}
    proxy = serve({"pass_routes": ["POST /v1/audio/speech"]})

    assert proxy.post({}, "/openai/deployments/tts/audio/speech").status_code == 200
    assert proxy.post({}, "/openai/deployments/art/images/edits").status_code == 404
    assert [got.path for got in provider.received] == ["/openai/deployments/tts/audio/speech"]

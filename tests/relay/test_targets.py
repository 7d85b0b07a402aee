"""Paths and upstream URLs. Nothing here opens a connection."""

import pytest
from pydantic import SecretStr

from proxy.apis.providers import OPENAI
from proxy.config.loading import Upstream
from proxy.errors import RefusalError
from proxy.relay.headers import keys_for
from proxy.relay.targets import url_of
from proxy.server.routes import address_of

RESOURCE = "https://acme.openai.azure.com"


@pytest.mark.parametrize(
    ("url", "expected", "header"),
    [
        (RESOURCE, f"{RESOURCE}/openai/v1", "api-key"),
        (f"{RESOURCE}/openai", f"{RESOURCE}/openai/v1", "api-key"),
        (f"{RESOURCE}/openai/v1", f"{RESOURCE}/openai/v1", "api-key"),
        ("https://llm.example/v1beta/openai", "https://llm.example/v1beta/openai", "authorization"),
        ("https://llm.example/openai/v1", "https://llm.example/openai/v1", "authorization"),
    ],
)
def test_a_plain_path_gets_azures_prefix_and_key_header_only_at_azure(url, expected, header):
    upstream, path = Upstream("main", url, SecretStr("k")), "/v1/embeddings"

    assert url_of(upstream, OPENAI, path) == f"{expected}/embeddings"
    assert list(keys_for({"api-key": "team"}, upstream, OPENAI, path)) == [header]


def test_an_azure_key_is_not_sent_to_the_default_upstream():
    with pytest.raises(RefusalError, match="--upstream"):
        url_of(Upstream("main", "https://api.openai.com/v1"), OPENAI, "/openai/models")


@pytest.mark.parametrize("model", ["org/name:7b", "org%2Fname", "claude@2025", "ft:a::b", "a..b"])
def test_a_models_id_goes_as_it_is(model):
    address = address_of("GET", f"/v1/models/{model}")

    assert address.route.name == "GET /v1/models/{model}"
    assert (
        url_of(Upstream("main", "http://h/v1"), OPENAI, address.target)
        == f"http://h/v1/models/{model}"
    )


@pytest.mark.parametrize(
    "model", ["..", "a/../../files", "%2e%2E/files", "..%2Ffiles", "..%5Cfiles", "%252e%252e/files"]
)
def test_no_path_climbs_out_of_its_route(model):
    address = address_of("GET", f"/v1/models/{model}")

    assert address.route is None
    with pytest.raises(RefusalError, match=r"`\.\.`"):  # as when it is only observed
        url_of(Upstream("main", RESOURCE), OPENAI, address.target)


def test_a_gateways_padded_id_has_a_route():
    assert address_of("GET", "/v1/responses/resp_YWI=").route is not None

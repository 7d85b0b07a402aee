"""Rerank, image prompts and the list of models."""

from typing import Any, TypedDict

import openai
import pytest
from openai.types.image_generate_params import ImageGenerateParamsStreaming

from proxy.apis.openai.images import ImageGeneration
from proxy.apis.openai.rerank import Rerank
from tests.support.exempt import assert_only_listed_paths_leak
from tests.support.provider import sse
from tests.support.proxies import EMAIL, OTHER_EMAIL


class RerankRequest(TypedDict, total=False):
    model: str
    query: str
    documents: list[Any]
    rank_fields: list[str]
    instruction: str


def test_a_planted_value_reaches_the_provider_only_at_the_listed_paths():
    assert_only_listed_paths_leak("Rerank", Rerank(), RerankRequest)
    assert_only_listed_paths_leak(
        "Image generation", ImageGeneration(), ImageGenerateParamsStreaming
    )


def test_a_query_matches_its_document_by_token_and_documents_come_back_restored(serve, provider):
    documents = [f"About {OTHER_EMAIL}", {"text": f"About {EMAIL}", "id": 7}]
    provider.answer = lambda r: {"results": [{"document": each} for each in r.json["documents"]]}

    reply = serve().post({"query": EMAIL, "documents": documents}, "/v1/rerank").json()

    sent = provider.last.json
    assert sent["documents"][1]["text"] == f"About {sent['query']}"
    assert EMAIL not in provider.last.text and OTHER_EMAIL not in provider.last.text
    assert [result["document"] for result in reply["results"]] == documents


def test_a_picture_among_the_documents_is_an_attachment(serve):
    body = {"query": "cat", "documents": [{"image": "https://x.example/a.png"}]}

    assert serve().post(body, "/v1/rerank").json()["error"]["code"] == "not_inspectable"


def test_an_images_prompt_is_masked_and_its_revision_restored(serve, provider):
    provider.answer = lambda r: {"data": [{"revised_prompt": r.json["prompt"], "b64_json": "AA=="}]}

    (image,) = serve().client().images.generate(prompt=f"A card for {EMAIL}").data

    assert provider.last.json == {"prompt": f"A card for {provider.last.token('email')}"}
    assert (image.revised_prompt, image.b64_json) == (f"A card for {EMAIL}", "AA==")


def test_a_stream_of_images_raises_if_it_is_cut(serve, provider):
    kinds = ["image_generation.partial_image", "image_generation.completed"]
    events, images = [sse({"type": kind}, kind) for kind in kinds], serve().client().images

    provider.answer = lambda _: events
    assert [event.type for event in images.generate(prompt="A cat", stream=True)] == kinds
    provider.answer = lambda _: events[:1]
    with pytest.raises(openai.APIError, match="ended before"):
        list(images.generate(prompt="A cat", stream=True))


def test_the_list_of_models_keeps_each_filter_that_holds_no_value(serve, provider):
    provider.answer = lambda _: {"data": []}

    serve().http.get(f"/v1/models?category=programming&owner={EMAIL}&limit=5&k=cck_1")

    assert provider.last.path == "/v1/models?category=programming&limit=5"

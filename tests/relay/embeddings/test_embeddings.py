"""Embeddings and Moderations, whose replies hold no text of the model's."""

import json

import openai
import pytest
import zstandard
from aiohttp import web
from openai.types import EmbeddingCreateParams, ModerationCreateParams

from proxy.apis.openai.embeddings import Embeddings
from proxy.apis.openai.moderations import Moderations
from tests.support import chat
from tests.support.exempt import assert_only_listed_paths_leak
from tests.support.proxies import EMAIL, OTHER_EMAIL, digest, keyed_teams

VECTORS = {"object": "list", "data": [{"index": 0, "embedding": [0.5]}]}


@pytest.fixture
def embed(provider):
    """The input as the provider got it."""
    provider.answer = lambda _: VECTORS

    def send(client, texts, **headers):
        answer = client.embeddings.create(model="m", input=texts, extra_headers=headers)
        assert answer.data[0].embedding == [0.5]
        return provider.last.json["input"]

    return send


def test_a_planted_value_reaches_the_provider_only_at_the_listed_paths():
    assert_only_listed_paths_leak("Embeddings", Embeddings(), EmbeddingCreateParams)
    assert_only_listed_paths_leak("Moderations", Moderations(), ModerationCreateParams)


@pytest.mark.parametrize("style", ["capability", "short"])
def test_a_value_reads_the_same_throughout_a_team_and_nowhere_else(serve, embed, style):
    teams = {"a": {"keys": {"one": digest("1"), "two": digest("2")}}, **keyed_teams("b")}
    proxy, said = serve({"tokens": {"style": style}}, teams=teams), f"Mail {EMAIL}"

    alone = embed(proxy.client("1"), said)
    among = embed(proxy.client("2"), [OTHER_EMAIL, said], **{"X-Coatcheck-Session": "s"})

    assert alone.startswith("Mail {{email:")
    assert among[1] == alone != embed(proxy.client("b-key"), said)


def test_a_corpus_restores_in_chat_what_was_embedded(serve, provider, embed):
    corpus = {"X-Coatcheck-Corpus": "kb"}
    proxy = serve({"corpora": ["kb"]}, teams=keyed_teams("a"))
    client = proxy.client("a-key")
    kept, unkept = embed(client, EMAIL, **corpus), embed(client, OTHER_EMAIL)
    provider.answer = chat.echo

    assert chat.ask(client, f"{kept} {unkept}", extra_headers=corpus).content == f"{EMAIL} {unkept}"
    assert [record["scope"] for record in proxy.records("request")][:2] == ["corpus", "request"]


def test_field_rules_apply_to_a_record_that_is_embedded(serve, embed):
    client = serve({"fields": {"salary": "withhold"}}).client()

    assert "91500" not in embed(client, [json.dumps({"team": "ops", "salary": 91500})])[0]


def test_a_reply_of_any_size_is_relayed_byte_for_byte(serve, provider):
    raw = b'{ "data": [' + b"0.10, " * 100_000 + b"1e-7] }"
    provider.answer = lambda _: web.Response(body=raw, content_type="application/json")
    body = zstandard.compress(json.dumps({"model": "m", "input": f"mail {EMAIL}"}).encode())
    proxy = serve(limits={"body_size": 100_000})

    answer = proxy.post(body, "/v1/embeddings", headers={"content-encoding": "zstd"})

    assert answer.content == raw
    assert provider.last.json == {"model": "m", "input": f"mail {provider.last.token('email')}"}


def test_observing_sends_the_text_and_counts_what_it_found(serve, embed):
    proxy = serve({"mode": "observe"})

    assert embed(proxy.client(), EMAIL) == EMAIL
    assert [record["masked"] for record in proxy.records("request")] == [{"email": 1}]


def test_moderations_mask_text_and_refuse_images(serve, provider):
    provider.answer = lambda _: {"id": "1", "results": [{"flagged": True}]}
    create = serve().client().moderations.create

    assert create(input=[{"type": "text", "text": EMAIL}]).results[0].flagged
    with pytest.raises(openai.BadRequestError, match="an image"):
        create(input=[{"type": "image_url", "image_url": {"url": "https://x.example/a.png"}}])
    assert [got.json["input"][0]["text"] for got in provider.received] == provider.last.tokens

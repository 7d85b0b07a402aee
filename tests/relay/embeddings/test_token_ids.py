"""Token ids, decoded with a vocabulary of single bytes. No test lets tiktoken download one."""

import sys
import threading

import pytest
import tiktoken

from proxy.relay import vocabularies
from tests.support.proxies import EMAIL

BYTES = tiktoken.Encoding(
    "bytes", pat_str=".", mergeable_ranks={bytes([n]): n for n in range(256)}, special_tokens={}
)
IDS = BYTES.encode(f"né {EMAIL}")
FIX = "check_embedding_ctx_length=False"


@pytest.fixture(autouse=True)
def _vocabulary(monkeypatch, provider):
    provider.answer = lambda _: {}
    monkeypatch.setattr(vocabularies, "_vocabularies", vocabularies.Vocabularies())
    monkeypatch.setattr(tiktoken, "get_encoding", lambda _: BYTES)


def embed(proxy, ids):
    return proxy.post({"model": "a-deployment", "input": ids}, "/v1/embeddings")


def assert_refused(answer, cause):
    error = answer.json()["error"]
    assert (answer.status_code, error["code"]) == (400, "not_inspectable")
    assert cause in error["message"] and FIX in error["message"]


def test_ids_are_masked_as_their_text_would_be(serve, provider):
    proxy = serve()
    for ids in (f"né {EMAIL}", IDS, [IDS, "b", IDS[:2]]):
        assert embed(proxy, ids).status_code == 200

    text, flat, nested = (received.json["input"] for received in provider.received)
    assert text == flat == f"né {provider.last.token('email')}"
    assert nested == [text, "b", "n\ufffd"]


def test_a_prompt_is_decoded_only_for_a_model_whose_vocabulary_is_known(serve, provider):
    proxy = serve()

    proxy.post({"model": "davinci-002", "prompt": IDS}, "/v1/completions")
    assert_refused(proxy.post({"model": "llama", "prompt": IDS}, "/v1/completions"), "the model")
    assert [got.json["prompt"] for got in provider.received] == [f"né {provider.last.tokens[0]}"]


def test_malformed_ids_are_refused(serve, provider):
    proxy = serve()
    for ids in ([1, "a"], [1.0], [[[1]]], [True], [10**30]):
        assert_refused(embed(proxy, ids), "mixes")
    for ids in ([300], [-1], [2**40]):
        assert_refused(embed(proxy, ids), "not in the model's vocabulary")
    assert not provider.received


def test_without_the_extra_the_refusal_names_it(serve, monkeypatch):
    monkeypatch.setitem(sys.modules, "tiktoken", None)

    assert_refused(embed(serve(), IDS), "coatcheck[tiktoken]")


def test_a_vocabulary_that_fails_to_load_is_not_tried_for_each_request(serve, monkeypatch):
    attempts = []

    def offline(name):
        attempts.append(name)
        raise OSError

    monkeypatch.setattr(tiktoken, "get_encoding", offline)
    proxy = serve()

    for _ in range(3):
        assert_refused(embed(proxy, IDS), "cannot load")
    assert attempts == ["cl100k_base"]


def test_a_slow_download_holds_nothing_up_and_is_used_once_it_ends(serve, monkeypatch):
    arrived = threading.Event()
    monkeypatch.setattr(tiktoken, "get_encoding", lambda _: arrived.wait(30) and BYTES)
    monkeypatch.setattr(vocabularies, "_PATIENCE", 0.05)
    proxy = serve()

    assert_refused(embed(proxy, IDS), "cannot load")
    monkeypatch.setattr(vocabularies, "_PATIENCE", 30)
    arrived.set()
    assert embed(proxy, IDS).status_code == 200

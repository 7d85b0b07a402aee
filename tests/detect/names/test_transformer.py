"""Runs tiny models that these tests build, so nothing is downloaded."""

import json
import math
import sys

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import save_file

from proxy.detect.names import load_name_finder
from proxy.detect.names.convert import convert_to_int8
from proxy.detect.names.transformer import Transformer
from proxy.errors import SetupError

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", "table", "lamp", "##s"]
WIDTH, HEADS, POSITIONS = 16, 2, 32
# A layer's query, key, value, output, norm, two feed-forward weights and last norm.
LAYERS = {
    "bert": "bert.encoder.layer.0. attention.self.query attention.self.key attention.self.value "
    "attention.output.dense attention.output.LayerNorm intermediate.dense output.dense "
    "output.LayerNorm",
    "distilbert": "distilbert.transformer.layer.0. attention.q_lin attention.k_lin attention.v_lin "
    "attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
}
SETTINGS = {
    "bert": {"num_hidden_layers": 1, "num_attention_heads": HEADS, "hidden_act": "gelu"},
    "distilbert": {"n_layers": 1, "n_heads": HEADS, "activation": "gelu"},
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def layer_names(kind):
    prefix, *names = LAYERS[kind].split()
    return [prefix + name for name in names]


def random_weights(kind, spread):
    rng = np.random.default_rng(1)
    weights = {
        f"{kind}.embeddings.word_embeddings.weight": rng.normal(size=(len(VOCABULARY), WIDTH)),
        f"{kind}.embeddings.position_embeddings.weight": rng.normal(0, spread, (POSITIONS, WIDTH)),
    }
    if kind == "bert":
        weights["bert.embeddings.token_type_embeddings.weight"] = rng.normal(0, spread, (2, WIDTH))
    for name in [f"{kind}.embeddings.LayerNorm", *layer_names(kind), "classifier"]:
        rows = 2 if name == "classifier" else WIDTH
        is_norm = name.lower().endswith("norm")
        weights[f"{name}.weight"] = rng.normal(is_norm, spread, rows if is_norm else (rows, WIDTH))
        weights[f"{name}.bias"] = rng.normal(0, spread, rows)
    return weights


def save(folder, kind, weights, **settings):
    config = {"model_type": kind, "id2label": {"0": "O", "1": "B-PER"}, **SETTINGS[kind]}
    config |= {"max_position_embeddings": POSITIONS, **settings}
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    (folder / "tokenizer_config.json").write_text("{}")
    return config


def lamp_model(folder, **settings):
    """A model to which "lamp", and no other word, is a person."""
    weights = random_weights("distilbert", spread=0)
    lamp = weights["distilbert.embeddings.word_embeddings.weight"][VOCABULARY.index("lamp")]
    weights["classifier.weight"][1] = (lamp - lamp.mean()) / lamp.std()
    weights["classifier.bias"][0] = 0.9 * WIDTH
    save(folder, "distilbert", weights, **settings)
    return str(folder)


def reference_logits(kind, weights, ids):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    *projections, output, first_norm, expand, contract, last_norm = layer_names(kind)
    x = weights[f"{kind}.embeddings.word_embeddings.weight"][ids]
    x = x + weights[f"{kind}.embeddings.position_embeddings.weight"][: len(ids)]
    x = x + weights.get("bert.embeddings.token_type_embeddings.weight", [0])[0]
    x = norm(x, f"{kind}.embeddings.LayerNorm")
    heads = []
    for q, k, v in zip(*(np.hsplit(linear(x, name), HEADS) for name in projections), strict=True):
        odds = np.exp(q @ k.T / math.sqrt(WIDTH / HEADS))
        heads.append(odds / odds.sum(-1, keepdims=True) @ v)
    x = norm(x + linear(np.hstack(heads), output), first_norm)
    wide = linear(x, expand)
    wide = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
    return linear(norm(x + linear(wide, contract), last_norm), "classifier")


@pytest.mark.parametrize("kind", LAYERS)
def test_conversion_keeps_the_logits(tmp_path, kind):
    weights, ids = random_weights(kind, spread=0.3), [2, 4, 6, 7, 5, 3]
    config = save(tmp_path, kind, weights)
    session = onnxruntime.InferenceSession(convert_to_int8(tmp_path / "model.safetensors", config))
    [[logits]] = session.run(None, {"input_ids": np.array([ids])})
    np.testing.assert_allclose(logits, reference_logits(kind, weights, ids), atol=0.08)


def test_thorough_adds_to_fast(tmp_path):
    text = "Maria Gonzalez \ud800 bought the lamps."
    findings = load_name_finder("thorough", lamp_model(tmp_path)).find(text)
    assert [text[f.start : f.end] for f in findings] == ["Maria Gonzalez", "lamps"]


def test_a_name_is_found_across_every_window_edge(tmp_path):
    transformer = Transformer.load(lamp_model(tmp_path))
    for count in range(3 * POSITIONS):
        text = "the " * count + "lamps lamp" + " table" * 40
        assert transformer.find(text) == [(4 * count, 4 * count + 10)]


def test_a_passed_deadline_stops_the_transformer(tmp_path):
    with pytest.raises(TimeoutError):
        Transformer.load(lamp_model(tmp_path)).find("lamp", deadline=0)


def test_a_model_is_converted_once(tmp_path, cache, monkeypatch):
    folder = lamp_model(tmp_path)
    Transformer.load(folder)
    monkeypatch.delattr("proxy.detect.names.transformer.convert_to_int8")
    assert Transformer.load(folder).find("lamp") == [(0, 4)]
    assert len(list(cache.rglob("*.onnx"))) == 1


def test_a_folder_may_bring_its_own_onnx(tmp_path, cache):
    Transformer.load(lamp_model(tmp_path))
    next(cache.rglob("*.onnx")).replace(tmp_path / "model.onnx")
    (tmp_path / "model.safetensors").unlink()
    assert Transformer.load(str(tmp_path)).find("lamp") == [(0, 4)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"id2label": {"0": "POSITIVE"}}, "no PER"), ({"model_type": "t5"}, "cannot be converted")],
)
def test_an_unfit_model_fails_start_up(tmp_path, settings, message):
    with pytest.raises(SetupError, match=message):
        load_name_finder("thorough", lamp_model(tmp_path, **settings))


def test_a_missing_model_fails_start_up(tmp_path):
    with pytest.raises(SetupError, match="no such folder"):
        load_name_finder("thorough", str(tmp_path / "absent"))
    with pytest.raises(SetupError, match=r"config\.json"):
        load_name_finder("thorough", str(tmp_path))


def test_a_missing_extra_fails_start_up(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "proxy.detect.names.transformer", None)
    with pytest.raises(SetupError, match=r"coatcheck\[thorough\]"):
        load_name_finder("thorough", str(tmp_path))

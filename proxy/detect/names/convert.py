"""Turns a BERT or DistilBERT token classifier's safetensors into an int8 ONNX model."""

from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_OPSET: Final = 20
_IR_VERSION: Final = 9
# Products of 8-bit inputs and full 8-bit weights overflow on x86 processors without VNNI.
_WEIGHT_LEVELS: Final = 63


class _Architecture(NamedTuple):
    """What one model type calls its settings and the weights of each layer."""

    layer_count: str
    head_count: str
    activation: str
    layer: str
    query_key_value: tuple[str, str, str]
    attention_output: str
    attention_norm: str
    expand: str
    contract: str
    output_norm: str


_ARCHITECTURES: Final = {
    "bert": _Architecture(
        layer_count="num_hidden_layers",
        head_count="num_attention_heads",
        activation="hidden_act",
        layer="bert.encoder.layer",
        query_key_value=("attention.self.query", "attention.self.key", "attention.self.value"),
        attention_output="attention.output.dense",
        attention_norm="attention.output.LayerNorm",
        expand="intermediate.dense",
        contract="output.dense",
        output_norm="output.LayerNorm",
    ),
    "distilbert": _Architecture(
        layer_count="n_layers",
        head_count="n_heads",
        activation="activation",
        layer="distilbert.transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        attention_output="attention.out_lin",
        attention_norm="sa_layer_norm",
        expand="ffn.lin1",
        contract="ffn.lin2",
        output_norm="output_layer_norm",
    ),
}


def _quantise(matrix: NDArray[Any], axis: int, levels: int) -> tuple[NDArray[Any], NDArray[Any]]:
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-12) / levels
    return (matrix / scales).round().astype(np.int8), scales


class _Graph:
    """Builds the network for one unpadded sequence. Values are passed around by name."""

    def __init__(self, weights: dict[str, NDArray[Any]], config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def _weight(self, name: str) -> NDArray[np.float32]:
        return self._weights[name].astype(np.float32)

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def linear(self, value: str, name: str) -> str:
        matrix, scales = _quantise(self._weight(f"{name}.weight").T, 0, _WEIGHT_LEVELS)
        small, scale, zero = (f"{name}.{part}" for part in ("input", "scale", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [value], [small, scale, zero]))
        product = self._apply("MatMulInteger", small, self._constant(matrix), zero)
        product = self._apply("Cast", product, to=TensorProto.FLOAT)
        product = self._apply("Mul", product, self._apply("Mul", scale, self._constant(scales[0])))
        return self._apply("Add", product, self._constant(self._weight(f"{name}.bias")))

    def _add_and_norm(self, first: str, second: str, name: str) -> str:
        scale, bias = (
            self._constant(self._weight(f"{name}.{part}")) for part in ("weight", "bias")
        )
        total, epsilon = (
            self._apply("Add", first, second),
            self._config.get("layer_norm_eps", 1e-12),
        )
        return self._apply("LayerNormalization", total, scale, bias, epsilon=epsilon)

    def embed(self, ids: str, name: str) -> str:
        table, scales = _quantise(self._weight(f"{name}.word_embeddings.weight"), 1, 127)
        words = self._apply(
            "Cast", self._apply("Gather", self._constant(table), ids), to=TensorProto.FLOAT
        )
        words = self._apply("Mul", words, self._apply("Gather", self._constant(scales), ids))
        places = self._weight(f"{name}.position_embeddings.weight")
        if (segments := f"{name}.token_type_embeddings.weight") in self._weights:
            places += self._weight(segments)[0]
        length = self._apply("Shape", ids, start=1)
        positions = self._apply("Slice", self._constant(places), self._constant([0]), length)
        return self._add_and_norm(words, positions, f"{name}.LayerNorm")

    def _attend(self, states: str, names: list[str], heads: int) -> str:
        head_width = len(self._weights[f"{names[0]}.bias"]) // heads
        by_head = self._constant([0, 0, heads, head_width])
        query, key, value = (
            self._apply(
                "Transpose", self._apply("Reshape", self.linear(states, name), by_head), perm=order
            )
            for name, order in zip(names, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
        )
        scale = self._constant(np.float32(head_width**-0.5))
        shares = self._apply(
            "Softmax", self._apply("Mul", self._apply("MatMul", query, key), scale)
        )
        mixed = self._apply("Transpose", self._apply("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self._apply("Reshape", mixed, self._constant([0, 0, -1]))

    def layer(self, states: str, names: _Architecture, index: int) -> str:
        at = f"{names.layer}.{index}."
        projections = [at + name for name in names.query_key_value]
        attended = self._attend(states, projections, self._config[names.head_count])
        attended = self.linear(attended, at + names.attention_output)
        states = self._add_and_norm(states, attended, at + names.attention_norm)
        expanded = self._apply("Gelu", self.linear(states, at + names.expand))
        return self._add_and_norm(
            states, self.linear(expanded, at + names.contract), at + names.output_norm
        )


def convert_to_int8(weights: Path, config: dict[str, Any]) -> bytes:
    """A model from `input_ids` of shape (1, length) to logits of shape (1, length, labels)."""
    model_type = config.get("model_type", "")
    names = _ARCHITECTURES.get(model_type)
    is_absolute = config.get("position_embedding_type", "absolute") == "absolute"
    if names is None or config[names.activation] != "gelu" or not is_absolute:
        raise ValueError(f"this {model_type!r} model cannot be converted; export it to model.onnx")
    graph = _Graph(load_file(weights), config)
    states = graph.embed("input_ids", f"{model_type}.embeddings")
    for index in range(config[names.layer_count]):
        states = graph.layer(states, names, index)
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "length"])
    logits = helper.make_tensor_value_info(
        graph.linear(states, "classifier"), TensorProto.FLOAT, None
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, model_type, [ids], [logits], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    return bytes(model.SerializeToString())

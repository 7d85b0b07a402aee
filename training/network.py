"""The tagger in PyTorch, and its export to the arrays that proxy/detect/names/tagger.py runs."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from proxy.detect.names.split import AFFIX_BITS, AFFIXES, MIXED, NAME_KINDS, SHAPES
from proxy.detect.names.tagger import DILATIONS, LABELS
from training.layers import dropout, shift
from training.lexicon import NAME_LIST_COLUMNS, VECTOR_COLUMNS, Lexicon

WIDTH = 64
WORD_WIDTH = 24
SPELLING_WIDTH = 16
# A word's numbers are whole and within this of zero, so that the lexicon compresses well.
LEVELS = 6


class Batch(NamedTuple):
    """Documents end to end, kept apart by pieces that are not `present`."""

    rows: Tensor
    kinds: Tensor
    shapes: Tensor
    affixes: Tensor
    present: Tensor
    labels: Tensor


class Network(nn.Module):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self._lexicon = lexicon
        self._features = torch.from_numpy(lexicon.features)
        self.word = nn.Sequential(
            nn.Linear(lexicon.features.shape[1], 160),
            nn.ReLU(),
            nn.Linear(160, WORD_WIDTH),
            nn.Tanh(),
        )
        self.gate = nn.Linear(WORD_WIDTH, NAME_KINDS + 2, bias=False)
        self.gate_shapes = nn.Embedding(SHAPES, NAME_KINDS + 2)
        self.project = nn.Linear(WORD_WIDTH, WIDTH, bias=False)
        self.shapes = nn.Embedding(SHAPES, WIDTH)
        self.affixes = nn.Embedding(AFFIXES << AFFIX_BITS, SPELLING_WIDTH)
        self.spell = nn.Linear(SPELLING_WIDTH, WIDTH, bias=False)
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.hidden = nn.Linear(WIDTH, WIDTH)
        self.output = nn.Linear(WIDTH, len(LABELS))
        for table in (self.gate_shapes, self.shapes, self.affixes):
            nn.init.normal_(table.weight, std=0.05)

    def _word_vectors(self, rows: Tensor) -> Tensor:
        distinct, inverse = torch.unique(rows, return_inverse=True)
        features = self._features[distinct].float()
        # Most real names are in no list, and many have no vector.
        features[:, NAME_LIST_COLUMNS] *= torch.rand(len(distinct), 1) > 0.3
        features[:, VECTOR_COLUMNS] *= torch.rand(len(distinct), 1) > 0.1
        vectors: Tensor = self.word(dropout(features, 0.1))
        rounding = (torch.rand(vectors.shape) - 0.5) / LEVELS
        return functional.embedding(inverse, vectors + rounding)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Label logits and gate logits for training, with dropout on."""
        present = batch.present[:, None]
        vectors = self._word_vectors(batch.rows)
        votes = (self.gate(vectors) + self.gate_shapes(batch.shapes)) * present
        gate = votes.gather(1, batch.kinds.clamp(max=MIXED)[:, None])[:, 0]
        gate = gate + shift(votes, 1)[:, NAME_KINDS] + shift(votes, -1)[:, NAME_KINDS + 1]

        affixes = self.affixes(batch.affixes + (torch.arange(AFFIXES) << AFFIX_BITS))
        spelling = (affixes * (torch.rand(len(affixes), AFFIXES, 1) > 0.3)).sum(1) / 0.7
        states = (self.project(vectors) + self.shapes(batch.shapes) + self.spell(spelling)).relu()
        states = dropout(states, 0.1) * present
        for step, layer in zip(DILATIONS, self.convolutions, strict=True):
            window = torch.cat([shift(states, step), states, shift(states, -step)], dim=1)
            states = states + layer(window).relu() * present
        return self.output(self.hidden(dropout(states, 0.1)).relu()), gate

    @torch.no_grad()
    def export(self) -> dict[str, NDArray[Any]]:
        vectors = torch.cat(
            [self.word(rows.float()) for rows in torch.split(self._features, 20_000)]
        )
        layers = [dict(layer.named_parameters()) for layer in self.convolutions]
        weights = {
            "gate": self.gate.weight.T / LEVELS,
            "gate_shapes": self.gate_shapes.weight,
            "project": self.project.weight.T / LEVELS,
            "shapes": self.shapes.weight,
            "affixes": self.affixes.weight.reshape(AFFIXES, -1, SPELLING_WIDTH),
            "spell": self.spell.weight.T,
            "kernels": torch.stack(
                [layer["weight"].T.reshape(3, WIDTH, WIDTH) for layer in layers]
            ),
            "biases": torch.stack([layer["bias"] for layer in layers]),
            "hidden": self.hidden.weight.T,
            "hidden_bias": self.hidden.bias,
            "output": self.output.weight.T,
            "output_bias": self.output.bias,
        }
        return {
            "key_steps": np.diff(self._lexicon.keys, prepend=np.uint32(0)),
            "vectors": (vectors * LEVELS).round().to(torch.int8).numpy(),
            **{
                name: weight.detach().half().contiguous().numpy()
                for name, weight in weights.items()
            },
        }

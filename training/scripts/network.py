"""A script's model in PyTorch, and its export to the arrays that ScriptModel runs."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from proxy.detect.names.scripts.model import DILATIONS
from proxy.detect.names.scripts.units import SHAPES, SPELLING_BITS
from proxy.detect.names.tagger import LABELS
from training.layers import dropout, shift
from training.scripts.lexicon import Lexicon

WIDTH = 64
ENTRY_WIDTH = 16
SPELLING_WIDTH = 16
# An entry's numbers are whole and within this of zero, so that the lexicon compresses well.
LEVELS = 5


class Batch(NamedTuple):
    """One row for each unit of some documents, end to end."""

    rows: Tensor
    spellings: Tensor
    shapes: Tensor
    labels: Tensor


class Network(nn.Module):
    def __init__(self, lexicon: Lexicon, entries_per_unit: int) -> None:
        super().__init__()
        self._lexicon = lexicon
        self._features = torch.from_numpy(lexicon.features)
        self.entry = nn.Sequential(
            nn.Linear(lexicon.features.shape[1], 96),
            nn.ReLU(),
            nn.Linear(96, ENTRY_WIDTH),
            nn.Tanh(),
        )
        self.project = nn.Linear(entries_per_unit * ENTRY_WIDTH, WIDTH, bias=False)
        self.spellings = nn.Embedding(1 << SPELLING_BITS, SPELLING_WIDTH)
        self.spell = nn.Linear(SPELLING_WIDTH, WIDTH, bias=False)
        self.shapes = nn.Embedding(SHAPES, WIDTH)
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.output = nn.Linear(WIDTH, len(LABELS))
        for table in (self.spellings, self.shapes):
            nn.init.normal_(table.weight, std=0.02)

    def _entry_vectors(self, rows: Tensor) -> Tensor:
        distinct, inverse = torch.unique(rows, return_inverse=True)
        features = self._features[distinct].float()
        # Most real names are in no list.
        features[:, -self._lexicon.list_count :] *= torch.rand(len(distinct), 1) > 0.25
        vectors: Tensor = self.entry(dropout(features, 0.15))
        rounding = (torch.rand(vectors.shape) - 0.5) / LEVELS
        return functional.embedding(inverse, vectors + rounding).flatten(1)

    def forward(self, batch: Batch) -> Tensor:
        """Label logits for training, with dropout on."""
        kept = (torch.rand(batch.spellings.shape) > 0.4) / 0.6
        spelling = (self.spellings(batch.spellings) * kept[..., None]).sum(1)
        states = self.project(self._entry_vectors(batch.rows))
        states = dropout((states + self.spell(spelling) + self.shapes(batch.shapes)).relu(), 0.15)
        for step, layer in zip(DILATIONS, self.convolutions, strict=True):
            window = torch.cat([shift(states, step), states, shift(states, -step)], dim=1)
            states = states + layer(window).relu()
        logits: Tensor = self.output(dropout(states, 0.15))
        return logits

    @torch.no_grad()
    def export(self) -> dict[str, NDArray[Any]]:
        vectors = torch.cat([self.entry(rows.float()) for rows in self._features.split(20_000)])
        layers = [dict(layer.named_parameters()) for layer in self.convolutions]
        weights = {
            "project": self.project.weight.T / LEVELS,
            # Rounded, as the low bits of small numbers only take up room.
            "spellings": (self.spellings.weight * 64).round() / 64,
            "spell": self.spell.weight.T,
            "shapes": (self.shapes.weight * 64).round() / 64,
            "kernels": torch.stack([each["weight"].T.reshape(3, WIDTH, WIDTH) for each in layers]),
            "biases": torch.stack([each["bias"] for each in layers]),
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

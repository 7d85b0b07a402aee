"""The compact network that scores words as names. training/network.py is its trainable twin.

A linear gate looks at each word and its two neighbours. Only the words that pass it, with the
context that they need, go through the convolutions; that is what makes code and logs cheap.
"""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from proxy.detect.names.split import AFFIXES, MIXED, NAME_KINDS, Indices, Pieces
from proxy.detect.names.words import DATA

Floats = NDArray[np.float32]

MODEL_FILE: Final = DATA / "tagger.npz"
LABELS: Final = ("none", "person", "location", "org", "other")
PERSON: Final = LABELS.index("person")
DILATIONS: Final = (1, 2, 3)
_CONTEXT: Final = np.arange(-sum(DILATIONS), sum(DILATIONS) + 1)
_LEAST_GATE_LOGIT: Final = -5.0


def lexicon_rows(lexicon_keys: NDArray[np.uint32], keys: NDArray[np.uint32]) -> Indices:
    """Each key's row in the sorted lexicon, or row 0, which stands for any unknown word."""
    rows = lexicon_keys.searchsorted(keys)
    rows[lexicon_keys.take(rows, mode="clip") != keys] = 0
    return rows


class Tagger:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._keys = arrays["key_steps"].cumsum(dtype=np.uint32)
        self._vectors = arrays["vectors"]
        self._weights: dict[str, Floats] = {
            name: arrays[name].astype(np.float32)
            for name in arrays
            if name not in ("key_steps", "vectors")
        }

    @classmethod
    def load(cls) -> "Tagger":
        with np.load(MODEL_FILE, allow_pickle=False) as arrays:
            return cls(arrays)

    def person_scores(self, pieces: Pieces) -> Floats:
        """For each piece, the probability that it is part of a person's name."""
        scores = np.zeros(len(pieces.keys), dtype=np.float32)
        vectors = self._vectors.take(lexicon_rows(self._keys, pieces.keys), axis=0)
        vectors = vectors.astype(np.float32)
        candidates = self._pass_gate(pieces, vectors)
        if len(candidates):
            needed = np.zeros(len(scores), dtype=np.bool_)
            needed.put(candidates[:, None] + _CONTEXT, True, mode="clip")
            kept = np.flatnonzero(needed)
            states = self._embed(pieces, vectors, kept)
            scores[candidates] = self._classify(
                self._convolve(states)[kept.searchsorted(candidates)]
            )
        return scores

    def _pass_gate(self, pieces: Pieces, vectors: Floats) -> Indices:
        # A column for each kind that the word itself may have, then what it says of the next
        # word and of the one before.
        votes = vectors @ self._weights["gate"]
        votes += self._weights["gate_shapes"].take(pieces.shapes, axis=0)
        logits = votes[np.arange(len(votes)), np.minimum(pieces.kinds, MIXED)]
        logits[1:] += votes[:-1, NAME_KINDS]
        logits[:-1] += votes[1:, NAME_KINDS + 1]
        return np.flatnonzero((logits > _LEAST_GATE_LOGIT) & (pieces.kinds <= MIXED))

    def _embed(self, pieces: Pieces, vectors: Floats, kept: Indices) -> Floats:
        states = vectors.take(kept, axis=0) @ self._weights["project"]
        states += self._weights["shapes"].take(pieces.shapes.take(kept), axis=0)
        affixes = pieces.affixes(kept)
        spelling = self._weights["affixes"][0].take(affixes[:, 0], axis=0)
        for index in range(1, AFFIXES):
            spelling += self._weights["affixes"][index].take(affixes[:, index], axis=0)
        states += spelling @ self._weights["spell"]
        np.maximum(states, 0, out=states)
        return states

    def _convolve(self, states: Floats) -> Floats:
        layers = zip(DILATIONS, self._weights["kernels"], self._weights["biases"], strict=True)
        for step, (before, own, after), bias in layers:
            mixed = states @ own
            mixed += bias
            mixed[step:] += states[:-step] @ before
            mixed[:-step] += states[step:] @ after
            states += np.maximum(mixed, 0, out=mixed)
        return states

    def _classify(self, states: Floats) -> Floats:
        hidden = np.maximum(states @ self._weights["hidden"] + self._weights["hidden_bias"], 0)
        logits = hidden @ self._weights["output"] + self._weights["output_bias"]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        scores: Floats = odds[:, PERSON] / odds.sum(axis=1)
        return scores

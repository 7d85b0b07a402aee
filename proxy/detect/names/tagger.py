"""The compact network that scores words as names. training/network.py is its trainable twin.

A linear gate looks at each word and its two neighbours. Only the words that pass it, with the
context that they need, go through the convolutions; that is what makes code and logs cheap.
"""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from proxy.detect.names.split import AFFIXES, MIXED, NAME_KINDS, TITLE, Indices, Pieces
from proxy.detect.names.words import DATA

Floats = NDArray[np.float32]

MODEL_FILE: Final = DATA / "tagger.npz"
LABELS: Final = ("none", "person", "location", "org", "other")
PERSON: Final = LABELS.index("person")
_PLACE: Final = LABELS.index("location")
DILATIONS: Final = (1, 2, 3)
_CONTEXT: Final = np.arange(-sum(DILATIONS), sum(DILATIONS) + 1)
_TAPS: Final = [np.array([-step, 0, step]) for step in DILATIONS]
_LEAST_GATE_LOGIT: Final = -3.5
_WITHIN_NAME: Final = np.arange(-2, 4)
_BUCKET_SHIFT: Final = 12


class KeyIndex:
    """Finds words' rows among sorted keys. Row 0 stands for any unknown word."""

    def __init__(self, sorted_keys: NDArray[np.uint32]) -> None:
        self._keys = np.append(sorted_keys, np.uint32(0xFFFFFFFF))
        sizes = np.bincount(sorted_keys >> _BUCKET_SHIFT, minlength=1 << (32 - _BUCKET_SHIFT))
        self._bucket_starts = (sizes.cumsum() - sizes).astype(np.int32)

    def rows(self, keys: NDArray[np.uint32]) -> Indices:
        # Most keys are first or second in their bucket; only the rest pay for a binary search.
        rows: Indices = self._bucket_starts.take(keys >> _BUCKET_SHIFT).astype(np.intp)
        rows += self._keys.take(rows) < keys
        later = (self._keys.take(rows) < keys).nonzero()[0]
        rows[later] = self._keys.searchsorted(keys.take(later))
        rows[(self._keys.take(rows) != keys) | (rows == len(self._keys) - 1)] = 0
        return rows


def _around(centres: Indices, offsets: Indices, size: int) -> Indices:
    reached = np.zeros(size, dtype=np.bool_)
    reached.put(offsets[:, None] + centres, True, mode="clip")
    return reached.nonzero()[0]


class Tagger:
    """The general tagger, for words in Latin and Greek letters."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._index = KeyIndex(arrays["key_steps"].cumsum(dtype=np.uint32))
        self._vectors = arrays["vectors"]
        self._weights: dict[str, Floats] = {
            name: arrays[name].astype(np.float32)
            for name in arrays
            if name not in ("key_steps", "vectors")
        }
        # numpy compares with a row twice as fast as with a number.
        self._zeros = np.zeros_like(self._weights["biases"][0])

    @classmethod
    def load(cls) -> "Tagger":
        with np.load(MODEL_FILE, allow_pickle=False) as arrays:
            return cls(arrays)

    def person_scores(self, pieces: Pieces) -> Floats:
        """For each piece, the probability that it is part of a person's name."""
        vectors = self._word_vectors(pieces)
        return self._scores(pieces, vectors, self._pass_gate(pieces, vectors), PERSON)

    def place_scores(self, pieces: Pieces) -> Floats:
        """For each capitalised word, the probability that it is part of a place's name."""
        capitalised = (pieces.kinds == TITLE).nonzero()[0]
        return self._scores(pieces, self._word_vectors(pieces), capitalised, _PLACE)

    def _word_vectors(self, pieces: Pieces) -> Floats:
        return self._vectors.take(self._index.rows(pieces.keys), axis=0).astype(np.float32)

    def _scores(self, pieces: Pieces, vectors: Floats, candidates: Indices, label: int) -> Floats:
        scores = np.zeros(len(pieces.keys), dtype=np.float32)
        if len(candidates):
            kept = _around(candidates, _CONTEXT, len(scores))
            states = self._embed(pieces, vectors, kept)
            final_states = self._convolve(states, kept.searchsorted(candidates))
            scores[candidates] = self._classify(final_states, label)
        return scores

    def _pass_gate(self, pieces: Pieces, vectors: Floats) -> Indices:
        # A column for each kind that the word itself may have, then what it says of the next
        # word and of the one before.
        votes = vectors @ self._weights["gate"]
        votes += self._weights["gate_shapes"].take(pieces.shapes, axis=0)
        logits = votes[np.arange(len(votes)), np.minimum(pieces.kinds, MIXED)]
        logits[1:] += votes[:-1, NAME_KINDS]
        logits[:-1] += votes[1:, NAME_KINDS + 1]
        passed = (logits > _LEAST_GATE_LOGIT) & (pieces.kinds <= MIXED)
        # The gate sees too little to judge "Meer" in "Anke van der Meer".
        nearby = _around((logits > 0).nonzero()[0], _WITHIN_NAME, len(logits))
        passed[nearby] |= pieces.kinds.take(nearby) == TITLE
        return passed.nonzero()[0]

    def _embed(self, pieces: Pieces, vectors: Floats, kept: Indices) -> Floats:
        states = vectors.take(kept, axis=0) @ self._weights["project"]
        states += self._weights["shapes"].take(pieces.shapes.take(kept), axis=0)
        affixes = pieces.affixes(kept)
        spelling = self._weights["affixes"][0].take(affixes[:, 0], axis=0)
        for index in range(1, AFFIXES):
            spelling += self._weights["affixes"][index].take(affixes[:, index], axis=0)
        states += spelling @ self._weights["spell"]
        np.maximum(states, self._zeros, out=states)
        return states

    def _convolve(self, inputs: Floats, wanted: Indices) -> Floats:
        """The final states of the wanted rows. Each layer computes only what the next reads."""
        outputs = [wanted]
        for taps in _TAPS[:0:-1]:
            outputs.insert(0, _around(outputs[0], taps, len(inputs)))
        # Rows of zeros at the end serve reads past either edge, as negative indices wrap.
        states = np.concatenate([inputs, np.zeros((max(DILATIONS), inputs.shape[1]), np.float32)])
        layers = zip(outputs, _TAPS, self._weights["kernels"], self._weights["biases"], strict=True)
        for rows, taps, kernel, bias in layers:
            windows = states.take(rows[:, None] + taps, axis=0)
            mixed = windows.reshape(len(rows), -1) @ kernel.reshape(-1, len(bias))
            mixed += bias
            np.maximum(mixed, self._zeros, out=mixed)
            mixed += windows[:, 1]
            states[rows] = mixed
        return states.take(wanted, axis=0)

    def _classify(self, states: Floats, label: int) -> Floats:
        hidden = np.maximum(states @ self._weights["hidden"] + self._weights["hidden_bias"], 0)
        logits = hidden @ self._weights["output"] + self._weights["output_bias"]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        scores: Floats = odds[:, label] / odds.sum(axis=1)
        return scores

"""A small convolutional network that scores each unit of one script's text."""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from proxy.detect.names.scripts.units import Splitter, Units
from proxy.detect.names.tagger import PERSON, Floats, KeyIndex
from proxy.detect.names.words import DATA
from proxy.pacing import pause_point

MODELS: Final = DATA / "scripts"
DILATIONS: Final = (1, 2, 3, 1)
_REACH: Final = sum(DILATIONS)
# Units scored at a time: few enough that their states stay in the processor's cache.
_BLOCK: Final = 1024
_NOT_WEIGHTS: Final = ("key_steps", "vectors", "variants", "by_character")


class ScriptModel:
    """The lexicon and weights for one language or script."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.splitter = Splitter(arrays["variants"], by_character=bool(arrays["by_character"]))
        self._index = KeyIndex(arrays["key_steps"].cumsum(dtype=np.uint32))
        self._vectors = arrays["vectors"]
        self._weights: dict[str, Floats] = {
            name: arrays[name].astype(np.float32) for name in arrays if name not in _NOT_WEIGHTS
        }

    def person_scores(self, units: Units) -> Floats:
        """For each unit, the probability that it is part of a person's name."""
        blocks = []
        for start in range(0, len(units.starts), _BLOCK):
            pause_point()
            first = max(start - _REACH, 0)
            states = self._embed(units, slice(first, start + _BLOCK + _REACH))
            blocks.append(self._classify(self._convolve(states))[start - first :][:_BLOCK])
        return np.concatenate(blocks)

    def _embed(self, units: Units, block: slice) -> Floats:
        shapes = units.shapes[block]
        rows = self._index.rows(units.entries[:, block].T.ravel())
        vectors = self._vectors.take(rows, axis=0).reshape(len(shapes), -1).astype(np.float32)
        spelling = self._weights["spellings"].take(units.spellings[:, block], axis=0).sum(axis=0)
        states: Floats = vectors @ self._weights["project"]
        states += spelling @ self._weights["spell"]
        states += self._weights["shapes"].take(shapes, axis=0)
        return np.maximum(states, 0, out=states)

    def _convolve(self, states: Floats) -> Floats:
        layers = zip(DILATIONS, self._weights["kernels"], self._weights["biases"], strict=True)
        for step, (before, here, after), bias in layers:
            mixed = states @ here
            mixed[step:] += states[:-step] @ before
            mixed[:-step] += states[step:] @ after
            mixed += bias
            states += np.maximum(mixed, 0, out=mixed)
        return states

    def _classify(self, states: Floats) -> Floats:
        logits = (states @ self._weights["output"] + self._weights["output_bias"]).T.copy()
        odds = np.exp(logits - logits.max(axis=0))
        scores: Floats = odds[PERSON] / odds.sum(axis=0)
        return scores

"""Trains the models of other scripts: `python -m training.scripts.train DATA [LANGUAGE...]`."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from proxy.detect.names.scripts.model import MODELS
from proxy.detect.names.scripts.units import Splitter
from proxy.detect.names.tagger import LABELS, KeyIndex
from training.arithmetic import fix_arithmetic
from training.examples import IGNORED, Example, Stretch, read_examples
from training.scripts.common_pairs import write_common_pairs
from training.scripts.generate import Generator
from training.scripts.lexicon import BY_CHARACTER, Lexicon, build_lexicon, splitter, variant_pairs
from training.scripts.network import Batch, Network

UNITS_PER_BATCH = 1200
_NO_LOSS = -100
_LABEL_IDS = {**{label: index for index, label in enumerate(LABELS)}, IGNORED: _NO_LOSS}


class Recipe(NamedTuple):
    """How many epochs a language gets, and how many texts of each kind each epoch has."""

    epochs: int
    sentences: int
    with_other_names: int
    messages: int
    with_rare_words: int = 0
    with_other_places: int = 0
    code: int = 600
    seed: int = 1


RECIPES = {
    "zh": Recipe(14, 4000, 1000, 5000),
    "ja": Recipe(12, 3800, 800, 4000),
    "ko": Recipe(12, 3500, 800, 4000),
    "hi": Recipe(12, 7600, 1200, 4000),
    "ar": Recipe(20, 2600, 1300, 4000, with_rare_words=700, code=200),
    "tr": Recipe(12, 14000, 1500, 4000),
    "ru": Recipe(9, 1400, 1800, 5000, with_other_places=500, code=0, seed=4),
}


def _documents(
    corpus: list[Example], generator: Generator, recipe: Recipe, rng: random.Random
) -> list[Example]:
    repeats, rest = divmod(recipe.sentences, len(corpus))
    documents = corpus * repeats + rng.sample(corpus, rest)
    for label, count in ("person", recipe.with_other_names), ("location", recipe.with_other_places):
        having = [text for text in corpus if any(part.label == label for part in text)]
        documents += map(generator.with_other_names, rng.choices(having, k=count))
    documents += map(generator.with_rare_words, rng.choices(corpus, k=recipe.with_rare_words))
    for _ in range(recipe.messages):
        message, roll = generator.message(), rng.random()
        recase = str.lower if roll < 0.1 else str.upper if roll < 0.13 else str
        documents.append([Stretch(recase(text), label) for text, label in message])
    documents += (generator.code() for _ in range(recipe.code))
    rng.shuffle(documents)
    # Some texts stand alone and some run on, as they do in a request.
    return [[*text, Stretch(rng.choice(["\n", "\n", "\n", " "]))] for text in documents]


def _batches(
    documents: list[Example], split: Splitter, lexicon: Lexicon, rng: np.random.Generator
) -> Iterator[Batch]:
    stretches = [stretch for document in documents for stretch in document]
    units = split.split("".join(stretch.text for stretch in stretches))
    ends = np.cumsum([len(stretch.text) for stretch in stretches])
    labels = np.array([_LABEL_IDS[stretch.label] for stretch in stretches])
    labels = labels.take(ends.searchsorted(units.ends - 1, side="right"), mode="clip")

    # The rarer an entry, the more often it poses as one that the lexicon lacks.
    rows = KeyIndex(lexicon.keys).rows(units.entries.T.ravel())
    unknown_share = np.interp(lexicon.zipf[rows], [1, 3, 5, 6], [0.2, 0.08, 0.02, 0])
    rows[rng.random(len(rows)) < unknown_share] = 0

    columns = [rows.reshape(len(labels), -1), units.spellings.T, units.shapes, labels]
    tensors = [torch.from_numpy(column.astype(np.int64)) for column in columns]
    for start in range(0, len(labels) - UNITS_PER_BATCH, UNITS_PER_BATCH):
        yield Batch(*(tensor[start : start + UNITS_PER_BATCH] for tensor in tensors))


def train(language: str, corpus: list[Example], lexicon: Lexicon) -> dict[str, NDArray[Any]]:
    recipe, split = RECIPES[language], splitter(language)
    torch.manual_seed(recipe.seed)
    rng, array_rng = random.Random(recipe.seed), np.random.default_rng(recipe.seed)
    generator = Generator(language, corpus, rng)
    network = Network(lexicon, len(split.split("").entries))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    for epoch in range(recipe.epochs):
        documents = _documents(corpus, generator, recipe, rng)
        batches, total = list(_batches(documents, split, lexicon, array_rng)), 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / recipe.epochs
            optimiser.param_groups[0]["lr"] = 5e-3 * min(progress * 30 + 0.02, 1.01 - progress)
            loss = functional.cross_entropy(network(batch), batch.labels, ignore_index=_NO_LOSS)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            total += loss.item()
        print(f"{language}, epoch {epoch + 1}: loss {total / len(batches):.4f}", flush=True)
    reading = {
        "variants": variant_pairs(language),
        "by_character": np.array(language in BY_CHARACTER),
    }
    return network.export() | reading


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the name models of other scripts.")
    parser.add_argument("data", type=Path, help="labelled .jsonl files, named LANGUAGE-ANYTHING")
    parser.add_argument("languages", nargs="*", default=list(RECIPES), help="by default, all")
    arguments = parser.parse_args()
    fix_arithmetic()
    write_common_pairs()
    for language in arguments.languages:
        paths = sorted(arguments.data.glob(f"{language}-*.jsonl"))
        if not paths:
            parser.error(f"{arguments.data} holds no {language}-*.jsonl")
        corpus = [example for path in paths for example in read_examples(path)]
        arrays = train(language, corpus, build_lexicon(language))
        np.savez_compressed(MODELS / f"{language}.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()

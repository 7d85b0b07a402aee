"""Trains the name tagger: `python -m training.train DATA --vectors FOLDER --code FOLDER...`."""

import argparse
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from proxy.detect.names.split import MIXED, split
from proxy.detect.names.tagger import DILATIONS, LABELS, MODEL_FILE, PERSON, KeyIndex, Tagger
from training.common_words import write_common_words
from training.epochs import Epochs
from training.examples import IGNORED, Example, Stretch, read_labelled
from training.lexicon import Lexicon, build_lexicon
from training.network import Batch, Network
from training.source_code import read_snippets

SEED = 1
PIECES_PER_BATCH = 2500
SNIPPETS_PER_EPOCH = 4000
_NO_LOSS = -100
_ABSENT = -1
_LABEL_IDS = {**{label: i for i, label in enumerate(LABELS)}, IGNORED: _NO_LOSS, "gap": _ABSENT}
# Wide enough that no convolution reaches from one document into the next.
_GAP = Stretch(" " + "\0 " * max(DILATIONS), "gap")


def _batches(
    documents: list[Example], lexicon: Lexicon, rng: np.random.Generator
) -> Iterator[Batch]:
    stretches = [stretch for document in documents for stretch in (*document, _GAP)]
    pieces = split("".join(stretch.text for stretch in stretches))
    ends = np.cumsum([len(stretch.text) for stretch in stretches])
    labels = np.array([_LABEL_IDS[stretch.label] for stretch in stretches])
    labels = labels[ends.searchsorted(pieces.starts, side="right")]
    present = labels != _ABSENT
    labels[~present | (pieces.kinds > MIXED)] = _NO_LOSS

    # The rarer a word, the more often it poses as one that the lexicon lacks.
    rows = KeyIndex(lexicon.keys).rows(pieces.keys)
    unknown_share = np.interp(lexicon.zipf[rows], [1, 3, 5, 6], [0.25, 0.1, 0.02, 0])
    rows[rng.random(len(rows)) < unknown_share] = 0

    affixes = pieces.affixes(np.arange(len(rows))).astype(np.int64)
    columns = [rows, pieces.kinds, pieces.shapes, affixes, present, labels]
    gaps = np.flatnonzero(~present)
    cuts = gaps[gaps.searchsorted(np.arange(0, gaps[-1], PIECES_PER_BATCH))]
    for start, end in pairwise(cuts):
        yield Batch(*(torch.from_numpy(column[start:end]) for column in columns))


def _loss(network: Network, batch: Batch) -> torch.Tensor:
    logits, gate = network(batch)
    scored = batch.labels != _NO_LOSS
    is_person = (batch.labels[scored] == PERSON).float()
    gate_loss = functional.binary_cross_entropy_with_logits(
        gate[scored], is_person, pos_weight=torch.tensor(2.0)
    )
    return functional.cross_entropy(logits, batch.labels, ignore_index=_NO_LOSS) + 0.3 * gate_loss


def _mistaken(network: Network, snippets: list[str]) -> list[str]:
    """The snippets in which the network so far suspects a name."""
    tagger = Tagger(network.export())
    found: set[str] = set()
    for at in range(0, len(snippets), 500):
        some = snippets[at : at + 500]
        pieces = split("\n".join(some))
        starts = pieces.starts[tagger.person_scores(pieces) > 0.1]
        ends = np.cumsum([len(snippet) + 1 for snippet in some])
        found.update(some[index] for index in ends.searchsorted(starts, side="right"))
    return sorted(found)


def train(data: Path, lexicon: Lexicon, code: list[Path], epoch_count: int) -> Network:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng, array_rng = random.Random(SEED), np.random.default_rng(SEED)
    epochs, snippets = Epochs(read_labelled(data), rng), read_snippets(code, rng)
    network = Network(lexicon)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    hard: list[str] = []
    for epoch in range(epoch_count):
        if epoch % 4 == 2:
            hard = sorted({*hard, *_mistaken(network, snippets)})
        chosen = rng.choices(snippets, k=SNIPPETS_PER_EPOCH) + rng.sample(
            hard, min(len(hard), 1500)
        )
        documents = epochs.documents() + [[Stretch(snippet)] for snippet in chosen]
        rng.shuffle(documents)
        batches, total = list(_batches(documents, lexicon, array_rng)), 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / epoch_count
            optimiser.param_groups[0]["lr"] = 4e-3 * min(progress * 40 + 0.02, 1.01 - progress)
            loss = _loss(network, batch)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            total += loss.item()
        print(
            f"epoch {epoch + 1}: loss {total / len(batches):.4f}, {len(hard)} hard snippets",
            flush=True,
        )
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the name tagger and its word list.")
    parser.add_argument("data", type=Path, help="labelled .jsonl files, named LANGUAGE-ANYTHING")
    parser.add_argument("--vectors", type=Path, required=True, help="en_core_web_lg's vocab folder")
    parser.add_argument(
        "--code", type=Path, nargs="+", required=True, help="folders of source code"
    )
    parser.add_argument("--epochs", type=int, default=18)
    arguments = parser.parse_args()
    write_common_words()
    network = train(
        arguments.data, build_lexicon(arguments.vectors), arguments.code, arguments.epochs
    )
    np.savez_compressed(MODEL_FILE, allow_pickle=False, **network.export())


if __name__ == "__main__":
    main()

"""Fits the context model: `python -m training.knowledge.context`."""

import itertools
import random
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import wordfreq
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from proxy.detect.names.knowledge import context
from proxy.detect.names.knowledge.lists import read_entries
from proxy.detect.names.words import is_common_word
from training import sources
from training.arithmetic import fix_arithmetic

SEED = 1
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TEXTS = Path(__file__).parent / "texts"
_WORDS_BY_LANGUAGE = {"en": 24_000} | dict.fromkeys(
    ["de", "es", "fr", "it", "nl", "pt", "ru", "tr", "ar", "hi", "zh", "ja", "ko"], 3500
)
_COMPONENTS = 200
# Penalties on the weights: for the passage, then for each place beside the name.
_SHARED_PENALTY = torch.tensor([0.00035, 0.005, 0.0015, 0.0015, 0.005])
_OWN_PENALTY = torch.tensor([0.0001, 0.01, 0.0025, 0.0025, 0.01])
_JOINED_TEXTS = 1500


class Text(NamedTuple):
    text: str  # with `_` for each name
    is_worldly: bool


def read_texts() -> list[Text]:
    return [
        Text(line.replace("\\n", "\n"), name == "world")
        for name in ("world", "private")
        for line in (TEXTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        if not line.startswith("#")
    ]


def vocabulary() -> list[str]:
    """Frequent words that are not names, since a name is no part of its own context."""
    words = {}
    for language, count in _WORDS_BY_LANGUAGE.items():
        ranked = wordfreq.iter_wordlist(language)
        whole = (word for word in ranked if context.words_of(word) == [word])
        words.update(dict.fromkeys(itertools.islice(whole, count)))
    return [word for word in words if word not in sources.name_words() or is_common_word(word)]


@torch.no_grad()
def embed(words: list[str]) -> Tensor:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    pieces = tokenizer(words)["input_ids"]
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    by_length = sorted(range(len(words)), key=lambda at: len(pieces[at]))
    for _, alike in itertools.groupby(by_length, key=lambda at: len(pieces[at])):
        for batch in torch.tensor(list(alike)).split(256):
            states = encoder(torch.tensor([pieces[at] for at in batch])).last_hidden_state
            vectors[batch] = states.mean(dim=1)
    return vectors


def _principal_components(vectors: Tensor) -> Tensor:
    centred = functional.normalize(vectors - vectors.mean(dim=0))
    _, axes = torch.linalg.eigh(centred.T @ centred)
    return centred @ axes[:, -_COMPONENTS:]


def _with_longer_texts(texts: list[Text]) -> list[Text]:
    """Adds texts of several sentences. Where the two kinds meet, the private one prevails."""
    rng = random.Random(SEED)
    by_kind = {kind: [t.text for t in texts if t.is_worldly == kind] for kind in (True, False)}
    joined = []
    for _ in range(_JOINED_TEXTS):
        is_worldly = rng.random() < 0.45
        sentences = rng.sample(by_kind[is_worldly], rng.randint(2, 4))
        if not is_worldly and rng.random() < 0.3:
            sentences.insert(rng.randint(0, 2), rng.choice(by_kind[True]).replace("_", ""))
        joined.append(Text(rng.choice([" ", " ", "\n"]).join(sentences), is_worldly))
    return texts * 3 + joined


def _with_one_telling_word(texts: list[Text]) -> list[Text]:
    """Neutral texts, which are those that both kinds have, each with a word from the lists."""
    rng = random.Random(SEED)
    worldly = [text for text, is_worldly in texts if is_worldly]
    neutral = [text for text, is_worldly in texts if not is_worldly and text in worldly]
    return [
        Text(f"{frame} . . {word}", name == "world")
        for name in ("world", "private")
        for word in read_entries(TEXTS / f"{name}-words.txt")
        for frame in rng.sample(neutral, 2)
    ]


def _design(texts: list[Text], rows: dict[str, int]) -> tuple[Tensor, Tensor, Tensor]:
    """A sparse row of weights' multipliers for each name, its label, and its share of its text."""
    entries, labels, shares = [], [], []
    for text, is_worldly in texts:
        known = [rows[word] for word in context.words_of(text) if word in rows]
        names = list(re.finditer("_", text))
        for name in names:
            share = 1 / context.passage_divisor(len(known))
            entries += [(len(labels), row * 5 + context.PASSAGE, share) for row in known]
            beside = enumerate(context.neighbours(text, *name.span()), start=context.SECOND_BEFORE)
            entries += [(len(labels), rows[w] * 5 + at, 1.0) for at, w in beside if w in rows]
            labels.append(float(is_worldly))
            shares.append(1 / len(names))
    examples, columns, values = zip(*entries, strict=True)
    size = (len(labels), len(rows) * 5)
    design = torch.sparse_coo_tensor([examples, columns], values, size, check_invariants=False)
    return design.coalesce(), torch.tensor(labels), torch.tensor(shares)


def fit(texts: list[Text], words: list[str], vectors: Tensor) -> tuple[list[str], Tensor]:
    """Each word's weights: a function of its vector, plus a small term of its own."""
    texts = _with_longer_texts(texts) + _with_one_telling_word(texts)
    seen = sorted({context.EDGE, *(word for text in texts for word in context.words_of(text.text))})
    seen = [word for word in seen if not word.isdigit()]
    rows = {word: row for row, word in enumerate(dict.fromkeys([*words, *seen]))}
    reduced = functional.pad(_principal_components(vectors), (0, 0, 0, len(rows) - len(words)))
    seen_rows = torch.tensor([rows[word] for word in seen])
    design, labels, shares = _design(texts, {w: i for i, w in enumerate(seen)})

    shared = torch.zeros(_COMPONENTS, 5, requires_grad=True)
    own = torch.zeros(len(seen), 5, requires_grad=True)
    optimiser = torch.optim.LBFGS([shared, own], max_iter=150, line_search_fn="strong_wolfe")
    seen_vectors = reduced[seen_rows]

    def loss() -> Tensor:
        optimiser.zero_grad()
        logits = (design @ (seen_vectors @ shared + own).reshape(-1, 1))[:, 0]
        total = functional.binary_cross_entropy_with_logits(logits, labels, shares) / shares.mean()
        penalty = (shared**2 * _SHARED_PENALTY).sum() / 20 + (own**2 * _OWN_PENALTY).sum()
        torch.autograd.backward(total + penalty)
        return total + penalty

    optimiser.step(loss)
    return list(rows), (reduced @ shared).index_add(0, seen_rows, own).detach()


def save(words: list[str], weights: Tensor) -> None:
    np.savez_compressed(
        context.MODEL_FILE,
        allow_pickle=False,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        weights=(weights / context.UNIT).round().to(torch.int16).numpy(),
    )


def main() -> None:
    fix_arithmetic()
    words = vocabulary()
    save(*fit(read_texts(), words, embed(words)))


if __name__ == "__main__":
    main()

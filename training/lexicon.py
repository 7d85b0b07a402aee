"""The tagger's vocabulary, and everything that public sources say about each word."""

import itertools
import math
import string
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from spacy.vocab import Vocab
from tokenizers import Tokenizer

from proxy.detect.names.split import split
from training import sources

Matrix = NDArray[np.float16]

VECTOR_WIDTH = 128
PIECE_WIDTH = 48
# The feature columns that training hides together, so that no one source is relied on.
VECTOR_COLUMNS = slice(0, 2 * VECTOR_WIDTH)
NAME_LIST_COLUMNS = slice(-4, None)


class Lexicon(NamedTuple):
    """Sorted by key. Row 0 is the unknown word."""

    keys: NDArray[np.uint32]
    features: Matrix
    zipf: NDArray[np.float16]


def unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _principal_components(rows: NDArray[np.float32], width: int) -> Matrix:
    sample = rows[:: max(len(rows) // 60_000, 1)]
    mean = sample.mean(axis=0)
    _, axes = np.linalg.eigh(np.cov(sample - mean, rowvar=False))
    top = axes[:, -width:].astype(np.float32)
    reduced = rows @ top - mean @ top
    return np.asarray(reduced / reduced.std() * 0.5, dtype=np.float16)


class _WordVectors:
    """Explosion's cased word vectors, from the `vocab` folder of en_core_web_lg."""

    def __init__(self, folder: Path) -> None:
        vocab = Vocab().from_disk(folder)
        self.rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
        vectors = np.array(vocab.vectors.data)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        reduced = _principal_components(vectors, VECTOR_WIDTH)
        self._table = np.vstack([reduced, np.zeros_like(reduced[:1])])

    def of(self, words: Iterable[str]) -> Matrix:
        return self._table[[self.rows.get(word, -1) for word in words]]


def _piece_features(words: list[str]) -> list[Matrix]:
    """Mean word-piece embeddings of the capitalised and the lower-case spelling."""
    tokenizer = Tokenizer.from_file(sources.bert_file("tokenizer.json"))
    with safe_open(sources.bert_file("model.safetensors"), "np") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    reduced = _principal_components(table, PIECE_WIDTH).astype(np.float32)
    features = []
    for spelling in (str.title, str.lower):
        ids = [tokenizer.encode(spelling(w), add_special_tokens=False).ids or [0] for w in words]
        counts = np.array([[len(row)] for row in ids])
        starts = counts.cumsum() - counts[:, 0]
        embedded = reduced[list(itertools.chain.from_iterable(ids))]
        features += [np.add.reduceat(embedded, starts) / counts, counts == 1, 1 / counts]
        if spelling is str.title:
            features.append(embedded[starts])
    return [feature.astype(np.float16) for feature in features]


def _frequency_features(words: list[str]) -> tuple[list[Matrix], NDArray[np.float16]]:
    tables = [sources.zipf(language) for language in sources.WORDS_BY_LANGUAGE]
    folded = [word.casefold() for word in words]
    by_language = np.array([[t.get(word, 0) for word in folded] for t in tables], np.float16).T
    # Names are about as frequent in every language; ordinary words peak in one.
    ranked = np.sort(by_language, axis=1)[:, [-1, -2, -3, -5, -8, -12]]
    columns = [by_language[:, :2] / 3, ranked / 3]
    for language in ("en", "de", "es"):
        table, unseen = sources.cased_log_probability(language), sources.UNSEEN_LOG_PROBABILITY
        seen = [
            [table.get(case(w), unseen) for w in words]
            for case in (str.lower, str.title, str.upper)
        ]
        lower, title, upper = np.array(seen) - unseen
        columns.append(
            np.stack([lower / 5, title / 5, (title - lower) / 2, (upper - title) / 2], 1)
        )
    return [column.astype(np.float16) for column in columns], ranked[:, 0]


def _list_scores() -> list[dict[str, float]]:
    """How strongly each word is a place, and a given or family name in two kinds of list."""
    places = {name.lower(): math.log10(size + 1) / 3 for name, size in sources.places().items()}
    scores = [places]
    for part in (0, 1):
        lists = [names[part] for names in sources.names_by_language().values()]
        spellings = (
            {s for n in names for s in (n.lower(), unaccented(n).lower())} for names in lists
        )
        counts = Counter(itertools.chain.from_iterable(spellings))
        scores.append({name: 1 + math.log(count) / 2 for name, count in counts.items()})
        ranked = enumerate(sources.census()[part], start=10)
        scores.append({name.lower(): 3 - math.log10(rank) / 2 for rank, name in ranked})
    return scores


def _mark_vector(marks: str) -> NDArray[np.float64]:
    """Punctuation has no public vectors: runs that start or end alike get similar random ones."""
    seeds = [zlib.crc32(text.encode()) for text in (f"<{marks[0]}", f"{marks[-1]}>", marks)]
    parts = [np.random.default_rng(seed).normal(0, 0.4, 2 * VECTOR_WIDTH) for seed in seeds]
    return np.asarray(np.sum(parts, axis=0))


def _vocabulary(vectors: _WordVectors, lists: list[dict[str, float]]) -> list[str]:
    words = {word.lower() for word, row in vectors.rows.items() if row < 200_000}
    for language, count in sources.WORDS_BY_LANGUAGE.items():
        words.update(itertools.islice(sources.zipf(language), count))
    # wordfreq spells "ß" as "ss".
    german = itertools.islice(sources.cased_log_probability("de"), 150_000)
    words.update(word.lower() for word in german if "ß" in word)
    words.update(*lists)
    return sorted(w for w in words if sources.is_cased_word(w) and len(split(w).keys) == 1)


def build_lexicon(vectors_folder: Path) -> Lexicon:
    vectors, lists = _WordVectors(vectors_folder), _list_scores()
    words = _vocabulary(vectors, lists)
    frequencies, zipf = _frequency_features(words)
    listed = np.array([[scores.get(word, 0) for word in words] for scores in lists], np.float16).T
    cased = [vectors.of(words), vectors.of(word.title() for word in words)]
    word_features = np.hstack([*cased, *_piece_features(words), *frequencies, listed])

    marks = ["\n", "\n\n", "\n\n\n", *string.punctuation, *"“”„‘«»–—…¿¡•·"]
    marks += map("".join, itertools.product(string.punctuation, repeat=2))
    marks += ["...", '"""', "```", "---", "///", '":"', '","', '"},', '");', "**:", ":**"]
    marks = [run for run in marks if "_" not in run]
    other_features = np.zeros((1 + len(marks), word_features.shape[1]), np.float16)
    other_features[1:, VECTOR_COLUMNS] = [_mark_vector(run) for run in marks]

    # Of two words with one key, the more frequent keeps it.
    keys = np.concatenate([np.zeros(1, np.uint32), split(" ".join(marks + words)).keys])
    zipf = np.concatenate([np.full(len(other_features), 9, np.float16), zipf])
    by_frequency = np.argsort(-zipf, kind="stable")
    sorted_keys, firsts = np.unique(keys[by_frequency], return_index=True)
    order = by_frequency[firsts]
    return Lexicon(sorted_keys, np.vstack([other_features, word_features])[order], zipf[order])

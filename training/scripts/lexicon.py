"""A script model's vocabulary, and what dictionaries and embeddings say of each entry."""

import itertools
from typing import NamedTuple

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from proxy.detect.names.scripts.units import Splitter
from training.scripts import word_lists
from training.scripts.texts import read_texts
from training.sources import MULTILINGUAL_BERT

BY_CHARACTER = ("zh", "ja", "ko")
_XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
# Each model's table of word pieces, and how many of its principal components are kept.
_EMBEDDINGS = [
    (_XLM_ROBERTA, "roberta.embeddings.word_embeddings.weight", 96),
    (MULTILINGUAL_BERT, "bert.embeddings.word_embeddings.weight", 64),
]


class Lexicon(NamedTuple):
    """Sorted by key. Row 0 is the unknown entry. The last `list_count` features are lists."""

    keys: NDArray[np.uint32]
    features: NDArray[np.float16]
    zipf: NDArray[np.float16]
    list_count: int


def variant_pairs(language: str) -> NDArray[np.uint16]:
    variants = word_lists.variants(language)
    return np.array([list(map(ord, variants)), list(map(ord, variants.values()))], np.uint16)


def splitter(language: str) -> Splitter:
    return Splitter(variant_pairs(language), by_character=language in BY_CHARACTER)


def _tokenizer(model: str) -> Tokenizer:
    return Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))


def _piece_features(words: list[str], model: str, tensor: str, width: int) -> list[NDArray]:
    """The mean embedding of each word's pieces, that of its first piece, and how many it has."""
    tokenizer = _tokenizer(model)
    space = tokenizer.token_to_id("▁")
    encodings = tokenizer.encode_batch_fast(words, add_special_tokens=False)
    ids = [[piece for piece in encoding.ids if piece != space] or [0] for encoding in encodings]
    used, pieces = np.unique(list(itertools.chain.from_iterable(ids)), return_inverse=True)
    with safe_open(hf_hub_download(model, "model.safetensors"), "np") as weights:
        table = weights.get_tensor(tensor)[used]
    table -= table.mean(axis=0)
    _, axes = np.linalg.eigh(table.T @ table)
    reduced = table @ axes[:, -width:]
    embedded = (reduced / reduced.std() * 0.5)[pieces]
    counts = np.array([[len(row)] for row in ids])
    starts = counts.cumsum() - counts[:, 0]
    means = np.add.reduceat(embedded, starts) / np.sqrt(counts)
    features = [means, embedded[starts, -width // 3 :], counts == 1, 1 / counts]
    return [feature.astype(np.float16) for feature in features]


def _vocabulary(language: str, tables: list[dict[str, float]], lists: list[set[str]]) -> list[str]:
    words = set().union(*tables, *lists)
    if language != "tr":
        pieces = (piece.lstrip("▁").lower() for piece in _tokenizer(_XLM_ROBERTA).get_vocab())
        words.update(piece for piece in pieces if word_lists.is_native(piece, language))
    if language in BY_CHARACTER:
        words.update("".join(words))
    return sorted(words)


def _lower(word: str) -> str:
    return word.replace("İ", "i").lower()


def build_lexicon(language: str) -> Lexicon:
    tables = [word_lists.frequencies(language)]
    tables += [word_lists.frequencies(n, language) for n in word_lists.NEIGHBOURS.get(language, ())]
    listed = dict(word_lists.word_lists(language))
    for kind in ("given", "family"):
        written = [word for name in read_texts(language).slots[kind] for word in name.split()]
        listed[f"common {kind}"] = [w for w in written if word_lists.is_native(w, language)]
    lists = [set(map(_lower, words)) for words in listed.values()]
    words = _vocabulary(language, tables, lists)

    zipf = np.array([[table.get(word, 0) for word in words] for table in tables], np.float16).T
    # Capitalised, a name's pieces are those of names.
    titled = [word.title() for word in words]
    columns = [column for source in _EMBEDDINGS for column in _piece_features(titled, *source)]
    columns += [zipf / 3, zipf > 0, np.ones((len(words), 1))]
    if language in word_lists.INFLECTIONS:
        forms = np.array([word_lists.inflection_frequencies(word, language) for word in words])
        columns.append(np.where(forms > 0, (forms - zipf[:, :1]) / 2 + 1, -0.5))
    columns.append(np.array([[word in members for word in words] for members in lists]).T * 2)
    features = np.hstack([column.astype(np.float16) for column in columns])
    features = np.vstack([np.zeros_like(features[:1]), features])

    # Of two entries with one key, the more frequent keeps it.
    keys = np.append(np.uint32(0), splitter(language).keys(words))
    commonest = np.append(np.float16(9), zipf.max(axis=1))
    by_frequency = np.argsort(-commonest, kind="stable")
    sorted_keys, firsts = np.unique(keys[by_frequency], return_index=True)
    order = by_frequency[firsts]
    return Lexicon(sorted_keys, features[order], commonest[order], len(lists))

"""The `thorough` level: a token classifier from Hugging Face, run by ONNX Runtime."""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import huggingface_hub
import numpy as np
import onnxruntime
import platformdirs
from tokenizers import BertWordPieceTokenizer, Encoding, Tokenizer

from proxy.detect.deadline import check_deadline
from proxy.detect.names.convert import convert_to_int8
from proxy.detect.names.spans import with_suffix
from proxy.detect.names.words import HONORIFICS, Span
from proxy.errors import SetupError

_WEIGHTS: Final = "model.safetensors"
_READY_MADE: Final = ("model.onnx", "onnx/model.onnx")
# Raise this when convert.py changes, so that earlier conversions are not reused.
_CONVERSION: Final = 1
# In word pieces. Attention costs the square of the window, and names need little context.
_WINDOW: Final = 192
_OVERLAP: Final = 32
_PERSON_LABEL: Final = re.compile(r"(?:[A-Z][-_])?PER(?:SON)?", re.IGNORECASE)
_SURROGATE: Final = re.compile("[\ud800-\udfff]")
_INSIDE_NAME: Final = re.compile(r"[ \u00a0'’-]?|(?<=\b\w)\. ?")
_WORD: Final = re.compile(r"\b[^\W\d_]+\b")


def _download(name: str) -> Path:
    def fetch(*files: str) -> Path:
        patterns = ["config.json", "tokenizer.json", "vocab.txt", "tokenizer_config.json", *files]
        return Path(huggingface_hub.snapshot_download(name, allow_patterns=patterns))

    folder = fetch(_WEIGHTS)
    return folder if (folder / _WEIGHTS).is_file() else fetch(*_READY_MADE)


def _locate(model: str) -> Path:
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder
    if folder.is_absolute() or model.startswith("."):
        raise ValueError("no such folder")
    return _download(model)


def _converted(folder: Path, config: dict[str, Any]) -> Path:
    weights = (folder / _WEIGHTS).resolve(strict=True)
    identity = (_CONVERSION, str(weights), weights.stat().st_size, weights.stat().st_mtime_ns)
    cache = platformdirs.user_cache_path("coatcheck") / "models"
    target = cache / f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}.onnx"
    if not target.is_file():
        cache.mkdir(parents=True, exist_ok=True)
        # Workers start together: none may see another's half-written file.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch) / target.name
            draft.write_bytes(convert_to_int8(weights, config))
            draft.replace(target)
    return target


def _load_tokenizer(folder: Path) -> Tokenizer:
    if (folder / "tokenizer.json").is_file():
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    settings = json.loads((folder / "tokenizer_config.json").read_bytes())
    word_pieces = BertWordPieceTokenizer(
        str(folder / "vocab.txt"), lowercase=settings.get("do_lower_case", True)
    )
    return Tokenizer.from_str(word_pieces.to_str())


class Transformer:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        labels = config.get("id2label", {}).items()
        self._person_labels = [int(i) for i, label in labels if _PERSON_LABEL.fullmatch(label)]
        if not self._person_labels:
            raise ValueError("config.json's id2label has no PER or PERSON label")
        self._tokenizer = _load_tokenizer(folder)
        self._tokenizer.no_padding()
        window = min(_WINDOW, config.get("max_position_embeddings", _WINDOW))
        self._tokenizer.enable_truncation(window, stride=min(_OVERLAP, window // 4))
        ready_made = [folder / name for name in _READY_MADE if (folder / name).is_file()]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            ready_made[0] if ready_made else _converted(folder, config),
            options,
            providers=["CPUExecutionProvider"],
        )
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    @classmethod
    def load(cls, model: str) -> "Transformer":
        """Load from a folder, or else from the Hugging Face repository of that name."""
        try:
            transformer = cls(_locate(model))
            transformer.find("A first run shows that the files fit together.")
        # tokenizers and ONNX Runtime raise plain Exception.
        except Exception as error:
            raise SetupError(
                f"The name model {model!r} cannot be loaded: {error}\n"
                "`detect.model` must be a Hugging Face name or a folder, with config.json, "
                f"tokenizer.json and either {_WEIGHTS} (BERT or DistilBERT) or model.onnx."
            ) from error
        return transformer

    def _person_words(self, window: Encoding) -> Iterator[Span]:
        ids = np.array([window.ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        logits = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        is_person = np.isin(logits.argmax(axis=1), self._person_labels)
        previous = None
        # A word's first piece carries its label.
        for word, hit in zip(window.word_ids, is_person, strict=True):
            if hit and word not in (None, previous) and (span := window.word_to_chars(word)):
                yield span
            previous = word

    def find(self, text: str, deadline: float | None = None) -> list[Span]:
        [first] = self._tokenizer.encode_batch([_SURROGATE.sub(" ", text)])  # frees the GIL
        hits: set[Span] = set()
        for window in (first, *first.overflowing):
            check_deadline(deadline)
            hits.update(self._person_words(window))
        names: list[Span] = []
        for start, end in sorted(hits):
            word = _WORD.search(text, start, end + 1)
            if not word or word.end() > end or word[0].lower() in HONORIFICS:
                continue
            if names and _INSIDE_NAME.fullmatch(text, names[-1][1], word.start()):
                names[-1] = names[-1][0], end
            else:
                names.append((word.start(), end))
        return [(start, with_suffix(text, end)) for start, end in names if end - start > 1]

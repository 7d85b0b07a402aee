"""Puts the tagger, the cues and the optional transformer together."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Final, Literal

from threadpoolctl import threadpool_limits

from proxy.detect.finding import Finding
from proxy.detect.names.columns import with_columns
from proxy.detect.names.cues import cued_names, labelled
from proxy.detect.names.figures import classify
from proxy.detect.names.spans import join_names
from proxy.detect.names.split import split
from proxy.detect.names.tagger import Tagger
from proxy.detect.names.words import Span, common_words, is_common_word
from proxy.errors import SetupError

FindSpans = Callable[[str, float | None], list[Span]]

DEFAULT_MODEL: Final = "dslim/distilbert-NER"

# Up to this length, looking each word up costs less than starting the tagger.
_SHORT_TEXT: Final = 160
_WHOLE_WORD: Final = re.compile(r"\b[^\W\d_]{2,}+\b")
# Markdown's underscores, which would make identifiers of the words that they touch.
_EMPHASIS: Final = re.compile(r"_(?<!\w_)_?[^\W\d_]++[ ,.'’-][^_\n]{1,200}+__?(?!\w)")


def _is_plainly_nameless(text: str) -> bool:
    """Whether `text` is short and made of ordinary words, as most keys and labels are."""
    if len(text) > _SHORT_TEXT:
        return False
    words = _WHOLE_WORD.findall(text)
    is_heading = all(word[0].isupper() for word in words)
    for position, word in enumerate(words):
        if word[0].isupper():
            if (position and not is_heading) or word.casefold() not in common_words().never_names:
                return False
        elif word.islower() and not is_common_word(word):
            return False
    return True


def _merge(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


class NameFinder:
    """Keeps nothing of the texts that it reads, so threads can share one."""

    def __init__(self, tagger: Tagger, transformer: FindSpans | None = None) -> None:
        self._tagger = tagger
        self._transformer = transformer

    def find(self, text: str, deadline: float | None = None) -> list[Finding]:
        """`person` and `public_figure` findings, in order and without overlaps."""
        text = _EMPHASIS.sub(lambda found: found[0].replace("_", "*"), text)
        spans, columns = labelled(text)
        spans += cued_names(text)
        if not _is_plainly_nameless(text):
            pieces = split(text)
            spans += join_names(text, pieces, self._tagger.person_scores(pieces))
            if self._transformer:
                spans += self._transformer(text, deadline)
        names = with_columns(text, spans, columns) if columns else spans
        return classify(text, _merge(names)) if names else []


@cache
def _load_tagger() -> Tagger:
    # The matrices are small: more threads would only spin.
    threadpool_limits(1, user_api="blas")
    try:
        return Tagger.load()
    except OSError as error:
        raise SetupError(
            f"The name model cannot be read ({error}). Reinstall coatcheck."
        ) from error


@cache
def load_name_finder(level: Literal["fast", "thorough"], model: str | None = None) -> NameFinder:
    """The finder for a policy's `detect.names` and `detect.model`, ready for its first text."""
    finder = NameFinder(_load_tagger(), _load_transformer(model) if level == "thorough" else None)
    finder.find("Load every table now, Mira Holt.")
    return finder


def _load_transformer(model: str | None) -> FindSpans:
    try:
        from proxy.detect.names.transformer import Transformer
    except ImportError as error:
        raise SetupError(
            "`detect.names: thorough` needs its extra: pip install 'coatcheck[thorough]'"
        ) from error
    return Transformer.load(model or DEFAULT_MODEL).find

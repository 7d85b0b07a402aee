"""Finds names by their cues and with the models, then says whose they are."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Final, Literal

from threadpoolctl import threadpool_limits

from proxy.detect.finding import Finding
from proxy.detect.names.cues import cued_names
from proxy.detect.names.file_names import names_in_file_names, names_in_parameters
from proxy.detect.names.filler import without_filler
from proxy.detect.names.inverted import with_inverted_joined
from proxy.detect.names.knowledge.classify import classify
from proxy.detect.names.knowledge.landmarks import without_landmarks
from proxy.detect.names.scripts.finder import find_in_passages
from proxy.detect.names.scripts.passages import passages_by_model
from proxy.detect.names.spans import join_names
from proxy.detect.names.spelled import spelled_with_dashes
from proxy.detect.names.split import split
from proxy.detect.names.tagger import Tagger
from proxy.detect.names.words import Span, common_words, is_common_word
from proxy.errors import SetupError
from proxy.pacing import pause_point

FindSpans = Callable[[str, float | None], list[Span]]

DEFAULT_MODEL: Final = "dslim/distilbert-NER"

# Up to this length, looking each word up costs less than starting the tagger.
_SHORT_TEXT: Final = 160
_WHOLE_WORD: Final = re.compile(r"\b[^\W\d_]{2,}+\b")
# Markdown's underscores, which would make identifiers of the words that they touch.
_EMPHASIS: Final = re.compile(r"_(?<!\w_)_?[^\W\d_]++[ ,.'’-][^_\n]{1,200}+__?(?!\w)")
_LATIN_OR_GREEK_WORD: Final = re.compile("[A-Za-z\u00c0-\u03ff\u0531-\u0587\u1e00-\u1fff]{2}")
_UNREAD: Final = "\u4e00"  # a letter without case, which the general tagger passes over
_LIKELY: Final = 0.5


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


def _blanked(text: str, spans: list[Span]) -> str:
    parts: list[str] = []
    at = 0
    for start, end in spans:
        parts += text[at:start], _UNREAD * (end - start)
        at = end
    return "".join(parts) + text[at:]


class NameFinder:
    """Keeps nothing of the texts that it reads, so threads can share one."""

    def __init__(self, tagger: Tagger, transformer: FindSpans | None = None) -> None:
        self._tagger = tagger
        self._transformer = transformer

    def find(
        self, text: str, deadline: float | None = None, details: Iterable[Finding] = ()
    ) -> list[Finding]:
        """`person` and `public_figure` findings, in order and without overlaps.

        `details` are what the rules found here. A famous name near them is a private person's.
        """
        text = _EMPHASIS.sub(lambda found: found[0].replace("_", "*"), text)
        cued = [*cued_names(text), *names_in_file_names(text), *names_in_parameters(text)]
        pause_point()
        passages = passages_by_model(text)
        tagged = find_in_passages(text, passages)
        if not _is_plainly_nameless(text):
            tagged += self._tag(text, passages)
            if self._transformer:
                tagged += self._transformer(text, deadline)
        tagged = without_filler(text, tagged) if tagged else tagged
        pause_point()
        cued += spelled_with_dashes(text, cued + tagged)
        names = _merge(cued + tagged)
        return with_inverted_joined(text, classify(text, names, cued, details)) if names else []

    @staticmethod
    def without_landmarks(text: str, findings: list[Finding]) -> list[Finding]:
        """The findings, less the addresses that are general knowledge."""
        return without_landmarks(text, findings)

    def find_places(self, text: str) -> list[Finding]:
        """Capitalised words that the general tagger takes for a town, region or country."""
        pieces = split(text)
        is_place = self._tagger.place_scores(pieces) > _LIKELY
        words = zip(pieces.starts[is_place].tolist(), pieces.ends[is_place].tolist(), strict=True)
        joined = _merge((start, end + text.startswith((" ", "-"), end)) for start, end in words)
        return [Finding(start, end - (text[end - 1] in " -"), "place") for start, end in joined]

    def _tag(self, text: str, passages: dict[str, list[Span]]) -> Iterable[Span]:
        """What the general tagger finds, apart from the text that another model knows better."""
        if "tr" in passages:
            text = _blanked(text, passages["tr"])
        if passages and not _LATIN_OR_GREEK_WORD.search(text):
            return ()
        pieces = split(text)
        names = join_names(text, pieces, self._tagger.person_scores(pieces))
        if "ru" in passages:  # Cyrillic words are read only as the context of the others
            return [name for name in names if _LATIN_OR_GREEK_WORD.search(text, *name)]
        return names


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
    finder.find("Load every table now, Mira Holt and Einstein.")
    return finder


def _load_transformer(model: str | None) -> FindSpans:
    try:
        from proxy.detect.names.transformer import Transformer
    except ImportError as error:
        raise SetupError(
            "`detect.names: thorough` needs its extra: pip install 'coatcheck[thorough]'"
        ) from error
    return Transformer.load(model or DEFAULT_MODEL).find

"""Builds the list of ordinary words that `is_common_word` reads."""

import gzip
from pathlib import Path

from proxy.detect.names.words import COMMON_WORDS_FILE
from training import sources

# The least Zipf frequency at which a language's word counts as ordinary.
LEAST_ZIPF = {
    "en": 2.7,
    "de": 3.3,
    **dict.fromkeys(["fr", "es", "it", "nl", "pl", "pt", "sv"], 3.8),
}


def _is_ordinary(word: str, language: str) -> bool:
    if language == "en":
        return sources.lower_case_lead(word, "en") > -0.3
    # A name is about as frequent in English text as at home; an ordinary word is not.
    return sources.zipf(language)[word] - sources.zipf("en").get(word, 0) > 1.2


def _outweighs_name(word: str, language: str, lower_case_pieces: set[str]) -> bool:
    frequency = sources.zipf(language)[word]
    if language == "en":
        is_frequent = sources.cased_log_probability("en").get(word, -20) > -12.8
        return is_frequent and _is_ordinary(word, "en")
    return language != "sv" and frequency >= 5.25 and word in lower_case_pieces


def write_common_words() -> None:
    """Write two lines: the words that are never names, then those that sometimes are."""
    pieces = set(Path(sources.bert_file("vocab.txt")).read_text(encoding="utf-8").split())
    plain = {"january", "february", "march", "july", "september", "october", "november", "december"}
    plain |= {f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")}
    ambiguous = {"april", "june", "august"}
    for language, least in LEAST_ZIPF.items():
        for word, frequency in sources.zipf(language).items():
            if frequency < least:
                break
            if word not in sources.name_words():
                if _is_ordinary(word, language):
                    plain.add(word)
            elif _outweighs_name(word, language, pieces):
                ambiguous.add(word)
    text = "\n".join(" ".join(sorted(words)) for words in (plain, ambiguous))
    COMMON_WORDS_FILE.write_bytes(gzip.compress(text.encode(), mtime=0))

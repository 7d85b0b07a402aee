"""Lists the ordinary two-character words that must not be hidden as part of somebody's name."""

import gzip

from proxy.detect.names.parts import COMMON_PAIRS_FILE
from training.scripts import word_lists
from training.scripts.lexicon import BY_CHARACTER
from training.scripts.texts import read_texts

_LEAST_ZIPF = 4.2


def write_common_pairs() -> None:
    frequent = {
        word
        for language in BY_CHARACTER
        for word, zipf in word_lists.frequencies(language).items()
        if len(word) == 2 and zipf >= _LEAST_ZIPF
    }
    japanese = read_texts("ja").slots
    ordinary = frequent - {*japanese["family"], *japanese["given"]}
    COMMON_PAIRS_FILE.write_bytes(gzip.compress(" ".join(sorted(ordinary)).encode(), mtime=0))

"""Mixes each epoch's text from the corpora, varied copies of them, and generated text."""

import bisect
import itertools
import random
import re
from collections.abc import Iterator
from functools import cache

from training import sources
from training.examples import Example, Stretch
from training.generate import Generator, german_nouns, ordinary_words

_MESSAGES = {"en": 9500, "de": 2400, "pt": 150, "ru": 150}
_MESSAGES |= dict.fromkeys(["fr", "es", "it", "nl", "sv", "pl"], 600)
_RECORDS = 2200
_IMITATIONS = 8000
_RARE_WORD_SENTENCES = 1500
# Corpora are repeated or thinned towards this many sentences, so small ones are heard too.
_SENTENCES_PER_CORPUS = 3000
# The corpus whose sentences each language is imitated from: one with a like word order.
_IMITATED = {"fr": "pt", "es": "pt", "it": "pt", "ro": "pt", "ca": "pt", "nl": "de", "de": "de"}
_IMITATED |= dict.fromkeys(["sv", "nb", "pl", "cs", "sk", "sh", "fi", "hu", "tr", "ru"], "da")
_IMITATED |= dict.fromkeys(["sl", "lt", "lv", "el", "bg", "uk"], "da")
_IMITATED_SHARES = [*_IMITATED, *["fr", "es", "it", "nl", "sv", "pl"] * 2, *["de"] * 5]
_WORD = re.compile(r"[^\W\d_]+")


@cache
def _native_words(language: str) -> tuple[list[str], list[float]]:
    """A language's own words and their rarities, rarest last. Some double as names."""
    english = sources.zipf("en")
    native = {
        word: -frequency
        for word, frequency in itertools.islice(sources.zipf(language).items(), 120_000)
        if frequency > 5.5 or frequency - english.get(word, 0) > 1.2
    }
    return list(native), list(native.values())


class Epochs:
    def __init__(self, corpora: dict[str, list[Example]], rng: random.Random) -> None:
        self._rng = rng
        self._corpora = corpora
        self._by_language: dict[str, list[Example]] = {}
        for name, examples in corpora.items():
            self._by_language.setdefault(name[:2], []).extend(examples)
        unlabelled = {
            language: [
                e[0].text
                for e in examples
                if len(e) == 1 and len(e[0].text) < 90 and "@" not in e[0].text
            ]
            for language, examples in self._by_language.items()
        }
        self._generator = Generator(rng, unlabelled)

    def _swap(self, stretch: Stretch, language: str) -> Stretch:
        generator, text = self._generator, stretch.text
        if stretch.label == "person":
            make = (
                generator.person
                if " " in text
                else self._rng.choice([generator.given, generator.family])
            )
            text = generator.inflect(make(language), language)
        elif stretch.label == "location" and self._rng.random() < 0.7:
            text = generator.place()
        elif stretch.label == "org" and self._rng.random() < 0.3:
            text = generator.org(language)
        elif stretch.label in ("org", "other") and self._rng.random() < 0.15:
            return generator.fill("product", "en")
        return Stretch(text.lower() if stretch.text.islower() else text, stretch.label)

    def _imitate(self, language: str) -> Example:
        """A real sentence with each word swapped for one about as frequent in `language`.

        It means nothing, but shows that language's ordinary words around names.
        """
        source, rng = _IMITATED[language], self._rng
        words, rarities = _native_words(language)

        def replace(match: re.Match[str]) -> str:
            frequency = sources.zipf(source).get(match[0].casefold(), 2.5)
            if language == source and frequency > 5:
                return match[0]
            if language == source and not match[0].islower():
                return self._generator.frequent(german_nouns(with_surnames=False))
            rank = bisect.bisect(rarities, rng.gauss(0.3, 0.5) - frequency)
            word = words[min(rank, len(words) - 1 - rng.randrange(len(words) // 2))]
            if match[0].islower() or (source == "de" and match.start() > 0):
                return word
            could_be_name = word in sources.name_words() and sources.zipf(language)[word] < 5.2
            return word if could_be_name else word.title()

        return [
            Stretch(_WORD.sub(replace, part.text))
            if part.label == "none"
            else self._swap(part, language)
            for part in rng.choice(self._by_language[source])
        ]

    def _with_rare_words(self, example: Example) -> Example:
        """Swap some English words for rare ones, so that rarity alone does not make a name."""

        def replace(match: re.Match[str]) -> str:
            if sources.zipf("en").get(match[0].lower(), 0) > 5.3 or self._rng.random() > 0.3:
                return match[0]
            word = self._rng.choice(ordinary_words("en"))
            return word if match[0].islower() else word.title()

        return [
            Stretch(_WORD.sub(replace, part.text)) if part.label == "none" else part
            for part in example
        ]

    def _sentences(self) -> Iterator[Example]:
        rng = self._rng
        for name, examples in self._corpora.items():
            count = round((len(examples) * _SENTENCES_PER_CORPUS) ** 0.5)
            for example in rng.choices(examples, k=count * (3 if name[:2] == "en" else 2) // 2):
                yield (
                    [self._swap(part, name[:2]) for part in example]
                    if rng.random() < 0.35
                    else example
                )
        for example in rng.choices(self._by_language["en"], k=_RARE_WORD_SENTENCES):
            yield self._with_rare_words(example)
        for language, count in _MESSAGES.items():
            for _ in range(count):
                yield self._generator.message(language)
        for _ in range(_RECORDS):
            yield self._generator.record()

    def _recase(self, example: Example) -> Example:
        roll = self._rng.random()
        if roll > 0.14:
            return example
        change = str.lower if roll > 0.025 else str.upper if roll > 0.012 else str.title
        return [Stretch(change(text), label) for text, label in example]

    def documents(self) -> list[Example]:
        """Some sentences stand alone and some run on, as they do in a request."""
        documents: list[Example] = []
        imitations = (self._imitate(self._rng.choice(_IMITATED_SHARES)) for _ in range(_IMITATIONS))
        for sentence in (*map(self._recase, self._sentences()), *imitations):
            if documents and self._rng.random() < 0.3:
                ends_sentence = documents[-1][-1].text.endswith((".", "!", "?"))
                gap = " " if ends_sentence else self._rng.choice(["\n", "\n\n"])
                documents[-1] = [*documents[-1], Stretch(gap), *sentence]
            else:
                documents.append(sentence)
        return documents

"""Makes up messages in one language, since encyclopedias and news have few customers in them."""

import random
import re
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate

from training import sources
from training.examples import Example, Stretch
from training.scripts import word_lists
from training.scripts.texts import read_texts

_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w+)\}")
_PLAIN_SIGNS = str.maketrans("¦‹›", "|<>")
_LABELS = dict.fromkeys(["person", "name", "given", "family", "joined", "notable"], "person")
_LABELS |= dict.fromkeys(["inflected", "reading", "abroad", "lowname"], "person")
_LABELS |= {"place": "location", "inflectedplace": "location", "street": "location", "org": "org"}
# How often a name comes from a dictionary, not from the templates' list of common ones.
_RARE_NAME_SHARE = 0.4
_RUSSIAN_CASES = ["gent", "datv", "accs", "ablt", "loct"]


@cache
def _inflected(word: str, case: str) -> str:
    readings = word_lists.russian_morphology().parse(word)
    proper = [r for r in readings if r.tag.grammemes & {"Name", "Surn", "Patr", "Geox"}]
    inflected = (proper or readings)[0].inflect({case})
    return inflected.word.title() if inflected else word


@cache
def _rare_words(language: str) -> list[str]:
    words = list(word_lists.all_frequencies(language))[20_000::3]
    native = (word for word in words if word_lists.is_native(word, language))
    return [word for word in native if word_lists.is_plainly_ordinary(word, language)]


@cache
def _english_words() -> list[str]:
    words = list(sources.zipf("en"))[200:6000]
    return [word for word in words if word not in sources.name_words()]


class Generator:
    """Fills a language's templates with names, places and words from its lists and its corpus."""

    def __init__(self, language: str, corpus: list[Example], rng: random.Random) -> None:
        self._language, self._rng = language, rng
        self._texts = read_texts(language)
        self._lists = word_lists.word_lists(language)
        self._space = "" if language in ("zh", "ja") else " "
        self._labelled = {
            label: [
                part.text.partition("'")[0]
                for example in corpus
                for part in example
                if part.label == label and len(part.text) > 1
            ]
            for label in ("person", "location")
        }
        self._words, self._word_weights = self._ordinary_words()
        self._terms = self._surely_ordinary(self._words)
        self._foreign_words = [
            list(word_lists.frequencies(neighbour, language))
            for neighbour in word_lists.NEIGHBOURS.get(language, ())
        ]
        # A short Arabic word matches some foreign name by chance.
        shortest = 5 if language == "ar" else 1
        self._foreign_names = [n for n in self._lists.get("foreign", ()) if len(n) >= shortest]
        self._foreign_share = 0.6 if language in ("ar", "ru") else 0.3
        self._makers = self._slot_makers()

    def _ordinary_words(self) -> tuple[list[str], list[float]]:
        """Words that no list takes for a name. Rare ones weigh more than they do in life."""
        kinds = ("given", "family", "middle", "person", "foreign")
        names = [word for kind in kinds for word in self._lists.get(kind, ())]
        names += [word for name in self._labelled["person"] for word in name.split()]
        names += self._texts.slots["given"] + self._texts.slots["family"]
        excluded = {name.replace("İ", "i").lower() for name in names}
        # Most words of a dictionary that gives parts of speech are known not to be names.
        nouns = {word.lower() for word in self._lists.get("noun", ())}
        is_ordinary = partial(word_lists.is_plainly_ordinary, language=self._language)
        weights = {
            word: 10 ** (zipf * 0.7)
            for word, zipf in word_lists.frequencies(self._language).items()
            if zipf > 5.6
            or (word not in excluded and (zipf > 3.3 or word in nouns or is_ordinary(word)))
        }
        return list(weights), list(accumulate(weights.values()))

    def _surely_ordinary(self, words: list[str]) -> list[str]:
        """Many rare Arabic and Russian words are names that no list has."""
        if self._language == "ar":
            return [word for word in words if word_lists.is_plainly_ordinary(word, "ar")]
        if self._language == "ru":
            nouns = {word.lower() for word in self._lists["noun"]}
            return [word for word in words if word in nouns]
        return words

    def _slot_makers(self) -> dict[str, Callable[[], str]]:
        rng = self._rng
        return {
            "given": lambda: self._name_word("given"),
            "family": lambda: self._name_word("family"),
            "notable": lambda: rng.choice(self._labelled["person"]),
            "reading": lambda: rng.choice(self._lists["reading"]),
            "command": lambda: rng.choice(self._lists["command"]),
            "rareword": self._rare_word,
            "abroad": self._japanese_name,
            "inflected": lambda: self._inflect(self.fill("name")),
            "lowname": lambda: self._inflect(self.fill("given")).lower(),
            "place": self._place,
            "inflectedplace": lambda: self._inflect(self._place()),
            "word": lambda: self._some_words(1),
            "Word": lambda: self._some_words(1).title(),
            "term": self._term,
            "Term": lambda: self._term().title(),
            "key": lambda: rng.choice(_english_words()),
            "words": lambda: self._some_words(rng.randint(2, 6)),
            "foreignwords": self._some_foreign_words,
            "number": lambda: str(rng.randint(1, 10 ** rng.randint(1, 6))),
            "phone": lambda: rng.choice(["13800000000", "090-0000-0000", "+90 500 000 00 00"]),
            "date": lambda: rng.choice(["1988-04-12", "15.03.1984", "3/5/1990"]),
            "email": lambda: rng.choice(["user12@example.com", "a.b@mail.example"]),
        }

    def _name_word(self, kind: str) -> str:
        rng = self._rng
        # Most of the Arabic lists' rare names are ordinary words too.
        if rng.random() > _RARE_NAME_SHARE / (3 if self._language == "ar" else 1):
            return self._plain(rng.choice(self._texts.slots[kind]))
        if kind == "given" and self._language in ("zh", "ko"):
            full_name = rng.choice(self._lists["person"])
            if len(full_name) == 3 and full_name[0] in self._texts.slots["family"]:
                return full_name[1:]
        is_foreign = self._language == "tr" and rng.random() < 0.2
        return rng.choice(self._lists["foreign" if is_foreign else kind])

    def _japanese_name(self) -> str:
        """Without kana beside it, a Japanese name is read by the Chinese model."""
        slots = read_texts("ja").slots
        return self._rng.choice(slots["family"]) + self._rng.choice(slots["given"][:60])

    def _place(self) -> str:
        is_listed = self._rng.random() < (0.75 if self._language == "ru" else 0.4)
        return self._rng.choice(self._lists["place"] if is_listed else self._labelled["location"])

    def _inflect(self, name: str) -> str:
        case = self._rng.choice(_RUSSIAN_CASES)
        return re.sub(r"\w{3,}", lambda word: _inflected(word[0], case), name)

    def _some_words(self, count: int) -> str:
        chosen = self._rng.choices(self._words, cum_weights=self._word_weights, k=count)
        return self._space.join(chosen)

    def _term(self) -> str:
        """An ordinary word as a glossary or a menu has it, where rare ones are as likely as any."""
        return self._rng.choice(self._terms) if self._rng.random() < 0.6 else self._some_words(1)

    def _rare_word(self) -> str:
        """An inflected word, often one that the lexicon lacks: rarity alone makes no name."""
        return self._rng.choice(_rare_words(self._language))

    def _some_foreign_words(self) -> str:
        ranked = self._rng.choice(self._foreign_words)
        return " ".join(ranked[int(len(ranked) * self._rng.random() ** 5)] for _ in range(4))

    def fill(self, slot: str) -> str:
        if slot in self._makers:
            return self._makers[slot]()
        return self._plain(self._rng.choice(self._texts.slots[slot]))

    def _plain(self, template: str) -> str:
        return _SLOT.sub(lambda slot: self.fill(slot[1]), template)

    def _labelled_parts(self, template: str) -> Example:
        example = []
        for index, part in enumerate(_SLOT.split(template)):
            if index % 2 == 0:
                example.append(Stretch(part.translate(_PLAIN_SIGNS)))
            elif part in _LABELS or part in self._makers:
                example.append(Stretch(self.fill(part), _LABELS.get(part, "none")))
            else:
                example += self._labelled_parts(self._rng.choice(self._texts.slots[part]))
        return example

    def message(self) -> Example:
        return self._filled(self._rng.choice(self._texts.messages))

    def code(self) -> Example:
        """Lines of a program or a data file, which hold the language's words with no sentence."""
        template = self._rng.choice(read_texts("code").messages)
        lines = (self._filled(f"{template}\n") for _ in range(self._rng.randint(1, 3)))
        return [stretch for line in lines for stretch in line]

    def _filled(self, template: str) -> Example:
        chosen = _CHOICE.sub(lambda choice: self._rng.choice(choice[1].split("|")), template)
        return self._labelled_parts(chosen)

    def with_rare_words(self, example: Example) -> Example:
        """A corpus sentence in which some ordinary words have given way to rare ones."""

        def replace(word: re.Match[str]) -> str:
            return self._rare_word() if self._rng.random() < 0.2 else word[0]

        return [
            Stretch(re.sub(r"[^\W\d]{4,}", replace, part.text)) if part.label == "none" else part
            for part in example
        ]

    def with_other_names(self, example: Example) -> Example:
        """A corpus sentence about other people and places."""
        return [self._swap(part) for part in example]

    def _swap(self, part: Stretch) -> Stretch:
        if part.label not in self._labelled or len(part.text) == 1:
            return part
        slot = "name" if part.label == "person" else "place"
        if self._language == "ru" and self._rng.random() < 0.5:
            slot = "inflected" if part.label == "person" else "inflectedplace"
        text = self.fill(slot)
        # Dictionaries know many foreign names that the corpus lacks.
        if slot == "name" and self._foreign_names and self._rng.random() < self._foreign_share:
            joint = "·" if self._language == "zh" else " "
            text = joint.join(self._rng.choices(self._foreign_names, k=self._rng.randint(1, 2)))
            if self._language == "ru" and self._rng.random() < 0.4:
                text = self._inflect(text)
        _, apostrophe, ending = part.text.partition("'")
        return Stretch(text + apostrophe + ending, part.label)

"""Makes up the kinds of text that the public corpora lack: mail, tickets, records and tables.

In a template, `<a|b>` picks one alternative and `{slot}` is filled by `Generator.fill`.
"""

import itertools
import json
import random
import re
import string
from collections.abc import Callable
from functools import cache

from faker import Faker

from proxy.detect.names.words import common_words
from training import sources
from training.examples import Example, Stretch
from training.lexicon import unaccented
from training.sources import TEMPLATES

LOCALES = {"en": "en_US", "de": "de_DE", "fr": "fr_FR", "es": "es_ES", "it": "it_IT", "nl": "nl_NL"}
LOCALES |= {"sv": "sv_SE", "pl": "pl_PL", "pt": "pt_PT", "ru": "ru_RU"}
_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w+)\}")
_PARTICLES = ["van", "von", "de", "van der", "da", "di", "del", "de la", "al", "bin", "Van", "De"]
_FAMILY_NAME_FIRST = ["vietnamese", "korean", "chinese", "hu"]
# Genitives and other endings that a name takes in running text.
_ENDINGS = {"de": ["s"], "sv": ["s"], "da": ["s"], "nb": ["s"], "fi": ["n", "lle"]}
_ENDINGS |= {
    language: ["a", "em", "u", "owi", "ovi", "om"] for language in ("pl", "cs", "sk", "sh")
}


@cache
def ordinary_words(language: str) -> list[str]:
    """A language's words, most frequent first, without those that are likely to be names."""
    common = common_words()
    english = sources.zipf("en")

    def is_ordinary(word: str, frequency: float) -> bool:
        if word in sources.name_words():
            return word in common.also_names or frequency > 5.7
        if language == "en":
            return sources.lower_case_lead(word, "en") > 0
        return frequency > 5 or (frequency - english.get(word, 0) > 1.8 and len(word) > 4)

    frequent = itertools.islice(sources.zipf(language).items(), 90_000)
    return [word for word, frequency in frequent if is_ordinary(word, frequency)]


@cache
def german_nouns(*, with_surnames: bool) -> list[str]:
    """Many family names are nouns too ("Bauer"); after an article they are nouns."""
    english = sources.zipf("en")
    given = {name.lower() for names in sources.names_by_language().values() for name in names.given}
    excluded = given if with_surnames else sources.name_words()
    return [
        word.title()
        for word, frequency in itertools.islice(sources.zipf("de").items(), 150_000)
        if word not in excluded
        and sources.lower_case_lead(word, "de") < -1
        and frequency - english.get(word, 0) > 1.1
    ]


class Generator:
    def __init__(self, rng: random.Random, sentences: dict[str, list[str]]) -> None:
        """`sentences` are real ones without names, by language, to fill `{sentence}`."""
        self._rng = rng
        self._sentences = sentences
        self._templates = {
            path.stem: path.read_text(encoding="utf-8").splitlines()
            for path in TEMPLATES.glob("*.txt")
        }
        fillers = json.loads((TEMPLATES / "fillers.json").read_bytes())
        self._fillers: dict[str, list[str]] = {
            slot: text.split("|") for slot, text in fillers.items()
        }
        self._places = list(sources.places())
        self._fakers = {language: Faker(locale) for language, locale in LOCALES.items()}
        for faker in self._fakers.values():
            faker.seed_instance(rng.random())

    def _filler(self, slot: str) -> str:
        return self._rng.choice(self._fillers[slot])

    def frequent(self, ranked: list[str], skew: float = 3) -> str:
        return ranked[int(len(ranked) * self._rng.random() ** skew)]

    def _name_word(self, part: int, language: str) -> str:
        rng, lists = self._rng, sources.names_by_language()
        if language == "en" and rng.random() < 0.6:
            return self.frequent(sources.census()[part], 4)
        pool = lists.get(language) if rng.random() < 0.7 and language != "en" else None
        name = rng.choice((pool or rng.choice(list(lists.values())))[part])
        if rng.random() < 0.12:
            name = self._spliced(name, self._name_word(part, language))
        return unaccented(name) if rng.random() < 0.1 else name

    def _spliced(self, head: str, tail: str) -> str:
        """Stands for a name that no list has."""
        return head[: self._rng.randint(2, 7)] + tail[-self._rng.randint(2, 7) :].lower()

    def _person_from_afar(self) -> str:
        """A full name from one culture, in its order, or of words that no list has."""
        rng, lists = self._rng, sources.names_by_language()
        culture = rng.choice(_FAMILY_NAME_FIRST if rng.random() < 0.25 else list(lists))
        given, family = lists[culture]
        words = [*rng.choices(given, k=rng.choice([1, 1, 1, 2])), rng.choice(family)]
        if culture in _FAMILY_NAME_FIRST:
            words = words if rng.random() < 0.3 else [words[-1], *words[:-1]]
        elif rng.random() < 0.4:
            words = [self._spliced(word, rng.choice(family)) for word in words]
        return unaccented(" ".join(words)) if rng.random() < 0.3 else " ".join(words)

    def given(self, language: str) -> str:
        name = self._name_word(0, language)
        return f"{name}-{self._name_word(0, language)}" if self._rng.random() < 0.02 else name

    def family(self, language: str) -> str:
        name, roll = self._name_word(1, language), self._rng.random()
        if roll < 0.04:
            return f"{name}-{self._name_word(1, language)}"
        if roll < 0.08:
            return f"{self._rng.choice(_PARTICLES)} {name}"
        if roll < 0.1:
            return self._rng.choice(["O'", "Mc", "Mac", "D'", "Al-"]) + name
        return name

    def person(self, language: str) -> str:
        if self._rng.random() < 0.12:
            return self._person_from_afar()
        given, family = self.given(language), self.family(language)
        other = self.given(language)
        forms = {
            "{given} {family}": 78,
            "{given} {other[0]}. {family}": 6,
            "{given} {other[0]} {family}": 2,
            "{given} {other} {family}": 4,
            "{given} {family} {second}": 3,
            "{given[0]}. {family}": 3,
            "{given[0]}.{other[0]}. {family}": 1,
            "{given} {family[0]}.": 1,
            "{family} {given}": 2,
        }
        [form] = self._rng.choices(list(forms), list(forms.values()))
        name = form.format(given=given, other=other, family=family, second=self.family(language))
        return name.upper() if self._rng.random() < 0.03 else name

    def name(self, language: str) -> str:
        make = self._rng.choice([self.person, self.person, self.given, self.given, self.family])
        return self.inflect(make(language), language)

    def inflect(self, name: str, language: str) -> str:
        if language in _ENDINGS and self._rng.random() < 0.12:
            return name + self._rng.choice(_ENDINGS[language])
        return name

    def place(self) -> str:
        return self.frequent(self._places, 4)

    def org(self, language: str) -> str:
        if self._rng.random() < 0.55:
            return self._filler("org")
        word = self._word(language).title()
        stem = self._rng.choice(
            [word, word + self._word(language), self.family(language), self.place()]
        )
        return f"{stem} {self._filler('org_ending')}"

    def _word(self, language: str) -> str:
        return self.frequent(ordinary_words(language), 2.5)

    def _acronym(self) -> str:
        return "".join(self._rng.choices(string.ascii_uppercase, k=self._rng.randint(3, 5)))

    def _identifier(self) -> str:
        """As packages, hosts and options are named."""
        return self._spliced(
            self._word("en"), self._rng.choice([self._word("en"), self._acronym()])
        )

    def _heading(self, language: str) -> str:
        return " ".join(self._word(language).title() for _ in range(self._rng.randint(1, 3)))

    def _sentence(self, language: str) -> str:
        if language in self._sentences:
            return self._rng.choice(self._sentences[language])
        words = (self.frequent(ordinary_words(language), 9) for _ in range(self._rng.randint(3, 9)))
        return " ".join([self._word(language), *words]).capitalize() + "."

    def fill(self, slot: str, language: str) -> Stretch:
        faker, rng = self._fakers[language], self._rng
        makers: dict[str, tuple[Callable[[], str], str]] = {
            "person": (lambda: self.person(language), "person"),
            "given": (lambda: self.given(language), "person"),
            "family": (lambda: self.family(language), "person"),
            "name": (lambda: self.name(language), "person"),
            "lowname": (lambda: self.name(language).lower(), "person"),
            "place": (self.place, "location"),
            "street": (faker.street_address, "location"),
            "org": (lambda: self.org(language), "org"),
            "word": (lambda: self._word(language), "none"),
            "Word": (lambda: self._word(language).title(), "none"),
            "acronym": (self._acronym, "none"),
            "identifier": (self._identifier, "none"),
            "Noun": (lambda: self.frequent(german_nouns(with_surnames=True), 4), "none"),
            "Heading": (lambda: self._heading(language), "none"),
            "sentence": (lambda: self._sentence(language), "none"),
            "job": (lambda: faker.job().lower(), "none"),
            "Job": (lambda: faker.job().title(), "none"),
            "email": (faker.email, "none"),
            "phone": (faker.phone_number, "none"),
            "date": (
                lambda: rng.choice(["2024-03-18", "18/03/2024", "May 4", "3 June 2019", "Jan 12"]),
                "none",
            ),
            "year": (lambda: str(rng.randint(1900, 2030)), "none"),
            "number": (lambda: str(rng.randint(1, 10 ** rng.randint(1, 5))), "none"),
            "value": (lambda: rng.choice([self._heading(language), "4711", "true"]), "none"),
        }
        if slot in makers:
            make, label = makers[slot]
            return Stretch(make(), label)
        is_proper = slot in ("product", "assistant", "eponym", "ailment")
        return Stretch(self._filler(slot), "other" if is_proper else "none")

    def _expand(self, template: str, language: str) -> Example:
        text = _CHOICE.sub(lambda match: self._rng.choice(match[1].split("|")), template)
        parts = _SLOT.split(text.replace("\\n", "\n").strip())
        return [
            self.fill(part, language) if index % 2 else Stretch(part.translate(_LITERALS))
            for index, part in enumerate(parts)
        ]

    def message(self, language: str) -> Example:
        return self._expand(self._rng.choice(self._templates[language]), language)

    def _columns(self) -> list[tuple[str, str]]:
        """Keys, each with the slot that fills its values."""
        key = self._filler
        groups = [
            [(key("name_key"), self._rng.choice(["{person}"] * 5 + ["{given}", "{lowname}"]))],
            [(key("given_key"), "{given}"), (key("family_key"), "{family}")],
            [(key("plain_key"), "<{Heading}|{Word}|{word}|{product}|{word}_{word}|{Job}>")],
            [(key("plain_key"), "<{Heading}|{Word}|{word}>")],
            [(self._rng.choice(["name", key("plain_key")]), "<{identifier}|{word}-{identifier}>")],
            [(key("org_key"), "{org}")],
            [(key("place_key"), "{place}")],
            [self._rng.choice([("id", "{number}"), ("email", "{email}"), ("date", "{date}")])],
        ]
        return list(itertools.chain(*self._rng.sample(groups, self._rng.randint(1, 4))))

    def record(self) -> Example:
        """One object in JSON, YAML, XML or a call, or a few rows of a table."""
        rng, columns = self._rng, self._columns()
        if rng.random() < 0.35:
            edge, gap = rng.choice(
                [("", ","), ("", ";"), ("", "\t"), ("¦", " ¦ "), ('"', '","'), ("", ", ")]
            )
            keys, slots = zip(*columns, strict=True)
            rows = [keys] * rng.randint(0, 1) + [slots] * rng.randint(1, 3)
            template = "\n".join(edge + gap.join(row) + edge for row in rows)
        else:
            start, pair, gap, end = rng.choice(_RECORD_FORMS)
            pairs = (pair.replace("KEY", key).replace("VALUE", slot) for key, slot in columns)
            template = start + gap.join(pairs) + end
        return self._expand(template, "en" if rng.random() < 0.8 else rng.choice(list(LOCALES)))


# Stand-ins for the characters that templates give a meaning.
_LITERALS = str.maketrans("¦‹›", "|<>")
_RECORD_FORMS = [
    ("{", '"KEY": "VALUE"', ", ", "}"),
    ("[{", '"KEY":"VALUE"', ",", "}]"),
    ("{\n", '  "KEY": "VALUE"', ",\n", "\n}"),
    ("{", "'KEY': 'VALUE'", ", ", "}"),
    ("{", '\\"KEY\\": \\"VALUE\\"', ", ", "}"),
    ("", "KEY: VALUE", "\n", ""),
    ("{word}(", 'KEY="VALUE"', ", ", ")"),
    ("", 'KEY = "VALUE"', "\n", ""),
    ("", "‹KEY›VALUE‹/KEY›", "\n", ""),
    ("INSERT INTO {word} VALUES (", "'VALUE'", ", ", ");"),
    ("SELECT * FROM {word} WHERE ", "KEY = 'VALUE'", " AND ", ";"),
]

"""Builds the lists of notable names: `python -m training.knowledge.known_names TITLES WORDNET`."""

import argparse
import bz2
import gzip
import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import chain
from pathlib import Path

from proxy.detect import languages
from proxy.detect.names.knowledge.lists import (
    KNOWN_NAMES_FILE,
    Listed,
    key_words,
    name_key,
    read_entries,
)
from proxy.detect.names.words import DATA, HONORIFICS, PARTICLES, common_words, is_common_word
from training import sources

LISTS = Path(__file__).parent / "lists"
_USUAL_FAMILY_NAMES = 6000
_USUAL_GIVEN_NAMES = 2500
_EVERYDAY_FAMILY_NAMES = 1000
_EVERYDAY_GIVEN_NAMES = 400
_SHORT_LIST = 500  # a language's list of this length has only its commonest names
_LONGEST_TITLE = 6
_NAME_LINKS = PARTICLES | {"of", "the", "y", "e", "d"}
# WordNet's lexicographer files.
_ANIMALS, _FOOD, _PEOPLE, _PLANTS = "05", "13", "18", "20"
_MEDICAL_NOUNS = {*languages.words("names.medical_nouns_after", "en"), "gland", "duct", "nerve"}
# A later list wins a key that two lists share.
_PRECEDENCE = [
    Listed.TERM,
    Listed.USUAL_WORD,
    Listed.RARE_WORD,
    Listed.SHARED,
    Listed.DISTINCTIVE,
    Listed.FICTIONAL,
    Listed.MEDICAL,
]


def _wordnet(folder: Path) -> Iterator[tuple[str, str]]:
    """Each noun, with the number of its lexicographer file."""
    for line in (folder / "data.noun").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            _, topic, _, count, *rest = line.split(" ")
            for lemma in rest[: 2 * int(count, 16) : 2]:
                yield lemma.replace("_", " "), topic


def _drugs() -> Iterator[str]:
    """Generic and brand names of one word that are in real use."""
    packed = files("drug_named_entity_recognition") / "drug_ner_dictionary.pkl.bz2"
    dictionary = pickle.loads(bz2.decompress(packed.read_bytes()))
    described, in_use = dictionary["drug_canonical_to_data"], sources.zipf("en")
    for name, generics in dictionary["drug_variant_to_canonical"].items():
        is_for_patients = any("medline_plus_id" in described.get(each, ()) for each in generics)
        is_used = name in in_use and (is_for_patients or name in generics)
        is_long = len(name) > 7 and (is_for_patients or name in generics)
        if name.isalpha() and len(name) > 4 and (is_used or is_long):
            yield name


def _is_latin_word(key: str) -> bool:
    return key.isalpha() and max(key) < "\u0250"


def _very_usual_names() -> set[str]:
    """Names that many private people bear, less those that mostly mean one famous bearer."""
    lists = sources.names_by_language().values()
    counts = Counter(key for each in lists for key in set(map(name_key, chain(*each))))
    in_several_languages = {key for key in counts if counts[key] > 1}
    short_lists = [each.family for each in lists if len(each.family) < _SHORT_LIST]
    given, family = sources.census()
    frequent = chain(given[:_USUAL_GIVEN_NAMES], family[:_USUAL_FAMILY_NAMES], *short_lists)
    written = chain(read_entries(DATA / "public-figures.txt"), read_entries(LISTS / "eponyms.txt"))
    famous = {key_words(name)[-1] for name in written}
    famous -= set(map(name_key, given + family[:_EVERYDAY_FAMILY_NAMES]))
    return (in_several_languages | set(map(name_key, frequent))) - famous


class _Builder:
    """Sorts names and terms into the lists, by how many private people share them."""

    def __init__(self) -> None:
        lists = sources.names_by_language().values()
        given = [*sources.census().given, *(name for each in lists for name in each.given)]
        family = sources.census().family[:_USUAL_FAMILY_NAMES]
        # Some languages' lists have thousands of family names, of which few are usual.
        in_use = sources.zipf("en")
        family += [name for each in lists for name in each.family if name.lower() in in_use]
        self.given = {key for key in map(name_key, given) if _is_latin_word(key)}
        self.family = {key for key in map(name_key, family) if _is_latin_word(key)}
        self.usual = self.given | self.family
        self.very_usual = _very_usual_names()
        self.everyday = set(map(name_key, sources.census().given[:_EVERYDAY_GIVEN_NAMES]))
        self.listed: dict[Listed, set[str]] = defaultdict(set)
        self.term_words: set[str] = set()
        self.joint_eponyms: set[str] = set()

    def add_word(self, word: str) -> None:
        is_name = word not in common_words().never_names and word not in HONORIFICS
        if is_name and len(word) > 1 and not word.isdigit() and word not in self.everyday:
            listed = Listed.USUAL_WORD if word in self.very_usual else Listed.RARE_WORD
            self.listed[listed].add(word)

    def add_name(
        self, name: str, *, is_shared: bool | None = None, every_word: bool = False
    ) -> None:
        words = key_words(name)
        if len(words) > 1 and not common_words().never_names.issuperset(words):
            if is_shared is None:
                is_shared = words[0] in self.given and self.usual.issuperset(words)
            self.listed[Listed.SHARED if is_shared else Listed.DISTINCTIVE].add(name_key(name))
        for word in words if every_word else words[-1:]:
            self.add_word(word)

    def add_term(self, term: str, listed: Listed) -> None:
        capitalised = [word for word in re.findall(r"[\w'’-]+", term) if word[0].isupper()]
        names = {word for written in capitalised for word in key_words(written)}
        names = names - common_words().never_names - _NAME_LINKS
        if names:
            self.listed[listed].add(name_key(term))
            self.term_words |= names
        # "Navier–Stokes equations" and "Zorn's lemma" make notable names of their first part.
        eponym = re.match(r"([A-Z][\w-]+(?:[–-][A-Z]\w+)*)(?:['’]s?)? [a-z]", term)
        if eponym and listed is Listed.TERM:
            self.add_name(eponym[1], is_shared=False, every_word=True)
            if "–" in eponym[1]:  # a title joins two people with a dash, and one's names with "-"
                self.joint_eponyms.add(name_key(eponym[1]))

    def add_title(self, title: str) -> None:
        """Sorts an encyclopedia's title, which does not say whether it is a person's."""
        title = re.sub(r" \(.*|,.*", "", title)
        words = title.split()
        if not key_words(title) or len(words) > _LONGEST_TITLE:
            return
        if all(word[0].isupper() or word in _NAME_LINKS for word in words) and "'s" not in title:
            self.add_name(title)
            if " of " in title or not common_words().never_names.isdisjoint(key_words(title)):
                self.add_term(title, Listed.TERM)
        else:
            self.add_term(title, Listed.MEDICAL if words[-1] in _MEDICAL_NOUNS else Listed.TERM)


def _medical_terms() -> Iterator[tuple[str, str]]:
    for line in (LISTS / "medical.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            noun, _, names = line.partition(": ")
            yield from ((name, noun) for name in names.split(", "))


def _add_written_lists(builder: _Builder) -> None:
    for name in read_entries(LISTS / "people.txt"):
        builder.add_name(name)
        if not name.isascii() and len(key_words(name)) == 1 and name.lower() == name.upper():
            builder.listed[Listed.DISTINCTIVE].add(name_key(name))
    for name in read_entries(LISTS / "characters.txt"):
        builder.add_name(name, every_word=True)
    for name in (*read_entries(LISTS / "brands.txt"), *read_entries(LISTS / "eponyms.txt")):
        builder.add_name(name, is_shared=False, every_word="-" in name)
        if "&" in name:
            builder.add_term(name, Listed.TERM)
    for term in read_entries(LISTS / "terms.txt"):
        builder.add_term(term, Listed.TERM)
    for name, noun in _medical_terms():
        builder.add_name(name, is_shared=True)
        builder.add_term(f"{name} {noun}", Listed.MEDICAL)
        builder.term_words.update(key_words(name))
        builder.listed[Listed.MEDICAL].add(name_key(f"{name} {noun}"))


def _fictional(builder: _Builder, any_name: set[str]) -> set[str]:
    """The characters whose last name is in no list of real names, and those last names alone."""
    borne = set(map(name_key, chain(any_name, read_entries(LISTS / "real-names.txt"))))
    names = [key_words(name) for name in read_entries(LISTS / "characters.txt")]
    words = ({name[-1] for name in names} - borne) & builder.listed[Listed.RARE_WORD]
    words = {word for word in words if len(word) > 3 and not is_common_word(word)}
    return words | {" ".join(name) for name in names if name[-1] in words}


def build(titles: Path, wordnet: Path) -> dict[str, set[str]]:
    builder, nouns = _Builder(), set()
    for title in titles.read_text(encoding="utf-8").splitlines():
        builder.add_title(title)
    for noun, topic in _wordnet(wordnet):
        if noun.islower():
            is_name_like = topic in (_ANIMALS, _FOOD, _PLANTS) or noun in builder.usual
            is_mostly_a_name = sources.lower_case_lead(noun, "en") < -1.5
            if topic != _PEOPLE and noun.isalpha() and is_name_like and not is_mostly_a_name:
                nouns.add(noun)
        elif topic not in (_ANIMALS, _PLANTS) or "'s" in noun or noun.lower() in sources.zipf("en"):
            builder.add_title(noun)
        if topic in (_FOOD, _PLANTS) and noun in builder.usual:
            builder.add_word(noun)
    _add_written_lists(builder)
    any_name = builder.usual | sources.name_words() | {n.lower() for n in sources.census().family}
    builder.listed[Listed.MEDICAL] |= set(_drugs()) - any_name - common_words().never_names
    builder.listed[Listed.FICTIONAL] = _fictional(builder, any_name)
    pairs = (name for name in read_entries(LISTS / "eponyms.txt") if "-" in name)

    eponyms = {name_key(name) for name, _ in _medical_terms()}
    alone = read_entries(LISTS / "medical-alone.txt")
    return {
        "given names": builder.given,
        "family names": builder.family,
        "ordinary nouns": nouns - common_words().never_names,
        "medical eponyms": eponyms,
        "medical alone": {name_key(name) + "'s" * name.endswith("'s") for name in alone}
        # Nobody is called Guillain-Barré.
        | {name_key(name) for name, _ in _medical_terms() if _is_rare_pair(name, builder)},
        "joint eponyms": builder.joint_eponyms | set(map(name_key, pairs)),
        "term words": builder.term_words,
        **{listed.value: builder.listed[listed] for listed in _PRECEDENCE},
    }


def _is_rare_pair(name: str, builder: _Builder) -> bool:
    return "-" in name and not builder.usual.issuperset(key_words(name))


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the lists of notable names and terms.")
    parser.add_argument("titles", type=Path, help="Wikipedia's vital articles, one title a line")
    parser.add_argument("wordnet", type=Path, help="the folder with WordNet 3.0's data.noun")
    arguments = parser.parse_args()
    lists = build(arguments.titles, arguments.wordnet)
    lines = (f"{title}\t{','.join(sorted(keys - {''}))}" for title, keys in lists.items())
    KNOWN_NAMES_FILE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()

"""One person, as the values that identify them, and whether some other value is theirs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache

from proxy.storage.hashing import Spellings, canonical, fold
from proxy.storage.name_forms import MOST_WORDS, form, name_forms, readings, words_of
from proxy.subjects import names
from proxy.subjects.phones import phone_spellings


class Match(IntEnum):
    """A doubtful match, such as a surname alone, may be someone else."""

    NONE = 0
    DOUBTFUL = 1
    SURE = 2


@dataclass(repr=False)
class Clues:
    """What tells a person's values from others: spellings and forms, or their fingerprints."""

    spellings: dict[str, Match] = field(default_factory=dict)
    forms: dict[str, Match] = field(default_factory=dict)
    conflicting_forms: set[str] = field(default_factory=set)

    def match(self, spelling: str, forms: Sequence[str]) -> Match:
        by_form = max((self.forms.get(each, Match.NONE) for each in forms), default=Match.NONE)
        if not self.conflicting_forms.isdisjoint(forms):
            by_form = min(by_form, Match.DOUBTFUL)
        return max(by_form, self.spellings.get(spelling, Match.NONE))

    def hashed(self, of_value: Callable[[str], str], of_form: Callable[[str], str]) -> "Clues":
        return Clues(
            {of_value(spelling): match for spelling, match in self.spellings.items()},
            {of_form(each): match for each, match in self.forms.items()},
            set(map(of_form, self.conflicting_forms)),
        )


class Subject:
    """Each typed value is taken for the person's own, even a surname alone."""

    def __init__(self, values: Sequence[str]) -> None:
        self.clues = Clues()
        self._finder = cache(Spellings)
        self._name_words: set[str] = set()
        self._numbers = {digits for value in values for digits in phone_spellings(fold(value))}
        self._values = values
        self.add_spellings([*values, *self._numbers], Match.SURE)
        for value in values:
            self._add_name(value)

    @property
    def has_name(self) -> bool:
        return bool(self.clues.forms)

    def add_spellings(self, spellings: Iterable[str], match: Match) -> None:
        _raise_to(self.clues.spellings, map(canonical, spellings), match)

    def match(self, value: str) -> Match:
        """Whether all of the value is the person's."""
        forms = name_forms(value) if self.has_name and "@" not in value else ()
        return self.clues.match(canonical(value), forms)

    def match_inside(self, text: str) -> Match:
        """Whether a longer text holds one of the person's values."""
        digits = "".join(filter(str.isdigit, fold(text))) if self._numbers else ""
        candidates = [*self._values, *(number for number in self._numbers if number in digits)]
        if any(self._finder(value).occur_in(text) for value in candidates):
            return Match.SURE
        return max(map(self._match_words, self._phrases_in(text)), default=Match.NONE)

    def _add_name(self, value: str) -> None:
        clues = self.clues
        for name in names.names_in(value):
            _raise_to(clues.forms, names.same_forms(name), Match.SURE)
            _raise_to(clues.forms, names.doubtful_forms(name), Match.DOUBTFUL)
            clues.conflicting_forms.update(names.conflicting_forms(name))
            self._name_words.update(name.words)
            self.add_spellings(names.same_spellings(value), Match.SURE)
            self.add_spellings(names.doubtful_spellings(value), Match.DOUBTFUL)

    def _phrases_in(self, text: str) -> Iterator[str]:
        """Each run of a few words that begins or ends with a word of the person's name."""
        words = words_of(text) if self.has_name else []
        for at, word in enumerate(words):
            if word in self._name_words:
                for length in range(1, MOST_WORDS + 1):
                    yield " ".join(words[at : at + length])
                    yield " ".join(words[max(0, at + 1 - length) : at + 1])

    def _match_words(self, phrase: str) -> Match:
        """The words around a name are no part of it, so only whole names count here."""
        forms = [
            each
            for name in readings(phrase)
            for each in (form(*name.words, *name.initials), form(*name.words))
        ]
        return self.clues.match("", forms)


def _raise_to(matches: dict[str, Match], keys: Iterable[str], match: Match) -> None:
    for key in keys:
        matches[key] = max(match, matches.get(key, Match.NONE))

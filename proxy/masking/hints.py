"""Tells the model what the text itself states about a hidden name, never what a name suggests."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from proxy.detect.names import name_parts
from proxy.masking.found import FoundValue
from proxy.masking.scan import ScannedText

# Language, then the words that mark a woman, a man, and an informal address.
_FORMS_OF_ADDRESS = {
    "en": ("mrs ms miss madam dame lady", "mr mister sir lord", "hi hey"),
    "de": ("frau", "herr herrn", "liebe lieber servus moin"),
    "fr": ("madame mme mademoiselle mlle", "monsieur", "salut coucou"),
    "es": ("señora señorita doña", "señor", "hola"),
    "it": ("signora sig.ra", "signor signore", "ciao"),
    "nl": ("mevrouw mevr", "meneer dhr", "hoi"),
    "pt": ("senhora", "senhor", "olá oi"),
    "pl": ("pani", "pan", "cześć"),
}
_STATED = {
    word: facts
    for language, (female, male, informal) in _FORMS_OF_ADDRESS.items()
    for words, facts in (
        (female, {"gender": "female", "formality": "formal", "language": language}),
        (male, {"gender": "male", "formality": "formal", "language": language}),
        (informal, {"formality": "informal", "language": language}),
    )
    for word in words.split()
}
_STATED["liebe"] = {**_STATED["liebe"], "gender": "female"}
_STATED["lieber"] = {**_STATED["lieber"], "gender": "male"}
_ADDRESS = re.compile(
    rf"\b({'|'.join(map(re.escape, _STATED))})\.?\s+(?:(?:dr|prof)\.?\s+)*\Z", re.IGNORECASE
)
_TITLE = re.compile(r"\b(?:dr|prof|professor|mx)\.?\s+\Z", re.IGNORECASE)
_LOOK_BEHIND = 40


def legends(
    texts: Iterable[tuple[ScannedText, list[FoundValue]]],
    tokens: Mapping[str, str],
    wanted: Collection[str],
) -> dict[int, str]:
    """By message: each fact, once, where it is first stated. Later turns change no legend."""
    people = _People(tokens)
    told: set[tuple[str, str]] = set()
    facts: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for scanned, places in texts:
        message = scanned.slot.message
        if message is None or scanned.slot.by_model:
            continue
        for name, hint, fact in people.facts_in(scanned.text, places):
            if hint in wanted and (name, hint) not in told:
                told.add((name, hint))
                facts[message][tokens[name]].append(f"{hint}={fact}")
    return {
        message: "\n".join(f"About {token}: {', '.join(said)}" for token, said in about.items())
        for message, about in facts.items()
    }


class _People:
    """What the texts so far have said about the people in them."""

    def __init__(self, tokens: Mapping[str, str]) -> None:
        self._tokens = tokens
        self._full_names: dict[str, set[str]] = defaultdict(set)  # their tokens, by each part
        self._genders: dict[str, str] = {}  # by token

    def facts_in(self, text: str, places: list[FoundValue]) -> Iterator[tuple[str, str, str]]:
        """Each as a name, a hint and its value."""
        people = [found for found in places if self._is_person_with_token(found)]
        for person in people:
            for part in set(name_parts(person.value)) - {person.value}:
                self._full_names[part.lower()].add(self._tokens[person.value])
        for span, name, _ in people:
            stated = _stated(text[max(0, span.start - _LOOK_BEHIND) : span.start])
            gender = stated.get("gender")
            if gender:
                self._genders.setdefault(self._tokens[name], gender)
            if full_name := self._full_name_of(name, gender):
                stated["part_of"] = full_name
            yield from ((name, hint, fact) for hint, fact in stated.items())

    def _is_person_with_token(self, found: FoundValue) -> bool:
        return found.span.type == "person" and not self._tokens[found.value].startswith("[")

    def _full_name_of(self, part: str, gender: str | None) -> str | None:
        """The token of the one full name that has this part."""
        candidates = self._full_names.get(part.lower(), set())
        if len(candidates) != 1:
            return None
        [token] = candidates
        is_relative = gender is not None and self._genders.get(token, gender) != gender
        return None if is_relative else token


def _stated(before: str) -> dict[str, str]:
    if address := _ADDRESS.search(before):
        return dict(_STATED.get(address[1].lower(), {}))
    return {"formality": "formal"} if _TITLE.search(before) else {}

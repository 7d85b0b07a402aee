"""Tells the model what the text itself states about a hidden name, never what a name suggests."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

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
    pages: Iterable[tuple[ScannedText, list[FoundValue]]],
    tokens: Mapping[str, str],
    wanted: Collection[str],
) -> dict[int, str]:
    """By message: each fact, once, where it is first stated. Later turns change no legend."""
    told: set[tuple[str, str]] = set()
    owners: dict[str, set[str]] = defaultdict(set)
    genders: dict[str, str] = {}
    facts: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for page, mentions in pages:
        people = [m for m in mentions if m.span.type == "person" and tokens[m.value][0] != "["]
        if page.slot.message is None or page.slot.by_model:
            continue
        for person in people:
            for part in set(name_parts(person.value)) - {person.value}:
                owners[part.lower()].add(tokens[person.value])
        for span, value, _ in people:
            stated = _stated(page.text[max(0, span.start - _LOOK_BEHIND) : span.start])
            if gender := stated.get("gender"):
                genders.setdefault(tokens[value], gender)
            if len(wholes := owners.get(value.lower(), ())) == 1:
                whole = next(iter(wholes))
                if not gender or genders.get(whole, gender) == gender:  # else a relative
                    stated["part_of"] = whole
            for hint, fact in stated.items():
                if hint in wanted and (value, hint) not in told:
                    told.add((value, hint))
                    facts[page.slot.message][tokens[value]].append(f"{hint}={fact}")
    return {
        message: "\n".join(f"About {token}: {', '.join(said)}" for token, said in about.items())
        for message, about in facts.items()
    }


def _stated(before: str) -> dict[str, str]:
    if address := _ADDRESS.search(before):
        return dict(_STATED.get(address[1].lower(), {}))
    return {"formality": "formal"} if _TITLE.search(before) else {}

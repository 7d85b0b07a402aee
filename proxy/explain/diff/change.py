"""One difference between two policies."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

# `unknown` may be either, as when a pattern is rewritten. `same` changes no protection.
Protection = Literal["less", "unknown", "more", "same"]


@dataclass(frozen=True)
class Change:
    """It quotes no term, allowed value or sample, since it ends up in a CI log."""

    protection: Protection
    subject: str  # a setting, a tool or a place in a sample
    what: str
    where: str | None = None  # file:line in the new policy
    also: tuple[str, ...] = ()  # further subjects, to which the same happens

    @property
    def may_protect_less(self) -> bool:
        return self.protection in ("less", "unknown")


def by_strictness(old: float, new: float) -> Protection:
    if new == old:
        return "same"
    return "more" if new > old else "less"


def in_order(*words: str) -> dict[str, int]:
    """The strictness of each word, given from the weakest to the strictest."""
    return {word: rank for rank, word in enumerate(words)}


def ranked(
    subject: str, old: str, new: str, strictness: Mapping[str, int], where: str | None
) -> Iterator[Change]:
    """The change, if there is one, of a setting whose values have an order."""
    if old != new:
        protection = by_strictness(strictness[old], strictness[new])
        yield Change(protection, subject, f"{old} -> {new}", where)

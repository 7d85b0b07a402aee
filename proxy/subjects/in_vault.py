"""What the vault holds about a person. It opens every row, so it needs no index of any format."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from proxy.subjects.subject import Match, Subject
from proxy.vault.erasure import StoredEntry, remove_entries, stored_entries
from proxy.vault.tables import is_mixed
from proxy.vault.vault import Vault

REVIEW: Final = "review"  # the kind of place that a sample is
FORMER_TEAM: Final = "(not in the config)"  # the vault knows a team only by a keyed hash


@dataclass(repr=False)
class Holding:
    """One spelling, or one longer text that holds a value, and everywhere that it is stored."""

    value: str
    match: Match
    is_longer_text: bool
    types: set[str] = field(default_factory=set)
    # By team and kind of scope, the hashed names of those that hold it.
    places: defaultdict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    entries: list[StoredEntry] = field(default_factory=list)
    samples: list[bytes] = field(default_factory=list)  # their ids


def find_holdings(
    vault: Vault, subject: Subject, teams: Iterable[str], only_team: str | None
) -> list[Holding]:
    """The sure ones first. `teams` are the names by which places are told."""
    names = {vault.team_hash(team): team for team in (*teams, only_team or "")}
    only = vault.team_hash(only_team) if only_team else None
    found: dict[tuple[str, bool], Holding] = {}

    def holding_of(value: str, may_hold_others: bool) -> Holding | None:
        whole = subject.match(value)
        inside = subject.match_inside(value) if may_hold_others else Match.NONE
        if not (whole or inside):
            return None
        holding = Holding(value, max(whole, inside), is_longer_text=inside > whole)
        return found.setdefault((value, holding.is_longer_text), holding)

    for stored in stored_entries(vault, only):
        if holding := holding_of(stored.entry.value, is_mixed(stored.entry)):
            holding.types |= stored.entry.types
            holding.places[names.get(stored.team, FORMER_TEAM), stored.kind].add(
                stored.place.scope.hex()
            )
            holding.entries.append(stored)
    for sample_id, team, sample in vault.all_samples(only):
        whole = holding_of(sample.value, may_hold_others=sample.type == "text")
        # The words around another value can hold a spelling that no detector found.
        holding = whole or holding_of(f"{sample.before}…{sample.after}", may_hold_others=True)
        if holding:
            holding.types.add(sample.type if whole else "text")
            holding.places[names.get(team, FORMER_TEAM), REVIEW].add(sample_id.hex())
            holding.samples.append(sample_id)
    return sorted(found.values(), key=lambda each: (-each.match, each.is_longer_text, each.value))


def erase_holdings(vault: Vault, holdings: list[Holding]) -> int:
    """Returns how many entries and samples it removed."""
    samples = [sample for holding in holdings for sample in holding.samples]
    entries = [entry.place for holding in holdings for entry in holding.entries]
    vault.remove_samples(samples)
    remove_entries(vault, entries)
    return len(entries) + len(samples)

"""Counts over records, which can be stored and added to one another."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Final

from proxy.audit.record import Fields, code_of, destination_of, mode_of, was_sent

MAX_NAMES: Final = 1000  # models name destinations and clients name types, so both are unbounded
OTHER: Final = "(other)"
_BOUNDED_GROUPS: Final = ("masked", "restores", "denials", "models")


class TeamSums:
    """One team's counts in one mode: for each group, such as `masked`, a count for each name."""

    def __init__(self) -> None:
        self.groups: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: Fields) -> None:
        groups, kind, hour = self.groups, record.get("kind", ""), record["time"][:13]
        groups["totals"][kind] += 1
        groups["hourly records"][hour] += 1
        groups[f"hourly {kind}"][hour] += 1
        if "added_ms" in record:
            groups["added_ms"][f"{record['added_ms']:.3g}"] += 1
        if kind == "request":
            self._add_request(record, hour)
        elif kind == "restore":
            groups["restores"][destination_of(record)] += 1
        elif kind == "denial":
            groups["denials"][destination_of(record)] += 1
            groups["denial_codes"][str(code_of(record))] += 1

    def merge(self, stored: Mapping[str, Mapping[str, int]]) -> None:
        for group, counts in stored.items():
            self.groups[group].update(counts)
        self.trim()

    def trim(self) -> None:
        """Keeps the commonest names of each group that has no natural bound."""
        for group in _BOUNDED_GROUPS:
            counts = self.groups[group]
            if len(counts) > MAX_NAMES + 1:
                for name, count in counts.most_common()[MAX_NAMES:]:
                    counts[name] -= count
                    counts[OTHER] += count
                self.groups[group] = +counts

    def _add_request(self, record: Fields, hour: str) -> None:
        groups = self.groups
        for type_name, count in record.get("masked", {}).items():
            groups["masked"][type_name] += count
            groups["hourly masked"][hour] += count
        if record.get("action") == "refused":
            groups["totals"]["refused"] += 1
        if _has_names_without_forms(record):
            groups["hourly names without forms"][hour] += 1
        if not was_sent(record):
            return
        if "upstream" in record:
            groups["totals"]["bytes"] += record.get("size", 0)
        for field in ("upstream", "model", "end_user"):
            if field in record:
                groups[f"{field}s"][record[field]] += 1
        for kind, count in record.get("unread", {}).items():
            groups["unread"][kind] += count
        for kind, sizes in record.get("attachments", {}).items():
            groups["attachments"][kind] += len(sizes)
            groups["attachment_bytes"][kind] += sum(sizes)


class Sums:
    """The counts of each team, in each mode."""

    def __init__(self) -> None:
        self.parts: defaultdict[tuple[str, str], TeamSums] = defaultdict(TeamSums)

    def add(self, record: Fields) -> None:
        if team := record.get("team"):
            self.parts[team, mode_of(record)].add(record)

    def stored(self) -> list[tuple[str, str, Mapping[str, Mapping[str, int]]]]:
        return [(team, mode, sums.groups) for (team, mode), sums in self.parts.items()]


def _has_names_without_forms(request: Fields) -> bool:
    """As in format 1, where a name can be found only by its own spelling."""
    has_forms = "forms" in request or "series" in request
    return "person" in request.get("masked", ()) and not has_forms

"""One search for a person, through the vault and the trail."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any

from proxy.audit.record import Record
from proxy.runtime.state import State
from proxy.subjects.in_trail import CarryingRequest, find_requests, requests_without_forms
from proxy.subjects.in_vault import FORMER_TEAM, Holding, erase_holdings, find_holdings
from proxy.subjects.subject import Match, Subject


class Inquiry:
    """What is known of a person in one team or, without `team`, in all."""

    def __init__(
        self, state: State, values: Sequence[str], configured: Collection[str], team: str | None
    ) -> None:
        self._state, self._values, self._configured, self._team = state, values, configured, team
        self._subject = Subject(values)
        holdings = find_holdings(state.vault, self._subject, configured, team)
        for holding in holdings:  # an old record can match only by such a spelling
            self._subject.add_spellings([holding.value], holding.match)
        requests = find_requests(state.trail, self._subject, team)
        self.holdings = [each for each in holdings if each.match is Match.SURE]
        self.doubtful_holdings = [each for each in holdings if each.match is Match.DOUBTFUL]
        self.requests = [each for each in requests if each.match is Match.SURE]
        self.doubtful_requests = [each for each in requests if each.match is Match.DOUBTFUL]
        self.is_empty = not holdings and not requests

    def caveats(self) -> list[str]:
        """What the search may have missed."""
        if not self._subject.has_name:
            return []
        count, last_day = requests_without_forms(self._state.trail, self._team)
        if not count:
            return []
        return [
            f"Requests with names that an earlier release recorded: {count:,}, the last on"
            f" {last_day}. Their fingerprints match only an exact spelling. The typed ones, those"
            " in the vault and the common orders and initials were tried. Give any other spelling,"
            " above all one with accents, as one more --value."
        ]

    def record(self, kind: str, action: str, detail: str) -> None:
        """Audits a command: a record for each value in each team that it searched."""
        found = {team for holding in self.holdings for team, _ in holding.places} - {FORMER_TEAM}
        found.update(request.record.get("team", "") for request in self.requests)
        teams = [self._team] if self._team else sorted({*self._configured, *found})
        trail = self._state.trail
        records = []
        for team in teams:
            for value in self._values:
                record = Record(kind, team, caller="cli", action=action, detail=detail)
                record.fingerprint = trail.fingerprint(team, value)
                records.append(record)
        trail.append(records)

    def erase(self, picked: Sequence[Holding]) -> int:
        """The sure holdings and these doubtful ones, as they are stored now."""
        values = {holding.value for holding in picked}
        vault = self._state.vault
        now = find_holdings(vault, self._subject, self._configured, self._team)
        return erase_holdings(vault, [h for h in now if h.match is Match.SURE or h.value in values])

    def export(self) -> dict[str, Any]:
        """What can be handed to the person: nothing doubtful, and no text about others."""
        return {
            "exported": datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z"),
            "team": self._team,
            "stored": list(map(_exported_holding, self.holdings)),
            "requests": list(map(_exported_request, self.requests)),
            "caveats": self.caveats(),
        }


def _exported_holding(holding: Holding) -> dict[str, Any]:
    return {
        "spelling": None if holding.is_longer_text else holding.value,
        "inside_longer_text": holding.is_longer_text,
        "types": sorted(holding.types),
        "places": [
            {"team": team, "kind": kind, "count": len(scopes)}
            for (team, kind), scopes in sorted(holding.places.items())
        ],
    }


def _exported_request(request: CarryingRequest) -> dict[str, Any]:
    record = request.record
    return {
        "id": record["request_id"],
        "time": record["time"],
        "team": record.get("team"),
        "provider": record.get("upstream"),
        "host": record.get("host"),
        "model": record.get("model"),
        "sent": request.was_sent,
        "masked": request.was_masked,
        "types": sorted(request.types),
        "tools": sorted(request.tools),
    }

"""A limit that teams share, and that no one team can use up."""

from collections import Counter
from typing import Final

_RESERVED: Final = 1 / 4  # of the limit, where there are several teams


class SharedLimit:
    """Three quarters go to whoever comes first. The last is kept for the teams in equal shares."""

    def __init__(self, limit: int, teams: int) -> None:
        reserved = limit * _RESERVED if teams > 1 else 0
        self.total = 0
        self._limit = limit
        self._open_to_all = limit - reserved
        self._share = reserved / teams
        self._held: Counter[str] = Counter()

    def has_room(self, team: str, amount: int, own: int = 0) -> bool:
        """`own` is what the request that asks for `amount` more already holds."""
        after = self.total + amount
        is_within_share = self._held[team] + amount <= self._share
        is_teams_first = self._held[team] == own and after <= self._limit
        return after <= self._open_to_all or is_within_share or is_teams_first

    def add(self, team: str, amount: int) -> None:
        """A negative amount gives room back."""
        self._held[team] += amount
        self.total += amount

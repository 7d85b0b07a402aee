"""Decides whose heavy work runs next: teams take equal turns, and a team's small jobs go first."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Final, Generic, TypeVar

J = TypeVar("J")

SLICE_SECONDS: Final = 0.02
# A team that was idle starts this far ahead, so that its ordinary request is never cut in slices.
HEAD_START_SECONDS: Final = 0.5
# A job counts as served in advance, up to this. So no head start lets a large one pass a small one.
_MOST_IN_ADVANCE: Final = 2 * HEAD_START_SECONDS


@dataclass
class _Place:
    team: str
    due: float  # when it would end if it ran alone; a large job is so overtaken, but not for ever
    in_advance: float


class FairQueue(Generic[J]):
    """The unfinished jobs, and the time that each team has had. It holds no lock and no thread."""

    def __init__(self) -> None:
        self._places: dict[J, _Place] = {}
        self._served: dict[str, float] = defaultdict(float)
        self._least_served = 0.0  # of the teams with work, when there last were any

    def __len__(self) -> int:
        return len(self._places)

    def add(self, job: J, team: str, due: float, seconds: float = 0.0) -> None:
        """`seconds` is how long the job is expected to take."""
        self._served[team] = max(self._served[team], self._least_served - HEAD_START_SECONDS)
        self._places[job] = _Place(team, due, min(seconds, _MOST_IN_ADVANCE))

    def remove(self, job: J) -> None:
        self._places.pop(job, None)

    def charge(self, team: str, seconds: float) -> None:
        self._served[team] += seconds
        if self._places:
            least = min(self._served[place.team] for place in self._places.values())
            self._least_served = max(self._least_served, least)

    def first(self, among: set[J] | None = None) -> J | None:
        """The job that should run now."""
        jobs = self._places.keys() if among is None else self._places.keys() & among
        first_of_team: dict[str, J] = {}
        for job in sorted(jobs, key=lambda job: self._places[job].due):
            first_of_team.setdefault(self._places[job].team, job)
        return min(first_of_team.values(), key=self._rank, default=None)

    def _rank(self, job: J) -> tuple[float, float]:
        place = self._places[job]
        return self._served[place.team] + place.in_advance, place.due

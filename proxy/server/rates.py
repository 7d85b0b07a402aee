"""Each team's requests a minute, counted across workers."""

import ctypes
import math
import time
from multiprocessing.sharedctypes import RawArray

from proxy.config.loading import Config
from proxy.errors import RefusalError

_MINUTE = 60.0


class Rates:
    """A bucket for each team, as one number in shared memory: the time when it will be full again.

    There is no lock, which a killed worker could hold for ever; a race lets one more request in.
    """

    def __init__(self, config: Config) -> None:
        default = config.limits.requests_per_minute
        self._teams = {
            team.name: (place, team.requests_per_minute or default)
            for place, team in enumerate(config.teams.values())
        }
        self._full_at = RawArray(ctypes.c_double, len(config.teams))

    def admit(self, team: str) -> None:
        place, per_minute = self._teams[team]
        now = time.monotonic()
        full_at = max(self._full_at[place], now) + _MINUTE / per_minute
        if (wait := full_at - now - _MINUTE) > 1e-6:
            raise RefusalError(
                "rate_limited",
                f"Team {team} is over {per_minute} requests a minute (requests_per_minute).",
                retry_after=math.ceil(wait),
            )
        self._full_at[place] = full_at

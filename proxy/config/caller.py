"""Who sent a request."""

from typing import Final, NamedTuple

from proxy.config.loading import Team

TEAM_KEY_PREFIX: Final = "cck_"  # such a key is of no use to a provider, and is never forwarded


class Caller(NamedTuple):
    """One app of a team, told apart by its key."""

    team: Team
    name: str  # a team key's name, or the digest of a forwarded credential

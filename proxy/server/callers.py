"""Who is calling: a key, or a path, picks the team."""

from collections.abc import Mapping

from proxy.apis.provider import Provider
from proxy.apis.providers import OPENAI
from proxy.config.caller import Caller
from proxy.config.loading import Team, key_digest
from proxy.errors import RefusalError
from proxy.tokens.minting import Signer


class Callers:
    """The teams of the configuration, by their keys."""

    def __init__(self, teams: Mapping[str, Team], cap_key: bytes) -> None:
        self._teams = teams
        self._signer = Signer(cap_key, "callers")
        self._by_digest = {
            digest: Caller(team, name)
            for team in teams.values()
            for name, digest in team.keys.items()
        }
        # Where any team has keys, a mistyped key must not fall through to another policy.
        self._open_team = None if self._by_digest else teams.get("default")

    def identify(
        self, team_name: str | None, headers: Mapping[str, str], provider: Provider = OPENAI
    ) -> Caller:
        keys = provider.credentials(headers)
        team = self._open_team if team_name is None else self._teams.get(team_name)
        if team and team.session:  # a login that is renewed midway must not end the session
            return Caller(team, team.session)
        if team and not team.keys:
            return Caller(team, self._signer.pseudonym("\n".join(keys)) if keys else "anonymous")
        for key in keys:
            caller = self._by_digest.get(key_digest(key))
            if caller and team_name in (None, caller.team.name):
                return caller
        raise RefusalError(
            "invalid_api_key",
            "Coatcheck knows no team with this key. Send a key from `coatcheck keys new TEAM`, "
            "or reach a team that has no keys at /teams/NAME/v1.",
        )

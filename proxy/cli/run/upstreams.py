"""Where a run's requests were going before they were pointed at the proxy."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from pydantic import SecretStr

from proxy.config.forwarding import is_forwardable
from proxy.config.loading import Config, Team, Upstream, checked_base_url

_TEAM = "run"


class RunUpstreams:
    """Gives each upstream a URL on the proxy.

    A command may call two servers that speak the same API, each with a key of its own. The first
    is reached at the proxy's root, and each further one under `/teams/N`.
    """

    def __init__(self, origin: str, forced_url: str | None) -> None:
        self._origin = origin
        self._forced_url = forced_url  # --upstream, which outranks the command's own settings
        self._urls: dict[str, list[str | None]] = {}  # by provider; None is the provider's own
        self._headers: list[str] = []

    def detour(self, provider: str, url: object, source: str) -> str:
        """The proxy's URL for requests that would go to `url`, which the setting `source` gave."""
        wanted = checked_base_url(url, source) if url and not self._forced_url else None
        urls = self._urls.setdefault(provider, [])
        if wanted not in urls:
            urls.append(wanted)
        number = urls.index(wanted)
        return f"{self._origin}/teams/{number}" if number else self._origin

    def forward_headers(self, names: Iterable[str]) -> None:
        """Those that an agent's settings add for its gateway."""
        self._headers += filter(is_forwardable, (name.strip().lower() for name in names))

    def added_to(self, defaults: Config, session: str) -> Config:
        """Every path leads to the same team and session, so a value has one token in all."""
        team = replace(defaults.teams["default"], name=_TEAM, session=session)
        count = max(map(len, self._urls.values()))
        teams = {str(number or "default"): self._team_at(number, team) for number in range(count)}
        return replace(defaults, teams=teams, log_level="warning")

    def _team_at(self, number: int, team: Team) -> Team:
        upstreams = {}
        for provider, urls in self._urls.items():
            if number < len(urls):
                url = urls[number]
                upstream = Upstream(provider, url) if url else team.upstreams[provider]
                upstreams[provider] = replace(
                    upstream,
                    proxy=_network_proxy(upstream.url),
                    forward_headers=tuple(self._headers),
                )
        return replace(team, upstreams=upstreams)


def _network_proxy(url: str) -> SecretStr | None:
    """The HTTPS_PROXY or the like through which the command itself would have reached `url`."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not proxy or is_local or proxy_bypass(parts.netloc):
        return None
    return SecretStr(proxy if "://" in proxy else f"http://{proxy}")

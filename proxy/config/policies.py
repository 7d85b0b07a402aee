"""Holds each team's policy, and follows edits to its files."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Final, NamedTuple

from proxy.config.loading import Config, Team
from proxy.errors import SetupError
from proxy.policy.attachments import AttachmentAction
from proxy.policy.loading import load_policy
from proxy.policy.policy import Policy

# The first half of a policy is often valid, and weaker. So a file must rest before it is read.
SETTLE_SECONDS: Final = 0.25

Stamps = dict[Path, tuple[int, ...] | None]


class Reload(NamedTuple):
    """A change. With an `error`, `policy` is the last good one, which stays in force."""

    team: str
    policy: Policy
    error: str | None


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _restamp(stamps: Stamps) -> Stamps:
    return {path: _stamp(path) for path in stamps}


@dataclass
class _Slot:
    """One policy, and the teams that share it."""

    teams: list[Team]
    policy: Policy
    # Every path that the last attempt looked at, including those where a file could appear.
    stamps: Stamps
    error: str | None = None  # of the last attempt


class PolicyStore:
    def __init__(self, config: Config, *, attachments: AttachmentAction | None = None) -> None:
        self._folder = config.policies
        self._attachments = attachments
        self._slots: list[_Slot] = []
        sharing: dict[tuple[str, bool], list[Team]] = {}
        for team in config.teams.values():
            sharing.setdefault((team.policy, bool(team.keys)), []).append(team)
        for teams in sharing.values():
            stamps: Stamps = {}
            self._slots.append(_Slot(teams, self._load(teams[0], stamps), stamps))
        self._by_team = {team.name: slot for slot in self._slots for team in slot.teams}

    def get(self, team: str) -> Policy:
        return self._by_team[team].policy

    def problem(self, team: str) -> str | None:
        """Why the last edit of the team's policy is not in force, if it is not."""
        return self._by_team[team].error

    def refresh(self) -> list[Reload]:
        """Load what has changed. This blocks, so call it from a thread."""
        changed = [(s, now) for s in self._slots if (now := _restamp(s.stamps)) != s.stamps]
        if changed:
            time.sleep(SETTLE_SECONDS)
        settled = [slot for slot, stamps in changed if _restamp(stamps) == stamps]
        return [reload for slot in settled for reload in self._reload(slot)]

    def _load(self, team: Team, stamps: Stamps) -> Policy:
        policy = load_policy(
            team.policy, self._folder, lambda path: stamps.setdefault(path, _stamp(path))
        )
        if policy.tokens.corpus and not team.keys:
            raise SetupError(
                f"{policy.where('tokens', 'corpus')}: a corpus needs a team with keys, and "
                f"'{team.name}' has none; run `coatcheck keys new {team.name}`"
            )
        return policy.with_attachments(self._attachments) if self._attachments else policy

    def _reload(self, slot: _Slot) -> list[Reload]:
        stamps: Stamps = {}
        policy, error = slot.policy, None
        try:
            loaded = self._load(slot.teams[0], stamps)
            _check_none_vanished(slot.policy, stamps)
            policy = loaded
        except SetupError as failure:
            error = str(failure)
        except Exception as failure:  # its message could quote a term
            error = f"{policy.files[0]}: could not be loaded ({type(failure).__name__})"
        if _restamp(stamps) != stamps:
            return []  # written to while it was read
        is_news = error or slot.error or policy.digest != slot.policy.digest
        slot.policy, slot.stamps, slot.error = policy, stamps, error
        return [Reload(team.name, policy, error) for team in slot.teams if is_news]


def _check_none_vanished(previous: Policy, stamps: Stamps) -> None:
    """A file that goes missing must not hand its teams to a shipped policy of the same name."""
    for path in previous.files:
        namesakes = [
            stamp
            for sought, stamp in stamps.items()
            if sought.parent == path.parent and sought.stem.lower() == path.stem.lower()
        ]
        if namesakes and not any(namesakes):
            raise SetupError(f"{path}: is gone; put it back, or restart to do without it")

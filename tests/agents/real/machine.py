"""Fixtures that give an agent a computer of its own: a home, a repository and no internet."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from aiohttp import web

from tests.agents import repo
from tests.support.provider import Provider

ROOT = Path(__file__).parents[3]
_PROGRAMS = (Path(__file__).with_name("node_modules") / ".bin", ROOT / ".venv-aider" / "bin")
_NO_TELEMETRY_OR_UPDATES = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "DISABLE_AUTOUPDATER": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "AIDER_ANALYTICS": "false",
    "AIDER_CHECK_UPDATE": "false",
    "AIDER_SHOW_RELEASE_NOTES": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}
CODEX_CONFIG = """
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false}
"""


class Machine:
    """A new home and repository, and an environment with nothing of the real user's in it."""

    def __init__(self, folder, outside):
        self.home, self.repo = folder / "home", folder / "repo"
        repo.create(self.repo)
        self.write(".codex/config.toml", CODEX_CONFIG)
        network = f"http://127.0.0.1:{outside.port}"
        self.environment = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join((*map(str, _PROGRAMS), os.environ["PATH"])),
            "PYTHONPATH": str(ROOT),
            "LANG": "C.UTF-8",
            "AWS_EC2_METADATA_DISABLED": "true",
            "HTTP_PROXY": network,
            "HTTPS_PROXY": network,
            **_NO_TELEMETRY_OR_UPDATES,
        }
        subprocess.run(["git", "init", "-q", self.repo], env=self.environment, check=True)

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def command(self, *words):
        return [sys.executable, "-m", "proxy", "run", *words]

    def run(self, *words, **variables):
        return self.run_directly(*self.command(*words), **variables)

    def run_directly(self, *command, **variables):
        ended = subprocess.run(
            command,
            cwd=self.repo,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        print(ended.stdout, ended.stderr)
        return ended


@pytest.fixture
def outside():
    """Stands for the internet: as the agents' HTTP proxy, it notes each host and refuses it."""
    trap = Provider(lambda _: web.Response(status=403))
    yield trap
    trap.close()


@pytest.fixture
def machine(tmp_path, outside):
    yield Machine(tmp_path, outside)
    # opencode looks for a package, and aider for a list of prices. Neither sends a prompt there.
    hosts = {each.path.removesuffix(":443") for each in outside.received}
    assert hosts <= {"registry.npmjs.org", "raw.githubusercontent.com"}
